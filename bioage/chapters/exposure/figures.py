"""Figures of the exposure's gaps and log2 ageing ratios."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.chapters.exposure.text.rows import select
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import GREY, colours, legend_above, panels
from bioage.documents.labels import Labels

MARKERS_DRAWN = 10
_SYMBOLS = "osD^vPX*"


@figure
def exposure_gap(exposure_effect: pd.DataFrame, labels: Labels) -> Figure | None:
    rows = select(exposure_effect, model="adjusted", sex=None, age_band=None)
    rows = rows.assign(subgroup=_subgroup(rows))
    gaps = rows[rows["measure"] == "gap_years"]
    if gaps["estimate"].isna().all():
        return None
    order = list(gaps["subgroup"].unique())
    height = forest_height(len(order), gaps["level"].nunique())
    drawn, both = panels(2, height=height, sharex=True, sharey=True)
    titles = {"gap_years": "Adjusted gap (years)", "equivalent_years": "Equivalent years of age"}
    for axes, (measure, title) in zip(both, titles.items(), strict=True):
        forest(axes, rows[rows["measure"] == measure], "subgroup", labels, hue="level", order=order)
        axes.set_xlabel(title)
    legend_above(drawn)
    return drawn


@figure
def exposure_ratios(
    exposure_ratios: pd.DataFrame,
    exposure_effect: pd.DataFrame,
    exposure_constant_shift: pd.DataFrame,
    labels: Labels,
) -> Figure | None:
    means = select(exposure_ratios, sex=None, age_band=None).query("age_band != 'all'")
    if means["estimate"].isna().all():
        return None
    sexes = [sex for sex in means["sex"].unique() if sex != "all"] or ["all"]
    bands = list(means["age_band"].unique())
    drawn, grid = panels(2 * len(sexes), len(sexes), height=2.1, sharex=True, sharey="row")
    for sex, top, bottom in zip(sexes, grid, grid[len(sexes) :], strict=False):
        _means_with_sds(top, means[means["sex"] == sex], "age_band", bands, labels)
        top.set_title(labels(sex))
        keys = {"sex": sex, "age_band": None}
        differences = select(exposure_effect, measure="log2_ratio", model="crude", **keys)
        _differences(bottom, differences, select(exposure_constant_shift, **keys), bands, labels)
    grid[0].set_ylabel("Log2 ageing ratio\n(mean ± SD)")
    grid[len(sexes)].set_ylabel("Exposed less reference\n(95% CI)")
    drawn.supxlabel("Age (years)")
    legend_above(drawn)
    return drawn


@figure
def exposure_risk_ratios(exposure_ratios: pd.DataFrame, labels: Labels) -> Figure | None:
    means = select(exposure_ratios, sex=None, age_band=None, risk_group=None)
    means = means.assign(subgroup=_subgroup(means)).query(
        "risk_group != 'all' and subgroup != 'all'"
    )
    if means["estimate"].isna().all():
        return None
    order = list(means["subgroup"].unique())
    drawn, grid = panels(4, 2, height=1.9, sharex=True, sharey=True)
    for axes, (name, rows) in zip(grid, means.groupby("risk_group", sort=False), strict=True):
        _means_with_sds(axes, rows, "subgroup", order, labels)
        axes.set_title(f"Cholesterol {name} mmol/L")
        axes.tick_params(axis="x", labelsize=6.5)
    drawn.supxlabel("Sex, and age (years)")
    drawn.supylabel("Log2 ageing ratio (mean ± SD)")
    legend_above(drawn)
    return drawn


@figure
def exposure_markers(exposure_markers: pd.DataFrame, labels: Labels) -> Figure:
    parts = exposure_markers.dropna(subset="estimate")
    first = parts[parts["level"] == parts["level"].iloc[0]].set_index("marker")["estimate"]
    first = first.drop(["remainder", "total"])
    largest = first[first.abs().nlargest(MARKERS_DRAWN).index].sort_values(ascending=False)
    order = [*largest.index, "remainder", "total"]
    drawn, (axes,) = panels(height=0.85 * forest_height(len(order), parts["level"].nunique()))
    forest(axes, parts, "marker", labels, hue="level", order=order)
    axes.axhline(len(largest) - 0.5, color=GREY, linewidth=0.5)
    axes.set_xlabel("Part of the adjusted gap (years)")
    legend_above(drawn)
    return drawn


@figure
def exposure_clocks_by_age(exposure_effect: pd.DataFrame, labels: Labels) -> Figure | None:
    if "reference_sd" not in exposure_effect:
        return None
    rows = select(
        exposure_effect, clock=None, model="adjusted", level=labels.levels[1], age_band=None
    )
    rows = rows.query("reference_sd > 0 and age_band != 'all'")
    if rows["estimate"].isna().all():
        return None
    bands, palette = list(rows["age_band"].unique()), colours(rows["clock"], labels)
    drawn, (axes,) = panels(height=2.3)
    for series, (clock, colour) in enumerate(palette.items()):
        own = rows[rows["clock"] == clock].set_index("age_band").reindex(bands)
        in_sds = own[["estimate", "ci_low", "ci_high"]].div(own["reference_sd"], axis=0)
        places = _places(len(bands), series, len(palette))
        axes.vlines(places, in_sds["ci_low"], in_sds["ci_high"], colour, lw=1.1)
        axes.plot(places, in_sds["estimate"], _SYMBOLS[series], color=colour, label=labels(clock))
    _zero_line(axes)
    axes.set_xticks(range(len(bands)), bands)
    axes.set(xlabel="Age (years)", ylabel="Adjusted gap (SDs)")
    legend_above(drawn)
    return drawn


@figure
def exposure_dose(exposure_dose: pd.DataFrame, labels: Labels) -> Figure:
    drawn, (axes,) = panels(height=2.4)
    palette = colours(exposure_dose["level"], labels)
    for level, curve in exposure_dose.groupby("level", sort=False):
        colour, dose = palette[level], curve["dose"]
        axes.fill_between(dose, curve["ci_low"], curve["ci_high"], color=colour, alpha=0.18, lw=0)
        axes.plot(dose, curve["estimate"], color=colour, label=labels(level))
    _zero_line(axes)
    axes.set(xlabel=labels("dose"), ylabel="Adjusted gap (years)")
    legend_above(drawn)
    return drawn


def _subgroup(rows: pd.DataFrame) -> pd.Series:
    return rows["sex"].where(rows["age_band"] == "all", rows["age_band"])


def _places(count: int, series: int, of: int) -> np.ndarray:
    return np.arange(count) + 0.55 / of * (series - (of - 1) / 2)


def _means_with_sds(
    axes: Axes, means: pd.DataFrame, x: str, order: list[str], labels: Labels
) -> None:
    palette = colours(means["level"], labels)
    for series, (level, colour) in enumerate(palette.items()):
        own = means[means["level"] == level].set_index(x).reindex(order)
        places = _places(len(order), series, len(palette))
        axes.vlines(
            places, own["estimate"] - own["sd"], own["estimate"] + own["sd"], colour, lw=0.8
        )
        symbol = _SYMBOLS[series % len(_SYMBOLS)]
        axes.plot(
            places, own["estimate"], symbol, color=colour, label=labels(level), markersize=3.2
        )
    axes.set_xticks(range(len(order)), [labels(key) for key in order])
    _zero_line(axes)


def _differences(
    axes: Axes, observed: pd.DataFrame, constant: pd.DataFrame, bands: list[str], labels: Labels
) -> None:
    palette = colours(observed["level"], labels)
    for series, (level, colour) in enumerate(palette.items()):
        own, expected = (
            table[table["level"] == level].set_index("age_band").reindex(bands)
            for table in (observed, constant)
        )
        places = _places(len(bands), series, len(palette))
        axes.vlines(places, own["ci_low"], own["ci_high"], colour, lw=1.1)
        axes.plot(places, own["estimate"], _SYMBOLS[(series + 1) % len(_SYMBOLS)], color=colour)
        axes.plot(places, expected["estimate"].astype(float), "--", color=colour, linewidth=1)
    if constant["estimate"].notna().any():
        axes.plot([], [], "--", color=GREY, linewidth=1, label="One constant shift in age")
    _zero_line(axes)


def _zero_line(axes: Axes) -> None:
    axes.axhline(0, color=GREY, linewidth=0.6, zorder=0)
