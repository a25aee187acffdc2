"""Hides known values among the training rows' complete cases, and scores each imputer on them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.preprocessing import StandardScaler

from bioage.clocks.crossfit import cross_fit, seeded_clone
from bioage.clocks.folds import Folds, sample_rows
from bioage.clocks.imputers import IMPUTERS
from bioage.clocks.preparation import Preparation, is_binary
from bioage.clocks.runner import Runner

FEWEST_CASES = 100
FEWEST_MARKERS = 3
MAX_ROWS = 40_000
RANDOM_RATES = {"random_5": 0.05, "random_10": 0.1, "random_20": 0.2, "random_30": 0.3}
# Hides a tenth of each marker's values: none of its lowest, and a fifth of its highest.
_TOP_RATE = 0.2
SCORES = ["squared_error", "squared_deviation", "hidden", "binary_wrong", "binary_hidden"]


@dataclass(frozen=True)
class ImputationTrial:
    """scores: a row for each scenario, imputer and complete case, with sums (SCORES) over that
        row's hidden values. Continuous markers are in SDs, and deviation is from the mean.
    seconds: the median fold's time, for each scenario and imputer.
    neighbours: for each scenario, the K that KNN chose in each fold.
    dropped: the markers given up to get enough complete cases.
    """

    scores: pd.DataFrame
    seconds: pd.DataFrame
    neighbours: dict[str, list[int]]
    markers: list[str]
    dropped: list[str]
    complete_cases: int
    rows_used: int

    @property
    def winner(self) -> str:
        """The least squared error, each scenario counting equally."""
        sums = self.scores.groupby(["imputer", "scenario"], observed=True)[SCORES].sum()
        error = sums["squared_error"] / sums["hidden"]
        return str(error.groupby("imputer", observed=True).mean().idxmin())


class Restorer(RegressorMixin, BaseEstimator):
    """Takes rows with holes beside the same rows whole. The imputer sees only the former."""

    def __init__(self, imputer: BaseEstimator, random_state: int = 0) -> None:
        self.imputer = imputer
        self.random_state = random_state

    def fit(self, both: np.ndarray, target: Any = None) -> "Restorer":
        """Fit the imputer to the rows with holes, and return self."""
        holed, _ = np.hsplit(both, 2)
        preparation = Preparation(self.imputer, StandardScaler())
        self.preparation_ = seeded_clone(preparation, self.random_state).fit(holed)
        self.binary_ = is_binary(holed)
        return self

    def predict(self, both: np.ndarray) -> np.ndarray:
        """Return each row's errors in its holes, and the counts that they are averaged over."""
        holed, whole = np.hsplit(both, 2)
        truth = self.preparation_.scaler_.transform(whole)
        error = self.preparation_.transform(holed) - truth
        continuous, binary = np.isnan(holed) & ~self.binary_, np.isnan(holed) & self.binary_
        wrong = binary & (np.abs(error) > 1e-3)
        parts = (error**2 * continuous, truth**2 * continuous, continuous, wrong, binary)
        return np.column_stack([part.sum(axis=1) for part in parts])


def hiding_chances(complete: pd.DataFrame, observed_rates: pd.Series) -> dict[str, np.ndarray]:
    """For each scenario, the chance that each value is hidden. Sex never is."""
    chances: dict[str, Any] = dict(RANDOM_RATES)
    if observed_rates.any():
        chances["observed"] = observed_rates[complete.columns].to_numpy()
    chances["high_values"] = _TOP_RATE * complete.rank(pct=True).to_numpy()
    hideable = np.broadcast_to(complete.columns != "male", complete.shape)
    return {scenario: chance * hideable for scenario, chance in chances.items()}


def imputation_trial(
    runner: Runner, features: pd.DataFrame, folds: Folds
) -> ImputationTrial | None:
    """None if even a few of the markers have too few complete cases."""
    training = features[folds.learnable]
    observed_rates = training.isna().mean()
    kept = _markers_with_enough_cases(training)
    if kept is None:
        return None
    cases = np.flatnonzero(folds.learnable & features[kept].notna().all(axis=1))
    rows = cases[sample_rows(len(cases), MAX_ROWS, runner.seed_for("complete cases"))]
    complete = features[kept].iloc[rows]
    case_folds = folds.among(np.isin(np.arange(len(features)), rows))
    restorers: dict[str, Restorer] = {name: Restorer(imputer) for name, imputer in IMPUTERS.items()}

    scores, seconds, neighbours = {}, {}, {}
    for scenario, chance in hiding_chances(complete, observed_rates).items():
        draws = np.random.default_rng(runner.seed_for("hiding", scenario)).random(complete.shape)
        both = np.hstack([complete.mask(draws < chance), complete])
        fits = cross_fit(
            runner, "Comparing imputers", restorers, both, rows * 0, case_folds, inspect=_chosen_k
        )
        neighbours[scenario] = fits["knn"].inspections
        for imputer, fit in fits.items():
            scores[scenario, imputer] = pd.DataFrame(fit.predicted, pd.Index(rows), SCORES)
            seconds[scenario, imputer] = np.median(fit.seconds)
    keys = ["scenario", "imputer"]
    return ImputationTrial(
        scores=pd.concat(scores, names=[*keys, "row"]).reset_index(),
        seconds=pd.Series(seconds).rename_axis(keys).reset_index(name="seconds"),
        neighbours=neighbours,
        markers=[name for name in kept if name != "male"],
        dropped=[name for name in features if name not in kept],
        complete_cases=len(cases),
        rows_used=len(rows),
    )


def _chosen_k(restorer: Restorer, *held_out: Any) -> int | None:
    return getattr(restorer.preparation_.imputer_, "neighbours_", None)


def _markers_with_enough_cases(training: pd.DataFrame) -> list[str] | None:
    """Gives up the emptiest markers until a tenth of the rows, and FEWEST_CASES, are complete."""
    present = training.notna()
    fullest_first = present.mean().sort_values(ascending=False, kind="stable").index
    complete_with = present[fullest_first].cummin(axis=1).sum()
    kept = complete_with.index[complete_with >= max(FEWEST_CASES, len(training) // 10)]
    if len(kept.drop("male", errors="ignore")) < FEWEST_MARKERS:
        return None
    return [name for name in training if name in kept]
