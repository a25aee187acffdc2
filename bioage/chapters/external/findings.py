"""The numbers, verdicts and printed tables that the chapter's templates use."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from bioage.chapters.cohort.findings import for_readers
from bioage.chapters.external.tables import COHORT_LABELS, EXTERNAL, HOME
from bioage.chapters.health.rows import summary_rows, term_label
from bioage.chapters.health.tables import ADJUSTED, BIOLOGICAL_AGE
from bioage.chapters.mortality.tables import AGE_AND_SEX, EVERYONE, HAZARD_RATIO
from bioage.clocks.labels import WITHOUT
from bioage.clocks.stack_clock import REFERENCE_STACK
from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings
from bioage.documents.printed_tables import Column, N, PrintedTable, Q, with_interval
from bioage.stats.tidy import SIGNIFICANCE
from bioage.tables.marks import mark_of

NOTABLE_SHIFT = 0.2  # In SDs.
_COHORT = Column("cohort", "Cohort", COHORT_LABELS.__getitem__)


@dataclass(frozen=True)
class Tally:
    """What became of the associations that were clear, and not circular, in the first cohort."""

    held: int
    reversed: int
    unclear: int

    @property
    def total(self) -> int:
        """The number of such associations."""
        return self.held + self.reversed + self.unclear


class Findings(ChapterFindings):
    """The clocks in the second cohort."""

    notable_shift = NOTABLE_SHIFT

    def of_headline(self, measure: str, cohort: str = EXTERNAL) -> Estimate:
        """Return the headline's `mae`, `slope` or `offset`."""
        row = self.row("external_accuracy", cohort=cohort)
        if measure == "slope":
            return Estimate.of(row, measure, null=1.0)
        return Estimate.of(row, measure, unit=self.results.headline.unit)

    @property
    def n(self) -> str:
        """The number of the second cohort's records that the headline scored, as printed."""
        row = self.row("external_accuracy", cohort=EXTERNAL)
        return mark_of(row, "n") or formats.count(row["n"])

    @property
    def change_in_error(self) -> Estimate:
        """The second cohort's mean absolute error less the first's."""
        home, external = self.of_headline("mae", HOME), self.of_headline("mae")
        change = external.value - home.value
        # The two samples are independent, so their intervals' half-widths add in quadrature.
        reach = float(np.hypot(home.high - home.low, external.high - external.low)) / 2
        return Estimate(change, change - reach, change + reach, unit="years")

    @property
    def endpoint(self) -> str | None:
        """The label of the endpoint on which the clocks are compared, if there is one."""
        rows = self.rows("external_clocks", cohort=EXTERNAL)
        return rows["endpoint"].iloc[0] if "endpoint" in rows else None

    def foretelling(self, clock: str) -> tuple[Estimate, Estimate]:
        """Return a clock's hazard ratio per SD and its gain in C, in the second cohort."""
        row = self.row("external_clocks", cohort=EXTERNAL, clock=clock)
        return Estimate.of(row, "hr_per_sd", null=1.0), Estimate.of(row, "c_gain", digits=3)

    @property
    def leading_clocks(self) -> list[str]:
        """The headline and the clock trained on death, if that could be carried over."""
        names = dict.fromkeys([self.results.headline.name, self.facts["trained_on_death"]])
        return [name for name in names if name in self.facts["clocks"]]

    @property
    def shifts(self) -> pd.DataFrame:
        """The markers whose shift could be estimated."""
        table = self.tables.get("external_shifts", pd.DataFrame(columns=["estimate", "q"]))
        return table.dropna(subset="estimate")

    @property
    def notable_shifts(self) -> list[tuple[str, float]]:
        """Each marker that shifted clearly and notably, with its shift in SDs, largest first."""
        rows = self.shifts[self.shifts["q"].lt(SIGNIFICANCE)]
        rows = rows[rows["estimate"].abs().ge(NOTABLE_SHIFT)]
        rows = rows.sort_values("estimate", key=abs, ascending=False)
        return list(zip(rows["marker"], rows["estimate"], strict=True))

    @property
    def tally(self) -> Tally:
        """What became of the headline's clear associations, and the reference-group clock's."""
        verdicts: Counter[str] = Counter()
        for home, external in self._pairs(self._own_clocks):
            if home is None or home["circular"] or external["circular"]:
                continue
            first, second = _estimate(home), _estimate(external)
            if first.is_clear and home["q"] < SIGNIFICANCE:
                is_same = second.direction == first.direction
                verdicts["held" if is_same else "reversed" if second.is_clear else "unclear"] += 1
        return Tally(verdicts["held"], verdicts["reversed"], verdicts["unclear"])

    @property
    def printed_flow(self) -> PrintedTable:
        """The second cohort's exclusions."""
        rows = self.tables["external_flow"]
        counts = [
            Column(name, name.capitalize(), formats.count) for name in ("excluded", "remaining")
        ]
        shown = rows[rows["excluded"].ne(0) | rows["step"].eq(0)]
        return PrintedTable(shown, [Column("reason", "Step"), *counts])

    @property
    def printed_notes(self) -> PrintedTable:
        """What was done to the second cohort's table."""
        columns = [Column(name, name.capitalize()) for name in ("column", "kind", "detail")]
        rows = for_readers(self.tables["external_notes"])
        return PrintedTable(rows, [*columns, Column("values", "Values", formats.count)])

    @property
    def printed_accuracy(self) -> PrintedTable:
        """The headline's errors and calibration in each cohort."""
        headings = {"mae": "MAE, years", "r": "r", "slope": "Slope", "offset": "Mean acceleration"}
        columns = [with_interval(name, heading) for name, heading in headings.items()]
        return PrintedTable(self.tables["external_accuracy"], [_COHORT, N, *columns])

    @property
    def printed_clocks(self) -> PrintedTable:
        """Every clock in each cohort. Only one that predicts age is shown with its error."""
        rows = self.tables["external_clocks"]
        columns = [Column("clock", "Clock", self.labels.clock), N]
        if rows["predicts_age"].any():
            rows = rows.assign(mae=rows["mae"].where(rows["predicts_age"]))
            columns.append(Column("mae", "MAE, years"))
        columns.append(with_interval("offset", "Mean acceleration", 1))
        if self.endpoint:
            columns += [with_interval("hr_per_sd", "HR per SD"), Column("c_index", "C-index", 3)]
            columns.append(with_interval("c_gain", "Gain in C", 3))
        return PrintedTable(rows.sort_values("cohort", kind="stable"), columns, group=_COHORT)

    def printed_associations(self, trained_on_death: bool = False) -> PrintedTable:
        """Return both cohorts' associations by the headline, or by the clock trained on death."""
        clocks = set(self.leading_clocks[1:]) if trained_on_death else self._own_clocks
        rows = pd.DataFrame(
            {"clock": external["clock"], "contrast": external["contrast"], "q": external["q"]}
            | _printed_cells(HOME, home)
            | _printed_cells(EXTERNAL, external)
            for home, external in self._pairs(clocks)
        )
        columns = [Column("contrast")]
        for cohort, label in COHORT_LABELS.items():
            columns += [Column(cohort, f"{label} (95% CI)"), Column(f"n_{cohort}", "n")]
        return PrintedTable(rows, [*columns, Q], group=Column("clock", format=self.labels.clock))

    @property
    def _own_clocks(self) -> set[str]:
        return {self.results.headline.name, REFERENCE_STACK.name}

    def _pairs(self, clocks: set[str]) -> list[tuple[pd.Series | None, pd.Series]]:
        """Return each of the second cohort's results, after the first's if it has one."""
        rows = [row for row in self._contrasts if row["clock"].partition(WITHOUT)[0] in clocks]
        home = {(row["clock"], row["contrast"]): row for row in rows if row["cohort"] == HOME}
        external = [row for row in rows if row["cohort"] == EXTERNAL]
        return [(home.get((row["clock"], row["contrast"])), row) for row in external]

    @cached_property
    def _contrasts(self) -> list[pd.Series]:
        """A row for each cohort, clock and contrast, per year since the cohorts' SDs differ."""
        found = [*self._gaps(), *self._associations(), *self._hazards()]
        return [pd.Series({"circular": False} | row | {"contrast": name}) for name, row in found]

    def _gaps(self) -> Iterator[tuple[str, dict]]:
        rows = self.records("external_gaps", model=ADJUSTED)
        # The reference-group clock, where there is one, stands for the headline.
        by_reference = {
            (row["cohort"], row["exposure"]) for row in rows if row["clock"] == REFERENCE_STACK.name
        }
        for row in rows:
            is_headline = row["clock"].partition(WITHOUT)[0] == self.results.headline.name
            if is_headline and (row["cohort"], row["exposure"]) in by_reference:
                continue
            shared = next(e for e in self.facts["exposures"] if e[row["cohort"]] == row["exposure"])
            step = "doubling" if shared["scale"] == "log2" else shared["unit"] or "unit"
            level = f"per {step}" if shared["is_continuous"] else formats.inline(row["level"])
            yield f"{self.labels.variable(shared[HOME])}, {level}, gap in {row['unit']}", row

    def _associations(self) -> Iterator[tuple[str, dict]]:
        if (table := self.tables.get("external_associations")) is None:
            return
        for _, row in summary_rows(table, per="year").iterrows():
            label = self.facts["outcomes"][row["cohort"]][row["outcome"]]
            if row["term"] == BIOLOGICAL_AGE:
                yield f"{label}, {formats.inline(term_label(row))}", row.to_dict()
            else:  # The term's own label names the outcome.
                yield f"{term_label(row)}, gap in {self.results.headline.unit}", row.to_dict()

    def _hazards(self) -> Iterator[tuple[str, dict]]:
        keys = {"model": AGE_AND_SEX, "sample": EVERYONE, "measure": HAZARD_RATIO, "per": "year"}
        for row in self.records("external_hazards", **keys):
            yield f"{formats.capital(row['endpoint'])}, HR per year", row


def _estimate(row: pd.Series) -> Estimate:
    is_ratio = row["measure"].endswith("_ratio")
    return Estimate.of(row, null=float(is_ratio), digits=3 if is_ratio else 2)


def _printed_cells(cohort: str, row: pd.Series | None) -> dict[str, str]:
    if row is None:
        return {cohort: "", f"n_{cohort}": ""}
    n = mark_of(row, "n") or formats.count(row["n"])
    return {cohort: _estimate(row).cell + "†" * bool(row["circular"]), f"n_{cohort}": n}
