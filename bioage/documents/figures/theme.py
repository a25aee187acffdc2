"""One look for every figure."""

import functools
import math
import string
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any

import matplotlib.style
import seaborn
from matplotlib import font_manager, rcsetup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.documents.fonts import chinese_font
from bioage.documents.labels import Labels

WIDTH = 6.5  # Inches: the text's width in the PDF.
ONE_COLUMN, TWO_COLUMNS = 3.5, 7.0  # Inches: 89 and 178 mm, as journals print figures.
TALLEST = 8.2  # Inches, which leave room for a caption.
# The width at which figures are being drawn for a journal. None: each at its own.
journal_width: ContextVar[float | None] = ContextVar("journal_width", default=None)

# Okabe and Ito's colour-blind-safe palette, without its faint yellow.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#222222", "#808080"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK, GREY)
_FIXED = {
    "all": BLACK,
    "female": PURPLE,
    "male": GREEN,
    "stack": BLUE,
    "reference": SKY,
    "phenoage": ORANGE,
    "kdm": GREEN,
    "mortality": VERMILION,
    "train": GREY,
    "cv": SKY,
    "test": BLUE,
    "crude": GREY,
    "adjusted": BLUE,
}
_CJK_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Noto Sans SC",
    "WenQuanYi Micro Hei",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Arial Unicode MS",
)


def colours(keys: Iterable[Any], labels: Labels | None = None) -> dict[Any, str]:
    """A colour for each key. Clocks, sexes, splits and exposure levels always get the same."""
    keys = list(dict.fromkeys(keys))
    levels = labels.levels if labels else ()
    fixed = _FIXED | dict(zip(levels, PALETTE, strict=False))
    chosen: dict[Any, str] = {}
    for key in keys:
        if key in fixed and fixed[key] not in chosen.values():
            chosen[key] = fixed[key]
    spare = [colour for colour in PALETTE if colour not in chosen.values()] or [GREY]
    others = [key for key in keys if key not in chosen]
    chosen |= {key: spare[index % len(spare)] for index, key in enumerate(others)}
    return {key: chosen[key] for key in keys}


@functools.cache
def font_families() -> list[str]:
    """DejaVu Sans, then a font for Chinese if one is installed."""
    if path := chinese_font():
        font_manager.fontManager.addfont(path)
    installed = {font.name for font in font_manager.fontManager.ttflist if font.weight == 400}
    return ["DejaVu Sans", *[name for name in _CJK_FONTS if name in installed][:1]]


def journal_theme() -> AbstractContextManager[None]:
    """The context in which every figure is drawn: seaborn's style for papers, in small type."""
    ticks_for_paper = seaborn.axes_style("ticks") | seaborn.plotting_context("paper")
    settings: Any = {
        "font.family": font_families(),
        "font.size": 8,
        "text.parse_math": False,
        "axes.labelsize": 8,
        "axes.titlesize": 8.5,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "axes.prop_cycle": rcsetup.cycler(color=PALETTE),
        "xtick.labelsize": 7.5,
        "ytick.labelsize": 7.5,
        "xtick.major.width": 0.6,
        "ytick.major.width": 0.6,
        "grid.color": "#E6E6E6",
        "grid.linewidth": 0.5,
        "lines.linewidth": 1.3,
        "lines.markersize": 4,
        "legend.frameon": False,
        "legend.fontsize": 7.5,
        "legend.title_fontsize": 7.5,
        "xtick.major.size": 3,
        "ytick.major.size": 3,
        "figure.labelsize": 8,
        "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
        "svg.hashsalt": "bioage",
    }
    return matplotlib.style.context(ticks_for_paper | settings, after_reset=True)


def is_one_column() -> bool:
    """Whether the figure is being drawn too narrow for panels side by side."""
    return journal_width.get() == ONE_COLUMN


def line_length(characters: int) -> int:
    """Where to wrap a label, given its length at the usual width."""
    return int(characters * ONE_COLUMN / WIDTH) if is_one_column() else characters


def letter_panels(axes: Sequence[Axes]) -> None:
    """Marks the panels A, B and so on, if there are several."""
    for letter, panel in zip(string.ascii_uppercase, axes if len(axes) > 1 else [], strict=False):
        panel.annotate(
            letter,
            (0, 1),
            (-5, 6),
            xycoords="axes fraction",
            textcoords="offset points",
            ha="right",
            family="DejaVu Sans",  # The font for Chinese has no bold.
            fontsize=10,
            fontweight="bold",
        )


def panels(
    count: int = 1, columns: int = 3, height: float = 2.8, width: float = WIDTH, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """A figure with `count` lettered axes. `height` is one row's, in inches, within a page."""
    columns = min(count, columns)
    if is_one_column() and columns > 1:
        columns, sharing = 1, {key: sharing[key] for key in sharing if key.startswith("share")}
    rows = math.ceil(count / columns)
    figure = Figure(
        figsize=(journal_width.get() or width, min(height * rows, TALLEST)), layout="constrained"
    )
    axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for index in range(count, len(axes)):
        axes[index].remove()
        axes[index - columns].tick_params(labelbottom=True)
    letter_panels(axes[:count])
    return figure, axes[:count]


def legend_above(figure: Figure) -> None:
    """One legend for all panels, where it covers nothing."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        columns = min(len(entries), 2 if is_one_column() else 4)
        figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)
