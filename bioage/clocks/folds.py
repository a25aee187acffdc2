"""Who is held out from which model."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

TEST = -1


@dataclass(frozen=True)
class Folds:
    """fold: each row's fold, or TEST. learnable: the rows that models may be trained on.

    A training row that is not learnable still has a fold, and so is scored as its peers are.
    """

    fold: np.ndarray
    learnable: np.ndarray
    count: int

    @classmethod
    def of(cls, people: pd.DataFrame, count: int, seed: int) -> "Folds":
        """Deal the training rows into folds by `id`, whatever the rows' order."""
        train = people["split"].eq("train").to_numpy()
        person, ids = pd.factorize(people["id"][train], sort=True)
        fold = np.full(len(people), TEST)
        fold[train] = np.random.default_rng(seed).permutation(len(ids))[person] % count
        return cls(fold, train, count)

    @property
    def test(self) -> np.ndarray:
        """The rows that are held out from every model."""
        return self.fold == TEST

    def learning_from(self, rows: pd.Series | np.ndarray) -> "Folds":
        """Return the same folds, with models that learn from these rows alone."""
        return replace(self, learnable=self.learnable & np.asarray(rows, dtype=bool))

    def among(self, rows: pd.Series | np.ndarray) -> "Folds":
        """The folds of a table that has only these rows."""
        mask = np.asarray(rows, dtype=bool)
        return replace(self, fold=self.fold[mask], learnable=self.learnable[mask])

    def training_rows(self, fold: int) -> np.ndarray:
        """Return the rows that this fold's model learns from."""
        return self.learnable & (self.fold != fold)

    def tuning_split(self) -> tuple[np.ndarray, np.ndarray]:
        """Training rows to fit on, and the fifth of them to judge settings by."""
        judge = self.learnable & (self.fold < max(1, self.count // 5))
        return self.learnable & ~judge, judge


def sample_rows(count: int, most: int | None, seed: int | None) -> np.ndarray:
    """Positions of at most `most` of `count` rows, in order."""
    if most is None or count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, most, replace=False))
