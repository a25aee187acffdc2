"""The chapter's numbers and verdicts. Each rests on the adjusted result that is not circular."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bioage.chapters.health import rows as find
from bioage.chapters.health.printed import HealthTables
from bioage.chapters.health.tables import (
    ADJUSTED,
    BIOLOGICAL_AGE,
    COUNT,
    STK_BA,
    UNLIMITED,
    XGB_BA1,
    XGB_BA2,
    YANG_CLOCKS,
)
from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings, MainFinding
from bioage.stats.tidy import SIGNIFICANCE
from bioage.tables.marks import mark_of

OVERDISPERSED = 1.2
ALIKE = 0.01  # Yang et al. match their two clocks' test errors to within this share.


@dataclass(frozen=True)
class Association:
    """One clock's main result for one outcome.

    estimate: from the clock without the outcome's markers, if it has any. It is None where too
        little of the clock would remain.
    circular: the whole clock's estimate, if that has some of the outcome's markers.
    """

    outcome: str
    label: str
    kind: str
    term: str
    measure: str
    estimate: Estimate | None
    circular: Estimate | None
    q: float
    n: float

    @property
    def direction(self) -> str:
        """Its estimate's direction, or "inseparable" from the outcome's markers."""
        return self.estimate.direction if self.estimate else "inseparable"

    @property
    def is_known(self) -> bool:
        """Whether there is an estimate to conclude from."""
        return self.estimate is not None and self.estimate.is_known

    @property
    def is_fragile(self) -> bool:
        """Whether its interval excludes no association, though its q-value does not."""
        return bool(self.estimate and self.estimate.is_clear and self.q >= SIGNIFICANCE)

    @property
    def share_lost(self) -> float:
        """The share of a clear circular difference that went with the outcome's markers."""
        if not (self.estimate and self.is_known and self.circular and self.circular.is_clear):
            return 0.0
        return 1 - self.estimate.value / self.circular.value


