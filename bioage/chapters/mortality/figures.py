"""Figures of acceleration against each endpoint."""

import textwrap
from typing import Any

import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from bioage.chapters.mortality.tables import COMMON, HAZARD_RATIO, model_labels
from bioage.documents import formats
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import (
    BLACK,
    BLUE,
    GREY,
    ONE_COLUMN,
    ORANGE,
    SKY,
    VERMILION,
    WIDTH,
    colours,
    is_one_column,
    legend_above,
    letter_panels,
    panels,
)
from bioage.documents.labels import Labels

_QUARTILES = {
    1: ("Q1, lowest", BLUE),
    2: ("Q2", SKY),
    3: ("Q3", ORANGE),
    4: ("Q4, highest", VERMILION),
}
_PER_SD = "Hazard ratio per SD of acceleration"


@figure
def mortality_hazards(
    hazard_ratios: pd.DataFrame, mortality: pd.DataFrame, labels: Labels, facts: dict[str, Any]
) -> Figure | None:
    """Each clock's hazard ratios for the first endpoint, beside its gain in C-index."""
    endpoint, order = hazard_ratios["endpoint"].iloc[0], facts["clocks"]
    ratios = _per_sd(hazard_ratios)
    ratios = ratios[ratios["endpoint"].eq(endpoint) & ratios["model"].isin(list(facts["models"]))]
    if ratios["estimate"].isna().all():
        return None
    drawn, (left, right) = panels(
        2, height=forest_height(len(order), len(facts["models"])), sharey=True
    )
    by_clock: dict[str, Any] = {"order": order, "row_label": labels.clock}
    model_label = model_labels(facts["models"]).__getitem__
    forest(
        left,
        ratios,
        "clock",
        labels,
        hue="model",
        hue_label=model_label,
        null=1,
        log=True,
        **by_clock,
    )
    left.set_xlabel(_PER_SD)
    gains = mortality[mortality["endpoint"].eq(endpoint) & mortality["split"].eq("all")]
    bounds = ("c_gain_spline_low", "c_gain_spline_high")
    forest(right, gains, "clock", labels, estimate="c_gain_spline", interval=bounds, **by_clock)
    for artist in [*right.collections, right.lines[0]]:
        artist.set(color=BLACK)  # The legend's colours are the left panel's models.
    right.xaxis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5]))
    right.set_xlabel("Gain in C-index over age and sex")
    legend_above(drawn)
    return drawn


