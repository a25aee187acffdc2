"""How a published table records its withheld counts, and how they are printed.

A withheld number is NaN. The column `withheld`, which a table has only if it needs it, lists the
row's withheld counts with what to print for each: "deaths <5; n withheld".
"""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bioage.tables.shape import WITHHELD


def record(row_marks: Mapping[str, str]) -> str:
    """Returns a row's entry in the column `withheld`, given the mark of each withheld count."""
    return "; ".join(f"{column} {mark}" for column, mark in row_marks.items() if mark)


def mark_of(row: Mapping[Any, Any] | pd.Series, column: str) -> str:
    """Returns "<5" or "withheld" if this row's count is withheld, and otherwise ""."""
    entries = row.get(WITHHELD)
    for entry in entries.split("; ") if isinstance(entries, str) else ():
        name, _, mark = entry.rpartition(" ")
        if name == column:
            return mark
    return ""


def marks(table: pd.DataFrame, column: str) -> dict[int, str]:
    """Returns what to print in place of a column's withheld counts, by row position."""
    entries = enumerate(table.get(WITHHELD, ()))
    return {row: mark for row, entry in entries if (mark := mark_of({WITHHELD: entry}, column))}


def has_withheld(table: pd.DataFrame) -> bool:
    """Returns whether any of these rows has a withheld count, and so needs the footnote."""
    return WITHHELD in table and bool(table[WITHHELD].fillna("").ne("").any())


def printable(table: pd.DataFrame) -> pd.DataFrame:
    """Returns the table for export, in which withheld counts read "<5" or "withheld"."""
    shown = table.drop(columns=WITHHELD, errors="ignore")
    for name in shown:
        if found := marks(table, name):
            cells = [
                found.get(row, int(value) if pd.notna(value) and value % 1 == 0 else value)
                for row, value in enumerate(table[name])
            ]
            shown[name] = pd.Series(cells, index=table.index, dtype=object)
    return shown
