"""Figures by name."""

import importlib
import inspect
from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from bioage.documents.figures.theme import journal_theme
from bioage.documents.labels import Labels
from bioage.errors import BioageError
from bioage.results import Results

Drawing = Callable[..., Figure | None]
_DRAWINGS: dict[str, Drawing] = {}


def figure(drawing: Drawing) -> Drawing:
    """Registers a figure under the function's name.

    Each parameter is given the result table of its name, and `labels` the report's Labels.
    The figure is drawn when every table without a default exists. None means nothing to draw.
    """
    earlier = _DRAWINGS.setdefault(drawing.__name__, drawing)
    if earlier.__module__ != drawing.__module__:
        raise ValueError(f"{earlier.__module__} already has a figure named {drawing.__name__}")
    return drawing


def available(results: Results) -> dict[str, tuple[Drawing, dict[str, Any]]]:
    """Each figure that these results allow, with its arguments."""
    for name in results.chapters:
        importlib.import_module(f"bioage.chapters.{name}.figures")
    offered = results.tables | {"labels": Labels.of(results)}
    found = {}
    for name, drawing in _DRAWINGS.items():
        wanted = inspect.signature(drawing).parameters
        if all(key in offered or p.default is not p.empty for key, p in wanted.items()):
            found[name] = drawing, {key: offered[key] for key in wanted if key in offered}
    return found


def draw(results: Results, name: str) -> Figure:
    """One of the report's figures, to show or restyle."""
    choices = available(results)
    if name not in choices:
        raise BioageError(f'These results have no figure "{name}". Choose: {", ".join(choices)}.')
    drawing, arguments = choices[name]
    with journal_theme():
        drawn = drawing(**arguments)
    if drawn is None:
        raise BioageError(f'These results hold too little to draw "{name}".')
    return drawn
