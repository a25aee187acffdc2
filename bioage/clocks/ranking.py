"""Ranks markers by many random forests, each on its own subset of them (Mamoshina's formula 1)."""

from dataclasses import dataclass
from itertools import batched, combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

from bioage.clocks.crossfit import seeded_clone
from bioage.clocks.folds import Folds, sample_rows
from bioage.clocks.importance import PermutationImportance
from bioage.clocks.runner import Runner

FORESTS = 320
TREES = 80
JUDGED_ROWS = 200
FEWEST_TO_LEARN = 30
FEWEST_TO_JUDGE = 5
_LARGEST_SUBSET = 13  # The more markers a subset has, the fewer people have them all.
_FEW_MARKERS = 10  # Up to this many, even halves alone can't give 320 distinct subsets.
_FORESTS_IN_A_TASK = 16

Subset = tuple[int, ...]


class BinnedForest(RegressorMixin, BaseEstimator):
    """A random forest of small histogram trees, each on its own share of a sample of the rows."""

    def __init__(
        self,
        trees: int = TREES,
        leaves: int = 64,
        bins: int = 15,
        max_rows: int = 4000,
        share: float = 0.3,
        random_state: int | None = None,
    ) -> None:
        self.trees = trees
        self.leaves = leaves
        self.bins = bins
        self.max_rows = max_rows
        self.share = share
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, age: np.ndarray) -> "BinnedForest":
        """Grow the forest, and return self."""
        import lightgbm

        rows = sample_rows(len(inputs), self.max_rows, self.random_state)
        settings = {
            "boosting": "rf",
            "bagging_freq": 1,
            "bagging_fraction": self.share,
            "num_leaves": self.leaves,
            "max_bin": self.bins,
            "min_data_in_leaf": 3,
            "feature_pre_filter": False,
            "force_row_wise": True,
            "deterministic": True,
            "num_threads": 1,
            "seed": self.random_state,
            "verbose": -1,
        }
        table = lightgbm.Dataset(inputs[rows], age[rows])
        self.booster_ = lightgbm.train(settings, table, self.trees, keep_training_booster=True)
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return each row's predicted age."""
        return np.asarray(self.booster_.predict(inputs, num_threads=1))


@dataclass(frozen=True)
class Ranking:
    """markers: best first, with `importance`, and the number of `forests` that judged each.
    planned, fitted: forests. One isn't fitted if too few people have all of its markers.
    """

    markers: pd.DataFrame
    planned: int
    fitted: int


def balanced_subsets(markers: int, most: int, seed: int) -> list[Subset]:
    """Distinct subsets, in rounds that each deal out every marker exactly once."""
    rng = np.random.default_rng(seed)
    if markers <= _FEW_MARKERS:
        return _evenest_splits(markers, rng)[: most - most % 2]
    parts = next(
        n for n in range(2, markers) if markers / n <= _LARGEST_SUBSET and FORESTS % n == 0
    )
    subsets: list[Subset] = []
    while len(subsets) + parts <= most:
        hands = np.array_split(rng.permutation(markers), parts)
        dealt = [tuple(sorted(hand.tolist())) for hand in hands]
        if set(dealt).isdisjoint(subsets):
            subsets += dealt
    return subsets


def _evenest_splits(markers: int, rng: np.random.Generator) -> list[Subset]:
    """Every subset followed by the rest of the markers, those nearest to halves first."""
    others = range(1, markers)
    sides = [side for size in others for side in combinations(others, size)]
    sides = [sides[position] for position in rng.permutation(len(sides))]
    sides.sort(key=lambda side: abs(2 * len(side) - markers))
    return [half for side in sides for half in (side, tuple(sorted({0, *others} - set(side))))]


def rank_markers(
    runner: Runner,
    features: pd.DataFrame,
    age: np.ndarray,
    folds: Folds,
    forests: int = FORESTS,
    forest: BaseEstimator | None = None,
) -> Ranking:
    """Uses the learnable rows alone. `male` is in every forest, and isn't ranked.

    A marker's importance is the sum over its forests of q / MAE, where q is the rise in the
    forest's held-out MAE when that marker is shuffled.
    """
    names = features.columns.drop("male")
    subsets = balanced_subsets(len(names), forests, runner.seed_for("subsets"))
    plans = [
        (subset, number % folds.count, runner.seed_for("forest", number))
        for number, subset in enumerate(subsets)
    ]
    rows = folds.learnable
    inputs = np.asfortranarray(features.loc[rows, [*names, "male"]], dtype=float)
    shared = (BinnedForest() if forest is None else forest, inputs, age[rows], folds.fold[rows])
    tasks = list(batched(plans, _FORESTS_IN_A_TASK))
    terms = pd.DataFrame(np.vstack(runner.each("Ranking markers", _terms, shared, tasks)))
    # The sum, except that a marker isn't penalised for forests that couldn't be fitted.
    importance = terms.mean() * np.bincount(np.concatenate(subsets))
    table = pd.DataFrame({"marker": names, "importance": importance, "forests": terms.count()})
    table = table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)
    return Ranking(table, len(subsets), int(terms.notna().any(axis=1).sum()))


def _terms(
    forest: Any,
    inputs: np.ndarray,
    age: np.ndarray,
    fold: np.ndarray,
    plans: tuple[tuple[Subset, int, int], ...],
) -> np.ndarray:
    """q / MAE, with a row for each forest and NaN for the markers that it doesn't have."""
    sex = inputs.shape[1] - 1
    terms = np.full((len(plans), sex), np.nan)
    for row, (subset, held_out, seed) in enumerate(plans):
        chosen = inputs[:, [*subset, sex]]
        complete = ~np.isnan(chosen).any(axis=1)
        learn, judge = complete & (fold != held_out), np.flatnonzero(complete & (fold == held_out))
        if learn.sum() < FEWEST_TO_LEARN or len(judge) < FEWEST_TO_JUDGE:
            continue
        model = seeded_clone(forest, seed).fit(chosen[learn], age[learn])
        judge = judge[sample_rows(len(judge), JUDGED_ROWS, seed)]
        rises = PermutationImportance(JUDGED_ROWS)(model, chosen[judge], age[judge], seed)
        if mae := np.abs(model.predict(chosen[judge]) - age[judge]).mean():
            terms[row, list(subset)] = rises[:-1] / mae
    return terms
