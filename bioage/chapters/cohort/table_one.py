"""Table 1: the participants at their first visit, by group, as the design weights them."""

from dataclasses import replace

import pandas as pd

from bioage.chapters.cohort.characteristics import Characteristic, ColumnGroups, pooled
from bioage.cohort.frames import design_of
from bioage.cohort.model import Cohort
from bioage.stats.describe import means, proportions, quantiles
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
    parts = {POOLED: frame} | {level: frame[columns == level] for level in columns.cat.categories}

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
            rows = part.assign(value=values.loc[part.index])
            if is_numeric(values):
                amounts.append(key | _amount(rows, weighting))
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


def _amount(rows: pd.DataFrame, design: Design) -> dict[str, float]:
    mean = means(rows, ["value"], design).iloc[0]
    lower, median, upper = quantiles(rows, ["value"], design).to_dict("records")
    return {
        "n": mean["n"],
        "mean": mean["estimate"],
        "mean_low": mean["ci_low"],
        "mean_high": mean["ci_high"],
        "sd": mean["sd"],
        "median": median["estimate"],
        "median_low": median["ci_low"],
        "median_high": median["ci_high"],
        "lower_quartile": lower["estimate"],
        "upper_quartile": upper["estimate"],
    }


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
