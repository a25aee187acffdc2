"""The frozen clock in the second cohort, beside the first."""

import pandas as pd
from matplotlib.figure import Figure

from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import BLUE, GREY, VERMILION, legend_above, panels
from bioage.documents.labels import Labels

MOST_MARKERS = 16
_STYLES = {"home": ("Development test rows", BLUE, "o"), "external": ("External", VERMILION, "s")}


@figure
def external_agreement(
    external_calibration: pd.DataFrame, external_shifts: pd.DataFrame, labels: Labels
) -> Figure:
    shifts = external_shifts.dropna(subset="estimate")
    shifts = shifts.loc[shifts["estimate"].abs().nlargest(MOST_MARKERS).index]
    drawn, (left, right) = panels(2, height=max(2.8, forest_height(len(shifts), 0)))
    for cohort, bins in external_calibration.groupby("cohort", sort=False):
        label, colour, marker = _STYLES[str(cohort)]
        left.vlines(bins["predicted"], bins["ci_low"], bins["ci_high"], color=colour, linewidth=1)
        left.plot(bins["predicted"], bins["estimate"], marker, color=colour, label=label)
    middle = external_calibration["predicted"].median()
    left.axline((middle, middle), slope=1, color=GREY, linewidth=0.7, linestyle="--", zorder=0)
    left.set(title="Calibration", xlabel="Predicted age (years)", ylabel="Mean age (years)")
    forest(right, shifts, "marker", labels)
    right.set(title="Largest shifts in markers", xlabel="External less training (SD)")
    legend_above(drawn)
    return drawn
