"""Scores a LightGBM regressor's trees by table look-ups, several times faster than its `predict`.

This is QuickScorer (Lucchese et al., 2015). A tree's leaves are the bits of a number, from left to
right. Going right at a split rules out the leaves to its left, and the first leaf that no split
rules out is the row's. So each input's value picks one mask for every tree, whatever the others.
"""

from collections import defaultdict
from typing import Any

import numpy as np

_MOST_LEAVES = 64  # The bits of the widest integer.
_ROWS_IN_A_BLOCK = 512  # Few enough for the processor's cache.


def as_leaf_tables(model: Any) -> Any:
    """Return a LightGBM model as `LeafTables` if its trees are small enough, or else the model."""
    from lightgbm import Booster

    booster = getattr(model, "booster_", model)
    if not isinstance(booster, Booster):
        return model
    trees = booster.dump_model()["tree_info"]
    return LeafTables(trees) if max(t["num_leaves"] for t in trees) <= _MOST_LEAVES else model


class LeafTables:
    """The trees that `Booster.dump_model` gives, for inputs that have no missing values."""

    def __init__(self, trees: list[dict[str, Any]]) -> None:
        widest = max(tree["num_leaves"] for tree in trees)
        self._bits = np.min_scalar_type(2**widest - 1)
        self._values = np.zeros((len(trees), widest))
        # Each input's splits: the threshold, the tree, and the bits of the leaves to the left.
        splits: dict[int, list[tuple[float, int, int]]] = defaultdict(list)

        def number_leaves(node: dict[str, Any], tree: int, first: int) -> int:
            if "leaf_value" in node:
                self._values[tree, first] = node["leaf_value"]
                return first + 1
            middle = number_leaves(node["left_child"], tree, first)
            splits[node["split_feature"]].append((node["threshold"], tree, 2**middle - 2**first))
            return number_leaves(node["right_child"], tree, middle)

        for number, tree in enumerate(trees):
            number_leaves(tree["tree_structure"], number, 0)
        self._tables = {column: self._table(its_splits) for column, its_splits in splits.items()}

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return the sum of each row's leaves, as the booster would."""
        trees, widest = self._values.shape
        columns = np.ascontiguousarray(inputs.T, dtype=float)
        # Comparing with each of a few dozen thresholds is quicker than a binary search.
        passed = [
            (masks, (columns[column] > thresholds[:, None]).sum(axis=0, dtype="u2"))
            for column, (thresholds, masks) in self._tables.items()
        ]
        sums = np.empty(len(inputs))
        for start in range(0, len(inputs), _ROWS_IN_A_BLOCK):
            rows = slice(start, start + _ROWS_IN_A_BLOCK)
            ruled_out = np.zeros((len(sums[rows]), trees), self._bits)
            for masks, count in passed:
                ruled_out |= masks.take(count[rows], axis=0)
            leaf = np.bitwise_count(ruled_out & ~(ruled_out + 1))  # The lowest bit that is zero.
            sums[rows] = self._values.take(leaf + widest * np.arange(trees)).sum(axis=1)
        return sums

    def _table(self, splits: list[tuple[float, int, int]]) -> tuple[np.ndarray, np.ndarray]:
        """An input's thresholds, and what a value above 0, 1, 2... of them rules out, by tree."""
        thresholds = np.unique([threshold for threshold, _, _ in splits])
        masks = np.zeros((len(thresholds) + 1, len(self._values)), self._bits)
        for threshold, tree, to_the_left in splits:
            masks[thresholds.searchsorted(threshold) + 1, tree] |= to_the_left
        return thresholds, np.bitwise_or.accumulate(masks)
