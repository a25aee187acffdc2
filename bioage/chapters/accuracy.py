"""Accuracy tables: a row for each clock and set of people, and three columns for each measure.

>>> accuracy_table(cohort, {("stack", "external"): predicted})
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bioage.cohort.frames import design_of
from bioage.cohort.model import Cohort
from bioage.stats.accuracy import age_accuracy
from bioage.stats.design import Design
from bioage.tables.shape import with_bounds

WEAK_R2 = 0.1  # A clock that explains less of age's variance gets a caution.
MEASURES = ("mae", "rmse", "r2", "r", "bias", "slope", "within_5", "within_10")
# An accuracy table's numbers, for its `ResultTable`. The last two measures are shares of n.
ACCURACY_COLUMNS: dict[str, Any] = {
    "counts": ["n"],
    "statistics": with_bounds(*MEASURES[:-2]),
    "shares": with_bounds(*MEASURES[-2:]),
}
type Predicted = np.ndarray | pd.Series


def unweighted(cohort: Cohort) -> Design:
    """Every row counts once, and intervals still allow for repeat visits, strata and PSUs."""
    return replace(design_of(cohort), weight=None)


def accuracy_table(
    cohort: Cohort,
    predictions: Mapping[tuple[str, ...], Predicted],
    keys: Sequence[str] = ("clock", "split"),
) -> pd.DataFrame:
    """Errors of each set of uncorrected predictions, which are NaN for the rows outside the set.

    Columns: `keys`, `n`, each of MEASURES with `_low` and `_high`, and `note`.
    A set with nobody in it has no row.
    """
    design = unweighted(cohort)
    people = cohort.people[["age", *design.columns]]
    if design.cluster:
        people = people.assign(id=pd.factorize(people["id"])[0])  # Numbers group faster than text.
    rows = []
    for key, values in predictions.items():
        predicted = np.asarray(values, dtype=float)
        scored = np.isfinite(predicted)
        if scored.any():
            frame = people[scored].assign(guess=predicted[scored])
            errors = age_accuracy(frame, "guess", design, age="age")
            rows.append(dict(zip(keys, key, strict=True)) | _widened(errors))
    return pd.DataFrame(rows, columns=[*keys, "n", *with_bounds(*MEASURES), "note"])


def among(predicted: Predicted, rows: np.ndarray | pd.Series) -> np.ndarray:
    """The predictions of these rows alone."""
    return np.where(rows, predicted, np.nan)


def _widened(errors: pd.DataFrame) -> dict[str, object]:
    unexplained = errors.loc[errors["estimate"].isna(), "note"]
    row: dict[str, object] = {"n": errors["n"].iloc[0], "note": "; ".join(unexplained.unique())}
    for found in errors.to_dict("records"):
        name = found["measure"]
        row |= {
            name: found["estimate"],
            f"{name}_low": found["ci_low"],
            f"{name}_high": found["ci_high"],
        }
    return row
