"""What the templates may say of one exposure."""

from typing import Any

import pandas as pd

from bioage.chapters.exposure.models.tables import GAP, NONLINEARITY, ODDS, UNIT
from bioage.cohort.exposure import Exposure
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings
from bioage.stats.tidy import SIGNIFICANCE

MOST_DECIMALS = 6


def gap_estimate(row: pd.Series, unit: str) -> Estimate:
    """Return a row's difference, with enough decimals to show its interval's width and sign."""
    low, high, digits = row["ci_low"], row["ci_high"], 2
    # An end that all but touches zero earns further decimals, but only in a narrow interval.
    smallest = min((high - low) / 3, max(2 * min(abs(low), abs(high)), (high - low) / 10))
    while smallest < 10.0**-digits and digits < MOST_DECIMALS:
        digits += 1
    return Estimate.of(row, unit=unit, digits=digits)


class ExposureFindings:
    """One exposure's results. Unless told otherwise, each is the leading clock's last model.

    leading: the headline clock, or its version without the exposure's own markers.
    on_death: the same for the clock trained on death, or None.
    covariates: each model's, besides age and sex.
    """

    def __init__(self, chapter: ChapterFindings, exposure: Exposure) -> None:
        self.chapter, self.exposure = chapter, exposure
        facts = chapter.facts["models"]["exposures"][exposure.name]
        self.headline: str = chapter.results.headline.name
        self.leading: str = facts["leading"]
        self.on_death: str | None = facts["on_death"]
        self.covariates: list[tuple[str, ...]] = facts["covariates"]
        self.units: dict[str, str] = facts["units"]
        self.circular: dict[str, tuple[str, ...]] = facts["circular"]
        self.label = chapter.labels.variable_inline(exposure.name)
        self.last_model = len(self.covariates)

    def rows(self, table: str, /, **keys: Any) -> pd.DataFrame:
        """Return this exposure's rows of a table, which are none if the table was not made."""
        if table not in self.chapter.tables:
            return pd.DataFrame(columns=["clock", "term", "subgroup", *keys])
        return self.chapter.rows(table, exposure=self.exposure.name, **keys)

    @property
    def terms(self) -> list[str]:
        """The terms that may be named, of which the first is the headline comparison."""
        return list(self.rows("exposure_models", clock=self.leading)["term"].unique())

    @property
    def main_terms(self) -> list[str]:
        """A unit or doubling, or else each exposed level that may be named."""
        return [UNIT] if self.exposure.is_continuous else self.terms

    def contrast(self, term: str) -> str:
        """Return what one of `main_terms` compares, as a figure labels it."""
        if not self.exposure.is_continuous:
            return f"{term} against {self.exposure.reference}"
        is_doubled = self.exposure.scale == "log2"
        return f"per {'doubling' if is_doubled else self.exposure.unit or 'unit'}"

    @property
    def sample(self) -> pd.Series:
        """Its row of exposure_samples.csv."""
        return self.rows("exposure_samples").iloc[0]

    @property
    def has_pile(self) -> bool:
        """Whether values piled at zero or a detection limit form the first group."""
        return bool(pd.notna(self.sample["pile"]))

    @property
    def top_group(self) -> str | None:
        """The highest quartile, if there is more than one."""
        groups = [level for level in self.rows("exposure_groups")["level"] if level in self.terms]
        return groups[-1] if self.exposure.is_continuous and groups else None

    def row(
        self,
        term: str | None = None,
        clock: str | None = None,
        model: int | None = None,
        measure: str = GAP,
    ) -> pd.Series:
        """Return one row of exposure_models.csv."""
        return self.chapter.row(
            "exposure_models",
            exposure=self.exposure.name,
            term=term or self.terms[0],
            clock=clock or self.leading,
            model=model or self.last_model,
            measure=measure,
        )

    def gap(
        self, term: str | None = None, clock: str | None = None, model: int | None = None
    ) -> Estimate:
        """Return the difference in acceleration for a term, by default the first."""
        return gap_estimate(self.row(term, clock, model), self.units[clock or self.leading])

    def odds(self, term: str | None = None) -> Estimate:
        """Return the odds ratio of an acceleration above zero."""
        return Estimate.of(self.row(term, measure=ODDS), null=1)

    @property
    def imputed(self) -> Estimate | None:
        """The first term with imputed covariates, if they were imputed."""
        rows = self.rows("exposure_imputed", term=self.terms[0])
        return gap_estimate(rows.iloc[0], self.units[self.leading]) if len(rows) else None

    def is_significant(self, term: str, column: str = "p") -> bool:
        """Return whether a term's p-value, or its q-value, is below 0.05."""
        return bool(self.row(term)[column] < SIGNIFICANCE)

    @property
    def clocks_disagree(self) -> bool:
        """Whether the clock trained on death supports another conclusion than the leading one."""
        return bool(self.on_death) and self.gap().disagrees_with(self.gap(clock=self.on_death))

    def dissenting_clocks(self, direction: str) -> list[str]:
        """Return the other clocks that are clearly `higher` or `lower`, unlike the leading one."""
        if self.gap().direction in (direction, "not estimable"):
            return []
        further = [name for name in self.units if name not in (*self.circular, self.on_death)]
        return [name for name in further if self.gap(clock=name).direction == direction]

    @property
    def is_curved(self) -> bool:
        """Whether it is an amount whose q-value shows a departure from a straight line."""
        return self.exposure.is_continuous and self.is_significant(NONLINEARITY, "q")

    @property
    def interactions(self) -> list[pd.Series]:
        """For each of the subgroups, a row with its test of interaction."""
        rows = self.rows("exposure_subgroups", clock=self.leading).drop_duplicates("subgroup")
        return [row for _, row in rows.iterrows()]

    @property
    def differing_subgroups(self) -> list[pd.Series]:
        """Those of `interactions` whose q-value is below 0.05."""
        return [row for row in self.interactions if row["q_interaction"] < SIGNIFICANCE]
