"""The participant flow, ages, missing values, and markers that jump between groups."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import seaborn
from matplotlib.figure import Figure

from bioage.chapters.cohort.printed import printed_count
from bioage.documents import formats
from bioage.documents.figures.plots import heat_map
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import (
    BLUE,
    GREY,
    colours,
    is_one_column,
    legend_above,
    line_length,
    panels,
)
from bioage.documents.labels import Labels

MOST_MARKERS = 15
MOST_JUMPS = 8
MOST_LEVELS = 12
MOST_GROUPINGS = 4
LEAST_SHARE_SHOWN = 0.6
_BOX = {"boxstyle": "square,pad=0.5", "facecolor": "white", "edgecolor": GREY, "linewidth": 0.7}
_ARROW = {"arrowstyle": "-|>", "color": GREY, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0}


@figure
def flow_diagram(
    participant_flow: pd.DataFrame, cohort_size: pd.DataFrame, facts: Mapping[str, Any]
) -> Figure | None:
    """The rows in the table, each exclusion, and the split if a clock was trained."""
    steps = [step for _, step in participant_flow.iterrows() if step["excluded"] != 0]
    if not steps:
        return None
    size = {
        row["split"]: printed_count(row)
        for _, row in cohort_size.query("unit == 'rows'").iterrows()
    }
    has_split = facts["uses_split"] and {"train", "test"} <= set(size)
    left = [formats.count(step["remaining"]) for step in (participant_flow.iloc[0], *steps)]
    boxes = [
        f"Assessed: {left[0]}",
        *(f"Remaining: {n}" for n in left[1:-1]),
        f"Analysed: {left[-1]}",
    ]
    last = len(boxes) - 1

    drawn, (axes,) = panels(height=(0.9 if is_one_column() else 0.6) * (last + 1 + has_split))
    axes.set(xlim=(0, 1), ylim=(last + has_split + 0.3, -0.3))
    axes.set_axis_off()

    def box(text: str, x: float, y: float, align: str = "center") -> None:
        axes.text(x, y, text, ha=align, va="center", bbox=_BOX, in_layout=False)

    for y, text in enumerate(boxes):
        box(text, 0.27, y)
        if y:
            axes.annotate("", (0.27, y - 0.22), (0.27, y - 1), arrowprops=_ARROW, zorder=1)
    for y, step in enumerate(steps):
        reason = textwrap.shorten(formats.capital(step["reason"]), 140, placeholder="…")
        box(
            textwrap.fill(f"{reason}: {printed_count(step, 'excluded')}", line_length(54)),
            0.47,
            y + 0.5,
            "left",
        )
        axes.annotate("", (0.46, y + 0.5), (0.27, y + 0.5), arrowprops=_ARROW)
    splits = [(0.13, "Training", "train"), (0.41, "Test", "test")] if has_split else []
    for x, name, split in splits:
        box(f"{name}: {size[split]}", x, last + 1)
        axes.annotate("", (x, last + 0.78), (0.27, last + 0.2), arrowprops=_ARROW, zorder=1)
    return drawn


@figure
def participants_by_age(age_distribution: pd.DataFrame, labels: Labels) -> Figure | None:
    """The participants in each age band, by sex and group, as Mamoshina et al. show them."""
    rows = age_distribution
    # With most of its bars withheld, the figure would give a false picture.
    if rows["n"].notna().mean() < LEAST_SHARE_SHOWN or rows["age_band"].nunique() < 2:
        return None
    bands, palette = list(rows["age_band"].unique()), colours(rows["group"], labels)
    drawn, all_axes = panels(rows["sex"].nunique(), height=2.3, sharey=True)
    for axes, (sex, part) in zip(all_axes, rows.groupby("sex", sort=False), strict=True):
        order = {"order": bands, "hue_order": list(palette), "palette": palette, "saturation": 1}
        seaborn.barplot(
            part, x="age_band", y="n", hue="group", errorbar=None, legend=False, ax=axes, **order
        )
        for bars, group in zip(axes.containers, palette if len(palette) > 1 else (), strict=False):
            bars.set_label(formats.capital(group))
        axes.set(title=labels(sex), xlabel="Age (years)", ylabel="Participants")
    legend_above(drawn)
    return drawn


@figure
def missing_markers(missing_values: pd.DataFrame, labels: Labels) -> Figure | None:
    """The share of participants who lack each of the markers most often missing."""
    rows = missing_values.query("section == 'markers' and percent > 0")
    rows = rows.nlargest(MOST_MARKERS, "percent")
    if len(rows) < 2:
        return None
    drawn, (axes,) = panels(height=0.6 + 0.15 * len(rows))
    bars = axes.barh(range(len(rows)), rows["percent"], color=BLUE, height=0.65)
    axes.bar_label(bars, [formats.number(value, 1) for value in rows["percent"]], padding=2)
    axes.set_yticks(range(len(rows)), rows["variable"].map(labels.marker))
    axes.set(xlabel="Participants without a value (%)", ylim=(len(rows) - 0.4, -0.6))
    axes.margins(x=0.08)
    return drawn


@figure
def jumping_markers(marker_jumps: pd.DataFrame, labels: Labels) -> Figure | None:
    """Each flagged marker's difference in each level of a grouping."""
    flagged = marker_jumps[marker_jumps["flagged"]]
    flagged = flagged.sort_values("estimate", key=abs, ascending=False)
    groupings = list(flagged.groupby("grouping", sort=False))[:MOST_GROUPINGS]
    if not groupings:
        return None
    lines = [min(MOST_JUMPS, rows["marker"].nunique()) for _, rows in groupings]
    height = 0.65 + 0.17 * sum(lines) / len(lines)
    drawn, all_axes = panels(len(groupings), 1, height, height_ratios=lines)
    for axes, (grouping, rows) in zip(all_axes, groupings, strict=True):
        every = marker_jumps[marker_jumps["grouping"] == grouping]
        wanted = pd.concat([rows, every])["level"].unique()[:MOST_LEVELS]
        levels = [level for level in _in_order(every) if level in wanted]
        markers = rows["marker"].unique()[:MOST_JUMPS]
        grid = every.pivot(index="marker", columns="level").reindex(markers)
        shifts = grid["estimate"][levels]
        # Levels are the user's own words, and so do not pass through our labels.
        named = Labels({level: level for level in levels} | {m: labels.marker(m) for m in markers})
        image = heat_map(axes, shifts, named, limit=1, rotation=30 if len(levels) > 6 else 0)
        for (y, x), shift in zip(*_cells(shifts, grid["flagged"][levels].eq(True)), strict=True):
            colour = "white" if abs(shift) > 0.65 else "black"
            text = formats.number(shift, 1, signed=True)
            axes.text(x, y, text, ha="center", va="center", color=colour, fontsize=7)
        axes.set_title(labels.variable(str(grouping)))
    drawn.colorbar(image, ax=all_axes, label="Difference (SD)", extend="both", fraction=0.03)
    return drawn


def _in_order(rows: pd.DataFrame) -> list[str]:
    """The levels as the marker that has most of them lists them."""
    fullest = rows[rows["marker"] == rows["marker"].mode()[0]]
    return list(pd.concat([fullest, rows])["level"].unique())


def _cells(values: pd.DataFrame, chosen: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return np.argwhere(chosen), values.to_numpy()[chosen.to_numpy()]
