"""Stacking: cross-fitted members under a cross-fitted meta-model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from bioage.clocks.crossfit import CrossFit, cross_fit, seeded_clone
from bioage.clocks.folds import Folds
from bioage.clocks.leaf_tables import as_leaf_tables
from bioage.clocks.runner import Runner


@dataclass
class FrozenStack:
    """Scores new people as test rows are scored: each member is averaged over its folds' models.

    folds: for each fold, its preparation and its members' models.
    """

    folds: list[tuple[Any, list[Any]]]
    meta: Any

    def for_many_rows(self) -> "FrozenStack":
        """Return a stack that takes a moment to make, and then gives the same scores sooner."""
        folds = [(first, [*map(as_leaf_tables, members)]) for first, members in self.folds]
        return FrozenStack(folds, self.meta)

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return each row's predicted age."""
        by_fold = []
        for preparation, members in self.folds:
            prepared = preparation.transform(inputs)
            by_fold.append(np.column_stack([member.predict(prepared) for member in members]))
        return self.meta.predict(np.mean(by_fold, axis=0, dtype=float))


@dataclass
class Stack:
    """`predicted` and `in_sample` mean what they do in a CrossFit."""

    predicted: np.ndarray
    in_sample: np.ndarray
    members: dict[str, CrossFit]
    meta: Any

    def frozen(self) -> FrozenStack:
        """Return the folds' models and the meta-model, ready to score new people."""
        by_fold = zip(*(member.models for member in self.members.values()), strict=True)
        folds = [(pairs[0][0], [model for _, model in pairs]) for pairs in by_fold]
        return FrozenStack(folds, self.meta)


def stacked(
    runner: Runner,
    members: Mapping[str, CrossFit],
    meta_models: Mapping[str, BaseEstimator],
    age: np.ndarray,
    folds: Folds,
) -> dict[str, Stack]:
    """Return a stack of the same members under each meta-model, which shares the members' folds."""
    predictions = np.column_stack([member.predicted for member in members.values()])
    description = "Blending the members"
    fits = cross_fit(runner, description, meta_models, predictions, age, folds)
    learned = (predictions[folds.learnable], age[folds.learnable])
    finals = runner.each(description, _fit, learned, list(meta_models.values()))

    stacks = {}
    for (name, fit), final in zip(fits.items(), finals, strict=True):
        whole = final.predict(predictions)
        # As in the paper, a stack's training error is its meta-model's on its own rows.
        in_sample = np.where(folds.learnable, whole, np.nan)
        predicted = np.where(folds.test, whole, fit.predicted)
        stacks[name] = Stack(predicted, in_sample, dict(members), final)
    return stacks


def _fit(inputs: np.ndarray, age: np.ndarray, estimator: BaseEstimator) -> Any:
    return seeded_clone(estimator, 0).fit(inputs, age)
