"""Figures as files, drawn in the workers and cached."""

import contextlib
import contextvars
import inspect
import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from matplotlib.transforms import Bbox
from PIL import Image

from bioage.documents.figures.registry import Drawing
from bioage.documents.figures.theme import (
    ONE_COLUMN,
    TWO_COLUMNS,
    font_families,
    journal_theme,
    journal_width,
)
from bioage.running.cache import Cache
from bioage.running.workers import Workers

Images = dict[str, bytes]  # By file suffix.
_NARROW_TITLE = 30  # Characters.
_DOCUMENTS = Path(__file__).parents[1]


def save_figures(
    drawings: Mapping[str, Drawing | None],
    folder: Path,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> dict[str, bool]:
    """Writes each figure as SVG and 300 dpi PNG, and says which had anything to draw."""
    possible = {name: (drawing,) for name, drawing in drawings.items() if drawing}
    images = _saved(_images, possible, folder, workers, cache)
    return {name: bool(images.get(name)) for name in drawings}


def save_for_journal(
    drawings: Sequence[Drawing],
    folder: Path,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> None:
    """Writes a manuscript's figures by their numbers, at both widths, as PDF and 300 dpi TIFF."""
    versions = {
        f"figure-{number}-{columns}": (drawing, width)
        for number, drawing in enumerate(drawings, start=1)
        for columns, width in {"one-column": ONE_COLUMN, "two-column": TWO_COLUMNS}.items()
    }
    _saved(_journal_images, versions, folder, workers, cache)


def _saved(
    make: Callable[..., Images],
    tasks: Mapping[str, tuple[Any, ...]],
    folder: Path,
    workers: Workers | None,
    cache: Cache | None,
) -> dict[str, Images]:
    """Writes what `make` gives for each task, which is a drawing and any further arguments."""
    keys = {name: _key(cache, *task) for name, task in tasks.items() if cache}
    images: dict[str, Images] = {}
    for name, key in keys.items():
        with contextlib.suppress(KeyError):
            images[name] = cache.load(key) if cache else {}
    pending = {name: task for name, task in tasks.items() if name not in images}
    if workers:
        drawn = workers.map(make, list(pending.values()), "Drawing figures")
    else:
        drawn = [make(*task) for task in pending.values()]
    for name, files in zip(pending, drawn, strict=True):
        images[name] = files
        if cache:
            cache.store(keys[name], files)

    folder.mkdir(parents=True, exist_ok=True)
    for name, files in images.items():
        for suffix, content in files.items():
            (folder / f"{name}.{suffix}").write_bytes(content)
    return images


def _key(cache: Cache, drawing: Drawing, width: float | None = None) -> str:
    code = [_DOCUMENTS, Path(inspect.getfile(drawing.func)).parent]
    libraries = version("matplotlib"), version("seaborn"), font_families()
    return cache.key(drawing.func.__name__, drawing.keywords, width, libraries, code=code)


def _images(drawing: Drawing) -> Images:
    with journal_theme():
        figure = drawing()
        if figure is None:
            return {}
        png, svg = io.BytesIO(), io.BytesIO()
        figure.savefig(png, format="png", dpi=300)
        figure.set_layout_engine("none")  # The layout is settled, and solving it is slow.
        figure.savefig(svg, format="svg", dpi=200, metadata={"Date": None})
    return {"png": png.getvalue(), "svg": svg.getvalue()}


def _journal_images(drawing: Drawing, width: float) -> Images:
    context = contextvars.copy_context()
    context.run(journal_width.set, width)
    with journal_theme():
        figure = context.run(drawing)
        if figure is None:
            return {}
        figure.set(figwidth=width, dpi=300)
        for axes in figure.axes if width == ONE_COLUMN else []:
            axes.set_title(textwrap.fill(axes.get_title("left"), _NARROW_TITLE))
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        # A label too long for the column widens the page, and is not cut off.
        everything = [artist for axes in figure.axes for artist in axes.texts]
        drawn = figure.get_tightbbox(
            bbox_extra_artists=[*figure.get_default_bbox_extra_artists(), *everything]
        )
        page = Bbox.union([figure.bbox_inches, drawn.padded(0.03)])
        pdf, raster, tiff = io.BytesIO(), io.BytesIO(), io.BytesIO()
        figure.savefig(
            pdf, format="pdf", dpi=300, bbox_inches=page, metadata={"CreationDate": None}
        )
        figure.savefig(raster, format="tiff", dpi=300, bbox_inches=page)
    # Journals refuse a TIFF that has transparency.
    Image.open(raster).convert("RGB").save(tiff, "tiff", dpi=(300, 300), compression="tiff_lzw")
    return {"pdf": pdf.getvalue(), "tiff": tiff.getvalue()}
