"""From a comparison of cohorts to compare.html, .pdf and .docx, with its figures and tables."""

import pickle
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from bioage.chapters.compare.findings import ComparisonFindings
from bioage.chapters.compare.tables import MOST_SHARED, CohortComparison
from bioage.documents.output import deliver, plain_errors
from bioage.documents.page import Page
from bioage.documents.publish import write_tables
from bioage.documents.quarto import render
from bioage.documents.templates import Templates
from bioage.errors import BioageError


class ComparisonPage(Page):
    """The document that compares cohorts. Its words are in reports/chapters/compare/."""

    def __init__(
        self,
        comparison: CohortComparison,
        figures: Mapping[str, bool],
        templates: Templates | None = None,
    ) -> None:
        super().__init__(figures, templates)
        self.found = ComparisonFindings(comparison)

    def names(self) -> dict[str, Any]:
        """Return what its templates can use."""
        return super().names() | {"found": self.found, "most_shared": MOST_SHARED}


def open_comparison(results: str) -> ComparisonPage:
    """Return the page for the file that compare.qmd is given."""
    if not results:
        raise BioageError("compare.qmd is rendered by `bioage report`, given several cohorts.")
    comparison, figures = pickle.loads(Path(results).read_bytes())
    return ComparisonPage(comparison, figures, Templates(Path.cwd()))


def publish_comparison(
    comparison: CohortComparison, out: Path, formats: Sequence[str], templates: Path | None = None
) -> list[Path]:
    """Write the comparison into the folder `out`, and return its documents."""
    from bioage.chapters.compare.figures import comparison_drawings
    from bioage.documents.figures.files import save_figures

    with plain_errors(out), tempfile.TemporaryDirectory(prefix="bioage-") as scratch:
        folder = Path(scratch)
        figures = save_figures(comparison_drawings(comparison), folder / "figures")
        render(["compare"], (comparison, figures), folder / "figures", formats, folder, templates)
        failed = pd.DataFrame(comparison.failures, columns=["cohort", "cause"])
        write_tables(comparison.tables | ({"failures": failed} if len(failed) else {}), folder)
        deliver(folder, out)
    return [out / f"compare.{suffix}" for suffix in formats]
