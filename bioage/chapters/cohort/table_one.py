"""Table 1: the participants at their first visit, by group, as the design weights them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bioage.chapters.cohort.characteristics import Characteristic, ColumnGroups, pooled
from bioage.cohort.frames import design_of
from bioage.cohort.model import Cohort
from bioage.stats.describe import proportions, summary
from bioage.stats.design import Design
from bioage.stats.terms import is_numeric
from bioage.tables.census import Census
from bioage.tables.shape import POOLED

SUBSAMPLE_SHARE = 0.95
# Not zero, as some who fasted too briefly for a weight were measured all the same.
RATE_OUTSIDE_SUBSAMPLE = 0.25


def table_one(
    cohort: Cohort, described: list[Characteristic], groups: ColumnGroups, census: Census
) -> dict[str, pd.DataFrame]:
    """Returns `table_one`, which has the amounts, and `table_one_levels`, which has the counts."""
    design, fasting = design_of(cohort, groups.exposure), fasting_markers(cohort)
    if "family" not in cohort.people:
        design = replace(design, cluster=None, person=None)  # Each person has one row here.
    columns = groups.levels.dropna()
    frame = cohort.people.loc[columns.index, [*design.columns, *["fasting_weight"] * bool(fasting)]]
    members = {POOLED: np.ones(len(frame), dtype=bool)}
    members |= {level: columns.eq(level).to_numpy() for level in columns.cat.categories}
    parts = {level: frame[rows] for level, rows in members.items()}

    amounts, shares = [], []
    for each in described:
        is_fasting = each.section == "markers" and each.variable in fasting
        weighting = replace(design, weight="fasting_weight") if is_fasting else design
        values = each.values.loc[columns.index]
        if not is_numeric(values):
            if each.section == "exposures" and each.variable == groups.name:
                continue
            values = pooled(values, each.endpoint or each.variable, census, columns)
        for level, part in parts.items():
            key = each.key | {"grouped_by": groups.name, "group": level}
            rows = part.assign(value=values.array[members[level]])
            if is_numeric(values):
                amounts.append(key | summary(rows, "value", weighting))
            else:
                shares += [key | share for share in _shares(rows, weighting)]
    return {"table_one": pd.DataFrame(amounts), "table_one_levels": pd.DataFrame(shares)}


def fasting_markers(cohort: Cohort) -> list[str]:
    """Returns those measured in the fasting subsample alone, which has weights of its own."""
    if "fasting_weight" not in cohort.people:
        return []
    sampled = cohort.people["fasting_weight"].notna()
    if sampled.mean() >= SUBSAMPLE_SHARE:
        return []
    present = cohort.measured[cohort.inputs].notna()
    rare_outside = present[~sampled].mean() < RATE_OUTSIDE_SUBSAMPLE * present[sampled].mean()
    return list(present.columns[rare_outside])


def _shares(rows: pd.DataFrame, design: Design) -> list[dict[str, float]]:
    return [
        {
            "level": row["level"],
            "n": row["count"],
            "percent": 100 * row["estimate"],
            "percent_low": 100 * row["ci_low"],
            "percent_high": 100 * row["ci_high"],
        }
        for row in proportions(rows, ["value"], design).to_dict("records")
        if row["n"]
    ]
