"""Figures by name."""

import inspect
from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure

from bioage.chapter import Chapter
from bioage.documents.data_files import DataFiles
from bioage.documents.figures.diagram import analysis_diagram, analysis_steps
from bioage.documents.figures.main_findings import main_findings, main_findings_of
from bioage.documents.figures.theme import journal_theme
from bioage.documents.labels import Labels
from bioage.errors import BioageError
from bioage.results import Results

FigureFunction = Callable[..., Figure | None]
Drawing = partial[Figure | None]  # A figure's function with its arguments.
_FIGURES: dict[str, FigureFunction] = {}


def figure(function: FigureFunction) -> FigureFunction:
    """Registers a figure under the function's name.

    Each parameter is given the chapter's table of its name, or the report's `labels`, or the
    chapter's `facts`. The figure is drawn when every table without a default exists. It returns
    None if there is nothing to draw.
    """
    earlier = _FIGURES.setdefault(function.__name__, function)
    if earlier.__module__ != function.__module__:
        raise ValueError(f"{earlier.__module__} already has a figure named {function.__name__}")
    return function


def drawings(results: Results) -> dict[str, Drawing | None]:
    """Every figure of the chapters that ran, ready to draw. One that lacks a table is None."""
    labels = Labels.of(results)
    findings = main_findings_of(results, labels)
    found: dict[str, Drawing | None] = {
        "main_findings": partial(main_findings, findings, labels) if findings else None,
        "analysis_diagram": partial(analysis_diagram, steps=analysis_steps(results, labels)),
    }
    for name, result in results.chapters.items():
        if not results.ran(name):
            continue
        offered = result.tables | {"labels": labels, "facts": result.facts}
        for function in _figures_of(results.outline[name]):
            wanted = inspect.signature(function).parameters
            has_all = all(key in offered or p.default is not p.empty for key, p in wanted.items())
            arguments = {key: offered[key] for key in wanted if key in offered}
            found[function.__name__] = partial(function, **arguments) if has_all else None
    return found


def data_files(results: Results) -> DataFiles:
    """The names of the result tables, and of those that each figure is drawn from."""
    tables = list(results.tables)
    sources = {
        name: [key for key in drawing.keywords if key in tables]
        for name, drawing in drawings(results).items()
        if drawing
    }
    findings = main_findings_of(results, Labels.of(results))
    sources["main_findings"] = list(dict.fromkeys(finding.table for finding in findings))
    return DataFiles(tables, sources)


def draw(results: Results, name: str) -> Figure:
    """One of the report's figures, to show or restyle."""
    choices = {name: drawing for name, drawing in drawings(results).items() if drawing}
    if name not in choices:
        raise BioageError(f'These results have no figure "{name}". Choose: {", ".join(choices)}.')
    with journal_theme():
        drawn = choices[name]()
    if drawn is None:
        raise BioageError(f'These results hold too little to draw "{name}".')
    return drawn


def _figures_of(chapter: Chapter) -> list[FigureFunction]:
    chapter.module("figures")
    functions = [f for f in _FIGURES.values() if f.__module__.startswith(f"{chapter.package}.")]
    declared = {"labels", "facts", *(table.name for table in chapter.tables)}
    for function in functions:
        if unknown := set(inspect.signature(function).parameters) - declared:
            raise ValueError(f"The figure {function.__name__} takes no declared table: {unknown}")
    return functions
