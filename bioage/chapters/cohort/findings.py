"""The numbers that the chapter's templates print."""

import re
from functools import cached_property
from typing import Any

import pandas as pd

from bioage.chapters.cohort.printed import (
    TableOne,
    count_and_percent,
    mean_and_sd,
    printed_count,
    variable_label,
)
from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings
from bioage.documents.printed_tables import Column, PrintedTable
from bioage.tables.shape import POOLED

_ADVICE = re.compile(r" To use a column, .*")


def for_readers(notes: pd.DataFrame) -> pd.DataFrame:
    """Returns notes without the advice and the backticks that they have for the terminal."""
    details = [_ADVICE.sub("", text) for text in notes["detail"]]
    return notes.assign(detail=[re.sub("`(.*?)`", r"“\1”", text) for text in details])


class Findings(ChapterFindings):
    """The participants, their flow, and their missing and changed values."""

    def size(self, unit: str = "people", split: str = POOLED) -> str:
        """The number of people or rows, as printed. A split of a few people has no row."""
        rows = self.rows("cohort_size", unit=unit, split=split)
        return printed_count(rows.iloc[0]) if len(rows) else f"<{self.study.smallest_group}"

    @property
    def flow(self) -> pd.DataFrame:
        """The steps of the participant flow."""
        return self.tables["participant_flow"]

    @property
    def age(self) -> pd.Series:
        """The row of Table 1 that has everyone's age."""
        return self.row("table_one", section="people", variable="age", group=POOLED)

    @property
    def percent_female(self) -> float:
        """The percentage of Table 1's participants who are female, or NaN if it is withheld."""
        rows = self.rows("table_one_levels", section="people", group=POOLED, level="female")
        return float(rows["percent"].max())

    @property
    def is_everyone_in_table_one(self) -> bool:
        """Whether nobody was left out for lack of an exposure or a survey weight."""
        return printed_count(self.age) == self.size()

    @cached_property
    def table_one(self) -> TableOne:
        """Table 1, whose parts are printed separately."""
        tables = self.tables["table_one"], self.tables["table_one_levels"]
        return TableOne(*tables, self.facts, self.labels)

    @property
    def incomplete_markers(self) -> pd.DataFrame:
        """The markers that anyone lacks, the most often missing first."""
        rows = self.rows("missing_values", section="markers")
        return rows[rows["n_missing"].ne(0)].sort_values("percent", ascending=False, kind="stable")

    def excluded_and_analysed(self, variable: str) -> list[tuple[pd.Series, pd.Series]]:
        """For age, or for each endpoint: the excluded participants' row, and then the others'."""
        rows = [
            self.rows("excluded_participants", group=g, variable=variable)
            for g in ("excluded", "analysed")
        ]
        return [
            (one, other)
            for (_, one), (_, other) in zip(*(each.iterrows() for each in rows), strict=True)
        ]

    @property
    def covariate_definitions(self) -> dict[str, str]:
        """The definition of each covariate that has one, by its label."""
        names = [name for section, name, _ in self.facts["variables"] if section == "covariates"]
        stated = {name: self.results.variables.get(name) for name in names}
        return {
            self.labels.variable(name): variable.definition
            for name, variable in stated.items()
            if variable and variable.definition
        }

    @property
    def markers_left_out(self) -> dict[str, list[str]]:
        """The labels of the markers that were kept from the clocks, by reason."""
        notes = for_readers(self.rows("data_notes", kind="left out"))
        return {
            str(reason): [self.labels.marker(name) for name in names]
            for reason, names in notes.groupby("detail", sort=False)["column"]
        }

    @property
    def jumps(self) -> list[dict[str, Any]]:
        """For each grouping, how many markers were tested and flagged, and the largest jump."""
        found = []
        for grouping, rows in self.tables["marker_jumps"].groupby("grouping", sort=False):
            flagged = rows[rows["flagged"]].dropna(subset="estimate")
            largest = flagged.sort_values("estimate", key=abs).iloc[-1] if len(flagged) else None
            found.append(
                {
                    "grouping": self.labels.variable_inline(str(grouping)),
                    "tested": rows["marker"].nunique(),
                    "flagged": flagged["marker"].nunique(),
                    "largest": largest,
                    "shift": None if largest is None else Estimate.of(largest, unit="SD"),
                }
            )
        return found

    @property
    def printed_flow(self) -> PrintedTable:
        """Every eligibility rule, with the rows that it excluded and left."""
        counts = [Column(name, name.title(), formats.count) for name in ("excluded", "remaining")]
        rows = self.flow.assign(
            reason=self.flow["reason"].mask(self.flow["step"].eq(0), "Assessed")
        )
        return PrintedTable(rows, [Column("reason", "Step", formats.capital), *counts])

    @property
    def printed_excluded(self) -> PrintedTable:
        """The excluded participants beside those analysed."""
        lines = []
        for variable, label in (("age", "Age (years)"), ("female", "Female"), ("event", "")):
            for pair in self.excluded_and_analysed(variable):
                cells = [
                    mean_and_sd(r) if variable == "age" else count_and_percent(r, "cases")
                    for r in pair
                ]
                lines.append([label or formats.capital(pair[0]["endpoint"]), *cells])
        (ages,) = self.excluded_and_analysed("age")
        columns = [
            Column(row["group"], f"{row['group'].title()} (n = {printed_count(row)})")
            for row in ages
        ]
        table = pd.DataFrame(lines, columns=["label", "excluded", "analysed"])
        return PrintedTable(table, [Column("label"), *columns])

    @property
    def printed_missing(self) -> PrintedTable:
        """The variables that anyone lacks."""
        rows = self.tables["missing_values"].query("n_missing != 0")
        names = [variable_label(row, self.labels, with_unit=False) for _, row in rows.iterrows()]
        columns = [Column("n_missing", "Missing", formats.count), Column("percent", "%", 1)]
        shown = rows.assign(label=names).drop_duplicates("label")
        return PrintedTable(shown, [Column("label", "Variable"), *columns])

    @property
    def printed_notes(self) -> PrintedTable:
        """One row for each kind of change, naming every column that had it."""
        notes = for_readers(self.tables["data_notes"])
        entries = [
            f"{self._column_label(row)} ({printed_count(row, 'values')})"
            if row["column"]
            else printed_count(row, "values")
            for _, row in notes.iterrows()
        ]
        grouped = notes.assign(entries=entries).groupby(["kind", "detail"], sort=False)
        columns = [
            Column("detail", "What, or why", formats.capital, width=2),
            Column("entries", "Columns (values)", width=3),
        ]
        rows = grouped["entries"].agg("; ".join).reset_index()
        return PrintedTable(rows, columns, group=Column("kind", format=formats.capital))

    def _column_label(self, note: pd.Series) -> str:
        """A marker has its label, and any other column the header that the user gave it."""
        return (
            self.labels.marker(note["column"])
            if note["kind"] == "left out"
            else str(note["column"])
        )
