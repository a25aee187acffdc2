"""The frozen clock in the second cohort, beside the first."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.chapters.external.tables import COHORT_LABELS, EXTERNAL, HOME
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import BLUE, GREY, VERMILION, legend_above, panels
from bioage.documents.labels import Labels

MOST_MARKERS = 16
_STYLES = {HOME: (BLUE, "o"), EXTERNAL: (VERMILION, "s")}


@figure
def external_agreement(
    external_shifts: pd.DataFrame, labels: Labels, external_calibration: pd.DataFrame | None = None
) -> Figure:
    """Return the largest shifts in markers, after calibration if the headline predicts age."""
    shifts = external_shifts.dropna(subset="estimate")
    shifts = shifts.loc[shifts["estimate"].abs().nlargest(MOST_MARKERS).index]
    count = 1 if external_calibration is None else 2
    drawn, every = panels(count, height=max(2.8, forest_height(len(shifts), 0)))
    forest(every[-1], shifts, "marker", labels, row_label=labels.marker)
    every[-1].set(title="Largest shifts in markers", xlabel="External less training (SD)")
    if external_calibration is not None:
        _calibration(every[0], external_calibration)
        legend_above(drawn)
    return drawn


def _calibration(axes: Axes, table: pd.DataFrame) -> None:
    for cohort, bins in table.groupby("cohort", sort=False):
        label, (colour, marker) = COHORT_LABELS[str(cohort)], _STYLES[str(cohort)]
        axes.vlines(bins["predicted"], bins["ci_low"], bins["ci_high"], color=colour, linewidth=1)
        axes.plot(bins["predicted"], bins["estimate"], marker, color=colour, label=label)
    middle = table["predicted"].median()
    axes.axline((middle, middle), slope=1, color=GREY, linewidth=0.7, linestyle="--", zorder=0)
    axes.set(title="Calibration", xlabel="Predicted age (years)", ylabel="Mean age (years)")
