"""Kaplan-Meier curves by quartile of acceleration, too coarse to show anyone's time of death."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from bioage.chapters.mortality.hazards import DEATH
from bioage.clocks.clock_set import Scores
from bioage.stats.design import Design
from bioage.stats.incidence import kaplan_meier

_STEPS = (0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20)
_MOST_STEPS = 8
FEWEST_AT_RISK = 20


def survival_by_quartile(
    people: pd.DataFrame, scores: Mapping[str, Scores], design: Design, smallest_group: int
) -> pd.DataFrame:
    """Key: `clock, quartile, time`. `deaths` are cumulative.

    Quartiles are taken among people of the same age and sex. Acceleration spreads more at some
    ages than others, so the whole cohort's quartiles would differ in age, and thus in deaths.
    """
    grid, curves = time_grid(people["time"]), []
    for clock, score in scores.items():
        percentile = score.curve.percentile(
            score.acceleration[people.index], people["age"], people["sex"]
        )
        for quartile, members in people.groupby(np.digitize(percentile, [25, 50, 75]) + 1):
            curve = kaplan_meier(members, DEATH, grid, design=design)
            curve = curve.rename(columns={"at_risk": "n_at_risk", "events": "deaths"})
            # The curve starts before any death, even one recorded at time zero.
            curve.loc[0, ["estimate", "ci_low", "ci_high", "deaths"]] = [1, np.nan, np.nan, 0]
            curve = curve[_publishable(curve, smallest_group)]
            curves.append(curve.assign(clock=clock, quartile=quartile))
    columns = ["clock", "quartile", "time", "estimate", "ci_low", "ci_high"]
    return pd.concat(curves, ignore_index=True)[[*columns, "n", "n_at_risk", "deaths"]]


def time_grid(time: pd.Series) -> np.ndarray:
    """Round times from zero, in at most eight steps."""
    longest = time.quantile(0.99)
    step = next((step for step in _STEPS if longest < step * (_MOST_STEPS + 1)), _STEPS[-1])
    return np.round(step * np.arange(min(longest // step, _MOST_STEPS) + 1), 2)


def _publishable(curve: pd.DataFrame, smallest_group: int) -> list[bool]:
    """Skips a time until none or enough have died, and have left, since the last one shown."""
    shown, last = [], np.zeros(2)
    for row in curve.itertuples():
        totals = np.array([row.deaths, row.n - row.n_at_risk])
        few = (totals > last) & (totals - last < smallest_group)
        shown.append(not few.any() and row.n_at_risk >= max(FEWEST_AT_RISK, smallest_group))
        last = totals if shown[-1] else last
    return shown
