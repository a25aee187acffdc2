"""Figures of the marker ranking and of the paper's networks."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.documents import formats
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import BLUE, GREY, SKY, legend_above, panels
from bioage.documents.labels import Labels
from bioage.tables.disclosure import marks

_SET_COLOURS = {"small": "#06263D", "medium": BLUE, "large": SKY, "none": GREY}
_MOST_MARKERS = 50
_MOST_INPUTS = 10


@figure
def marker_ranking(marker_ranking: pd.DataFrame, labels: Labels) -> Figure:
    rows = marker_ranking.head(_MOST_MARKERS).reset_index(drop=True)
    drawn, (bars, points) = panels(2, height=0.9 + 0.125 * len(rows), sharey=True)
    for name, colour in _SET_COLOURS.items():
        part = rows[rows["marker_set"].fillna("none") == name]
        if len(part):
            label = "In no set" if name == "none" else f"Enters the {name} set"
            bars.barh(part.index, part["importance"], color=colour, label=label)
    forest(points, rows, "marker", labels)
    bars.set_yticks(rows.index, rows["marker"].map(labels))  # Rows are too close for two lines.
    bars.set_xlabel("Importance in the forests (formula 1)")
    bars.tick_params(axis="y", length=0)
    points.set_xlabel("Biweight midcorrelation with age")
    legend_above(drawn)
    return drawn


@figure
def network_importance(network_importance: pd.DataFrame, labels: Labels) -> Figure:
    shown = network_importance[network_importance["network"] != "age_with_exposure"]
    parts = list(shown.groupby("network", sort=False))
    drawn, axes = panels(len(parts), height=forest_height(_MOST_INPUTS) - 0.7)
    for panel, (network, rows) in zip(axes, parts, strict=True):
        forest(panel, rows.head(_MOST_INPUTS), "input", labels)
        is_age = network == "age"
        panel.set_title("Age network" if is_age else "Exposure classifier")
        panel.set_xlabel("Rise in MAE (years)" if is_age else "Rise in log loss")
    return drawn


@figure
def classifier_calibration(classifier_calibration: pd.DataFrame) -> Figure | None:
    rows = classifier_calibration.dropna(subset="share")
    if rows.empty:
        return None
    drawn, (axes,) = panels(height=2.4)
    axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=0.7)
    axes.vlines(rows["predicted"], rows["low"], rows["high"], color=BLUE, linewidth=1.1)
    axes.plot(rows["predicted"], rows["share"], "o", color=BLUE, markersize=3)
    axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")
    axes.set(xlabel="Mean predicted probability", ylabel="Share exposed")
    return drawn


@figure
def age_confusion(age_confusion: pd.DataFrame, labels: Labels) -> Figure:
    groups = list(age_confusion.groupby("exposure", sort=False))
    drawn, axes = panels(len(groups), height=3.0, sharey=True)
    for panel, (level, rows) in zip(axes, groups, strict=True):
        _confusion_matrix(panel, rows)
        panel.set(title=labels(level), xlabel="Predicted age (years)")
    axes[0].set_ylabel("True age (years)")
    return drawn


def _confusion_matrix(axes: Axes, rows: pd.DataFrame) -> None:
    bands, withheld = list(rows["true_band"].unique()), marks(rows, "n")
    shares = rows["share"].to_numpy(float).reshape(len(bands), -1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for position, (n, share) in enumerate(zip(rows["n"], rows["share"], strict=True)):
        text = f"{formats.count(n)}\n{formats.percent(share, 0)}" if n > 0 else "0"
        text = withheld.get(position, text).replace("withheld", "w")
        row, column = divmod(position, len(bands))
        colour = "white" if share > 0.6 else "black"
        axes.text(column, row, text, ha="center", va="center", fontsize=6.5, color=colour)
    axes.set_xticks(np.arange(len(bands)), bands)
    axes.set_yticks(np.arange(len(bands)), bands)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
