"""The chapter's tables, arranged for the page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bioage.chapters.change import tables as names
from bioage.clocks.labels import WITHOUT
from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.labels import Labels
from bioage.documents.printed_tables import Column, N, P, PrintedTable, Q, with_interval
from bioage.tables.marks import mark_of
from bioage.tables.shape import POOLED, WITHHELD

_STAGES = {
    names.RANDOMISED: "Randomised",
    names.BASELINE: "Measured at baseline",
    names.ANALYSED: "Analysed",
}
_NOT_MARKERS = {names.TOTAL: "All markers", names.REMAINDER: "Not due to any one marker"}
_TERMS = {
    names.ICC: "ICC",
    names.YEARS_PER_YEAR: "Biological age, per year",
    names.PACE: "Acceleration, per year",
    names.PACE_SD: "SD of pace",
}
_NARROW_INTERVAL = 0.05
_DIFFERENCE = with_interval(heading="Difference")


def unit_of(clock: str, facts: Mapping[str, Any]) -> str:
    """Return the unit of a clock, or of that clock without some markers."""
    return "SD" if clock.partition(WITHOUT)[0] in facts["in_sds"] else "years"


def change_estimate(row: Mapping[Any, Any] | pd.Series, unit: str = "") -> Estimate:
    """Return a row's estimate, with a third decimal if two would blur its interval."""
    is_narrow = row["ci_high"] - row["ci_low"] < _NARROW_INTERVAL
    return Estimate.of(row, unit=unit, digits=3 if is_narrow else 2)


def main_differences(trial: pd.DataFrame) -> pd.DataFrame:
    """Return each clock's and arm's first row: that over all visits, or else the only one."""
    return trial.drop_duplicates(["clock", "arm"])


def visit_label(visit: str) -> str:
    """Return a visit's name for a cell or an axis."""
    if visit == POOLED:
        return "All visits"
    return f"Visit {visit}" if visit.replace(".", "", 1).isdigit() else formats.capital(visit)


def count_of(row: Mapping[Any, Any] | pd.Series, column: str = "n") -> str:
    """Return a count, or the mark that it is withheld."""
    return mark_of(row, column) or formats.count(row[column])


