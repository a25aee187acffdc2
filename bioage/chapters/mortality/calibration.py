"""Whether the mortality clock's predicted risks match the deaths that followed."""

import numpy as np
import pandas as pd

from bioage.chapters.mortality.hazards import DEATH
from bioage.clocks.mortality import HORIZONS
from bioage.stats.design import Design
from bioage.stats.groups import quantile_groups
from bioage.stats.incidence import cumulative_incidence

FEWEST_FOLLOWED, LEAST_SHARE_FOLLOWED = 100, 0.1
FEWEST_EXPECTED_DEATHS = 15


def horizons_reached(people: pd.DataFrame) -> list[int]:
    """Those for which enough people were followed."""
    enough = max(FEWEST_FOLLOWED, LEAST_SHARE_FOLLOWED * len(people))
    return [horizon for horizon in HORIZONS if people["time"].ge(horizon).sum() >= enough]


def calibration(people: pd.DataFrame, risks: pd.DataFrame, design: Design) -> pd.DataFrame:
    """Observed risk (`estimate`) beside `predicted`. Key: `horizon, group`.

    risks: a column for each horizon. Groups rise in risk from 1, and `all` is everyone.
    """
    rows = []
    for horizon, risk in risks.items():
        frame = people.assign(risk=risk)
        groups = [("all", frame), *frame.groupby(_risk_groups(frame["risk"].to_numpy()))]
        rows += [
            cumulative_incidence(members, DEATH, [horizon], design=design).assign(
                predicted=members["risk"].mean(), horizon=horizon, group=str(group)
            )
            for group, members in groups
        ]
    table = pd.concat(rows, ignore_index=True).rename(columns={"events": "deaths"})
    return table[
        ["horizon", "group", "estimate", "ci_low", "ci_high", "predicted", "n", "deaths", "note"]
    ]


def _risk_groups(risk: np.ndarray) -> np.ndarray:
    """Tenths of risk, each joined to the next until enough deaths are expected to judge it by."""
    tenth = quantile_groups(risk, 10) - 1
    numbers, number, gathered = [], 1, 0.0
    for expected in np.bincount(tenth, risk):
        numbers.append(number)
        gathered += expected
        if gathered >= FEWEST_EXPECTED_DEATHS:
            number, gathered = number + 1, 0.0
    return np.minimum(numbers, max(number - 1, 1))[tenth]
