"""The set-up call of a Quarto document: it opens the results, or runs the study for them."""

import os
import pickle
from pathlib import Path
from typing import Any

from bioage.documents.page import FIGURE_FOLDER
from bioage.documents.report import Report
from bioage.documents.templates import Templates
from bioage.results import Results


def open_report(results: str, study: str, chapters: Any, effort: Any, cache: str) -> Report:
    """The report for a document's parameters. Without a `results` file it runs the study."""
    if results:
        found, figures = pickle.loads(Path(results).read_bytes())
    else:
        found, figures = _run(study, chapters, effort, cache)
    return Report(found, figures, Templates(Path.cwd()))


def _run(study: str, chapters: Any, effort: Any, cache: str) -> tuple[Results, dict[str, bool]]:
    from bioage.documents.figures.files import save_figures
    from bioage.documents.figures.registry import drawings
    from bioage.pipeline import run_study
    from bioage.running.cache import Cache

    project = Path(os.environ["QUARTO_PROJECT_DIR"])
    if isinstance(chapters, str):
        chapters = chapters.replace(",", " ").split()
    store = Cache(project / cache if cache else None)
    results = run_study(project / study, chapters or None, effort, store)
    return results.public, save_figures(drawings(results), Path(FIGURE_FOLDER), cache=store)
