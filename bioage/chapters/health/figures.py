"""Forest plots of the associations with body shape and disease.

A circular association can be ten times the size of a valid one, so the two never share an axis.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.chapters.health import rows as find
from bioage.chapters.health.tables import ADJUSTED, CRUDE, YANG_CLOCKS
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import legend_above, panels
from bioage.documents.labels import Labels

Facts = Mapping[str, Any]


@figure
def health_quintiles(associations: pd.DataFrame, facts: Facts, labels: Labels) -> Figure | None:
    """Biological age in each quintile of body shape, from clocks without body measurements."""
    rows = _by_group(_conclusive(associations, facts), ADJUSTED)
    rows = rows[rows["kind"].eq("body shape")]
    if rows.empty:
        return None
    height = forest_height(4, rows["whole_clock"].nunique())
    drawn, axes = panels(rows["outcome"].nunique(), height=height, sharex=True)
    for panel, (_, part) in zip(axes, rows.groupby("outcome", sort=False), strict=True):
        _draw_groups(panel, part, facts, labels)
    legend_above(drawn)
    return drawn


@figure
def health_diseases(associations: pd.DataFrame, facts: Facts, labels: Labels) -> Figure | None:
    """The odds ratio of each disease, from clocks without the markers that diagnose it."""
    rows = _odds_ratios(_conclusive(associations, facts), ADJUSTED, per="sd")
    if rows.empty:
        return None
    height = forest_height(rows["outcome"].nunique(), rows["whole_clock"].nunique())
    drawn, (axes,) = panels(height=height)
    _draw_odds(axes, rows, facts, labels)
    axes.set_xlabel("Odds ratio per SD of age acceleration")
    legend_above(drawn)
    return drawn


@figure
def health_overfitting(associations: pd.DataFrame, facts: Facts, labels: Labels) -> Figure | None:
    """Yang et al.'s three clocks, with their crude model beside the adjusted one."""
    rows, models = associations[associations["clock"].isin(YANG_CLOCKS)], (CRUDE, ADJUSTED)
    grouped = list(_by_group(rows, ADJUSTED)["outcome"].unique())
    diseases = _odds_ratios(rows, ADJUSTED, per="unit")["outcome"].nunique()
    if not grouped:
        return None
    heights = [forest_height(4, 2)] * len(grouped) + [forest_height(diseases, 2)] * bool(diseases)
    drawn, axes = panels(2 * len(heights), 2, sum(heights) / len(heights), height_ratios=heights)
    for side, model in enumerate(models):
        column, by_group = axes[side::2], _by_group(rows, model)
        for panel, outcome in zip(column, grouped, strict=False):
            _draw_groups(panel, by_group[by_group["outcome"].eq(outcome)], facts, labels)
            panel.set_title(f"{find.outcome_label(outcome, facts, labels)}, {model}")
        if diseases:
            _draw_odds(column[-1], _odds_ratios(rows, model, per="unit"), facts, labels)
            column[-1].set(title=f"Each disease, {model}", xlabel="Odds ratio per year")
    legend_above(drawn)
    return drawn


def _conclusive(associations: pd.DataFrame, facts: Facts) -> pd.DataFrame:
    """The headline's rows, and then those of the clock trained on death."""
    return pd.concat([find.without_circularity(associations, clock) for clock in facts["omitted"]])


def _by_group(rows: pd.DataFrame, model: str) -> pd.DataFrame:
    is_group = rows["per"].eq("level") & rows["term"].ne("trend")
    return rows[is_group & rows["model"].eq(model)].dropna(subset="estimate")


def _odds_ratios(rows: pd.DataFrame, model: str, per: str) -> pd.DataFrame:
    rows = find.summary_rows(rows, model, per)
    return rows[rows["measure"].eq("odds_ratio")].dropna(subset="estimate")


def _draw_groups(axes: Axes, rows: pd.DataFrame, facts: Facts, labels: Labels) -> None:
    if rows.empty:
        return
    first = rows.iloc[0]
    forest(axes, rows, "term", labels, hue="whole_clock", row_label=str, hue_label=labels.clock)
    reference = "Q1" if first["kind"] == "body shape" else "no disease"
    unit = "years" if first["clock_unit"] == "year" else "SD"
    title = find.outcome_label(first["outcome"], facts, labels)
    axes.set(title=title, xlabel=f"Difference from {reference} ({unit})")


def _draw_odds(axes: Axes, rows: pd.DataFrame, facts: Facts, labels: Labels) -> None:
    if rows.empty:
        return
    outcome_label = partial(find.outcome_label, facts=facts, labels=labels)
    named: dict[str, Any] = {"row_label": outcome_label, "hue_label": labels.clock}
    forest(axes, rows, "outcome", labels, hue="whole_clock", null=1, log=True, **named)
