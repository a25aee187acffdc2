"""Events and person-years, overall and by quartile of acceleration."""

import pandas as pd

from bioage.chapters.mortality.followed import Followed
from bioage.chapters.mortality.tables import QUARTILES, Tables
from bioage.cohort.frames import first_visits
from bioage.stats.person_years import event_rates

PERSON_YEARS_IN_RATE = 1000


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


def without_telling_sizes(tables: Tables, smallest_group: int) -> Tables:
    """Return the tables without quartile sizes that are a few people from another endpoint's.

    Such a difference would be the few in a quartile who already had one of the endpoints.
    """
    if "quartile_rates" not in tables:
        return tables
    sizes, keys = tables["quartile_rates"], ["endpoint", "clock"]
    pairs = sizes.reset_index().merge(
        sizes.reset_index(), on=["clock", "quartile"], suffixes=("", "_other")
    )
    is_near = (pairs["n"] - pairs["n_other"]).abs().between(1, smallest_group - 1)
    telling = pd.MultiIndex.from_frame(
        pairs.loc[is_near & pairs["index"].gt(pairs["index_other"]), keys]
    )
    blanked = {}
    for name in {"quartile_rates", "survival_curves"} & tables.keys():
        table = tables[name]
        is_shown = pd.Series(~pd.MultiIndex.from_frame(table[keys]).isin(telling), table.index)
        blanked[name] = table.assign(**table.filter(["n", "n_at_risk"]).where(is_shown, axis=0))
    return tables | blanked


def quartile_number(name: str) -> int:
    """Return 1 for Q1, and so on."""
    return QUARTILES.index(name) + 1


def _rates(followed: Followed, by: list[str]) -> pd.DataFrame:
    rates = event_rates(followed.rows, followed.endpoint.since_visit, by, followed.design)
    names = {"estimate": "rate", "ci_low": "rate_low", "ci_high": "rate_high"}
    scaled = PERSON_YEARS_IN_RATE * rates[list(names)].rename(columns=names)
    counts = rates[[*by, "n", "events", "competing_events"]]
    return counts.assign(person_years=rates["person_time"]).join(scaled).join(rates["note"])
