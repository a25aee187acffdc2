"""The numbers, verdicts and printed tables that the comparison's templates use."""

from dataclasses import dataclass

import pandas as pd

from bioage.chapters.compare.tables import (
    ALIKE,
    MEASURE_LABELS,
    PER_YEAR,
    CohortComparison,
)
from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.labels import Labels
from bioage.documents.printed_tables import Column, N, PrintedTable, Q, with_interval
from bioage.tables.shape import POOLED

_COHORT = Column("cohort", "Cohort")
_ERRORS = [N, with_interval("mae", "MAE, years"), Column("r", "r")]


@dataclass(frozen=True)
class PooledFinding:
    """One pooled estimate.

    each_cohort: "higher" or "lower" if every cohort's own interval lay on that side, else None.
    """

    quantity: str
    clock: str
    measure: str
    estimate: Estimate
    cohorts: int
    p_heterogeneity: float
    each_cohort: str | None


def quantity_label(row: pd.Series, labels: Labels, brief: bool = False) -> str:
    """Return what a row estimates. `brief` leaves out what a caption can say for every panel."""
    outcome = labels.variable(row["outcome"])
    if brief and row["contrast"].startswith(PER_YEAR):
        return outcome
    model = " (age and sex alone)" if row["model"] == "age_sex" else ""
    return f"{outcome}, {row['contrast'].replace('_', ' ')}{model}"


class ComparisonFindings:
    """What the comparison's templates call `found`."""

    def __init__(self, comparison: CohortComparison) -> None:
        self.studies, self.failures = comparison.studies, comparison.failures
        self.tables, self.labels = comparison.tables, comparison.labels

    @property
    def authors(self) -> list[str]:
        """Every study's authors, each once."""
        return list(dict.fromkeys(a for study in self.studies.values() for a in study.authors))

    @property
    def simulated(self) -> list[str]:
        """The cohorts that are simulated."""
        return [name for name, study in self.studies.items() if study.simulated]

    @property
    def errors_at_home(self) -> list[tuple[str, Estimate]]:
        """Each cohort with its cross-validated mean absolute error, from the smallest."""
        rows = self.tables["accuracy"].query("split == 'cv'").dropna(subset="mae")
        return [
            (row["cohort"], Estimate.of(row, "mae", unit="years"))
            for _, row in rows.sort_values("mae").iterrows()
        ]

    @property
    def errors_away(self) -> list[float]:
        """The mean absolute error of each pair of clock and cohort that could be tested."""
        return sorted(self.tables["transport"]["mae"].dropna())

    def estimates(self, analysis: str) -> pd.DataFrame:
        """Return the rows of one analysis: exposure, health or mortality."""
        table = self.tables.get("estimates", pd.DataFrame(columns=["analysis"]))
        return table[table["analysis"].eq(analysis)]

    def pooled(self, analysis: str) -> list[PooledFinding]:
        """Return the pooled estimates of one analysis."""
        return [
            self._pooled(row, alike[alike["cohort"].isin(row["pooled_from"].split(", "))])
            for _, alike in self.estimates(analysis).groupby(ALIKE, sort=False)
            for _, row in alike[alike["cohort"].eq(POOLED)].iterrows()
        ]

    @property
    def printed_cohorts(self) -> PrintedTable:
        """Each cohort's participants, ages and clock."""
        columns = [
            _COHORT,
            Column("n", "Participants", formats.count),
            Column("youngest", "Youngest", 0),
            Column("oldest", "Oldest", 0),
            Column("mean_age", "Mean age", 1),
            Column("sd_age", "SD of age", 1),
            Column("clock", "Clock", self.labels.clock),
            Column("markers", "Markers", 0),
        ]
        return PrintedTable(self.tables["cohorts"], columns)

    @property
    def printed_unplaced(self) -> PrintedTable:
        """The records that are in no cohort, if there are any."""
        rows = self.tables.get("rows_without_level", pd.DataFrame(columns=["n"]))
        columns = [Column("study", "Study"), Column("column", "Column"), N]
        return PrintedTable(rows[rows["n"].ne(0)], columns)

    @property
    def printed_accuracy(self) -> PrintedTable:
        """Each clock's errors in its own cohort."""
        further = [Column("rmse", "RMSE, years"), Column("r2", "R²")]
        columns = [_COHORT, Column("split", "Sample", self.labels), *_ERRORS, *further]
        return PrintedTable(self.tables["accuracy"], columns)

    @property
    def printed_transport(self) -> PrintedTable:
        """Each clock's errors in the other cohorts."""
        rows = self.tables["transport"]
        columns = [Column("trained_on", "Trained on"), Column("tested_on", "Tested on"), *_ERRORS]
        columns += [Column("bias", "Bias, years"), Column("markers_lacking", "Markers lacking", 0)]
        return PrintedTable(rows, [*columns, *_note(rows)])

    def printed_estimates(self, analysis: str) -> PrintedTable:
        """Return one analysis's estimates, under a subheading for each quantity."""
        rows, labels = self.estimates(analysis), self.labels
        headings = [
            f"{quantity_label(row, labels)}: {MEASURE_LABELS[row['measure']].lower()} "
            f"({labels.clock(row['clock'])})"
            for _, row in rows.iterrows()
        ]
        columns = [
            Column("cohort", "Cohort", lambda name: "Pooled" if name == POOLED else name),
            Column(
                "adjusted_for",
                "Adjusted for",
                lambda names: ", ".join(labels.variables_inline(names.split(", "))),
            ),
            N,
            with_interval(digits=2 if analysis == "exposure" else 3),
            Q,
            Column("i2", "I²", lambda share: formats.percent(share, 0)),
        ]
        return PrintedTable(
            rows.assign(heading=headings), [*columns, *_note(rows)], group=Column("heading")
        )

    def _pooled(self, row: pd.Series, cohorts: pd.DataFrame) -> PooledFinding:
        directions = {_estimate(each).direction for _, each in cohorts.iterrows()}
        is_years = row["measure"].endswith("years")
        return PooledFinding(
            quantity=quantity_label(row, self.labels, brief=True),
            clock=self.labels.clock(row["clock"]),
            measure=MEASURE_LABELS["difference" if is_years else row["measure"]].lower(),
            estimate=_estimate(row),
            cohorts=int(row["cohorts"]),
            p_heterogeneity=row["p_heterogeneity"],
            each_cohort=directions.pop() if directions in ({"higher"}, {"lower"}) else None,
        )


def _estimate(row: pd.Series) -> Estimate:
    if row["measure"].endswith("years"):
        return Estimate.of(row, unit="years")
    return Estimate.of(row, null=float(row["measure"].endswith("_ratio")), digits=3)


def _note(rows: pd.DataFrame) -> list[Column]:
    return [Column("note", "Note")] if rows["note"].fillna("").ne("").any() else []
