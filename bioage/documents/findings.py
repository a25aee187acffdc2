"""What a chapter's templates know: its numbers and verdicts, and its tables ready to print."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bioage.documents.estimate import Estimate
from bioage.documents.labels import Labels
from bioage.results import Results


def rows_with(rows: pd.DataFrame, /, **keys: Any) -> pd.DataFrame:
    """Return the rows that have these values in these columns."""
    matches = np.ones(len(rows), dtype=bool)
    for column, value in keys.items():
        matches &= rows[column].eq(value).to_numpy(dtype=bool, na_value=False)
    return rows[matches]


@dataclass(frozen=True)
class MainFinding:
    """One estimate for the figure that opens the report.

    measure: the label of its axis. Findings of one measure share a panel.
    subject: the label of its line, such as an exposure or an endpoint.
    table: the result table that holds it.
    """

    measure: str
    subject: str
    clock: str
    estimate: Estimate
    table: str


class ChapterFindings:
    """The base of each chapter's `Findings`, which its templates call `found`.

    A subclass adds properties that return an Estimate, a verdict or a PrintedTable, and never
    a sentence. Everything is read from tables whose small groups are already withheld.
    """

    def __init__(self, chapter: str, results: Results, labels: Labels) -> None:
        self.chapter = chapter
        self.results = results
        self.study = results.study
        self.labels = labels
        self.tables = results.chapters[chapter].tables
        self.facts = results.chapters[chapter].facts

    @property
    def main_findings(self) -> list[MainFinding]:
        """The estimates that it offers to the report's opening figure, the most important first."""
        return []

    def ran(self, analysis: str) -> bool:
        """Whether this one of the chapter's declared analyses has results."""
        return self.results.ran(f"{self.chapter}.{analysis}")

    def rows(self, table: str, /, **keys: Any) -> pd.DataFrame:
        """The rows of one of the chapter's tables that have these values."""
        return rows_with(self.tables[table], **keys)

    def records(self, table: str, /, **keys: Any) -> list[dict[Any, Any]]:
        """The same rows as dictionaries, or none if the table was not made."""
        return self.rows(table, **keys).to_dict("records") if table in self.tables else []

    def row(self, table: str, /, **keys: Any) -> pd.Series:
        """The one row that has these values. None or several is an error, not a wrong number."""
        rows = self.rows(table, **keys)
        if len(rows) != 1:
            raise LookupError(f"{table} has {len(rows)} rows with {keys}, not one.")
        return rows.iloc[0]
