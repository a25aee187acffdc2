"""TRANSITIONAL: printed tables as the old text modules use them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import pandas as pd

from bioage.documents import formats
from bioage.documents.labels import Labels
from bioage.documents.markdown import Markdown, escape
from bioage.tables import disclosure


@dataclass(frozen=True)
class Column:
    """format: a number of decimals, or a function from a value to text (`str`: as it is).
    interval: the two columns to print in brackets after the value.
    width: relative to the other columns', in characters. Left out, it follows the contents.
    """

    name: str
    label: str | None = None
    format: int | Callable[[Any], str] | None = None
    interval: tuple[str, str] | None = None
    width: float | None = None


def with_interval(
    name: str = "estimate",
    label: str = "Estimate",
    digits: int = 2,
    interval: tuple[str, str] = ("ci_low", "ci_high"),
) -> Column:
    return Column(name, f"{label} (95% CI)", digits, interval)


def markdown_table(
    table: pd.DataFrame,
    columns: Sequence[str | Column] | None,
    labels: Labels,
    group: str | None = None,
) -> tuple[Markdown, list[int]]:
    """The table and its columns' widths in percent. `group` becomes bold subheadings."""
    table = table.reset_index(drop=True)
    chosen = [
        column if isinstance(column, Column) else Column(column)
        for column in columns or _every_column(table, group)
    ]
    headings = [labels(c.name) if c.label is None else c.label for c in chosen]
    cells = [_cells(table, column, labels) for column in chosen]
    rules = ["--:" if _is_numeric(table[column.name]) else ":--" for column in chosen]
    rows = [_row([escape(cell) for cell in row]) for row in zip(*cells, strict=True)]
    if group:
        rows = _under_subheadings(rows, table[group], labels, len(chosen))
    lines = [_row([escape(heading) for heading in headings]), _row(rules), *rows]
    widths = [c.width or _width(h, t) for c, h, t in zip(chosen, headings, cells, strict=True)]
    return Markdown("\n".join(lines)), _percentages(widths)


def _every_column(table: pd.DataFrame, group: str | None) -> list[str | Column]:
    merged = {"estimate", "ci_low", "ci_high"} <= set(table)
    hidden = {disclosure.WITHHELD, group, *(["ci_low", "ci_high"] if merged else [])}
    return [
        with_interval() if merged and name == "estimate" else name
        for name in table
        if name not in hidden
    ]


def _is_numeric(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)


def _cells(table: pd.DataFrame, column: Column, labels: Labels) -> list[str]:
    values = table[column.name]
    if column.interval:
        digits = column.format if isinstance(column.format, int) else 2
        bounded = zip(values, *(table[bound] for bound in column.interval), strict=True)
        return [formats.estimate(value, low, high, digits) for value, low, high in bounded]
    write = _writer(column, values, labels)
    blank = formats.ABSENT if _is_numeric(values) else ""
    marks: Mapping[int, str] = disclosure.marks(table, column.name)
    return [
        marks.get(row) or (blank if pd.isna(value) else write(value))
        for row, value in enumerate(values)
    ]


def _writer(column: Column, values: pd.Series, labels: Labels) -> Callable[[Any], str]:
    if isinstance(digits := column.format, int):
        return lambda value: formats.number(value, digits)
    if callable(column.format):
        return column.format
    if pd.api.types.is_bool_dtype(values):
        return lambda value: "Yes" if value else "No"
    if not _is_numeric(values):
        return lambda value: value if isinstance(value, Markdown) else labels(value)
    if column.name in ("p", "q") or column.name.startswith(("p_", "q_")):
        return formats.p_value
    if disclosure.is_count(column.name) or pd.api.types.is_integer_dtype(values):
        return formats.count
    return formats.number


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _under_subheadings(rows: list[str], keys: pd.Series, labels: Labels, width: int) -> list[str]:
    lines = []
    for key, members in keys.groupby(keys, sort=False, dropna=False):
        if heading := escape(labels(key)):
            lines.append(_row([f"**{heading}**", *[""] * (width - 1)]))
        lines += [rows[row] for row in members.index]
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


def printed_counts(table: pd.DataFrame, column: str) -> list[str]:
    """For sentences and diagrams: "1,234", "<5" or "withheld"."""
    marks = disclosure.marks(table, column)
    return [marks.get(row) or formats.count(value) for row, value in enumerate(table[column])]
