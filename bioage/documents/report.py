"""A document about one study, put together from its chapters' templates."""

from collections.abc import Mapping
from typing import Any

from bioage.documents.checklists import checklist
from bioage.documents.data_files import DataFiles
from bioage.documents.findings import ChapterFindings
from bioage.documents.labels import Labels
from bioage.documents.markdown import Markdown
from bioage.documents.page import Page
from bioage.documents.printed_tables import PrintedTable
from bioage.documents.templates import Templates
from bioage.results import ReportedClock, Results

_REQUIRED_PARTS = ("results", "methods")


class Report(Page):
    """Without `figures`, it takes every figure that has its tables as drawn."""

    def __init__(
        self,
        results: Results,
        figures: Mapping[str, bool] | None = None,
        templates: Templates | None = None,
        data: DataFiles | None = None,
    ) -> None:
        if figures is None:
            from bioage.documents.figures.registry import data_files, drawings

            figures = {name: drawing is not None for name, drawing in drawings(results).items()}
            data = data_files(results)
        super().__init__(figures, templates, data)
        self.results = results
        self.labels = Labels.of(results)
        self._findings: dict[str, ChapterFindings] = {}

    def names(self) -> dict[str, Any]:
        """Return the names that the report's templates can use."""
        results = self.results
        return super().names() | {
            "results": results,
            "study": results.study,
            "run": results.run,
            "labels": self.labels,
            "chapters": [name for name in results.chapters if results.ran(name)],
            "ran": results.ran,
            "part": self.part,
            "findings": self.findings,
            "clock_name": self.clock_name,
            "clock_names": lambda names: [self.clock_name(name) for name in names],
            "clock_methods": self.clock_methods,
            "checklist": self.checklist,
        }

    def findings(self, chapter: str) -> ChapterFindings:
        """The numbers and verdicts of a chapter that ran."""
        if chapter not in self._findings:
            module = self.results.outline[chapter].module("findings")
            self._findings[chapter] = module.Findings(chapter, self.results, self.labels)
        return self._findings[chapter]

    def part(self, chapter: str, part: str) -> Markdown:
        """reports/chapters/CHAPTER/PART.md, filled in. A chapter may lack an optional part."""
        template = f"chapters/{chapter}/{part}.md"
        if part not in _REQUIRED_PARTS and not self.templates.has(template):
            return Markdown("")
        found = self.findings(chapter)
        return self.fill(template, found=found, facts=found.facts)

    def clock_name(self, name: str) -> Markdown:
        """A clock as the middle of a sentence names it: "the stacked clock", or "PhenoAge"."""
        return self.templates.fill("clocks/names.md", name=name, label=self.labels.clock(name))

    def clock_methods(self, clock: ReportedClock) -> Markdown:
        """reports/clocks/NAME.md, filled in, or any.md for a clock that has no such file."""
        template = f"clocks/{clock.name}.md"
        has_its_own = not clock.is_column and self.templates.has(template)
        return self.fill(template if has_its_own else "clocks/any.md", clock=clock)

    def checklist(self, name: str) -> PrintedTable:
        """reports/checklists/NAME.yml, with the sections that answer each item."""
        return checklist(name, self.templates.source(f"checklists/{name}.yml"), self.results)
