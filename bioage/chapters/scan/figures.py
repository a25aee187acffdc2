"""The scan's volcano plot."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
import seaborn
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.chapters.scan import tables
from bioage.chapters.scan.findings import conclusive
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import BLUE, GREY, VERMILION, legend_above, panels
from bioage.documents.labels import Labels
from bioage.stats.tidy import SIGNIFICANCE

MOST_NAMED = 8
_LINE = 0.05  # The height of a name, as a share of the axis.


@figure
def scan_volcano(scan: pd.DataFrame, labels: Labels, facts: dict[str, Any]) -> Figure | None:
    """Return each exposure's difference against its p-value, with the strongest named."""
    clock = scan["family"].iloc[0]
    rows = conclusive(scan, clock)
    if rows.empty:
        return None
    rate = SIGNIFICANCE
    palette = {f"q ≥ {rate:g}": GREY, f"q < {rate:g}": BLUE, f"q < {rate:g}, replicated": VERMILION}
    discovered = rows["q"] < rate
    kind = discovered * (1 + rows["replication"].eq(tables.REPLICATED))
    rows = rows.assign(
        height=-np.log10(rows["p"].clip(lower=1e-300)), kind=np.array(list(palette))[kind]
    )
    drawn, (axes,) = panels(height=3.8)
    order = [name for name in palette if name in set(rows["kind"])]
    styles = {"hue_order": order, "style_order": order, "palette": palette, "linewidth": 0, "s": 20}
    seaborn.scatterplot(rows, x="estimate", y="height", hue="kind", style="kind", ax=axes, **styles)
    axes.legend().remove()
    axes.axvline(0, color=GREY, linewidth=0.7, linestyle="--", zorder=0)
    reach = rows["estimate"].abs().max() * (2.2 if discovered.any() else 1.1)
    axes.set(xlim=(-reach, reach), ylim=(0, 1.08 * rows["height"].max()), ylabel="−log₁₀ p")
    axes.set_xlabel(f"Difference in acceleration per SD of the exposure ({facts['units'][clock]})")
    _name_points(axes, rows[discovered].head(MOST_NAMED), labels)
    legend_above(drawn)
    return drawn


def _name_points(axes: Axes, rows: pd.DataFrame, labels: Labels) -> None:
    """Names stand in the margin on their point's side, each below the one before."""
    for is_right, side in rows.groupby(rows["estimate"] > 0):
        level = np.inf
        for name, estimate, height in side[["exposure", "estimate", "height"]].to_numpy():
            level = min(height, level - _LINE * axes.get_ylim()[1])
            axes.annotate(
                textwrap.shorten(labels.variable(name), 30, placeholder="…"),
                (estimate, height),
                (axes.get_xlim()[int(is_right)] / 2, level),
                ha="left" if is_right else "right",
                va="center",
                fontsize=7,
                arrowprops={
                    "arrowstyle": "-",
                    "color": GREY,
                    "lw": 0.4,
                    "relpos": (1 - is_right, 0.5),
                },
            )
