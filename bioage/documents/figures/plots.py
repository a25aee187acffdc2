"""Plots that several chapters share."""

import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.image import AxesImage

from bioage.documents.figures.theme import BLUE, GREY, colours
from bioage.documents.labels import Labels

_SHADES = LinearSegmentedColormap.from_list("density", ["#E4EFF7", BLUE, "#06263D"])
SYMBOLS = "osD^vPX*"


def forest_height(rows: int, series: int = 1) -> float:
    """Inches for a forest plot of this many lines, with this many estimates on each."""
    return 0.9 + rows * (0.14 + 0.09 * series)


def forest(
    axes: Axes,
    table: pd.DataFrame,
    row: str,
    labels: Labels,
    *,
    hue: str | None = None,
    estimate: str = "estimate",
    interval: tuple[str, str] = ("ci_low", "ci_high"),
    null: float | None = 0.0,
    log: bool = False,
    order: Sequence[Any] | None = None,
    row_label: Callable[[Any], str] | None = None,
    hue_label: Callable[[Any], str] | None = None,
) -> None:
    """Estimates and intervals, a line for each `row`. Panels that share y need one `order`.

    `labels` names our own keys. For users' words, give `row_label` or `hue_label`, such as
    `labels.variable` or `str`.
    """
    row_label, hue_label = row_label or labels, hue_label or labels
    if table.duplicated([row, hue] if hue else [row]).any():
        raise ValueError(f"A forest plot needs one estimate for each {row}; filter the table")
    rows = list(table[row].unique() if order is None else order)
    position = {key: index for index, key in enumerate(rows)}
    table = table[table[row].isin(rows)]
    series = list(table.groupby(hue, sort=False)) if hue else [(None, table)]
    palette = colours([key for key, _ in series], labels)
    step = min(0.25, 0.7 / max(len(series), 1))
    for index, (key, part) in enumerate(series):
        y = np.array([position[k] for k in part[row]]) + step * (index - (len(series) - 1) / 2)
        axes.hlines(y, part[interval[0]], part[interval[1]], color=palette[key], linewidth=1.1)
        marker = SYMBOLS[index % len(SYMBOLS)]
        axes.plot(
            part[estimate], y, marker, color=palette[key], label=hue_label(key) if hue else None
        )
    for key in set(table[row]) - set(table.dropna(subset=estimate)[row]):
        where = axes.get_yaxis_transform()
        axes.text(0.02, position[key], "no estimate", transform=where, color=GREY, va="center")
    if null is not None:
        axes.axvline(null, color=GREY, linewidth=0.7, linestyle="--", zorder=1)
    if log:
        log_x_axis(axes)
    axes.set_yticks(range(len(rows)), [textwrap.fill(row_label(key), 34) for key in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def log_x_axis(axes: Axes) -> None:
    """With plain ticks, since matplotlib's own are maths markup, which the theme turns off."""
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    if high / low < 5:
        axes.xaxis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5]))
    else:
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high / low < 50 else [1]))
    axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_locator(ticker.NullLocator())


def density(
    axes: Axes, table: pd.DataFrame, x: str, y: str, step: tuple[float, float], count: str = "n"
) -> QuadMesh | None:
    """Counts in bins `step` wide, centred on `x` and `y`. Withheld bins stay blank."""
    shown = table[table[count] > 0]
    if shown.empty:
        return None
    edges = [
        np.arange(shown[name].min() - width / 2, shown[name].max() + width, width)
        for name, width in zip((x, y), step, strict=True)
    ]
    grid, _, _ = np.histogram2d(shown[x], shown[y], edges, weights=shown[count].astype(float))
    return axes.pcolormesh(
        *edges, np.ma.masked_equal(grid.T, 0), cmap=_SHADES, norm=PowerNorm(0.6, 0), rasterized=True
    )


def against_age(axes: Axes, bins: pd.DataFrame, all_bins: pd.DataFrame) -> QuadMesh | None:
    """Counts by `age_bin` and `predicted_bin`, with the diagonal across the range of `all_bins`."""
    width = all_bins["width"].iloc[0]
    shown = all_bins.dropna(subset="n")
    centres = (shown if len(shown) else all_bins)[["age_bin", "predicted_bin"]].to_numpy()
    limits = (centres.min() - width / 2 - 1, centres.max() + width / 2 + 1)
    mesh = density(axes, bins, "age_bin", "predicted_bin", (width, width))
    axes.plot(limits, limits, color=GREY, linewidth=0.7, linestyle="--")
    axes.set(xlim=limits, ylim=limits)
    return mesh


def heat_map(
    axes: Axes, grid: pd.DataFrame, labels: Labels, limit: float, rotation: float = 0
) -> AxesImage:
    """Signed values from blue to red. Missing cells stay blank."""
    image = axes.imshow(grid.to_numpy(float), "RdBu_r", vmin=-limit, vmax=limit, aspect="auto")
    names = [labels(key) if rotation else textwrap.fill(labels(key), 12) for key in grid.columns]
    align = "right" if rotation else "center"
    axes.set_xticks(range(len(names)), names, rotation=rotation, ha=align, rotation_mode="anchor")
    axes.set_yticks(range(len(grid)), [labels(key) for key in grid.index])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return image
