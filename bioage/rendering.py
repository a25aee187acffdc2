"""The set-up call of a Quarto document: it opens the results, or runs the study for them."""

import os
import pickle
from functools import lru_cache
from pathlib import Path
from typing import Any

from bioage.documents.manuscript.paper import Manuscript
from bioage.documents.manuscript.styles import write_styles
from bioage.documents.page import FIGURE_FOLDER
from bioage.documents.report import Report
from bioage.documents.templates import Templates


def open_report(results: str, study: str, chapters: Any, effort: Any, cache: str) -> Report:
    """The report for a document's parameters. Without a `results` file it runs the study."""
    return _handed_over(results) if results else _run(study, chapters, effort, cache)


def open_manuscript(results: str, study: str, chapters: Any, effort: Any, cache: str) -> Manuscript:
    """The manuscript for the same parameters, with its styles written where Quarto looks."""
    report = open_report(results, study, chapters, effort, cache)
    write_styles(report.results.study, Path.cwd())
    return Manuscript(report)


@lru_cache(1)  # The command runs both documents' cells together, and they share one report.
def _handed_over(path: str) -> Report:
    results, figures, data = pickle.loads(Path(path).read_bytes())
    return Report(results, figures, Templates(Path.cwd()), data)


def _run(study: str, chapters: Any, effort: Any, cache: str) -> Report:
    from bioage.documents.figures.files import save_figures
    from bioage.documents.figures.registry import data_files, drawings
    from bioage.pipeline import run_study
    from bioage.running.cache import Cache
    from bioage.running.spreadsheets import write_csv
    from bioage.tables.marks import printable

    project = Path(os.environ["QUARTO_PROJECT_DIR"])
    if isinstance(chapters, str):
        chapters = chapters.replace(",", " ").split()
    store = Cache(project / cache if cache else None)
    results = run_study(project / study, chapters or None, effort, store).public
    for name, table in results.tables.items():  # _quarto.yml has these delivered.
        write_csv(printable(table), f"tables/{name}.csv")
    figures = save_figures(drawings(results), Path(FIGURE_FOLDER), cache=store)
    return Report(results, figures, Templates(Path.cwd()), data_files(results))
