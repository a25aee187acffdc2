"""What a document's cells call. Each method prints Markdown that suits every format."""

import os
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from bioage.documents.labels import Labels
from bioage.documents.markdown import Markdown, escape, escape_metadata, paragraph, sentence
from bioage.documents.text.old_tables import Column, markdown_table
from bioage.results import Results
from bioage.tables import disclosure

FIGURE_FOLDER = "_figures"  # Beside the document, since Typst reads nothing outside the project.


class Page:
    """Text, figures and tables, for any document. `figures` names those that were drawn."""

    def __init__(self, labels: Labels, figures: Sequence[str]) -> None:
        self.labels = labels
        self.figures = figures
        self._appendix: list[str] = []

    def title(self, title: str, authors: Sequence[str] = ()) -> None:
        _emit(_div(".bioage-title", escape_metadata(title)))
        for author in authors:
            _emit(_div(".bioage-author", escape_metadata(author)))

    def say(self, *sentences: str | None) -> None:
        """One paragraph. Plain strings are escaped; what `sentence` made is Markdown."""
        _emit(paragraph(*sentences))

    def banner(self, text: str) -> None:
        _emit(_div('.banner custom-style="Banner"', escape(text)))

    def figure(self, name: str, caption: str, alt: str) -> None:
        """Refer to it as @fig-NAME, with hyphens for underscores."""
        if name not in self.figures:
            self.say(sentence("*Not drawn, for lack of data:* {caption}", caption=caption))
            return
        attributes = f'#fig-{_anchor(name)} fig-alt="{escape_metadata(alt)}"'
        _emit(f"![{escape(caption)}]({FIGURE_FOLDER}/{name}.png){{{attributes}}}")

    def table(
        self,
        name: str,
        caption: str,
        columns: Sequence[str | Column] | None = None,
        *,
        rows: pd.DataFrame,
        group: str | None = None,
        note: str | None = None,
        appendix: bool = False,
    ) -> None:
        """Refer to it as @tbl-NAME, with hyphens for underscores."""
        if rows.empty:
            self.say(sentence("*Not shown, for lack of data:* {caption}", caption=caption))
            return
        body, widths = markdown_table(rows, columns, self.labels, group)
        attributes = f'#tbl-{_anchor(name)} tbl-colwidths="{widths}"'
        block = _div(attributes, f"{body}\n\n{escape(caption)}")
        if footnote := paragraph(note, disclosure.footnote(rows)):
            block += "\n\n" + _div('.table-note custom-style="Table Note"', footnote)
        (self._appendix.append if appendix else _emit)(block)

    def appendix(self) -> None:
        """The tables that earlier cells set aside."""
        for block in self._appendix:
            _emit(block)


class Document(Page):
    """The report on one study."""

    def __init__(self, results: Results, figures: Sequence[str]) -> None:
        super().__init__(Labels.of(results), figures)
        self.results = results
        self.study = results.study
        self.tables = results.tables

    def ran(self, analysis: str) -> bool:
        """Whether "CHAPTER" or "CHAPTER.ANALYSIS" has results."""
        chapter = analysis.partition(".")[0]
        return chapter in self.results.chapters and not {chapter, analysis} & set(self._needs())

    def table(
        self,
        name: str,
        caption: str,
        columns: Sequence[str | Column] | None = None,
        *,
        rows: pd.DataFrame | None = None,
        **options: Any,
    ) -> None:
        """The result table of this name, or else `rows`."""
        shown = self.tables[name] if rows is None else rows
        super().table(name, caption, columns, rows=shown, **options)

    def begin(self) -> None:
        """Gives style/report.lua the title and says which `.when` blocks to keep."""
        self.title(self.study.title, self.study.authors)
        for chapter in self.results.chapters:
            _emit(_div(f'.bioage-chapter key="{chapter}"', Markdown(chapter)))
        for key, need in self._needs().items():
            _emit(_div(f'.bioage-need key="{escape_metadata(key)}"', escape(need)))

    def _needs(self) -> dict[str, str]:
        return {
            chapter if analysis == chapter else f"{chapter}.{analysis}": need
            for chapter, result in self.results.chapters.items()
            for analysis, need in result.needs.items()
        }


def open_report(results: str, study: str, chapters: str, effort: Any, cache: str) -> Document:
    """The set-up call of report.qmd. Without a `results` file it runs the study itself."""
    if results:
        document = Document(*pickle.loads(Path(results).read_bytes()))
    else:
        document = Document(*_run(study, chapters, effort, cache))
    document.begin()
    return document


def _run(study: str, chapters: Any, effort: Any, cache: str) -> tuple[Results, list[str]]:
    from bioage.documents.figures.files import save_figures
    from bioage.pipeline import run_study
    from bioage.running.cache import Cache

    project = Path(os.environ["QUARTO_PROJECT_DIR"])
    if isinstance(chapters, str):
        chapters = chapters.replace(",", " ").split()
    store = Cache(project / cache if cache else None)
    results = run_study(project / study, chapters or None, effort, store)
    return results, save_figures(results, Path(FIGURE_FOLDER), cache=store)


def _anchor(name: str) -> str:
    return name.replace("_", "-")


def _div(attributes: str, content: str) -> str:
    return f"::: {{{attributes}}}\n{content}\n:::"


def _emit(markdown: str) -> None:
    print(f"\n{markdown}\n")
