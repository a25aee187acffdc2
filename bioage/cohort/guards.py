"""Markers that would give a person's age away, and so must never reach a clock."""

import numpy as np
import pandas as pd

from bioage.cohort.presence import absent_at_some_ages
from bioage.reading.catalogue import catalogue

COPY_CORRELATION = 0.9  # No routine measurement in adults comes near this.
COPY_FEWEST_ROWS = 20
COPY_ENOUGH_ROWS = 20_000


def age_leaks(markers: pd.DataFrame, people: pd.DataFrame) -> dict[str, str]:
    """Return each marker that gives age away, with the reason. Pass training rows only."""
    computed = {name: "is computed from age" for name in markers if _computed_from_age(name)}
    return absent_at_some_ages(markers, people) | _copies_of_age(markers, people["age"]) | computed


def _computed_from_age(name: str) -> bool:
    marker = catalogue().markers.get(name)
    sources = marker.computed_from if marker else []
    return "age" in sources or any(map(_computed_from_age, sources))


def _copies_of_age(markers: pd.DataFrame, age: pd.Series) -> dict[str, str]:
    # Ranks, so that neither a transformation nor a few wild values hide a copy.
    step = 1 + len(age) // COPY_ENOUGH_ROWS
    rows = np.argsort(age.to_numpy(), kind="stable")[::step]
    ranks = markers.iloc[rows].rank().to_numpy(dtype=float)
    age_rank = age.iloc[rows].rank().to_numpy(dtype=float)
    reasons = {}
    for name, rank in zip(markers.columns, ranks.T, strict=True):
        present = ~np.isnan(rank)
        pair = np.stack([rank[present], age_rank[present]])
        if present.sum() < COPY_FEWEST_ROWS or not np.ptp(pair, axis=1).all():
            continue
        correlation = np.corrcoef(pair)[0, 1]
        if abs(correlation) >= COPY_CORRELATION:
            reasons[name] = f"is nearly a copy of age (rank correlation {correlation:.2f})"
    return reasons
