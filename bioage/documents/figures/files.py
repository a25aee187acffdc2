"""Figures as files, drawn in the workers and cached."""

import contextlib
import inspect
import io
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from bioage.documents.figures.registry import Drawing
from bioage.documents.figures.theme import font_families, journal_theme
from bioage.running.cache import Cache
from bioage.running.workers import Workers

Images = dict[str, bytes]  # By file suffix.
_DOCUMENTS = Path(__file__).parents[1]


def save_figures(
    drawings: Mapping[str, Drawing | None],
    folder: Path,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> dict[str, bool]:
    """Writes each figure as SVG and 300 dpi PNG, and says which had anything to draw."""
    possible = {name: drawing for name, drawing in drawings.items() if drawing}
    keys = {name: _key(drawing, cache) for name, drawing in possible.items() if cache}
    images: dict[str, Images] = {}
    for name, key in keys.items():
        with contextlib.suppress(KeyError):
            images[name] = cache.load(key) if cache else {}
    pending = {name: drawing for name, drawing in possible.items() if name not in images}
    if workers:
        drawn = workers.map(_images, [(each,) for each in pending.values()], "Drawing figures")
    else:
        drawn = [_images(drawing) for drawing in pending.values()]
    for name, files in zip(pending, drawn, strict=True):
        images[name] = files
        if cache:
            cache.store(keys[name], files)

    folder.mkdir(parents=True, exist_ok=True)
    for name, files in images.items():
        for suffix, content in files.items():
            (folder / f"{name}.{suffix}").write_bytes(content)
    return {name: bool(images.get(name)) for name in drawings}


def _key(drawing: Drawing, cache: Cache) -> str:
    code = [_DOCUMENTS, Path(inspect.getfile(drawing.func)).parent]
    libraries = version("matplotlib"), version("seaborn"), font_families()
    return cache.key(drawing.func.__name__, drawing.keywords, libraries, code=code)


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