class Findings(ChapterFindings):
    """Associations of the headline clock, and of a clock trained on death beside it."""

    overdispersed, alike = OVERDISPERSED, ALIKE

    @cached_property
    def printed(self) -> HealthTables:
        """The tables, arranged for the page."""
        return HealthTables(self.tables, self.facts, self.labels)

    @property
    def second_clock(self) -> str | None:
        """The clock trained on death, unless that is the headline or there is none."""
        name: str | None = self.facts["trained_on_death"]
        return None if name == self.facts["headline"] else name

    def label(self, outcome: str) -> str:
        """An outcome's label, for the middle of a sentence."""
        return find.outcome_label(outcome, self.facts, self.labels, inline=True)

    def main(
        self, *kinds: str, clock: str | None = None, model: str = ADJUSTED
    ) -> list[Association]:
        """The main result for each outcome of these kinds, or of every kind."""
        table = find.summary_rows(self.tables["associations"], model)
        table = table[table["kind"].ne("count") | table["term"].ne(BIOLOGICAL_AGE)]
        return self._associations(table[table["kind"].isin(kinds)] if kinds else table, clock)

    @property
    def main_findings(self) -> list[MainFinding]:
        """The odds ratio of each disease or other binary outcome."""
        measure = "Odds ratio per SD of acceleration"
        return [
            MainFinding(measure, result.label, clock, result.estimate, "associations")
            for clock in filter(None, [self.facts["headline"], self.second_clock])
            for result in self.main("disease", "binary", clock=clock)
            if result.estimate
        ]

    def on_second_clock(self, association: Association) -> Association | None:
        """The same result on the clock trained on death, if it has an estimate."""
        found = self.main(association.kind, clock=self.second_clock) if self.second_clock else []
        return next((a for a in found if a.outcome == association.outcome and a.is_known), None)

    def agreement(self, association: Association) -> str:
        """How the clock trained on death compares: "agrees", "opposite" or "clear on one"."""
        first = association.estimate
        other = self.on_second_clock(association) if association.is_known else None
        second = other.estimate if other else None
        if first is None or second is None or first.direction == second.direction:
            return "agrees"
        is_same_side = (first.value > first.null) == (second.value > second.null)
        return "clear on one" if is_same_side else "opposite"

    def labels_where(self, agreement: str, associations: list[Association]) -> list[str]:
        """The labels of the outcomes about which the two clocks compare in this way."""
        return [each.label for each in associations if self.agreement(each) == agreement]

    def reasons_for_no_estimate(self, associations: list[Association]) -> dict[str, list[str]]:
        """The labels of the outcomes whose model gave no estimate, by the model's own note."""
        labels: dict[str, list[str]] = {}
        for each in associations:
            if each.estimate and not each.is_known:
                labels.setdefault(each.estimate.note, []).append(each.label)
        return labels

    def trend(self, outcome: str) -> pd.Series | None:
        """The row of the test for trend across quintiles of body shape."""
        return self._known_row(outcome=outcome, term="trend")

    @property
    def rate(self) -> pd.Series | None:
        """The row of the Poisson regression of the number of diseases, in the clock's own unit."""
        return self._known_row(outcome=COUNT, term=BIOLOGICAL_AGE)

    def estimate_of(self, row: pd.Series) -> Estimate:
        """A row's estimate, without a unit."""
        return find.association_estimate(row)

    @property
    def people_limited(self) -> str | None:
        """How many participants had their acceleration limited, as printed, or None if none."""
        row = self.row("health_limited", clock=self.facts["headline"])
        return mark_of(row, "n_people") or (
            formats.count(row["n_people"]) if row["n_people"] else None
        )

    @property
    def changed_without_limit(self) -> list[Association]:
        """The main results whose verdict differs when extreme values are left as they are."""
        table = find.without_circularity(self.tables["associations"], self.facts["headline"])
        unlimited = find.summary_rows(table, UNLIMITED).drop_duplicates("outcome")
        verdicts = {
            row["outcome"]: find.association_estimate(row).direction
            for _, row in unlimited.iterrows()
        }
        return [a for a in self.main() if verdicts.get(a.outcome, a.direction) != a.direction]

    @property
    def yang_errors(self) -> dict[str, float] | None:
        """The two in-sample clocks' errors in each split, and their gap in the test set."""
        mae = self.tables["overfitting_errors"].set_index(["clock", "split"])["mae"].dropna()
        names = {
            f"{split}_{number}": (clock, split)
            for split in ("train", "test")
            for number, clock in ((1, XGB_BA1), (2, XGB_BA2))
        }
        if not set(names.values()) <= set(mae.index):
            return None
        errors = {name: float(mae[key]) for name, key in names.items()}
        tests = errors["test_1"], errors["test_2"]
        return errors | {"apart": max(tests) / min(tests) - 1}

    @property
    def yang_comparisons(self) -> list[dict[str, object]]:
        """Each difference in years on Yang et al.'s three clocks, and XGB-BA2's less STK-BA's."""
        by_clock = {
            clock: {each.outcome: each for each in self.main("body shape", "count", clock=clock)}
            for clock in YANG_CLOCKS
        }
        comparisons: list[dict[str, object]] = []
        for _, row in self.rows("overfitting_change", clock=XGB_BA2).iterrows():
            change, found = (
                Estimate.of(row, unit="years"),
                [c[row["outcome"]] for c in by_clock.values()],
            )
            estimates = [
                e for each in found if (e := each.circular or each.estimate) and e.is_known
            ]
            if change.is_known and len(estimates) == len(YANG_CLOCKS):
                is_weaker = change.is_clear and abs(estimates[-1].value) < abs(estimates[0].value)
                comparisons.append(
                    {
                        "about": found[0],
                        "estimates": estimates,
                        "change": change,
                        "is_weaker": is_weaker,
                    }
                )
        return comparisons

    @property
    def yang_coefficients(self) -> tuple[float, float] | None:
        """The adjusted Poisson coefficients for a year of STK-BA and of XGB-BA2."""
        rows = self.rows("associations", outcome=COUNT, model=ADJUSTED, per="year")
        found = rows.set_index("clock")["coefficient"].dropna()
        return (found[STK_BA], found[XGB_BA2]) if {STK_BA, XGB_BA2} <= set(found.index) else None

    def _associations(self, table: pd.DataFrame, clock: str | None) -> list[Association]:
        clock = clock or self.facts["headline"]
        valid = find.without_circularity(table, clock).set_index("outcome", drop=False)
        found = []
        for _, whole in table[table["clock"].eq(clock)].iterrows():
            outcome, is_slope = whole["outcome"], whole["term"] == BIOLOGICAL_AGE
            unit = "" if is_slope else {"year": "years", "sd": "SD"}[whole["clock_unit"]]
            row = valid.loc[outcome] if outcome in valid.index else whole
            found.append(
                Association(
                    outcome=outcome,
                    label=self.label(outcome),
                    kind=whole["kind"],
                    term=whole["term"],
                    measure=whole["measure"],
                    estimate=None if row["circular"] else find.association_estimate(row, unit),
                    circular=find.association_estimate(whole, unit) if whole["circular"] else None,
                    q=row["q"],
                    n=row["n"],
                )
            )
        return found

    def _known_row(self, **keys: str) -> pd.Series | None:
        rows = self.rows("associations", model=ADJUSTED, **keys)
        rows = find.without_circularity(rows, self.facts["headline"]).dropna(subset="estimate")
        return rows.iloc[0] if len(rows) else None
