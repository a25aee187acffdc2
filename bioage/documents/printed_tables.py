"""A tidy frame as a Markdown table, which becomes a real table in every format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import pandas as pd

from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.markdown import Markdown, escape
from bioage.tables.marks import has_withheld, marks


@dataclass(frozen=True)
class Column:
    """One printed column. Text is printed as it is, and numbers to two decimals.

    format: instead, a number of decimals, or a function from a value to text, such as
        `formats.count`, `formats.p_value` or `labels.clock`.
    interval: the two columns to print in brackets after the value.
    width: relative to the other columns', in characters. Left out, it follows the contents.
    """

    name: str
    heading: str = ""
    format: int | Callable[[Any], str] | None = None
    interval: tuple[str, str] | None = None
    width: float | None = None


N = Column("n", "n", formats.count)
P = Column("p", "p", formats.p_value)
Q = Column("q", "q", formats.p_value)


def with_interval(name: str = "estimate", heading: str = "Estimate", digits: int = 2) -> Column:
    """Estimates with their intervals, which are ci_low to ci_high, or NAME_low to NAME_high."""
    prefix = "ci" if name == "estimate" else name
    return Column(name, f"{heading} (95% CI)", digits, (f"{prefix}_low", f"{prefix}_high"))


def beside(rows: pd.DataFrame, other: pd.DataFrame, name: str, keys: list[str]) -> pd.DataFrame:
    """The rows, with the estimate of `other` that has the same keys as NAME and its interval."""
    renamed = {"estimate": name, "ci_low": f"{name}_low", "ci_high": f"{name}_high"}
    return rows.merge(other.filter([*keys, *renamed]).rename(columns=renamed), "left", keys)


@dataclass(frozen=True)
class PrintedTable:
    """Rows of a result table, arranged for the page. About seven columns fit.

    Keep the column `withheld` in `rows`, and withheld counts are marked and explained.
    group: a column whose values become bold subheadings.
    """

    rows: pd.DataFrame
    columns: Sequence[Column]
    group: Column | None = None

    @property
    def has_withheld(self) -> bool:
        """Whether it needs the note on small groups."""
        return has_withheld(self.rows)

    def markdown(self) -> tuple[Markdown, list[int]]:
        """The table, and its columns' widths in percent."""
        table, columns = self.rows.reset_index(drop=True), self.columns
        cells = [_cells(table, column) for column in columns]
        rules = ["--:" if _is_numeric(table[column.name]) else ":--" for column in columns]
        rows = [_row(row) for row in zip(*cells, strict=True)]
        if self.group:
            rows = _under_subheadings(rows, _cells(table, self.group), len(columns))
        lines = [_row([column.heading for column in columns]), f"| {' | '.join(rules)} |", *rows]
        widths = [
            column.width or _width(column.heading, texts)
            for column, texts in zip(columns, cells, strict=True)
        ]
        return Markdown("\n".join(lines)), _percentages(widths)


def _is_numeric(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)


def _cells(table: pd.DataFrame, column: Column) -> list[str]:
    values = table[column.name]
    if column.interval:
        digits = column.format if isinstance(column.format, int) else 2
        bounded = zip(values, *(table[bound] for bound in column.interval), strict=True)
        return [Estimate(value, low, high, digits=digits).cell for value, low, high in bounded]
    write, withheld = _writer(column, values), marks(table, column.name)
    blank = formats.ABSENT if _is_numeric(values) else ""
    return [
        withheld.get(row) or (blank if pd.isna(value) else write(value))
        for row, value in enumerate(values)
    ]


def _writer(column: Column, values: pd.Series) -> Callable[[Any], str]:
    if isinstance(digits := column.format, int):
        return lambda value: formats.number(value, digits)
    if callable(column.format):
        return column.format
    if pd.api.types.is_bool_dtype(values):
        return lambda value: "Yes" if value else "No"
    if pd.api.types.is_integer_dtype(values):
        return formats.count
    if _is_numeric(values):
        return formats.number
    return lambda value: value if isinstance(value, str) else str(value)


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(escape, cells))} |"


def _under_subheadings(rows: list[str], headings: list[str], width: int) -> list[str]:
    members: dict[str, list[str]] = {}
    for heading, row in zip(headings, rows, strict=True):
        members.setdefault(heading.strip(), []).append(row)
    lines = []
    for heading, its_rows in members.items():
        if heading:
            lines.append(_row([Markdown(f"**{escape(heading)}**"), *[""] * (width - 1)]))
        lines += its_rows
    return lines


def _width(heading: str, cells: list[str]) -> float:
    """Headings may wrap between words; cells only when they are long."""
    longest_word = max(map(len, heading.split()), default=0)
    longest_cell = max(map(len, cells), default=0)
    padding = 3
    return max(1.15 * longest_word, min(longest_cell, 24 + longest_cell / 8)) + padding


def _percentages(widths: list[float]) -> list[int]:
    """Whole numbers that add up to 100."""
    edges = [round(100 * edge / sum(widths)) for edge in accumulate(widths, initial=0.0)]
    return [right - left for left, right in pairwise(edges)]
