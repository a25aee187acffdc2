"""Figures on acceleration and death."""

import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.documents import formats
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    SKY,
    VERMILION,
    WIDTH,
    legend_above,
    panels,
)
from bioage.documents.labels import COX_MODELS, Labels

_QUARTILES = {
    1: ("Q1, youngest-looking", BLUE, "o"),
    2: ("Q2", SKY, "s"),
    3: ("Q3", ORANGE, "D"),
    4: ("Q4, oldest-looking", VERMILION, "^"),
}


@figure
def mortality_hazards(
    hazard_ratios: pd.DataFrame, mortality: pd.DataFrame, labels: Labels
) -> Figure | None:
    ratios = hazard_ratios.query("sample == 'common' and per == 'sd'")
    if ratios["estimate"].isna().all():
        return None
    order = list(ratios["clock"].unique())
    drawn, (left, right) = panels(2, height=forest_height(len(order), series=3), sharey=True)
    ratios = ratios.assign(model=ratios["model"].map(COX_MODELS))
    forest(left, ratios, "clock", labels, hue="model", null=1, log=True, order=order)
    left.set_xlabel("Hazard ratio for one SD of acceleration")
    gains = mortality.query("sample == 'common' and split == 'all'")
    bounds = ("c_gain_spline_low", "c_gain_spline_high")
    forest(right, gains, "clock", labels, estimate="c_gain_spline", interval=bounds, order=order)
    for artist in [*right.collections, right.lines[0]]:
        artist.set(color=BLACK)  # The legend's colours are the left panel's models.
    right.xaxis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5]))
    right.set_xlabel("Gain in C-index over age and sex")
    legend_above(drawn)
    return drawn


@figure
def survival_by_quartile(survival_curves: pd.DataFrame, labels: Labels) -> Figure:
    clocks = survival_curves.groupby("clock", sort=False)
    drawn = Figure(figsize=(WIDTH, 3.7), layout="constrained")
    grid = drawn.subplots(
        2, len(clocks), squeeze=False, sharex=True, sharey="row", height_ratios=[3.4, 1]
    )
    times = sorted(survival_curves["time"].unique())
    for (clock, rows), (above, below) in zip(clocks, grid.T, strict=True):
        for quartile, (label, colour, marker) in _QUARTILES.items():
            curve = rows[rows["quartile"].eq(quartile)]
            low, high = (curve[end].fillna(curve["estimate"]) for end in ("ci_low", "ci_high"))
            above.fill_between(curve["time"], low, high, color=colour, alpha=0.15, linewidth=0)
            above.plot("time", "estimate", data=curve, color=colour, marker=marker, label=label)
        above.set_title(labels(clock))
        above.yaxis.set_major_formatter(ticker.FuncFormatter(lambda share, _: f"{100 * share:.4g}"))
        above.set_xticks(times, [f"{time:g}" for time in times])
        above.set_xlim(-0.07 * times[-1], 1.05 * times[-1])
        above.tick_params(labelbottom=True)
        above.set_xlabel("Years of follow-up")
        _numbers_at_risk(below, rows)
    grid[0, 0].set_ylabel("Surviving (%)")
    legend_above(drawn)
    return drawn


def _numbers_at_risk(axes: Axes, rows: pd.DataFrame) -> None:
    size = 6.5 if rows["n_at_risk"].max() < 10_000 else 5
    for time, quartile, count in rows[["time", "quartile", "n_at_risk"]].to_numpy(float):
        axes.text(time, quartile, formats.count(count), ha="center", va="center", fontsize=size)
    axes.set_yticks(list(_QUARTILES), [f"Q{quartile}" for quartile in _QUARTILES])
    axes.set_ylim(4.5, 0.5)
    axes.set_title("Number at risk", fontsize=7.5)
    axes.tick_params(length=0, labelbottom=False)
    axes.spines[:].set_visible(False)


@figure
def risk_calibration(mortality_calibration: pd.DataFrame) -> Figure | None:
    groups = mortality_calibration.query("group != 'all'").dropna(subset=["predicted", "ci_low"])
    if groups.empty:
        return None
    horizons = groups.groupby("horizon")
    drawn, all_axes = panels(len(horizons), height=2.7, width=WIDTH * len(horizons) / 2)
    for (horizon, rows), axes in zip(horizons, all_axes, strict=True):
        risks = 100 * rows[["predicted", "estimate", "ci_low", "ci_high"]]
        limits = (risks.min(axis=None) / 1.3, min(risks.max(axis=None) * 1.3, 100))
        axes.plot(limits, limits, color=GREY, linewidth=0.7, linestyle="--")
        axes.vlines(risks["predicted"], risks["ci_low"], risks["ci_high"], color=VERMILION)
        axes.plot(risks["predicted"], risks["estimate"], "o", color=VERMILION)
        axes.set(xscale="log", yscale="log", xlim=limits, ylim=limits)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
            axis.set_minor_locator(ticker.NullLocator())
        axes.set(xlabel="Predicted risk (%)", ylabel="Observed risk (%)")
        axes.set_title(f"Death within {horizon} years")
    return drawn
