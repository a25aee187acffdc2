"""A frozen clock on another cohort. Nothing here is fitted."""

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock
from bioage.clocks.flags import flags
from bioage.cohort.model import Cohort
from bioage.reading.ids import MARKERS_THAT_IDENTIFY

# Copies of a row differ by rounding when they have been through other units.
ROUNDING_SD = 0.1
_YEARS_IN_AN_SD = 15
_FAR = 1e4


def trusted_scores(clock: Clock, cohort: Cohort) -> pd.Series:
    """Return the clock's values, which are missing for the rows that it flags."""
    predicted = clock.predict(cohort)
    return predicted.where(flags(clock, cohort, predicted).eq(""))


def seen_before(home: Cohort, other: Cohort) -> np.ndarray:
    """Return the rows of `other` whose person is also in `home`.

    Two tables may number different people alike, so ids alone decide only within one file.
    """
    ids = other.people["id"]
    seen = _copied_rows(home, other)
    if home.data_hash == other.data_hash and home.study.sheet == other.study.sheet:
        seen |= ids.isin(home.people["id"]).to_numpy()
    return ids.isin(ids[seen]).to_numpy()


def _copied_rows(home: Cohort, other: Cohort) -> np.ndarray:
    from scipy.spatial import KDTree

    spread = home.measured.std()
    markers = [name for name in home.inputs if name in other.measured and spread[name] > 0]
    markers = [name for name in markers if other.measured[name].count()]
    if not markers:
        return np.zeros(len(other), dtype=bool)

    def points(cohort: Cohort) -> np.ndarray:
        values = (cohort.measured[markers] / spread[markers]).fillna(_FAR)
        age, male = cohort.people["age"] / _YEARS_IN_AN_SD, cohort.people["sex"].eq("male")
        return np.column_stack([values, age, male]).astype(float)

    tree = KDTree(points(home))
    distance, nearest = tree.query(points(other), p=np.inf, distance_upper_bound=ROUNDING_SD)
    identifying = other.measured[markers].count(axis="columns").ge(MARKERS_THAT_IDENTIFY)
    # With few markers strangers match by chance, but seldom with one id, or for most of a table.
    exact = distance < 1e-6
    same_id = home.people["id"].to_numpy()[np.where(exact, nearest, 0)] == other.people["id"]
    copied = (np.isfinite(distance) & identifying) | (exact & (same_id | (exact.mean() > 0.5)))
    return np.array(copied, dtype=bool)
