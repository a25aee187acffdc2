"""Figures of the marker ranking and of the paper's networks."""

import textwrap
from typing import Any

import pandas as pd
import seaborn
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.chapters.exposure.networks import NETWORK_LABELS
from bioage.documents import formats
from bioage.documents.figures.plots import against_age, forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import BLUE, GREY, SKY, legend_above, panels
from bioage.documents.labels import Labels
from bioage.tables.marks import marks

_SET_COLOURS = {"small": "#06263D", "medium": BLUE, "large": SKY, "none": GREY}
_MOST_MARKERS = 30
_MOST_INPUTS = 10


@figure
def marker_ranking(marker_ranking: pd.DataFrame, labels: Labels) -> Figure:
    """The best-ranked markers' importance, beside their correlation with age."""
    rows = marker_ranking.head(_MOST_MARKERS).reset_index(drop=True)
    drawn, (bars, points) = panels(2, height=0.9 + 0.125 * len(rows), sharey=True)
    for name, colour in _SET_COLOURS.items():
        part = rows[rows["marker_set"].fillna("none") == name]
        if len(part):
            label = "In no set" if name == "none" else f"Enters the {name} set"
            bars.barh(part.index, part["importance"], color=colour, label=label)
    forest(points, rows, "marker", labels, row_label=labels.marker)
    bars.set_yticks(rows.index, rows["marker"].map(labels.marker))  # On one line each.
    bars.set_xlabel("Relative rise in error, summed over forests")
    bars.tick_params(axis="y", length=0)
    points.set_xlabel("Biweight midcorrelation with age")
    legend_above(drawn)
    return drawn


@figure
def networks_against_age(network_density: pd.DataFrame) -> Figure | None:
    """Predicted against true age, with a row for each network and a column for each level."""
    if network_density["n"].isna().all():
        return None
    parts = list(network_density.groupby(["clock", "exposure"], sort=False))
    drawn, axes = panels(len(parts), 2, height=2.3, width=5.2, sharex=True, sharey=True)
    for panel, ((network, level), bins) in zip(axes, parts, strict=True):
        against_age(panel, bins, network_density)
        panel.set_title(f"{NETWORK_LABELS[str(network)]}:\n{level}")
    drawn.supxlabel("Age (years)")
    drawn.supylabel("Predicted age (years)")
    return drawn


@figure
def network_importance(network_importance: pd.DataFrame, labels: Labels) -> Figure:
    """The leading inputs of each network."""
    parts = list(network_importance.groupby("network", sort=False))
    drawn, axes = panels(len(parts), 2, height=forest_height(_MOST_INPUTS) - 0.8)
    for panel, (network, rows) in zip(axes, parts, strict=True):
        forest(panel, rows.head(_MOST_INPUTS), "input", labels, row_label=labels.marker)
        panel.set_title(NETWORK_LABELS[str(network)])
        panel.set_xlabel("Rise in log loss" if network == "classifier" else "Rise in MAE (years)")
    return drawn


@figure
def network_dependence(network_dependence: pd.DataFrame, facts: dict[str, Any]) -> Figure:
    """Each network's mean prediction at both values of sex, and of the exposure."""
    levels = [formats.capital(facts["networks"][name]) for name in ("reference", "level")]
    values = {"sex": ["Female", "Male"], "exposure": levels}
    drawn, axes = panels(len(network_dependence), 4, height=2.0)
    for panel, (_, row) in zip(axes, network_dependence.iterrows(), strict=True):
        start = row["mean_at_0"]
        panel.plot([0, 1], [start, row["mean_at_1"]], "o-", color=BLUE)
        panel.vlines(1, start + row["ci_low"], start + row["ci_high"], BLUE, linewidth=1)
        panel.set_xticks([0, 1], values[row["input"]])
        panel.set_title(textwrap.fill(NETWORK_LABELS[row["network"]], 20))
        is_age = row["network"] != "classifier"
        panel.set(xlim=(-0.4, 1.4), ylabel="Predicted age (years)" if is_age else "Probability")
    return drawn


@figure
def classifier_calibration(classifier_calibration: pd.DataFrame) -> Figure | None:
    """The share exposed against the mean predicted probability."""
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
def age_confusion(age_confusion: pd.DataFrame) -> Figure:
    """True against predicted age band, in each level."""
    groups = list(age_confusion.groupby("exposure", sort=False))
    bands = list(age_confusion["predicted_bin"].unique())
    drawn, axes = panels(len(groups), height=3.0)
    for panel, (level, rows) in zip(axes, groups, strict=True):
        _confusion_matrix(panel, rows, bands)
        panel.set(title=formats.capital(str(level)), xlabel="Predicted age (years)", ylabel="")
    axes[0].set_ylabel("True age (years)")
    return drawn


def _confusion_matrix(axes: Axes, rows: pd.DataFrame, bands: list[str]) -> None:
    withheld = marks(rows, "n")
    texts = [
        withheld.get(row, f"{formats.count(n)}\n{formats.percent(share, 0)}" if n else "0")
        for row, (n, share) in enumerate(zip(rows["n"], rows["share"], strict=True))
    ]
    rows = rows.assign(text=[text.replace(formats.WITHHELD, "w") for text in texts])
    grid = rows.pivot(index="true_band", columns="predicted_bin")
    shares, cells = (grid[name].reindex(index=bands, columns=bands) for name in ("share", "text"))
    style: dict[str, Any] = {"cmap": "Blues", "vmin": 0, "vmax": 1, "cbar": False, "fmt": ""}
    annotated = {"annot": cells.fillna(""), "annot_kws": {"fontsize": 6.5}}
    seaborn.heatmap(shares.astype(float).fillna(0), ax=axes, **style, **annotated)
    axes.tick_params(length=0, rotation=0, labelsize=7)
