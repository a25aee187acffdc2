"""Trains each task's network on each marker set, among the people who have that set's core."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from bioage.clocks.clock_set import ClockSet
from bioage.clocks.crossfit import CrossFit, cross_fit
from bioage.clocks.marker_sets import MarkerSet
from bioage.clocks.paper_networks import FOLDS, Task, fit_tasks, grid_search, paper_tasks, switches
from bioage.cohort.frames import design_of
from bioage.stats.design import Design
from bioage.stats.tidy import interval


@dataclass(frozen=True)
class Network:
    """One task on one marker set. The arrays follow the cohort's rows."""

    task: str
    marker_set: str
    estimator: BaseEstimator
    predicted: np.ndarray
    trained_on: np.ndarray
    inputs: list[str]
    switches: list[str]
    inspections: list[dict[str, Any]]


def fit_networks(
    clocks: ClockSet, names: list[str], sets: dict[str, MarkerSet], exposed: np.ndarray
) -> tuple[list[Network], list[pd.DataFrame]]:
    """The networks and, at `thorough`, each task's grid search on the largest set."""
    jobs, searches = {}, []
    for name in names:
        settings: Any = {}
        if clocks.effort == "thorough":
            largest = list(sets.values())[-1]
            task, table = _task_and_table(clocks, name, largest, exposed)
            tried = grid_search(clocks.runner, task, largest, table)
            searches.append(_search_table(clocks, name, tried))
            settings = tried[0][0]
        for size, marker_set in sets.items():
            task, table = _task_and_table(clocks, name, marker_set, exposed)
            task = replace(task, estimator=clone(task.estimator).set_params(**settings))
            jobs[name, size] = task, marker_set, table
    fits = fit_tasks(clocks.runner, list(jobs.values()))
    networks = [
        _network(clocks.features.index, *key, jobs[key], fit)
        for key, fit in zip(jobs, fits, strict=True)
    ]
    return networks, searches


def age_and_sex_alone(clocks: ClockSet, exposed: np.ndarray, rows: np.ndarray) -> Network:
    """A classifier that knows no marker: the markers reveal age, so it is the one to beat."""
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LogisticRegression())
    inputs = np.column_stack([clocks.age, clocks.features["male"]])[rows]
    folds, predicted = clocks.folds_of(FOLDS).among(rows), np.full(len(rows), np.nan)
    step, models = "Training the paper's networks", {"baseline": model}
    fits = cross_fit(clocks.runner, step, models, inputs, exposed[rows], folds)
    predicted[rows] = fits["baseline"].predicted
    trained_on = rows & clocks.folds.learnable
    return Network("age_and_sex", "none", model, predicted, trained_on, ["age", "male"], [], [])


def _task_and_table(
    clocks: ClockSet, name: str, marker_set: MarkerSet, exposed: np.ndarray
) -> tuple[Task, pd.DataFrame]:
    rows = marker_set.has_core(clocks.features)
    if name != "age":  # The age network scores every level, and people whose level is unknown.
        rows = rows & ~np.isnan(exposed)
    folds, seed = clocks.folds_of(FOLDS).among(rows), clocks.runner.seed_for("same size")
    task = paper_tasks(clocks.age[rows], exposed[rows], folds, seed)[name]
    return task, clocks.features.assign(exposure=exposed)[rows]


def _network(
    everyone: pd.Index,
    name: str,
    size: str,
    job: tuple[Task, MarkerSet, pd.DataFrame],
    fit: CrossFit,
) -> Network:
    task, marker_set, table = job
    return Network(
        task=name,
        marker_set=size,
        estimator=task.estimator,
        predicted=pd.Series(fit.predicted, table.index).reindex(everyone).to_numpy(),
        trained_on=everyone.isin(table.index[task.folds.learnable]),
        inputs=task.inputs(marker_set),
        switches=switches(task),
        inspections=fit.inspections,
    )


def _search_table(clocks: ClockSet, name: str, tried: list[tuple[Any, pd.Series]]) -> pd.DataFrame:
    """Unweighted, like the loss that the networks minimise."""
    design, rows = Design(cluster=design_of(clocks.cohort).cluster), []
    for settings, losses in tried:
        frame = clocks.cohort.people.loc[losses.index].assign(loss=losses)
        sample = design.sample(frame, ["loss"])
        mean, influence = sample.mean(sample.values("loss"))
        key = {"network": name, **settings, "hidden": "-".join(map(str, settings["hidden"]))}
        rows.append(key | interval(mean, sample.se(influence), sample.n, sample.df))
    return pd.DataFrame(rows).drop(columns=["statistic", "p", "note"])
