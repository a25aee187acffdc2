"""Figures of the gaps and log2 ageing ratios of the first categorical exposure."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.chapters.exposure.groups.findings import NOT_MARKERS, pooled_rows
from bioage.documents import formats
from bioage.documents.figures.plots import SYMBOLS, forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import GREY, colours, legend_above, panels
from bioage.documents.labels import Labels

MARKERS_DRAWN = 10
Facts = dict[str, Any]


@figure
def exposure_gap(exposure_effect: pd.DataFrame, facts: Facts, labels: Labels) -> Figure | None:
    """The adjusted gap by sex and age band, beside equivalent years if the clock has them."""
    rows = _first(exposure_effect, facts, model="adjusted", sex=None, age_band=None)
    rows = rows.assign(subgroup=_subgroup(rows)).query("measure != 'log2_ratio'")
    gaps = rows[rows["measure"] == "gap_years"]
    if gaps["estimate"].isna().all():
        return None
    order, unit = list(gaps["subgroup"].unique()), gaps["unit"].iloc[0]
    titles = {"gap_years": f"Adjusted gap ({unit})", "equivalent_years": "Equivalent years of age"}
    measures = list(rows.groupby("measure", sort=False))
    height = forest_height(len(order), gaps["level"].nunique())
    drawn, every = panels(len(measures), height=height, sharex=True, sharey=True)
    for axes, (measure, its_rows) in zip(every, measures, strict=True):
        forest(
            axes, its_rows, "subgroup", labels, hue="level", order=order, hue_label=formats.capital
        )
        axes.set_xlabel(titles[str(measure)])
    legend_above(drawn)
    return drawn


@figure
def exposure_ratios(
    exposure_ratios: pd.DataFrame,
    exposure_effect: pd.DataFrame,
    exposure_constant_shift: pd.DataFrame,
    facts: Facts,
    labels: Labels,
) -> Figure | None:
    """Mean log2 ratios by age band in each sex, above their differences from the reference."""
    means = _first(exposure_ratios, facts, sex=None, age_band=None).query("age_band != 'all'")
    if means["estimate"].isna().all():
        return None
    sexes = [sex for sex in means["sex"].unique() if sex != "all"] or ["all"]
    bands = list(means["age_band"].unique())
    drawn, grid = panels(2 * len(sexes), len(sexes), height=2.1, sharex=True, sharey="row")
    for sex, top, bottom in zip(sexes, grid, grid[len(sexes) :], strict=False):
        _along(top, means[means["sex"] == sex], "age_band", bands, labels)
        top.set_title(labels(sex))
        keys = {"sex": sex, "age_band": None}
        observed = _first(exposure_effect, facts, measure="log2_ratio", model="crude", **keys)
        _along(bottom, observed, "age_band", bands, labels)
        _constant_shift(bottom, _first(exposure_constant_shift, facts, **keys), bands, labels)
    grid[0].set_ylabel("Mean log₂ ageing ratio")
    grid[len(sexes)].set_ylabel("Difference from\nthe reference")
    drawn.supxlabel("Age (years)")
    legend_above(drawn)
    return drawn


@figure
def exposure_risk_ratios(
    exposure_ratios: pd.DataFrame, facts: Facts, labels: Labels
) -> Figure | None:
    """Mean log2 ratios by sex and age band, in a panel for each cardiometabolic group."""
    means = _first(exposure_ratios, facts, sex=None, age_band=None, risk_group=None)
    means = means.assign(subgroup=_subgroup(means)).query(
        "risk_group != 'all' and subgroup != 'all'"
    )
    if means["estimate"].isna().all():
        return None
    order, groups = list(means["subgroup"].unique()), list(means.groupby("risk_group", sort=False))
    drawn, grid = panels(len(groups), 2, height=1.9, sharex=True, sharey=True)
    for axes, (name, rows) in zip(grid, groups, strict=True):
        _along(axes, rows, "subgroup", order, labels)
        axes.set_title(f"Cholesterol {name} mmol/L")
        axes.tick_params(axis="x", labelsize=6.5)
    drawn.supxlabel("Sex, and age (years)")
    drawn.supylabel("Mean log₂ ageing ratio")
    legend_above(drawn)
    return drawn


@figure
def exposure_markers(exposure_markers: pd.DataFrame, labels: Labels) -> Figure | None:
    """The largest parts of the gap, with the remainder and the total."""
    parts = exposure_markers.dropna(subset="estimate")
    if parts.empty:
        return None
    first = parts[parts["level"] == parts["level"].iloc[0]].set_index("marker")["estimate"]
    first = first.drop(list(NOT_MARKERS))
    largest = first[first.abs().nlargest(MARKERS_DRAWN).index].sort_values(ascending=False)
    order = [*largest.index, *NOT_MARKERS]
    drawn, (axes,) = panels(height=0.85 * forest_height(len(order), parts["level"].nunique()))
    named: dict[str, Any] = {"row_label": labels.marker, "hue_label": formats.capital}
    forest(axes, parts, "marker", labels, hue="level", order=order, **named)
    axes.axhline(len(largest) - 0.5, color=GREY, linewidth=0.5)
    axes.set_xlabel("Part of the adjusted gap (years)")
    legend_above(drawn)
    return drawn


@figure
def exposure_clocks_by_age(
    exposure_effect: pd.DataFrame, facts: Facts, labels: Labels
) -> Figure | None:
    """The headline comparison's gap in SDs by age band, in a panel for each clock."""
    ran = next(iter(facts["groups"].values()))
    rows = _first(
        exposure_effect, facts, clock=None, measure="gap_years", model="adjusted", age_band=None
    )
    if "comparators" not in ran or rows["estimate"].isna().all():
        return None
    rows = rows[rows["level"].eq(rows["level"].iloc[0]) & rows["age_band"].ne("all")]
    sds = rows["reference_sd"].mask(rows["clock"].eq(ran["clock"]), ran["reference_sd"])
    rows = rows.assign(**rows[["estimate", "ci_low", "ci_high"]].div(sds, axis=0))[sds > 0]
    bands, clocks = list(rows["age_band"].unique()), list(rows.groupby("clock", sort=False))
    if not clocks:
        return None
    drawn, grid = panels(len(clocks), height=1.55, sharex=True, sharey=True)
    for axes, (clock, its_rows) in zip(grid, clocks, strict=True):
        _along(axes, its_rows, "age_band", bands, labels)
        axes.set_title(labels.clock(str(clock)))
        axes.tick_params(axis="x", labelsize=6)
    drawn.supxlabel("Age (years)")
    drawn.supylabel("Adjusted gap (SDs)")
    return drawn