@figure
def endpoint_forest(
    hazard_ratios: pd.DataFrame, labels: Labels, facts: dict[str, Any]
) -> Figure | None:
    """Every clock and system age against every endpoint, in the last model."""
    ratios = _per_sd(hazard_ratios)
    ratios = ratios[ratios["model"].eq(list(facts["models"])[-1])]
    endpoints, order = ratios.groupby("endpoint", sort=False), [*facts["clocks"], *facts["systems"]]
    if ratios["estimate"].isna().all() or not (len(endpoints) > 1 or facts["systems"]):
        return None
    columns = 3 if len(endpoints) in (5, 6) else max(4, -(-len(endpoints) // 3))
    height = forest_height(len(order)) - 0.03 * len(order)
    drawn, all_axes = panels(len(endpoints), columns, height, sharey=True)
    for (endpoint, rows), axes in zip(endpoints, all_axes, strict=True):
        forest(axes, rows, "clock", labels, null=1, log=True, order=order, row_label=labels.clock)
        if facts["systems"]:
            axes.axhline(len(facts["clocks"]) - 0.5, color=GREY, linewidth=0.5)
        if len(endpoints) > 2:
            axes.xaxis.set_major_locator(ticker.MaxNLocator(3, steps=[1, 2, 5]))
        axes.set_title(_title(str(endpoint), 20))
    drawn.supxlabel(_PER_SD)
    return drawn


@figure
def hazard_curves(
    hazard_splines: pd.DataFrame, labels: Labels, facts: dict[str, Any]
) -> Figure | None:
    """The hazard ratio against acceleration, for the leading clocks in the headline's unit."""
    in_years = facts["leading"][0] in facts["in_years"]
    splines = hazard_splines[hazard_splines["clock"].isin(facts["in_years"]) == in_years]
    if splines.empty:
        return None
    endpoints, palette = splines.groupby("endpoint", sort=False), colours(splines["clock"], labels)
    drawn, all_axes = panels(len(endpoints), height=2.6, width=WIDTH if len(endpoints) > 1 else 4.5)
    for (endpoint, rows), axes in zip(endpoints, all_axes, strict=True):
        for clock, curve in rows.groupby("clock", sort=False):
            x, colour = curve["acceleration"], palette[clock]
            axes.fill_between(
                x, curve["ci_low"], curve["ci_high"], color=colour, alpha=0.15, linewidth=0
            )
            axes.plot(x, curve["estimate"], color=colour, label=labels.clock(str(clock)))
        axes.axhline(1, color=GREY, linewidth=0.7, linestyle="--")
        axes.set(yscale="log", title=_title(str(endpoint), 30))
        _plain_log_ticks(axes.yaxis)
    drawn.supxlabel(f"Age acceleration ({'years' if in_years else 'SD'})")
    drawn.supylabel("Hazard ratio")
    legend_above(drawn)
    return drawn


@figure
def survival_by_quartile(
    survival_curves: pd.DataFrame, follow_up: pd.DataFrame, labels: Labels
) -> Figure | None:
    """The first endpoint's curves for each leading clock, above the numbers at risk."""
    curves = survival_curves[survival_curves["endpoint"].eq(follow_up["endpoint"].iloc[0])]
    if curves.empty:
        return None
    clocks = curves.groupby("clock", sort=False)
    drawn, grid = _curves_above_numbers(len(clocks))
    times = sorted(curves.dropna(subset="n_at_risk")["time"].unique())
    # Three panels have room for the numbers at every other time.
    times = times[:: 2 if len(clocks) > 2 and len(times) > 5 else 1]
    for (clock, rows), (above, below) in zip(clocks, grid.T, strict=True):
        _steps(above, rows)
        above.set(title=labels.clock(str(clock)), xlabel="Years since the visit")
        if len(times) > 1:
            above.set_xticks(times, [f"{time:g}" for time in times])
        above.set_xlim(-0.09 * curves["time"].max(), 1.06 * curves["time"].max())
        above.tick_params(labelbottom=True)
        _numbers_at_risk(below, rows[rows["time"].isin(times)].dropna(subset="n_at_risk"))
    for axes in grid[0] if is_one_column() else grid[0, :1]:
        axes.set_ylabel(_curve_label(curves))
    letter_panels(list(grid[0]))
    legend_above(drawn)
    return drawn


def _curves_above_numbers(count: int) -> tuple[Figure, Any]:
    """A figure, and a row of axes for the curves over a row for their numbers at risk."""
    if is_one_column():
        drawn = Figure(figsize=(ONE_COLUMN, 0.5 + 2.8 * count), layout="constrained")
        column = drawn.subplots(2 * count, sharex=True, height_ratios=[2.4, 1] * count)
        return drawn, column.reshape(count, 2).T
    drawn = Figure(figsize=(WIDTH, 3.7), layout="constrained")
    return drawn, drawn.subplots(
        2, count, squeeze=False, sharex=True, sharey="row", height_ratios=[3.4, 1]
    )


@figure
def incidence_by_quartile(
    survival_curves: pd.DataFrame, follow_up: pd.DataFrame, facts: dict[str, Any]
) -> Figure | None:
    """The headline clock's curves for each further endpoint."""
    is_further = survival_curves["endpoint"].ne(follow_up["endpoint"].iloc[0])
    curves = survival_curves[is_further & survival_curves["clock"].eq(facts["leading"][0])]
    if curves.empty:
        return None
    endpoints = curves.groupby("endpoint", sort=False)
    drawn, all_axes = panels(len(endpoints), height=2.5, width=WIDTH if len(endpoints) > 1 else 4.5)
    for (endpoint, rows), axes in zip(endpoints, all_axes, strict=True):
        _steps(axes, rows)
        axes.set(title=_title(str(endpoint), 30), ylabel=_curve_label(rows))
    drawn.supxlabel("Years since the visit")
    legend_above(drawn)
    return drawn


@figure
def subgroup_hazards(hazard_subgroups: pd.DataFrame, labels: Labels) -> Figure | None:
    """The headline clock's hazard ratio in each subgroup, for each endpoint."""
    if hazard_subgroups["estimate"].isna().all():
        return None
    # Each subgroup has a line of its own, without an estimate, above its levels.
    lines = list(zip(hazard_subgroups["subgroup"], hazard_subgroups["level"], strict=True))
    order = list(dict.fromkeys(line for name, level in lines for line in [(name,), (name, level)]))

    def line_label(line: tuple[str, ...]) -> str:
        return line[1] if line[1:] else labels.variable(line[0])

    endpoints = hazard_subgroups.assign(line=lines).groupby("endpoint", sort=False)
    drawn, all_axes = panels(len(endpoints), 4, 0.9 + 0.17 * len(order), sharey=True)
    for (endpoint, rows), axes in zip(endpoints, all_axes, strict=True):
        forest(axes, rows, "line", labels, null=1, log=True, order=order, row_label=line_label)
        for line, text in zip(order, axes.get_yticklabels(), strict=False):
            text.set_color(BLACK if line[1:] else BLUE)
        if len(endpoints) > 2:
            axes.xaxis.set_major_locator(ticker.MaxNLocator(3, steps=[1, 2, 5]))
        axes.set_title(_title(str(endpoint), 20))
    drawn.supxlabel(_PER_SD)
    return drawn


@figure
def risk_calibration(mortality_calibration: pd.DataFrame) -> Figure | None:
    """Observed against predicted risk of death, at each horizon."""
    groups = mortality_calibration.query("group != 'all'").dropna(subset=["predicted", "ci_low"])
    if groups.empty:
        return None
    horizons = groups.groupby("horizon")
    drawn, all_axes = panels(len(horizons), height=2.7, width=WIDTH * len(horizons) / 2)
    for (horizon, rows), axes in zip(horizons, all_axes, strict=True):
        risks = 100 * rows[["predicted", "estimate", "ci_low", "ci_high"]]
        limits = (risks.to_numpy().min() / 1.3, min(risks.to_numpy().max() * 1.3, 100))
        axes.plot(limits, limits, color=GREY, linewidth=0.7, linestyle="--")
        axes.vlines(risks["predicted"], risks["ci_low"], risks["ci_high"], color=VERMILION)
        axes.plot(risks["predicted"], risks["estimate"], "o", color=VERMILION)
        axes.set(xscale="log", yscale="log", xlim=limits, ylim=limits)
        for axis in (axes.xaxis, axes.yaxis):
            _plain_log_ticks(axis)
        axes.set(xlabel="Predicted risk (%)", ylabel="Observed risk (%)")
        axes.set_title(f"Death within {horizon} years")
    return drawn


def _per_sd(ratios: pd.DataFrame) -> pd.DataFrame:
    is_usual = ratios["sample"].eq(COMMON) & ratios["measure"].eq(HAZARD_RATIO)
    return ratios[is_usual & ratios["per"].eq("sd")]


def _title(endpoint: str, width: int) -> str:
    return textwrap.fill(formats.capital(endpoint), width)


def _plain_log_ticks(axis: Axis) -> None:
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axis.set_minor_locator(ticker.NullLocator())


def _curve_label(curves: pd.DataFrame) -> str:
    return "Survival (%)" if curves["measure"].eq("survival").all() else "Cumulative incidence (%)"


def _steps(axes: Axes, rows: pd.DataFrame) -> None:
    for quartile, (label, colour) in _QUARTILES.items():
        curve = rows[rows["quartile"].eq(quartile)]
        time, estimate = curve["time"], 100 * curve["estimate"]
        low, high = ((100 * curve[end]).fillna(estimate) for end in ("ci_low", "ci_high"))
        axes.fill_between(time, low, high, step="post", color=colour, alpha=0.15, linewidth=0)
        axes.step(time, estimate, where="post", color=colour, linewidth=1.1, label=label)


def _numbers_at_risk(axes: Axes, rows: pd.DataFrame) -> None:
    size = 6.5 if rows["n_at_risk"].max() < 1000 else 5.2
    for time, quartile, count in rows[["time", "quartile", "n_at_risk"]].to_numpy(float):
        axes.text(time, quartile, formats.count(count), ha="center", va="center", fontsize=size)
    axes.set_yticks(list(_QUARTILES), [f"Q{quartile}" for quartile in _QUARTILES])
    axes.set_ylim(4.5, 0.5)
    axes.set_title("Number at risk", fontsize=7.5)
    axes.tick_params(length=0, labelbottom=False)
    axes.spines[:].set_visible(False)
