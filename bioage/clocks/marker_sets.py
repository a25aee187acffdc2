"""Three nested sets of markers, each enlarged by markers that regression reconstructs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import LinearRegression

from bioage.clocks.crossfit import seeded_clone
from bioage.clocks.folds import Folds, sample_rows
from bioage.clocks.preparation import Preparation
from bioage.clocks.runner import Runner

# For each set: the share of the ranking that it takes, and of the people that its core must keep.
SHARES = {"small": (0.5, 0.95), "medium": (0.75, 0.9), "large": (1.0, 0.85)}
LEAST_MEASURED = 0.3  # A marker that fewer people have is in no set.
_JUDGED_ROWS_IN_A_FOLD = 10_000


@dataclass(frozen=True)
class MarkerSet:
    """A person must have the `core` measured. Gaps in the `reconstructed` markers are filled."""

    core: tuple[str, ...]
    reconstructed: tuple[str, ...]

    @property
    def markers(self) -> list[str]:
        """The core, then the reconstructed markers."""
        return [*self.core, *self.reconstructed]

    @property
    def inputs(self) -> list[str]:
        """In the order that `preparation` expects. Any further input goes after these."""
        return ["male", *self.markers]

    @property
    def preparation(self) -> Preparation:
        """An unfitted step that scales `inputs` and reconstructs their gaps."""
        return Preparation(Reconstruction(predictors=1 + len(self.core)))

    def has_core(self, features: pd.DataFrame) -> np.ndarray:
        """Return whether each row has every marker of the core."""
        return features[list(self.core)].notna().all(axis=1).to_numpy()


def nested_sets(ranked: Sequence[str], measured: pd.DataFrame) -> dict[str, MarkerSet]:
    """Smallest first. Sets that would hold the same markers are merged into the larger name.

    Going down the ranking, a marker joins the core if enough people still have all of the core.
    "Enough" is a share of those who have the set's most often measured marker.
    """
    present = measured[list(ranked)].notna()
    coverage = present.mean()
    usable = list(coverage.index[coverage >= min(LEAST_MEASURED, coverage.max())])
    by_size = {ceil(share * len(usable)): name for name, (share, _) in SHARES.items()}
    sets, core, kept = {}, set(), np.ones(len(present), dtype=bool)
    for size, name in by_size.items():
        best = usable[:size]
        enough = SHARES[name][1] * coverage[best].max()
        for marker in best:
            if (still_kept := kept & present[marker].to_numpy()).mean() >= enough:
                core.add(marker)
                kept = still_kept
        sets[name] = MarkerSet(
            tuple(marker for marker in best if marker in core),
            tuple(marker for marker in best if marker not in core),
        )
    return sets


class Reconstruction(TransformerMixin, BaseEstimator):
    """Fills each later column by its own linear regression on the first `predictors`.

    Those have no gaps, so a regression judged on measured values has the same inputs as in use.
    """

    def __init__(self, predictors: int) -> None:
        self.predictors = predictors

    def fit(self, inputs: np.ndarray, target: Any = None) -> "Reconstruction":
        """Learn each later column's regression, and return self."""
        core, others = np.hsplit(inputs, [self.predictors])
        self.slopes_ = np.zeros((others.shape[1], self.predictors))
        self.intercepts_ = np.zeros(others.shape[1])
        for position, values in enumerate(others.T):
            known = ~np.isnan(values)
            # With fewer rows the regression is mostly noise, and the marker's mean is safer.
            if known.sum() >= 2 * self.predictors:
                line = LinearRegression().fit(core[known].astype(float), values[known])
                self.slopes_[position], self.intercepts_[position] = line.coef_, line.intercept_
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return the fitted values of the later columns, measured or not."""
        return inputs[:, : self.predictors] @ self.slopes_.T + self.intercepts_

    def transform(self, inputs: np.ndarray) -> np.ndarray:
        """Return the inputs with their gaps filled."""
        filled = inputs.copy()
        others = filled[:, self.predictors :]
        np.copyto(others, self.predict(inputs), where=np.isnan(others))
        return filled


def reconstruction_trial(
    runner: Runner, marker_set: MarkerSet, features: pd.DataFrame, folds: Folds
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Held-out rows' measured and reconstructed values, on the scale that the networks see."""
    folds = folds.learning_from(marker_set.has_core(features))
    inputs = features.loc[folds.learnable, marker_set.inputs]
    shared = (marker_set.preparation, inputs.to_numpy(float), folds.fold[folds.learnable])
    held_out = np.unique(shared[2]).tolist()
    trials = runner.each("Reconstructing markers", _reconstruct_fold, shared, held_out)
    rows, measured, estimated = (np.concatenate(part) for part in zip(*trials, strict=True))
    index, names = inputs.index[rows], list(marker_set.reconstructed)
    return pd.DataFrame(measured, index, names), pd.DataFrame(estimated, index, names)


def _reconstruct_fold(
    prepare: Preparation, inputs: np.ndarray, fold: np.ndarray, held_out: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    fitted = seeded_clone(prepare, held_out).fit(inputs[fold != held_out])
    rows = np.flatnonzero(fold == held_out)
    rows = rows[sample_rows(len(rows), _JUDGED_ROWS_IN_A_FOLD, held_out)]
    scaled = fitted.scaler_.transform(inputs[rows])
    return rows, scaled[:, fitted.imputer_.predictors :], fitted.imputer_.predict(scaled)
