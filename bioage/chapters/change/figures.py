"""The chapter's figures."""

import textwrap
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.chapters.change.printed import (
    ChangeTables,
    count_of,
    main_differences,
    unit_of,
    visit_label,
)
from bioage.chapters.change.tables import (
    ANALYSED,
    BASELINE,
    FOLLOW_UP,
    RANDOMISED,
    REMAINDER,
    TOTAL,
)
from bioage.documents import formats
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import GREY, colours, legend_above, line_length, panels
from bioage.documents.labels import Labels
from bioage.tables.shape import POOLED

MOST_MARKERS = 15
MOST_VISITS_IN_FLOW = 6
_BOX = {"boxstyle": "square,pad=0.6", "facecolor": "white", "edgecolor": GREY, "linewidth": 0.7}


@figure
def trial_effect(
    trial: pd.DataFrame, change_by_visit: pd.DataFrame, labels: Labels, facts: Mapping[str, Any]
) -> Figure | None:
    """Each arm's mean change at each visit, beside each clock's adjusted difference."""
    main = main_differences(trial).dropna(subset="estimate")
    if main.empty:
        return None
    height = max(2.8, forest_height(main["clock"].nunique(), main["arm"].nunique()))
    drawn, (left, right) = panels(2, height=height)
    _mean_changes(left, change_by_visit, labels, facts)
    legend_above(drawn)  # Before the second panel, which repeats the arms.
    clock_label = ChangeTables({}, facts, labels).clock_label
    forest(
        right, main, "clock", labels, hue="arm", row_label=clock_label, hue_label=formats.capital
    )
    right.set_xlabel("Adjusted difference (years)")
    return drawn


@figure
def change_over_time(
    change_by_visit: pd.DataFrame, labels: Labels, facts: Mapping[str, Any]
) -> Figure | None:
    """The whole cohort's mean change at each visit, where there are several and no arms."""
    rows = change_by_visit[change_by_visit["arm"].eq(POOLED)]
    if rows["estimate"].count() < 2:
        return None
    drawn, (axes,) = panels(height=2.6)
    _mean_changes(axes, rows, labels, facts)
    return drawn


@figure
def trial_flow_diagram(trial_flow: pd.DataFrame) -> Figure | None:
    """A column of boxes for each arm, from randomisation to the analysis."""
    arms = list(trial_flow["arm"].unique())
    if not arms:
        return None
    visits = trial_flow["visit"][trial_flow["stage"].eq(FOLLOW_UP)].unique()
    # A long trial is shown at evenly spaced visits, the last among them.
    step = -(-len(visits) // MOST_VISITS_IN_FLOW)
    shown = list(visits[::-step][::-1])
    extra = 0.11 * len(shown)
    heights = [0.0, 0.65, 1.25, 1.85 + extra / 2, 2.45 + extra]
    drawn, (axes,) = panels(height=heights[-1] + 0.6)
    axes.set(xlim=(-0.5, len(arms) - 0.5), ylim=(heights[-1] + 0.25, -0.25))
    axes.set_axis_off()

    def box(text: str, x: float, y: float) -> None:
        axes.text(x, y, text, ha="center", va="center", bbox=_BOX, in_layout=False)

    randomised, middle = trial_flow["n"][trial_flow["stage"].eq(RANDOMISED)], (len(arms) - 1) / 2
    total = f": {formats.count(randomised.sum())}" if randomised.notna().all() else ""
    box(f"Randomised{total}", middle, 0)
    for x, arm in enumerate(arms):
        rows = trial_flow[trial_flow["arm"].eq(arm)].to_dict("records")
        n = {row["visit"] or row["stage"]: count_of(row) for row in rows}
        sizes = {row["stage"]: row["n"] for row in rows}
        lost = sizes[RANDOMISED] - sizes[ANALYSED]
        texts = [
            textwrap.fill(f"Assigned to {arm}: {n[RANDOMISED]}", line_length(70) // len(arms)),
            f"Measured at baseline: {n[BASELINE]}",
            "\n".join(["Measured again", *(f"{visit_label(each)}: {n[each]}" for each in shown)]),
            f"Analysed: {n[ANALYSED]}"
            + (f"\nNot analysed: {formats.count(lost)}" if lost > 0 else ""),
        ]
        axes.plot([middle, middle, x, x], [0, 0.32, 0.32, heights[-1]], color=GREY, linewidth=0.7)
        for y, text in zip(heights[1:], texts, strict=True):
            box(text, x, y)
    return drawn


@figure
def trial_marker_parts(
    trial_markers: pd.DataFrame, labels: Labels, facts: Mapping[str, Any]
) -> Figure | None:
    """The markers that carry most of the difference between arms."""
    rows = trial_markers[~trial_markers["marker"].isin([TOTAL, REMAINDER])].dropna(
        subset="estimate"
    )
    if rows.empty:
        return None
    order = list(rows["estimate"].abs().groupby(rows["marker"]).max().nlargest(MOST_MARKERS).index)
    drawn, (axes,) = panels(height=forest_height(len(order), rows["arm"].nunique()))
    forest(
        axes,
        rows,
        "marker",
        labels,
        hue="arm",
        order=order,
        row_label=labels.marker,
        hue_label=formats.capital,
    )
    axes.set_xlabel(f"Part of the adjusted difference ({unit_of(facts['headline'], facts)})")
    legend_above(drawn)
    return drawn


def _mean_changes(axes: Axes, rows: pd.DataFrame, labels: Labels, facts: Mapping[str, Any]) -> None:
    visits = {visit: place for place, visit in enumerate(rows["visit"].unique(), start=1)}
    times = rows.groupby("visit", sort=False, observed=True)["years"].mean()
    is_timed = bool(times.notna().all() and times.is_unique and times.gt(0).all())
    places = times.to_dict() if is_timed else visits
    palette = colours(rows["arm"], labels)
    for number, (arm, part) in enumerate(rows.dropna(subset="estimate").groupby("arm", sort=False)):
        # Arms are set a little apart, so that their intervals don't cover each other.
        shift = 0.012 * max(places.values()) * (number - (len(palette) - 1) / 2)
        x = [places[visit] + shift for visit in part["visit"]]
        label = formats.capital(str(arm))
        axes.plot(
            [0, *x],
            [0, *part["estimate"]],
            "o-",
            color=palette[arm],
            label=label,
        )
        axes.vlines(x, part["ci_low"], part["ci_high"], color=palette[arm], linewidth=0.9)
    axes.axhline(0, color=GREY, linewidth=0.7, linestyle="--", zorder=1)
    if is_timed:
        axes.set_xlabel("Years since baseline")
    else:
        axes.set_xticks(range(len(visits) + 1), ["Baseline", *map(visit_label, visits)])
    axes.set_ylabel(f"Mean change in acceleration ({unit_of(facts['headline'], facts)})")
