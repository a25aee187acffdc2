"""Mamoshina's three tasks, each cross-fitted on each marker set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from bioage.clocks.crossfit import CrossFit, cross_fit, score
from bioage.clocks.folds import Folds, sample_rows
from bioage.clocks.importance import PermutationImportance, row_losses
from bioage.clocks.marker_sets import MarkerSet
from bioage.clocks.networks.srelu import SReLUClassifier, SReLURegressor
from bioage.clocks.runner import Runner
from bioage.running.workers import Workers

FOLDS = 5
INSPECTED_ROWS = 1000
SEARCHED_ROWS = 30_000
GRID: dict[str, tuple[Any, ...]] = {
    "hidden": ((64, 48, 32, 32), (96, 64, 48, 32)),
    "dropout": (0.0, 0.1, 0.35),
    "optimiser": ("adam", "eve"),
    "decay": (1.0, 2.0),
}
# The winners of GRID on the training rows of NHANES's 23-marker blood panel.
AGE_NETWORK = SReLURegressor((96, 64, 48, 32), dropout=0.1, optimiser="adam", decay=1.0)
CLASSIFIER = SReLUClassifier((64, 48, 32, 32), dropout=0.1, optimiser="adam", decay=2.0)


@dataclass(frozen=True)
class Task:
    """What a network learns, and from whom. `further_inputs` follow the markers and sex."""

    estimator: BaseEstimator
    target: np.ndarray
    folds: Folds
    further_inputs: tuple[str, ...] = ()

    def inputs(self, marker_set: MarkerSet) -> list[str]:
        """Return the network's input columns for this set of markers."""
        return [*marker_set.inputs, *self.further_inputs]


def paper_tasks(age: np.ndarray, exposed: np.ndarray, folds: Folds, seed: int) -> dict[str, Task]:
    """`exposed` is 0 for the reference group, 1 for the exposed and NaN for anyone else."""
    reference, both = folds.learning_from(exposed == 0), folds.learning_from(~np.isnan(exposed))
    return {
        "age": Task(AGE_NETWORK, age, reference),
        "age_with_exposure": Task(AGE_NETWORK, age, _as_many(both, reference, seed), ("exposure",)),
        "classifier": Task(CLASSIFIER, exposed, both),
    }


def _as_many(folds: Folds, model: Folds, seed: int) -> Folds:
    """A random sample of each fold's learnable rows, as large as the same fold of `model`."""
    chosen = np.zeros(len(folds.fold), dtype=bool)
    for fold in range(folds.count):
        in_fold = folds.fold == fold
        rows = np.flatnonzero(folds.learnable & in_fold)
        chosen[rows[sample_rows(len(rows), (model.learnable & in_fold).sum(), seed + fold)]] = True
    return folds.learning_from(chosen)


@dataclass(frozen=True)
class Inspection:
    """Each input's permutation importance, and the partial dependence on the yes/no `switches`."""

    switches: tuple[int, ...]

    def __call__(
        self, model: Any, inputs: np.ndarray, target: np.ndarray, seed: int
    ) -> dict[str, Any]:
        rows = sample_rows(len(inputs), INSPECTED_ROWS, seed)
        return {
            "n": len(rows),
            "importance": PermutationImportance(len(rows))(model, inputs[rows], target[rows], seed),
            "dependence": [_at_both_values(model, inputs, rows, at) for at in self.switches],
        }


def _at_both_values(model: Any, inputs: np.ndarray, rows: np.ndarray, column: int) -> np.ndarray:
    """The mean prediction with everyone set to no, then to yes. NaN unless both values occur."""
    values = np.unique(inputs[:, column])
    if len(values) != 2:
        return np.full(2, np.nan)
    copies = np.tile(inputs[rows], (2, 1))
    copies[:, column] = np.repeat(values, len(rows))
    return score(model, copies).reshape(2, -1).mean(axis=1, dtype=float)


def switches(task: Task) -> list[str]:
    """Return the task's yes-or-no inputs: sex, and any besides the markers."""
    return ["male", *task.further_inputs]


def fit_tasks(
    runner: Runner, jobs: Sequence[tuple[Task, MarkerSet, pd.DataFrame]]
) -> list[CrossFit]:
    """Every row of a job's table must have the set's core and the task's further inputs.

    All jobs go to the workers in one batch, as one job's five folds would leave cores idle.
    """
    items = [
        (task, marker_set, np.ascontiguousarray(table[task.inputs(marker_set)], dtype=float))
        for task, marker_set, table in jobs
    ]
    return runner.each("Training the paper's networks", _fit_task, (runner.seed,), items)


def _fit_task(seed: int, job: tuple[Task, MarkerSet, np.ndarray]) -> CrossFit:
    task, marker_set, inputs = job
    return cross_fit(
        Runner(Workers(1), seed=seed),
        "Training a network",
        {"network": task.estimator},
        inputs,
        task.target,
        task.folds,
        prepare=marker_set.preparation,
        inspect=Inspection(tuple(map(task.inputs(marker_set).index, switches(task)))),
    )["network"]


def grid_search(
    runner: Runner, task: Task, marker_set: MarkerSet, table: pd.DataFrame
) -> list[tuple[Mapping[str, Any], pd.Series]]:
    """Each setting with its out-of-fold loss on each training row tried, lowest mean first."""
    rows = np.flatnonzero(task.folds.learnable)
    rows = rows[sample_rows(len(rows), SEARCHED_ROWS, runner.seed_for("grid"))]
    folds = replace(task.folds, fold=task.folds.fold[rows], learnable=np.ones(len(rows), bool))
    grid = [dict(zip(GRID, values, strict=True)) for values in product(*GRID.values())]
    target = task.target[rows]
    fits = cross_fit(
        runner,
        "Searching the networks' settings",
        {str(settings): clone(task.estimator).set_params(**settings) for settings in grid},
        table[task.inputs(marker_set)].iloc[rows],
        target,
        folds,
        prepare=marker_set.preparation,
    )
    losses = [
        pd.Series(row_losses(task.estimator, fit.predicted, target), table.index[rows])
        for fit in fits.values()
    ]
    return sorted(zip(grid, losses, strict=True), key=lambda tried: tried[1].mean())
