"""The result tables behind each printed table and figure, for the HTML documents to link to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class DataFiles:
    """The names of all the result tables, and of those from which each figure is drawn."""

    tables: Sequence[str]
    figures: Mapping[str, Sequence[str]]

    def of_figure(self, name: str) -> list[str]:
        """Return the tables that a figure is drawn from."""
        return list(self.figures.get(name, []))

    def of_table(self, name: str, stated: Sequence[str] = ()) -> list[str]:
        """Return those `stated` that exist, or else the table whose name best starts this name."""
        if stated:
            return [table for table in stated if table in self.tables]
        starts = [table for table in self.tables if f"{name}_".startswith(f"{table}_")]
        return sorted(starts, key=len)[-1:]
