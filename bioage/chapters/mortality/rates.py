"""Events and person-years, overall and by quartile of acceleration."""

import numpy as np
import pandas as pd

from bioage.chapters.mortality.followed import Followed
from bioage.chapters.mortality.tables import QUARTILES, Tables
from bioage.cohort.frames import first_visits
from bioage.cohort.model import Cohort
from bioage.stats.person_years import event_rates
from bioage.tables.suppression import is_small

PERSON_YEARS_IN_RATE = 1000
# For a quartile's people and its events, the columns that would give the count away.
_FOLLOWING_FROM = {"n": ["n", "n_at_risk"], "events": ["events", "deaths", "person_years"]}


def follow_up_summary(followed: Followed) -> pd.DataFrame:
    """Return the endpoint's row of follow_up.csv."""
    endpoint = followed.endpoint
    row = _rates(followed, []).assign(
        median_years=round(followed.rows[endpoint.time].median(), 1), n_prevalent=0
    )
    if endpoint.prevalent:
        row["n_prevalent"] = int(first_visits(followed.cohort.people)[endpoint.prevalent].sum())
    row.insert(0, "endpoint", endpoint.label)
    return row


def quartile_rates(in_quartiles: Followed) -> pd.DataFrame:
    """Return each quartile's people, events, person-years and rate."""
    rates = _rates(in_quartiles, ["quartile"]).drop(columns="competing_events")
    return rates.assign(quartile=rates["quartile"].map(quartile_number))


def without_telling_sums(tables: Tables, cohort: Cohort) -> Tables:
    """Return the tables without quartiles' counts whose sum is a few people from another count.

    The chapter's other tables withhold such a total, and adding up the quartiles would restore it.
    """
    if "quartile_rates" not in tables:
        return tables
    tables, keys, smallest = dict(tables), ["endpoint", "clock"], cohort.study.smallest_group
    for count, columns in _FOLLOWING_FROM.items():
        sums = tables["quartile_rates"].groupby(keys)[count].sum()
        # The counts of follow_up.csv come first, so a model's count gives way to them.
        first = np.append(tables["follow_up"][count], cohort.people["id"].nunique())
        later = tables["hazard_ratios"][count].unique()
        is_telling = [
            is_small(
                np.abs(total - (first if total in first else np.r_[first, later])), smallest
            ).any()
            for total in sums
        ]
        telling = sums.index[is_telling]
        for name in {"quartile_rates", "survival_curves"} & tables.keys():
            table = tables[name]
            is_shown = pd.Series(~pd.MultiIndex.from_frame(table[keys]).isin(telling), table.index)
            tables[name] = table.assign(**table.filter(columns).where(is_shown, axis=0))
    return tables


def quartile_number(name: str) -> int:
    """Return 1 for Q1, and so on."""
    return QUARTILES.index(name) + 1


def _rates(followed: Followed, by: list[str]) -> pd.DataFrame:
    rates = event_rates(followed.rows, followed.endpoint.since_visit, by, followed.design)
    names = {"estimate": "rate", "ci_low": "rate_low", "ci_high": "rate_high"}
    scaled = PERSON_YEARS_IN_RATE * rates[list(names)].rename(columns=names)
    counts = rates[[*by, "n", "events", "competing_events"]]
    return counts.assign(person_years=rates["person_time"]).join(scaled).join(rates["note"])
