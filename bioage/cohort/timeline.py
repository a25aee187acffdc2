"""When each visit took place, counted from the person's entry into the study."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Timeline:
    """The times of a cohort's visits.

    years: since entry. It is negative before entry, and missing if nothing dates a later visit.
    precision: how far off `years` can be, which is a year if it comes from whole ages.
    """

    years: pd.Series
    precision: float = 0.0


def timeline_of(people: pd.DataFrame) -> Timeline:
    """Return each visit's time since entry, from the column of visits or else from the ages."""
    if "visit_years" in people:
        return Timeline(people["visit_years"])
    years = people["age"] - people["age"].groupby(people["id"]).transform("min")
    if not years.gt(0).any():
        return Timeline(years.where(people["visit"].eq(1)))
    return Timeline(years, precision=1.0 if people["age"].dropna().mod(1).eq(0).all() else 0.1)
