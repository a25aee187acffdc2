"""The manuscript, put together from its question's templates and the full report."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from bioage.documents.manuscript import length
from bioage.documents.manuscript.questions import chosen_question
from bioage.documents.manuscript.supplement import supplement_numbers
from bioage.documents.markdown import Markdown, one_line
from bioage.documents.page import Page
from bioage.documents.printed_tables import PrintedTable
from bioage.documents.report import Report
from bioage.errors import BioageError

_REFERENCE = re.compile(r"@((?:tbl|fig|sec)-[\w-]*\w)")


class Manuscript(Page):
    """The paper that has `report` as its supplement.

    Its tables and figures wait for the end, in the order in which the text cites them. A
    reference to any other is to the supplement's.
    """

    def __init__(self, report: Report) -> None:
        super().__init__(report.figures, report.templates, report.data)
        self.report = report
        self.supplement = supplement_numbers(report)
        self.question = chosen_question(
            self.templates, report.results.study.question, report.names()
        )

    def names(self) -> dict[str, Any]:
        """Return what its templates can use, which includes all that the report's can."""
        shared = self.report.names() | super().names()
        return shared | {
            "manuscript": self,
            "question": self.question,
            "passages": self.passages,
            "display": self.display,
            "has": lambda anchor: anchor in self.displays or anchor in self.supplement,
            "cite": _cite,
            "only": _only,
            "under_first_column": _under_first_column,
            "fitting": length.fitting,
        }

    @cached_property
    def text(self) -> Markdown:
        """The Introduction, Methods, Results and Discussion."""

        def fill(room: int) -> Markdown:
            self.displays.clear()
            return self._resolved(self._in_question("manuscript/text.md", room))

        return length.within(length.MOST_TEXT_WORDS, fill)

    @cached_property
    def abstract(self) -> Markdown:
        """The structured abstract, without its heading."""
        template = self.question.template("abstract")
        return length.within(
            length.MOST_ABSTRACT_WORDS, lambda room: self._in_question(template, room)
        )

    def word_count(self, text: Markdown) -> int:
        """Return the number of words in the abstract or the text."""
        return length.count_words(text)

    def cited(self, kind: str) -> list[Markdown]:
        """Return its tables ("tbl") or figures ("fig"), in the order of their first mention."""
        anchors = dict.fromkeys(_REFERENCE.findall(self.text))
        return [self._resolved(self.displays[each]) for each in anchors if each.startswith(kind)]

    def section(self, template: str) -> Markdown:
        """Return one of the templates that manuscript.qmd shows, filled in."""
        return self._in_question(template, length.MOST_ROOM)

    def passages(self, folder: str) -> Any:
        """Return the macros of reports/chapters/FOLDER/passages.md, given its findings."""
        found = self.report.findings(folder.split("/")[0])
        names = self.names() | {"found": found, "facts": found.facts}
        return self.templates.get_template(f"chapters/{folder}/passages.md").make_module(names)

    def display(self, anchor: str) -> str:
        """Make a table or figure of the full report one of the manuscript's, if it exists."""
        if anchor in self.report.displays:
            self.displays[anchor] = self.report.displays[anchor]
        return ""

    def placed(self, block: str, appendix: bool = False) -> str:
        """Return nothing, since every table and figure waits for the end."""
        return ""

    def _in_question(self, template: str, room: int) -> Markdown:
        """A template that is also given the shared passages, and the question's own terms."""
        names = self.names() | {"room": room}
        names["say"] = self.templates.get_template("manuscript/passages.md").make_module(names)
        terms = self.templates.get_template(self.question.template("terms")).make_module(names)
        return self.templates.fill(template, **names | vars(terms))

    def _resolved(self, markdown: str) -> Markdown:
        """The text, with references to the supplement written out. Quarto numbers the others."""

        def written(reference: re.Match[str]) -> str:
            anchor = reference[1]
            if anchor in self.displays:
                return reference[0]
            if anchor not in self.supplement:
                raise BioageError(
                    f"The manuscript cites @{anchor}, which neither it nor the full report has. "
                    f'Correct the name, or put the sentence inside {{% if has("{anchor}") %}}.'
                )
            number = self.supplement[anchor]
            words = self.templates.fill("manuscript/supplement.md", kind=anchor[:3], number=number)
            return f"[{one_line(words)}](report.html#{anchor}){{.supplement}}"

        return Markdown(_REFERENCE.sub(written, markdown))


def _cite(anchor: str) -> Markdown:
    """A reference to an anchor whose name a template has computed."""
    if not _REFERENCE.fullmatch(f"@{anchor}"):
        raise BioageError(f'"{anchor}" is not the anchor of a table, figure or section.')
    return Markdown(f"@{anchor}")


def _only(printed: PrintedTable, **wanted: Sequence[Any]) -> PrintedTable:
    """The rows of a printed table that have one of these values in each of these columns."""
    rows = printed.rows
    for column, values in wanted.items():
        rows = rows[rows[column].isin(values)]
    return replace(printed, rows=rows)


def _under_first_column(printed: PrintedTable) -> PrintedTable:
    """The table with its first column as the subheadings."""
    return replace(printed, columns=printed.columns[1:], group=printed.columns[0])
