"""From a comparison of cohorts to compare.html, .pdf and .docx, with its figures and tables."""

import pickle
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bioage.documents.document import Page
from bioage.documents.labels import Labels
from bioage.documents.output import deliver, plain_errors
from bioage.documents.publish import write_tables
from bioage.documents.quarto import render
from bioage.errors import BioageError
from bioage.results import Comparison, Results


class ComparisonPage(Page):
    """What the cells of compare.qmd call."""

    def __init__(self, comparison: Comparison, figures: Sequence[str]) -> None:
        names: dict[str, str] = {}
        for study in comparison.studies.values():
            names |= Labels.of(Results(study, {}, pd.DataFrame(), {})).names
        super().__init__(Labels(names), figures)
        self.studies = comparison.studies
        self.tables = comparison.tables
        self.failures = comparison.failures

    def estimates(self, analysis: str) -> pd.DataFrame:
        table = self.tables.get("estimates", pd.DataFrame(columns=["analysis"]))
        return table[table["analysis"] == analysis]


def open_comparison(results: str) -> ComparisonPage:
    """The set-up call of compare.qmd."""
    if not results:
        raise BioageError("compare.qmd is rendered by `bioage report`, given several cohorts.")
    page = ComparisonPage(*pickle.loads(Path(results).read_bytes()))
    authors = [author for study in page.studies.values() for author in study.authors]
    page.title("Biological age across cohorts", list(dict.fromkeys(authors)))
    return page


def publish_comparison(
    comparison: Comparison, out: Path, formats: Sequence[str], templates: Path | None = None
) -> list[Path]:
    from bioage.chapters.compare.figures import drawings
    from bioage.documents.figures.files import save_drawings

    with plain_errors(out), tempfile.TemporaryDirectory(prefix="bioage-") as scratch:
        folder = Path(scratch)
        labels = ComparisonPage(comparison, []).labels
        figures = save_drawings(drawings(comparison.tables, labels), folder / "figures")
        render("compare", (comparison, figures), folder / "figures", formats, folder, templates)
        failed = pd.DataFrame(comparison.failures, columns=["cohort", "cause"])
        write_tables(comparison.tables | ({"failures": failed} if len(failed) else {}), folder)
        deliver(folder, out)
    return [out / f"compare.{suffix}" for suffix in formats]
