"""A table's cells as they were saved, and the record of what reading them turned up."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

import pandas as pd

from bioage.errors import BioageError
from bioage.reading.headers import key
from bioage.reading.notes import Note, NoteKind
from bioage.reading.numbers import decimal_mark, parse_numbers

MAX_ROWS = 5_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 500_000_000
HOW_TO_SET_ENCODING = (
    "set `encoding` in the study file, as `bioage init --encoding NAME` does: cp949 for Korean, "
    "cp932 for Japanese, gb18030 or big5 for Chinese, cp1251 for Russian, or cp1252."
)
UNIT_AFTER = re.compile(r" (%|\S+/\S+)$")


def require_within_limits(name: str, rows: int, columns: int) -> None:
    """Refuse a table of this size before it fills the memory."""
    sizes = {
        "rows": (rows, MAX_ROWS),
        "columns": (columns, MAX_COLUMNS),
        "cells": (rows * columns, MAX_CELLS),
    }
    for what, (size, limit) in sizes.items():
        if size > limit:
            raise BioageError(
                f"{name} has more than {limit:,} {what}, the limit. "
                "Save only the rows and columns that the study needs."
            )


def quoted(text: object) -> str:
    """Users' text as it goes into a message: short, and on one line."""
    line = "".join(c if c.isprintable() else " " for c in str(text)[:80])
    return f'"{line}"'


def how_to_ignore(column: str) -> str:
    """The clause of a message that says how to leave this column out."""
    return f"leave it out with `ignore: [{quoted(column)}]` in the study file"


def how_to_confirm(column: str) -> str:
    """Return the advice that ends a question about unusual values which may be real."""
    return f"write `confirmed: [{quoted(column)}]` in the study file"


@dataclass
class Table:
    """`cells` is indexed by the row number that a spreadsheet would show."""

    name: str
    cells: pd.DataFrame
    units: dict[str, str] = field(default_factory=dict)  # From a row of units.
    row_units: dict[str, pd.Series] = field(default_factory=dict)  # From a column of units.
    descriptions: dict[str, str] = field(default_factory=dict)  # SAS, SPSS and Stata's labels.
    value_labels: dict[str, dict] = field(default_factory=dict)
    repeated: dict[str, str] = field(default_factory=dict)  # A second use of a header: the first.
    used: set[str] = field(default_factory=set)
    notes: list[Note] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    doubts: dict[str, BioageError] = field(default_factory=dict)  # About markers set aside.
    unit_choices: dict[str, list[str]] = field(default_factory=dict)  # Answers to open questions.
    detected_encoding: str | None = None  # Unless it is UTF-8, or the study states it.
    epoch: pd.Timestamp | None = None  # The day that the file's format counts dates from.
    missing_choices: dict[str, list[str]] = field(default_factory=dict)  # Codes in question.
    confirmed: set[str] = field(default_factory=set)  # Columns whose odd values are real.

    @property
    def headers(self) -> list[str]:
        """The columns' names, in order."""
        return list(self.cells.columns)

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark of the first rows' numbers, if they agree on one."""
        cells = self.cells.head(200).to_numpy(dtype=object).ravel()
        return decimal_mark(UNIT_AFTER.sub("", cell) for cell in cells if isinstance(cell, str))

    def numbers(self, column: str) -> pd.Series:
        """The number in each of a column's cells, whatever else the cell says."""
        return parse_numbers(self.cells[column], self.decimal)["value"]

    def lookup(self, name: str) -> str | None:
        """The header spelt so, or the only one that differs in case or punctuation alone."""
        if name in self.cells:
            return name
        alike = [header for header in self.headers if key(header) == key(name)]
        return alike[0] if len(alike) == 1 else None

    def find(self, name: str, setting: str) -> str:
        """The header that a study's `setting` names, which now counts as used."""
        header = self.lookup(name)
        if header is None:
            close = get_close_matches(name, self.headers, n=1)
            advice = f"Did you mean {quoted(close[0])}?" if close else "Correct or remove it."
            raise BioageError(
                f"{self.name} has no column {quoted(name)}, which `{setting}` names. {advice}"
            )
        self.used.add(header)
        if header in self.repeated.values():
            raise self.fault(header, "two columns have this header. Rename or remove one.")
        return header

    def fault(self, column: str, problem: str, row: object = None) -> BioageError:
        """An error that says where in the table this problem is."""
        at = "" if row is None else f", row {row}"
        return BioageError(f"{self.name}, column {quoted(column)}{at}: {problem}")

    def note(self, kind: NoteKind, column: str, detail: str, count: int) -> None:
        """Record, once, what was done to `count` values, unless there were none."""
        note = Note(kind, column, detail, int(count))
        if count and note not in self.notes:
            self.notes.append(note)

    def drop_rows(self, rows: pd.Series, detail: str) -> None:
        """Drop these rows, and count them under `detail`."""
        if rows.any():
            self.note("rows dropped", "", detail, rows.sum())
            self.cells = self.cells[~rows]

    def drop_ignored(self, names: list[str]) -> list[str]:
        """Drop these columns, and return the names that are no column."""
        headers = {name: self.lookup(name) for name in names}
        for header in dict.fromkeys(filter(None, headers.values())):
            self.note("unused", header, "`ignore` lists it.", self.cells[header].count())
            self.cells = self.cells.drop(columns=header)
            self.descriptions.pop(header, None)
            self.repeated = {k: v for k, v in self.repeated.items() if header not in (k, v)}
        return [name for name, header in headers.items() if header is None]

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Keep a problem for later, so that the user hears of them all at once."""
        try:
            yield
        except BioageError as error:
            self.problems.extend(error.problems)

    def raise_problems(self) -> None:
        """Raise one error with every problem so far, if there is any."""
        problems = list(dict.fromkeys(self.problems))
        if problems and self.detected_encoding:
            foreign = [name for name in self.headers if not name.isascii()][:3]
            example = f", with headers such as {', '.join(map(quoted, foreign))}" if foreign else ""
            problems.append(
                f"{self.name} was read as {self.detected_encoding}{example}. If its text looks "
                f"wrong, {HOW_TO_SET_ENCODING}"
            )
        if problems:
            raise BioageError(*problems)
