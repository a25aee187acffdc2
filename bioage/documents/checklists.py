"""Reporting checklists: where the documents answer each item, and what is left to the authors."""

import pandas as pd
import yaml

from bioage.documents.markdown import Markdown
from bioage.documents.printed_tables import Column, PrintedTable
from bioage.results import Results

_COLUMNS = [
    Column("item", "Item", width=7),
    Column("asks", "Asks for", width=31),
    Column("manuscript", "Manuscript", width=21),
    Column("where", "This report", width=13),
    Column("authors", "Left to the authors", width=28),
]


def checklist(name: str, source: str, results: Results) -> PrintedTable:
    """A row for each item of a checklist's file, whose format reports/README.md gives."""
    words = yaml.safe_load(source)
    ran = [chapter for chapter in results.outline.values() if results.ran(chapter.name)]
    rows = []
    for number, item in enumerate(words["items"], start=1):
        sections = [chapter.name for chapter in ran if number in chapter.checklist.get(name, ())]
        if "setting" not in item or getattr(results.study, item["setting"]):
            sections = [*item.get("sections", []), *sections]
        headings = "; ".join(item.get("manuscript", []))
        # An item that only the manuscript answers has no sections here, and says what is left.
        is_answered = sections or (headings and "authors" in item and "sections" not in item)
        left = item.get("authors", "") if is_answered else words["unanswered"]
        rows.append((str(number), item["asks"], headings, _references(sections), left))
    names = [column.name for column in _COLUMNS]
    return PrintedTable(pd.DataFrame(rows, columns=names, dtype=object), _COLUMNS)


def _references(sections: list[str]) -> Markdown:
    return Markdown(", ".join(f"[-@sec-{section}]" for section in sections))