@figure
def exposure_dose(exposure_dose: pd.DataFrame, facts: Facts, labels: Labels) -> Figure | None:
    """The gap against the dose, with its band."""
    curves, ran = _first(exposure_dose, facts), next(iter(facts["groups"].values()))
    if curves.empty:
        return None
    drawn, (axes,) = panels(height=2.4)
    palette = colours(curves["level"], labels)
    for level, curve in curves.groupby("level", sort=False):
        colour, dose = palette[level], curve["dose"]
        axes.fill_between(dose, curve["ci_low"], curve["ci_high"], color=colour, alpha=0.18, lw=0)
        axes.plot(dose, curve["estimate"], color=colour, label=formats.capital(str(level)))
    axes.axhline(0, color=GREY, linewidth=0.6, zorder=0)
    axes.set(xlabel=labels.variable_with_unit(ran["dose"]), ylabel=f"Adjusted gap ({ran['unit']})")
    legend_above(drawn)
    return drawn


def _first(table: pd.DataFrame, facts: Facts, **keys: Any) -> pd.DataFrame:
    """The first exposure's rows under its leading clock, unless `keys` say otherwise."""
    name, ran = next(iter(facts["groups"].items()))
    return pooled_rows(table, **{"exposure": name, "clock": ran["clock"]} | keys)


def _subgroup(rows: pd.DataFrame) -> pd.Series:
    return rows["sex"].where(rows["age_band"] == "all", rows["age_band"])


def _side_by_side(rows: pd.DataFrame, x: str, order: list[str]) -> dict[str, pd.DataFrame]:
    """Each level's rows in this order, with the `place` of each on the axis."""
    levels, arranged = list(rows["level"].unique()), {}
    for series, level in enumerate(levels):
        offset = 0.55 * ((series + 0.5) / len(levels) - 0.5)
        in_order = rows[rows["level"] == level].set_index(x).reindex(order)
        arranged[level] = in_order.assign(place=np.arange(len(order)) + offset)
    return arranged


def _along(axes: Axes, rows: pd.DataFrame, x: str, order: list[str], labels: Labels) -> None:
    """Estimates and intervals along the horizontal axis, with the levels side by side."""
    palette = colours(rows["level"], labels)
    for level, series in _side_by_side(rows, x, order).items():
        colour = palette[level]
        symbol = SYMBOLS[labels.levels.index(level) % len(SYMBOLS) if level in labels.levels else 0]
        axes.vlines(series["place"], series["ci_low"], series["ci_high"], colour, lw=1)
        label = formats.capital(level)
        axes.plot(series["place"], series["estimate"], symbol, color=colour, label=label, ms=3)
    axes.set_xticks(range(len(order)), [labels(key) for key in order])
    axes.axhline(0, color=GREY, linewidth=0.6, zorder=0)


def _constant_shift(axes: Axes, expected: pd.DataFrame, bands: list[str], labels: Labels) -> None:
    palette = colours(expected["level"], labels)
    for level, series in _side_by_side(expected, "age_band", bands).items():
        axes.plot(
            series["place"], series["estimate"].astype(float), "--", color=palette[level], lw=1
        )
    if expected["estimate"].notna().any():
        axes.plot([], [], "--", color=GREY, linewidth=1, label="One constant shift in age")