@dataclass(frozen=True)
class ChangeTables:
    """Each method returns one table of the report."""

    tables: Mapping[str, pd.DataFrame]
    facts: Mapping[str, Any]
    labels: Labels

    def clock_label(self, clock: str) -> str:
        """Return a clock's label, with its unit unless that is years."""
        return self.labels.clock(clock) + (" (SD)" if unit_of(clock, self.facts) == "SD" else "")

    def marker_label(self, marker: str) -> str:
        """Return the label of a row of trial_markers.csv."""
        return _NOT_MARKERS.get(marker) or self.labels.marker(marker)

    def trial(self) -> PrintedTable:
        """The headline's difference at each visit."""
        rows = self.tables["trial"]
        rows = rows[rows["clock"].eq(self.facts["headline"])]
        return self._of_arms(rows, Column("visit", "Visit", visit_label), P)

    def trial_clocks(self) -> PrintedTable:
        """Each clock's main difference."""
        return self._of_arms(main_differences(self.tables["trial"]), self._clock, P, Q)

    def flow(self) -> PrintedTable:
        """A row for each stage and visit, and a column for each arm."""
        rows = self.tables["trial_flow"]
        stages = [
            _STAGES.get(stage) or f"Measured: {formats.inline(visit_label(visit))}"
            for stage, visit in zip(rows["stage"], rows["visit"], strict=True)
        ]
        cells: dict[str, dict[str, str]] = {}
        for stage, row in zip(stages, rows.to_dict("records"), strict=True):
            died = f" [{count_of(row, 'died_before')}]" if row.get("died_before", 0) > 0 else ""
            cells.setdefault(stage, {})[f"arm {row['arm']}"] = count_of(row) + died
        wide = pd.DataFrame(cells).T.reset_index(names="stage")
        if WITHHELD in rows:
            wide[WITHHELD] = rows[WITHHELD].max()  # Any mark brings the note on small groups.
        arms = [Column(f"arm {arm}", formats.capital(arm)) for arm in rows["arm"].unique()]
        return PrintedTable(wide, [Column("stage", "Stage"), *arms])

    def markers(self) -> PrintedTable:
        """Each marker's part of the difference between arms."""
        columns = [Column("marker", "Marker", self.marker_label), _DIFFERENCE, P, Q]
        return PrintedTable(
            self.tables["trial_markers"], columns, Column("arm", format=formats.capital)
        )

    def pace(self) -> PrintedTable:
        """A row for each clock, with its reliability and pace."""
        rows = self.tables["change"].query("exposure == ''")
        wide = rows[rows["term"].eq(names.ICC)].set_index("clock").filter(["n", WITHHELD])
        columns = []
        for term, heading in _TERMS.items():
            found = rows[rows["term"].eq(term)].set_index("clock")
            if found["estimate"].notna().any():
                cells = {clock: change_estimate(row).cell for clock, row in found.iterrows()}
                wide[term] = pd.Series(cells).reindex(wide.index, fill_value=formats.ABSENT)
                columns.append(Column(term, heading))
        return PrintedTable(wide.reset_index(), [self._clock, N, *columns])

    def pace_by_exposure(self) -> PrintedTable:
        """Each exposure's differences in pace: every model on the headline, and the last on all."""
        rows = self.tables["change"].query("exposure != ''")
        is_last = rows["model"].eq(rows.groupby("exposure")["model"].transform("last"))
        is_headline = rows["clock"].str.partition(WITHOUT)[0].eq(self.facts["headline"])
        columns = [self._clock, Column("model", "Model"), Column("term", "Level", _level), N]
        columns += [with_interval(heading="Difference per year", digits=3), Q]
        return PrintedTable(rows[is_last | is_headline], columns, self._exposure)

    def exposure_changes(self) -> PrintedTable:
        """Each change of exposure, on each clock."""
        moves = [Column("before", "From"), Column("after", "To", _level)]
        columns = [self._clock, *moves, N, _DIFFERENCE, Q]
        return PrintedTable(self.tables["exposure_changes"], columns, self._exposure)

    def landmark(self) -> PrintedTable:
        """Each endpoint's hazard ratios for change."""
        columns = [self._clock, Column("given", "Adjusted for level at"), N]
        columns += [
            Column("events", "Events", formats.count),
            with_interval(heading="HR per SD"),
            Q,
        ]
        return PrintedTable(
            self.tables["landmark"], columns, Column("endpoint", format=formats.capital)
        )

    def drop_out(self) -> PrintedTable:
        """The odds ratios for leaving early."""
        rows = self.tables["drop_out"]
        ours = {"age": "Age, per 10 years", "acceleration": "Acceleration, per SD", "sex": "Sex"}
        described = [
            ours.get(variable)
            or self.labels.variable(variable) + (", per unit" if term == "unit" else "")
            for variable, term in zip(rows["variable"], rows["term"], strict=True)
        ]
        rows = rows.assign(variable=described, term=rows["term"].replace("unit", ""))
        columns = [Column("variable", "At baseline"), Column("term", "Level"), N]
        return PrintedTable(rows, [*columns, with_interval(heading="Odds ratio"), Q])

    def trial_size(self) -> PrintedTable:
        """The people that a trial would need on each clock."""
        columns = [
            self._clock,
            N,
            Column("years", "Years between visits", 1),
            Column("sd", "SD (years)"),
        ]
        return PrintedTable(
            self.tables["trial_size"], [*columns, with_interval("per_arm", "In each arm", 0)]
        )

    def reasons(self, printed: PrintedTable) -> list[str]:
        """Return the different notes on a table's rows."""
        return [note for note in printed.rows["note"].dropna().unique() if note]

    @property
    def _clock(self) -> Column:
        return Column("clock", "Clock", self.clock_label)

    @property
    def _exposure(self) -> Column:
        return Column("exposure", format=self.labels.variable)

    def _of_arms(self, rows: pd.DataFrame, first: Column, *tests: Column) -> PrintedTable:
        counts = [
            Column("n_arm", "n in arm", formats.count),
            Column("n_reference", "n in reference", formats.count),
        ]
        return PrintedTable(
            rows, [first, *counts, _DIFFERENCE, *tests], Column("arm", format=formats.capital)
        )


def _level(term: str) -> str:
    return "per unit" if term == "unit" else term
