"""Whether the mortality clock's predicted risks match the deaths that followed."""

import numpy as np
import pandas as pd

from bioage.chapters.mortality.followed import Followed
from bioage.stats.groups import quantile_groups
from bioage.stats.incidence import cumulative_incidence
from bioage.tables.shape import POOLED

FEWEST_FOLLOWED, LEAST_SHARE_FOLLOWED = 100, 0.1
FEWEST_EXPECTED_DEATHS = 15


def calibration_table(followed: Followed, risks: pd.DataFrame) -> pd.DataFrame:
    """Return observed risk (`estimate`) beside `predicted`, at the horizons that enough reached.

    `risks` has a column for each horizon. Groups rise in risk from 1, and `all` is everyone.
    """
    endpoint, design, rows = followed.endpoint, followed.design, []
    enough = max(FEWEST_FOLLOWED, LEAST_SHARE_FOLLOWED * len(followed.rows))
    for horizon in risks.columns:
        people = followed.assign(risk=risks[horizon]).having(["risk"]).rows
        if people[endpoint.time].ge(horizon).sum() < enough:
            continue
        died = people[endpoint.event].eq(1) & people[endpoint.time].le(horizon)
        smallest_group = followed.cohort.study.smallest_group
        numbers = _risk_groups(people["risk"].to_numpy(), died.to_numpy(), smallest_group)
        groups = [(POOLED, people), *people.groupby(numbers)]
        for group, members in groups:
            observed = cumulative_incidence(members, endpoint.since_visit, [horizon], (), design)
            sample = design.sample(members, ["risk"])
            rows.append(
                {"endpoint": endpoint.label, "horizon": horizon, "group": str(group)}
                | observed.loc[0, ["estimate", "ci_low", "ci_high"]].to_dict()
                | {"predicted": sample.mean(sample.values("risk"))[0], "n": sample.n}
                | {"deaths": observed["events"].item(), "note": observed["note"].item()}
            )
    return pd.DataFrame(rows)


def _risk_groups(risk: np.ndarray, died: np.ndarray, smallest_group: int) -> np.ndarray:
    """Tenths of risk, each joined to the next until it has deaths enough to judge and show."""
    tenth = quantile_groups(risk, 10) - 1
    numbers, number, gathered = [], 1, np.zeros(2)
    for deaths in zip(np.bincount(tenth, risk), np.bincount(tenth, died), strict=True):
        numbers.append(number)
        gathered += deaths
        expected, observed = gathered
        if expected >= FEWEST_EXPECTED_DEATHS and not 0 < observed < smallest_group:
            number, gathered = number + 1, np.zeros(2)
    return np.minimum(numbers, max(number - 1, 1))[tenth]
