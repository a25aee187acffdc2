"""The numbers and verdicts that the chapter's templates print."""

from functools import cached_property
from typing import Any

import pandas as pd

from bioage.chapters.change.printed import ChangeTables, change_estimate, main_differences, unit_of
from bioage.chapters.change.tables import ICC, REMAINDER, TOTAL
from bioage.clocks.labels import WITHOUT
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings, MainFinding
from bioage.stats.tidy import SIGNIFICANCE
from bioage.tables.shape import POOLED

_NOTHING = dict.fromkeys(["estimate", "ci_low", "ci_high", "n", "p", "years"], float("nan"))
type Record = dict[Any, Any]


class Findings(ChapterFindings):
    """A `clock` is by default the headline. A row that is absent reads as not estimable."""

    @cached_property
    def printed(self) -> ChangeTables:
        """The chapter's tables, arranged for the page."""
        return ChangeTables(self.tables, self.facts, self.labels)

    @property
    def headline(self) -> str:
        """The name of the headline clock."""
        return self.facts["headline"]

    def record(self, table: str, /, **keys: Any) -> Record:
        """The first of `records`, or else a row without numbers."""
        return next(iter(self.records(table, **keys)), _NOTHING)

    def in_units(self, row: Record) -> Estimate:
        """A row's estimate, in the unit of its clock."""
        return change_estimate(row, unit_of(row.get("clock", ""), self.facts))

    def ratio(self, row: Record) -> Estimate:
        """A row's hazard ratio or odds ratio."""
        return Estimate.of(row, null=1.0)

    def overall(self, term: str, clock: str | None = None) -> Record:
        """The row of change.csv for one of the terms that are about everyone."""
        return self.record("change", clock=clock or self.headline, exposure="", term=term)

    @property
    def icc(self) -> Estimate:
        """The headline's intraclass correlation."""
        return change_estimate(self.overall(ICC))

    def by_exposure(self, exposure: str, clock: str | None = None) -> list[Record]:
        """The last model's differences in pace, on the clock or else on it without the exposure."""
        rows = self._on_clock(self.records("change", exposure=exposure), clock)
        return [row for row in rows if row["model"] == rows[-1]["model"]]

    def moves(self, exposure: str) -> list[Record]:
        """The headline's rows for changes of one exposure."""
        return self._on_clock(self.records("exposure_changes", exposure=exposure), None)

    @property
    def drop_out(self) -> Record:
        """The row of drop_out.csv that counts everyone."""
        return self.record("drop_out", variable="age")

    @property
    def arms(self) -> list[str]:
        """The arms that are compared with the reference."""
        return list(dict.fromkeys(row["arm"] for row in self.records("trial")))

    @property
    def has_several_visits(self) -> bool:
        """Whether the trial's main difference is over more than one visit."""
        return bool(self.records("trial", clock=self.headline, visit=POOLED))

    def main_row(self, arm: str, clock: str | None = None) -> Record:
        """The row of an arm's difference over all of follow-up, or at its only visit."""
        rows = self._main_differences
        rows = rows[rows["arm"].eq(arm) & rows["clock"].eq(clock or self.headline)]
        return next(iter(rows.to_dict("records")), _NOTHING)

    def difference(self, arm: str, clock: str | None = None) -> Estimate:
        """An arm's main difference from the reference arm."""
        return self.in_units(self.main_row(arm, clock))

    @property
    def main_findings(self) -> list[MainFinding]:
        """Each arm's main difference or, outside a trial, the pace of change."""
        found = []
        for clock in filter(None, [self.headline, self.facts["on_death"]]):
            pace = self.in_units(self.overall("pace", clock))
            for arm in self.arms:
                difference = self.difference(arm, clock)
                measure = f"Difference from the reference arm ({difference.unit})"
                found.append(MainFinding(measure, arm, clock, difference, "trial"))
            if not self.arms:
                measure = f"Yearly change in acceleration ({pace.unit})"
                found.append(MainFinding(measure, "all participants", clock, pace, "change"))
        return found

    def other_clocks(self, arm: str) -> dict[str, list[str]]:
        """The clocks besides the headline, by the direction of their main difference."""
        groups: dict[str, list[str]] = {}
        for clock in self._main_differences["clock"].unique():
            if clock != self.headline and (difference := self.difference(arm, clock)).is_known:
                groups.setdefault(difference.direction, []).append(clock)
        return groups

    def at_visits(self, arm: str) -> list[Record]:
        """The headline's rows for single visits, where they have an estimate."""
        rows = self.records("trial", clock=self.headline, arm=arm)
        return [row for row in rows if row["visit"] != POOLED and self.in_units(row).is_known]

    def carrying_markers(self, arm: str) -> list[Record]:
        """The markers whose part stands after allowing for their number, the largest first."""
        rows = [
            row
            for row in self.records("trial_markers", arm=arm)
            if row["marker"] not in (TOTAL, REMAINDER) and row["q"] < SIGNIFICANCE
        ]
        return sorted(rows, key=lambda row: -abs(row["estimate"]))

    def at_stage(self, stage: str) -> dict[str, float]:
        """Each arm's number at one stage of the trial's flow. Empty if any is withheld."""
        sizes = {row["arm"]: row["n"] for row in self.records("trial_flow", stage=stage)}
        return {} if pd.Series(sizes).isna().any() else sizes

    @cached_property
    def _main_differences(self) -> pd.DataFrame:
        return main_differences(self.tables["trial"])

    def _on_clock(self, rows: list[Record], clock: str | None) -> list[Record]:
        name = clock or self.headline
        return [row for row in rows if row["clock"].partition(WITHOUT)[0] == name]
