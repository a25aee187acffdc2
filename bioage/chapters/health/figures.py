"""Forest plots of the adjusted associations with body shape and disease."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.chapters.health.text import rows as find
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import legend_above, panels
from bioage.documents.labels import Labels

CLOCKS = ("stack", find.WITHOUT, *find.PAPER_CLOCKS)
YEARS = "Difference in biological age (years)"
RATIO = "Odds or rate ratio per SD of acceleration"


@figure
def health_quintiles(associations: pd.DataFrame, labels: Labels) -> Figure | None:
    rows = find.with_roles(associations).query("model == 'adjusted' and kind == 'body shape'")
    rows = rows[rows["term"].str.startswith("Q")]
    rows = rows[rows["clock"].isin(CLOCKS)]
    if rows["estimate"].isna().all():
        return None
    shapes = list(rows.groupby("outcome", sort=False))
    drawn, axes = panels(len(shapes), height=forest_height(4, rows["clock"].nunique()))
    for panel, (outcome, part) in zip(axes, shapes, strict=True):
        forest(panel, part, "term", _naming_clocks(labels), hue="clock")
        panel.set(title=f"{find.outcome_name(str(outcome), labels)}, against Q1", xlabel=YEARS)
    legend_above(drawn)
    return drawn


@figure
def health_diseases(associations: pd.DataFrame, labels: Labels) -> Figure | None:
    rows = find.headline(associations).query("measure != 'difference'")
    rows = rows[rows["clock"].isin(["stack", find.WITHOUT])]
    if rows["estimate"].isna().all():
        return None
    height = forest_height(rows["outcome"].nunique(), rows["clock"].nunique())
    drawn, (axes,) = panels(height=height)
    _ratios(axes, rows, labels)
    legend_above(drawn)
    return drawn


@figure
def health_overfitting(associations: pd.DataFrame, labels: Labels) -> Figure | None:
    rows = find.headline(associations).dropna(subset="estimate")
    rows = rows[rows["clock"].isin(find.PAPER_CLOCKS)]
    years, ratios = rows[find.in_years(rows)], rows[rows["measure"].ne("difference")]
    if years.empty:
        return None
    height = forest_height(max(3, ratios["outcome"].nunique()), 3)
    drawn, axes = panels(1 if ratios.empty else 2, height=height)
    years = years.assign(contrast=find.contrast_names(years, labels))
    forest(axes[0], years, "contrast", _naming_clocks(labels), hue="clock")
    axes[0].set_xlabel("Difference (years)")
    if not ratios.empty:
        _ratios(axes[1], ratios, labels)
        axes[1].set_xlabel("Odds or rate ratio per SD")
    legend_above(drawn)
    return drawn


def _ratios(axes: Axes, rows: pd.DataFrame, labels: Labels) -> None:
    forest(axes, rows, "outcome", _naming_clocks(labels), hue="clock", null=1, log=True)
    axes.set_xlabel(RATIO)


def _naming_clocks(labels: Labels) -> Labels:
    """As `levels`, the clocks keep their colours whichever of them a figure has."""
    names = {clock: find.clock_name(clock, labels) for clock in CLOCKS}
    return Labels(labels.names | names, labels.units, CLOCKS)
