"""The clocks against age, their errors, and their markers."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure

from bioage.documents.figures.plots import density, forest, forest_height, heat_map, log_x_axis
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import BLUE, GREY, PALETTE, WIDTH, colours, legend_above, panels
from bioage.documents.labels import Labels

PAPER_CLOCKS = ("stk_ba", "xgb_ba1", "xgb_ba2")
MOST_MARKERS = 15


@figure
def predicted_against_age(age_density: pd.DataFrame, age_calibration: pd.DataFrame) -> Figure:
    drawn, (left, right) = panels(2, height=2.9)
    if mesh := _against_age(left, age_density, "stack"):
        drawn.colorbar(mesh, label="Rows in the bin")
    left.set_ylabel("Predicted age (years)")
    means = age_calibration
    right.vlines(means["predicted"], means["ci_low"], means["ci_high"], color=BLUE)
    right.plot(means["predicted"], means["estimate"], "o", color=BLUE, markersize=3)
    _diagonal(right, age_density)
    right.set(xlabel="Mean predicted age (years)", ylabel="Mean age (years)")
    return drawn


@figure
def learner_errors(accuracy: pd.DataFrame, labels: Labels) -> Figure:
    rows = accuracy[accuracy["kind"].isin(["stack", "learner"])]
    order = rows.query("split == 'cv'").sort_values("mae")["clock"]
    drawn, (axes,) = panels(height=forest_height(len(order), series=1))
    ends = ("mae_low", "mae_high")
    forest(
        axes,
        rows,
        "clock",
        labels,
        hue="split",
        estimate="mae",
        interval=ends,
        null=None,
        order=list(order),
    )
    axes.set_xlabel("Mean absolute error (years)")
    legend_above(drawn)
    return drawn


@figure
def lasso_selection(lasso_path: pd.DataFrame, lasso_error: pd.DataFrame, labels: Labels) -> Figure:
    drawn, (left, right) = panels(2, height=3.1, width_ratios=(3, 2))
    chosen = lasso_error.loc[lasso_error["chosen"], "penalty"].iloc[0]
    paths = lasso_path.pivot(index="penalty", columns="marker", values="coefficient")
    largest = paths.loc[chosen].abs().nlargest(6).index
    left.plot(paths.drop(columns=largest), color="#BBBBBB", linewidth=0.6)
    for marker, colour in zip(largest, PALETTE, strict=False):
        left.plot(paths[marker], color=colour, label=labels(marker))
    right.plot(lasso_error["penalty"], lasso_error["mse"], color=BLUE)
    left.set_ylabel("Coefficient (years per SD)")
    right.set_ylabel("Cross-validated MSE (years²)")
    for axes in (left, right):
        axes.axvline(chosen, color=GREY, linewidth=0.7, linestyle="--")
        log_x_axis(axes)
        axes.set_xlabel("Penalty")
    drawn.legend(loc="outside upper center", ncols=3)
    return drawn


@figure
def marker_heat_map(marker_correlations: pd.DataFrame, labels: Labels) -> Figure:
    rows = marker_correlations
    grid = rows.pivot(index="marker", columns="other").reindex(rows["marker"].unique())
    order = rows["other"].unique()
    side = min(WIDTH, 2.6 + 0.1 * len(order))
    drawn, (axes,) = panels(height=side * 0.92)
    image = heat_map(
        axes, grid["r"][order], labels, limit=1, rotation=55 if len(order) < 30 else 75
    )
    y, x = np.nonzero(grid["p"][order].to_numpy(float) > 0.05)
    axes.plot(x, y, "x", color=GREY, markersize=2.5, markeredgewidth=0.5)
    axes.tick_params(labelsize=min(7.5, 290 / len(order)))
    bar = axes.inset_axes((0.55, 0.93, 0.4, 0.025))
    drawn.colorbar(image, bar, orientation="horizontal", label="Pearson's r")
    return drawn


@figure
def marker_importance(member_importance: pd.DataFrame, labels: Labels) -> Figure:
    rows = member_importance.query("member == 'all'")
    order = rows.query("clock == 'stack'").nlargest(MOST_MARKERS, "estimate")["marker"]
    drawn, (axes,) = panels(height=forest_height(len(order), series=1))
    forest(axes, rows, "marker", labels, hue="clock", order=list(order))
    axes.set_xlabel("Rise in mean absolute error when shuffled (years)")
    legend_above(drawn)
    return drawn


@figure
def paper_clocks(age_density: pd.DataFrame, age_histogram: pd.DataFrame, labels: Labels) -> Figure:
    drawn, axes = panels(6, height=2.1, sharey="row", sharex=True)
    palette = colours(age_histogram["sex"])
    for clock, above, below in zip(PAPER_CLOCKS, axes[:3], axes[3:], strict=True):
        _against_age(above, age_density, clock)
        above.set_title(labels(clock))
        above.tick_params(labelbottom=True)
        for sex, bins in age_histogram[age_histogram["clock"] == clock].groupby("sex"):
            width, centres = bins["width"].iloc[0], bins["predicted_bin"]
            every = np.arange(centres.min(), centres.max() + width / 2, width)
            counts = bins.set_index("predicted_bin")["n"].reindex(every, fill_value=0)
            edges = np.append(every, every[-1] + width) - width / 2
            below.stairs(
                counts / width, edges, baseline=None, color=palette[sex], label=labels(sex)
            )
        below.set_xlabel("Predicted age (years)")
    axes[0].set_ylabel("Predicted age (years)")
    axes[3].set(ylabel="Rows per year of predicted age", ylim=(0, None))
    legend_above(drawn)
    return drawn


def _against_age(axes: Axes, age_density: pd.DataFrame, clock: str) -> QuadMesh | None:
    bins, width = age_density[age_density["clock"] == clock], age_density["width"].iloc[0]
    mesh = density(axes, bins, "age_bin", "predicted_bin", (width, width))
    _diagonal(axes, age_density)
    axes.set_xlabel("Age (years)")
    return mesh


def _diagonal(axes: Axes, age_density: pd.DataFrame) -> None:
    shown = age_density.dropna(subset="n")
    centres = (shown if len(shown) else age_density)[["age_bin", "predicted_bin"]].to_numpy()
    reach = age_density["width"].iloc[0] / 2 + 1
    limits = (centres.min() - reach, centres.max() + reach)
    axes.plot(limits, limits, color=GREY, linewidth=0.7, linestyle="--")
    axes.set(xlim=limits, ylim=limits)
