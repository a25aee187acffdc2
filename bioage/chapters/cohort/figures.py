"""The participant flow, missing values, and markers that jump between groups."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bioage.documents import formats
from bioage.documents.figures.plots import forest_height, heat_map
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import BLUE, GREY, panels
from bioage.documents.labels import Labels
from bioage.documents.text.old_tables import printed_counts

MOST_MARKERS = 15
MOST_LEVELS = 12
MOST_GROUPINGS = 4
_BOX = {"boxstyle": "square,pad=0.5", "facecolor": "white", "edgecolor": GREY, "linewidth": 0.7}
_ARROW = {"arrowstyle": "-|>", "color": GREY, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0}


@figure
def flow_diagram(participant_flow: pd.DataFrame, cohort_size: pd.DataFrame) -> Figure:
    flow = participant_flow.assign(
        lost=printed_counts(participant_flow, "excluded"),
        left=printed_counts(participant_flow, "remaining"),
    )
    steps = flow[flow["excluded"] != 0].to_dict("records")
    sizes = cohort_size.assign(shown=printed_counts(cohort_size, "n")).query("unit == 'rows'")
    size = dict(zip(sizes["split"], sizes["shown"], strict=True))
    boxes = [f"In the table: {flow['left'].iloc[0]}"]
    boxes += [f"Remaining: {step['left']}" for step in steps[:-1]]
    boxes.append(f"Analysed: {flow['left'].iloc[-1]}")
    last = len(boxes) - 1

    drawn, (axes,) = panels(height=0.55 * (last + 2))
    axes.set(xlim=(0, 1) if steps else (-0.23, 0.77), ylim=(last + 1.3, -0.3))
    axes.set_axis_off()

    def box(text: str, x: float, y: float, align: str = "center") -> None:
        axes.text(x, y, text, ha=align, va="center", bbox=_BOX, in_layout=False)

    for y, text in enumerate(boxes):
        box(text, 0.27, y)
        if y:
            axes.annotate("", (0.27, y - 0.22), (0.27, y - 1), arrowprops=_ARROW, zorder=1)
    for y, step in enumerate(steps):
        reason = textwrap.shorten(step["reason"], 85, placeholder="…")
        box(textwrap.fill(f"{reason}: {step['lost']}", 52), 0.47, y + 0.5, "left")
        axes.annotate("", (0.46, y + 0.5), (0.27, y + 0.5), arrowprops=_ARROW)
    for x, text in ((0.13, f"Training: {size['train']}"), (0.41, f"Test: {size['test']}")):
        box(text, x, last + 1)
        axes.annotate("", (x, last + 0.78), (0.27, last + 0.2), arrowprops=_ARROW, zorder=1)
    return drawn


@figure
def missing_markers(missing_values: pd.DataFrame, labels: Labels) -> Figure | None:
    rows = missing_values.query("section == 'markers' and percent > 0")
    rows = rows.nlargest(MOST_MARKERS, "percent")
    if len(rows) < 2:
        return None
    drawn, (axes,) = panels(height=0.6 + 0.15 * len(rows))
    bars = axes.barh(range(len(rows)), rows["percent"], color=BLUE, height=0.65)
    axes.bar_label(bars, [formats.number(value, 1) for value in rows["percent"]], padding=2)
    axes.set_yticks(range(len(rows)), rows["variable"].map(labels))
    axes.set(xlabel="Rows without a value (%)", ylim=(len(rows) - 0.4, -0.6))
    axes.margins(x=0.08)
    return drawn


@figure
def jumping_markers(marker_jumps: pd.DataFrame, labels: Labels) -> Figure | None:
    flagged = marker_jumps[marker_jumps["flagged"]]
    flagged = flagged.sort_values("estimate", key=abs, ascending=False)
    groupings = list(flagged.groupby("grouping", sort=False))[:MOST_GROUPINGS]
    if not groupings:
        return None
    tallest = min(MOST_MARKERS, max(rows["marker"].nunique() for _, rows in groupings))
    drawn, all_axes = panels(len(groupings), 1, 0.6 + forest_height(tallest) * 0.6)
    for axes, (grouping, rows) in zip(all_axes, groupings, strict=True):
        every = marker_jumps[marker_jumps["grouping"] == grouping]
        wanted = pd.concat([rows, every])["level"].unique()[:MOST_LEVELS]
        levels = [level for level in _in_order(every) if level in wanted]
        markers = rows["marker"].unique()[:MOST_MARKERS]
        grid = every.pivot(index="marker", columns="level").reindex(markers)
        shifts = grid["estimate"][levels]
        image = heat_map(axes, shifts, labels, limit=1, rotation=30 if len(levels) > 6 else 0)
        for (y, x), shift in zip(*_cells(shifts, grid["flagged"][levels].eq(True)), strict=True):
            colour = "white" if abs(shift) > 0.65 else "black"
            text = formats.number(shift, 1, signed=True)
            axes.text(x, y, text, ha="center", va="center", color=colour, fontsize=7)
        axes.set_title(labels(grouping))
    drawn.colorbar(image, ax=all_axes, label="Difference (SD)", extend="both", fraction=0.03)
    return drawn


def _in_order(rows: pd.DataFrame) -> list[str]:
    """The levels as the marker that has most of them lists them."""
    fullest = rows[rows["marker"] == rows["marker"].mode()[0]]
    return list(pd.concat([fullest, rows])["level"].unique())


def _cells(values: pd.DataFrame, chosen: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return np.argwhere(chosen), values.to_numpy()[chosen.to_numpy()]
