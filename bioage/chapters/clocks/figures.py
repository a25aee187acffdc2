"""The clocks against age, their errors, and their markers."""

import numpy as np
import pandas as pd
import seaborn
from matplotlib.figure import Figure

from bioage.documents.figures.plots import against_age, forest, forest_height, log_x_axis
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import BLUE, GREY, PALETTE, WIDTH, colours, legend_above, panels
from bioage.documents.labels import Labels

PAPER_CLOCKS = ("stk_ba", "xgb_ba1", "xgb_ba2")
MOST_MARKERS = 15
MOST_IN_HEAT_MAP = 15


@figure
def predicted_against_age(age_density: pd.DataFrame, age_calibration: pd.DataFrame) -> Figure:
    """The stack's predictions against age, beside its calibration."""
    drawn, (left, right) = panels(2, height=2.9)
    if mesh := against_age(left, age_density.query("clock == 'stack'"), age_density):
        drawn.colorbar(mesh, label="Records in the bin")
    left.set(xlabel="Age (years)", ylabel="Predicted age (years)")
    means = age_calibration
    right.vlines(means["predicted"], means["ci_low"], means["ci_high"], color=BLUE)
    right.plot(means["predicted"], means["estimate"], "o", color=BLUE, markersize=3)
    against_age(right, age_density.iloc[:0], age_density)  # The diagonal alone.
    right.set(xlabel="Mean predicted age (years)", ylabel="Mean age (years)")
    return drawn


@figure
def learner_errors(accuracy: pd.DataFrame, labels: Labels) -> Figure:
    """Each learner's error in training, in cross-validation and in the test set."""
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
    """The Lasso's coefficients and its error against the penalty."""
    drawn, (left, right) = panels(2, height=3.1, width_ratios=(3, 2))
    chosen = lasso_error.loc[lasso_error["chosen"], "penalty"].iloc[0]
    paths = lasso_path.pivot(index="penalty", columns="marker", values="coefficient")
    largest = paths.loc[chosen].abs().nlargest(6).index
    left.plot(paths.drop(columns=largest), color="#BBBBBB", linewidth=0.6)
    for marker, colour in zip(largest, PALETTE, strict=False):
        left.plot(paths[marker], color=colour, label=labels.marker(marker))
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
    """Correlations among age and the inputs most closely related to it."""
    rows = marker_correlations
    with_age = rows[rows["other"] == "age"].set_index("marker")["r"].abs()
    shown = ["age", *with_age.nlargest(MOST_IN_HEAT_MAP).index]
    mirrored = rows.rename(columns={"marker": "other", "other": "marker"})
    grid = pd.concat([rows, mirrored]).pivot(index="marker", columns="other", values="r")
    grid = grid.reindex(index=shown[1:], columns=shown[:-1])
    side = min(WIDTH, 2.6 + 0.2 * len(shown))
    drawn, (axes,) = panels(height=side * 0.8, width=side)
    seaborn.heatmap(
        grid.rename(index=labels.marker, columns=labels.marker),
        mask=np.triu(np.ones(grid.shape, dtype=bool), 1),
        vmin=-1,
        vmax=1,
        cmap="RdBu_r",
        xticklabels=True,
        yticklabels=True,
        cbar_kws={"label": "Pearson's r", "shrink": 0.5},
        ax=axes,
    )
    axes.set(xlabel="", ylabel="")
    axes.tick_params(length=0)
    axes.set_xticklabels(axes.get_xticklabels(), rotation=45, ha="right", rotation_mode="anchor")
    return drawn


@figure
def marker_importance(member_importance: pd.DataFrame, labels: Labels) -> Figure:
    """The inputs that the two stacks lean on most."""
    rows = member_importance.query("member == 'all'")
    order = rows.query("clock == 'stack'").nlargest(MOST_MARKERS, "estimate")["marker"]
    drawn, (axes,) = panels(height=forest_height(len(order), series=1))
    forest(axes, rows, "marker", labels, hue="clock", order=list(order), row_label=labels.marker)
    axes.set_xlabel("Rise in mean absolute error when shuffled (years)")
    legend_above(drawn)
    return drawn


@figure
def paper_clocks(age_density: pd.DataFrame, age_histogram: pd.DataFrame, labels: Labels) -> Figure:
    """Yang et al.'s three clocks against age, above their histograms by sex."""
    drawn, axes = panels(6, height=2.1, sharey="row", sharex=True)
    palette = colours(age_histogram["sex"])
    for clock, above, below in zip(PAPER_CLOCKS, axes[:3], axes[3:], strict=True):
        against_age(above, age_density[age_density["clock"] == clock], age_density)
        above.set(title=labels.clock(clock), xlabel="Age (years)")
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
    axes[3].set(ylabel="Records per year of age", ylim=(0, None))
    legend_above(drawn)
    return drawn
