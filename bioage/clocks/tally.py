"""Lets a saved clock recognise the cohort that it learned from, but no one person in it.

A hash of each row adds 1 or -1 to one of a few counters, which several rows share. One row agrees
with its counter little more often than a stranger's does. Hundreds of rows together plainly do.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bioage.cohort.model import Cohort

ROWS_PER_COUNTER = 4
# With very few markers, strangers' rows are often identical, and a tally would say nothing.
_MOST_IDENTICAL = 0.01
_STANDARD_ERRORS = 4.5  # Strangers pass this in fewer than one cohort in 20,000.


def row_hashes(cohort: Cohort, markers: Sequence[str]) -> np.ndarray:
    """Return a hash of each row's markers, sex and whole years of age. Ids play no part."""
    rows = cohort.measured.reindex(columns=list(markers)).astype(float)
    person = [np.floor(cohort.people["age"]), cohort.people["sex"].isin(["male"])]
    # Single precision forgives the last digits, which differ from one file format to another.
    values = np.nan_to_num(np.column_stack([rows, *person]).astype("f4"), nan=-1)
    return pd.util.hash_pandas_object(pd.DataFrame(values), index=False).to_numpy()


def tally_of(hashes: np.ndarray) -> list[int]:
    """Return the counters for these rows, or none if the rows are too often identical."""
    count = len(hashes) // ROWS_PER_COUNTER
    if not count or pd.Series(hashes).duplicated(keep=False).mean() > _MOST_IDENTICAL:
        return []
    counter, sign = _entries(hashes, count)
    return np.bincount(counter, sign, count).astype(int).tolist()


def overlaps(tally: Sequence[int], hashes: np.ndarray) -> bool:
    """Return whether more of these rows went into the tally than chance would explain."""
    if not tally:
        return False
    counter, sign = _entries(hashes, len(tally))
    votes = sign * np.array(tally)[counter]  # They average 1 for a tallied row, and else 0.
    by_chance = max(_STANDARD_ERRORS * np.linalg.norm(votes), 2 * _MOST_IDENTICAL * len(hashes))
    return bool(votes.sum() > by_chance)


def _entries(hashes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each distinct row's counter, and what it adds there."""
    distinct = np.unique(hashes)
    return (distinct % count).astype(int), np.where(distinct >> 63, 1, -1)
