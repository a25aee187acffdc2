"""Figures as files, drawn in the workers and cached."""

import contextlib
import inspect
import io
from pathlib import Path
from typing import Any

import matplotlib

from bioage.documents.figures.registry import Drawing, available
from bioage.documents.figures.theme import font_families, journal_theme
from bioage.results import Results
from bioage.running.cache import Cache
from bioage.running.workers import Workers

Images = dict[str, bytes]  # By file suffix.
_REPORT = Path(__file__).parents[1]
_SHARED_CODE = [_REPORT / "figures", _REPORT / "formats.py", _REPORT / "labels.py"]


def save_figures(
    results: Results, folder: Path, workers: Workers | None = None, cache: Cache | None = None
) -> list[str]:
    """Writes each figure as SVG and 300 dpi PNG, and returns their names."""
    return save_drawings(available(results), folder, workers, cache)


def save_drawings(
    drawings: dict[str, tuple[Drawing, dict[str, Any]]],
    folder: Path,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> list[str]:
    images: dict[str, Images] = {}
    keys = {}
    if cache:
        for name, (drawing, arguments) in drawings.items():
            code = [*_SHARED_CODE, Path(inspect.getfile(drawing))]
            keys[name] = cache.key(
                name, arguments, matplotlib.__version__, font_families(), code=code
            )
            with contextlib.suppress(KeyError):
                images[name] = cache.load(keys[name])
    pending = {name: task for name, task in drawings.items() if name not in images}
    if workers and pending:
        drawn = workers.map(_images, list(pending.values()), "Drawing figures")
    else:
        drawn = [_images(*task) for task in pending.values()]
    for name, files in zip(pending, drawn, strict=True):
        images[name] = files
        if cache:
            cache.store(keys[name], files)

    folder.mkdir(parents=True, exist_ok=True)
    for name, files in images.items():
        for suffix, content in files.items():
            (folder / f"{name}.{suffix}").write_bytes(content)
    return [name for name, files in images.items() if files]


def _images(drawing: Drawing, arguments: dict[str, Any]) -> Images:
    with journal_theme():
        figure = drawing(**arguments)
        if figure is None:
            return {}
        png, svg = io.BytesIO(), io.BytesIO()
        figure.savefig(png, format="png", dpi=300)
        figure.set_layout_engine("none")  # The layout is settled, and solving it is slow.
        figure.savefig(svg, format="svg", dpi=200, metadata={"Date": None})
    return {"png": png.getvalue(), "svg": svg.getvalue()}
