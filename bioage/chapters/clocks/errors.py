"""Each clock's error against age, on uncorrected predictions and without survey weights."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bioage.chapters.accuracy import accuracy_table, among, unweighted
from bioage.clocks.crossfit import CrossFit
from bioage.clocks.stack import Stack
from bioage.cohort.frames import age_bands, named_levels
from bioage.cohort.model import Cohort, user_column
from bioage.stats.accuracy import calibration_bins
from bioage.stats.describe import means

if TYPE_CHECKING:
    from bioage.clocks.clock_set import ClockSet

_NEED_A_RANGE_OF_AGES = [f"{m}{end}" for m in ("r2", "r", "slope") for end in ("", "_low", "_high")]
_PEOPLE_IN_A_BIN = 20


def accuracy(clocks: "ClockSet") -> pd.DataFrame:
    """Every stack, learner and meta-model: in training, in cross-validation and in the test set."""
    paper = clocks.paper
    train, test = clocks.folds.learnable, clocks.folds.test
    kinds: dict[str, Mapping[str, Stack | CrossFit]] = {
        "stack": {"stack": clocks.stack, "stk_ba": paper.stacks["gam"]},
        "learner": paper.learners,
        "meta_model": {f"meta_{name}": stack for name, stack in paper.stacks.items()},
    }
    predictions: dict[tuple[str, ...], np.ndarray] = {}
    for kind, fits in kinds.items():
        seen = "in sample" if kind == "learner" else "meta-model in sample, members out of fold"
        for name, fit in fits.items():
            predictions[name, "train", kind, seen] = among(fit.in_sample, train)
            predictions[name, "cv", kind, "out of fold"] = among(fit.predicted, train)
            predictions[name, "test", kind, "held out"] = among(fit.predicted, test)
    for name, clock in paper.overfitted.items():
        predictions[name, "train", "overfitted", "in sample"] = among(clock.predicted, train)
        predictions[name, "test", "overfitted", "held out"] = among(clock.predicted, test)
    table = accuracy_table(clocks.cohort, predictions, ("clock", "split", "kind", "scored"))
    return table.assign(kind=table.pop("kind"), scored=table.pop("scored"))


def accuracy_by_group(cohort: Cohort, predicted: pd.Series) -> pd.DataFrame:
    """Cross-validated and test rows together, as no model saw either."""
    people = cohort.people
    groupings = {"sex": people["sex"], "age_band": age_bands(people["age"], cohort.study.age_bands)}
    for name in cohort.study.groups:
        groupings[user_column(name) if name in ("sex", "age_band") else name] = cohort.columns[name]
    predictions: dict[tuple[str, ...], np.ndarray] = {}
    for name, values in groupings.items():
        levels = named_levels(values)
        for level in levels.cat.categories:
            predictions[name, level] = among(predicted, levels == level)
    table = accuracy_table(cohort, predictions, ("grouping", "level"))
    table.loc[table["grouping"] == "age_band", _NEED_A_RANGE_OF_AGES] = np.nan
    return table


def age_calibration(cohort: Cohort, predicted: pd.Series) -> pd.DataFrame:
    """Mean age in equal groups of predicted age."""
    groups = int(np.clip(cohort.people["id"].nunique() // _PEOPLE_IN_A_BIN, 2, 10))
    frame = cohort.people.assign(guess=predicted)
    table = calibration_bins(frame, "age", "guess", unweighted(cohort), groups)
    return table[["group", "estimate", "ci_low", "ci_high", "n", "predicted"]]


def with_and_without_selection(clocks: "ClockSet") -> pd.DataFrame:
    """The cross-validated error of the selection's judge, on `all` and on `selected` markers."""
    fits = clocks.paper.with_and_without_selection
    predictions: dict[tuple[str, ...], np.ndarray] = {
        (markers, "cv"): among(fit.predicted, clocks.folds.learnable)
        for markers, fit in fits.items()
    }
    return accuracy_table(clocks.cohort, predictions, ("markers", "split"))


def error_differences(clocks: "ClockSet") -> pd.DataFrame:
    """Paired: `clock`'s error less `against`'s on the same rows, and as a share of the latter."""
    paper, best = clocks.paper, clocks.paper.members[0]
    predicted = {name: clock.predicted for name, clock in paper.overfitted.items()} | {
        "stack": clocks.stack.predicted,
        "stk_ba": paper.stacks["gam"].predicted,
        best: paper.learners[best].predicted,
        "selected_markers": paper.with_and_without_selection["selected"].predicted,
        "all_markers": paper.with_and_without_selection["all"].predicted,
    }
    pairs = {
        ("stack", "stk_ba"): ("cv", "test"),
        ("stk_ba", best): ("cv", "test"),
        ("selected_markers", "all_markers"): ("cv",),
        ("xgb_ba2", "xgb_ba1"): ("train", "test"),
    }
    design, tables = unweighted(clocks.cohort), []
    for (clock, against), splits in pairs.items():
        for split in splits:
            rows = clocks.folds.test if split == "test" else clocks.folds.learnable
            if not rows.any():
                continue
            error, other_error = (
                np.abs(predicted[name] - clocks.age)[rows] for name in (clock, against)
            )
            frame = clocks.cohort.people.loc[rows, design.columns]
            frame = frame.assign(mae=error - other_error, mse=error**2 - other_error**2)
            found = means(frame, ["mae", "mse"], design).rename(columns={"variable": "measure"})
            found["relative"] = found["estimate"] / [other_error.mean(), (other_error**2).mean()]
            tables.append(found.assign(clock=clock, against=against, split=split))
    keys = ["clock", "against", "split", "measure"]
    table = pd.concat(tables, ignore_index=True)
    return table[[*keys, "estimate", "ci_low", "ci_high", "n", "relative"]]
