"""The numbers and verdicts that the chapter's templates print."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from bioage.chapters.mortality.printed import MortalityTables
from bioage.chapters.mortality.tables import COMMON, HAZARD_RATIO, WITH_ACCELERATION
from bioage.cohort.endpoint import Endpoint
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings, MainFinding
from bioage.stats.tidy import SIGNIFICANCE
from bioage.tables.marks import mark_of
from bioage.tables.shape import POOLED, WITHHELD

_NO_ESTIMATE = {"estimate": float("nan"), "ci_low": float("nan"), "ci_high": float("nan")}


class Findings(ChapterFindings):
    """What holds for the whole chapter. `endpoints` has each endpoint's findings."""

    @cached_property
    def endpoints(self) -> list["EndpointFindings"]:
        """The findings for each endpoint, of which the first is the primary one."""
        return [EndpointFindings(self, endpoint) for endpoint in self.results.endpoints]

    @cached_property
    def printed(self) -> MortalityTables:
        """The chapter's tables, arranged for the page."""
        return MortalityTables(self.tables, self.facts, self.labels)

    @property
    def headline(self) -> str:
        """The name of the headline clock."""
        return self.facts["leading"][0]

    @property
    def last_model(self) -> str:
        """The name of the primary model."""
        return list(self.facts["models"])[-1]

    @property
    def death_clock(self) -> str | None:
        """A clock trained on death to set beside the headline, unless the headline is one."""
        if self.headline in self.facts["trained_on_death"]:
            return None
        return next(iter(self.facts["leading"][1:]), None)

    @property
    def main_findings(self) -> list[MainFinding]:
        """Each endpoint's primary hazard ratio, and that of a clock trained on death."""
        measure = "Hazard ratio per SD of acceleration"
        return [
            MainFinding(measure, each.label, clock, each.ratio(clock=clock), "hazard_ratios")
            for each in self.endpoints
            for clock in filter(None, [each.without_ingredients or self.headline, self.death_clock])
        ]

    @property
    def has_competing_events(self) -> bool:
        """Whether any endpoint had an event that competed with it."""
        return any(each.has_competing_events for each in self.endpoints)

    @property
    def overall_calibration(self) -> list[dict[str, Any]]:
        """For each horizon, the `observed` risk, whose null value is the `predicted` one."""
        return [
            {"horizon": row["horizon"], "predicted": row["predicted"]}
            | {"observed": Estimate.of(row, null=row["predicted"], unit="%", digits=1)}
            for row in self.rows("mortality_calibration", group=POOLED).to_dict("records")
        ]

    @property
    def calibrated_groups(self) -> tuple[int, int]:
        """How many groups' intervals held their predicted risk, and of how many."""
        groups = self.tables["mortality_calibration"].dropna(subset=["predicted", "ci_low"])
        groups = groups[groups["group"].ne(POOLED)]
        is_held = groups["predicted"].between(groups["ci_low"], groups["ci_high"])
        return int(is_held.sum()), len(groups)


@dataclass(frozen=True)
class EndpointFindings:
    """One endpoint's numbers. A clock that is not named is the headline, and a model the last."""

    chapter: Findings
    endpoint: Endpoint

    @property
    def label(self) -> str:
        """What the study calls the event."""
        return self.endpoint.label

    @property
    def counts(self) -> pd.Series:
        """Its row of follow_up.csv."""
        return self.rows("follow_up").iloc[0]

    @property
    def visits(self) -> dict[str, bool]:
        """Whether any visit came `before` the start of its follow-up, and any `after`."""
        return self.chapter.facts["visit_timing"][self.label]

    @property
    def rate(self) -> Estimate:
        """Its events in 1,000 person-years."""
        return Estimate.of(self.counts, "rate", digits=1)

    @property
    def has_competing_events(self) -> bool:
        """Whether another event ended anyone's follow-up."""
        return bool(self.rows("hazard_ratios")["measure"].ne(HAZARD_RATIO).any())

    @property
    def is_survival(self) -> bool:
        """Whether those without the event are simply those alive."""
        return self.endpoint.is_death and not self.has_competing_events

    def rows(self, table: str, /, **keys: Any) -> pd.DataFrame:
        """Return its rows of a table that have these values, or none if there is no such table."""
        if table not in self.chapter.tables:
            return pd.DataFrame()
        return self.chapter.rows(table, endpoint=self.label, **keys)

    def row(self, table: str, /, **keys: Any) -> dict[Any, Any] | None:
        """Return the one row that has these values, or None if there is none."""
        if self.rows(table, **keys).empty:
            return None
        return self.chapter.row(table, endpoint=self.label, **keys).to_dict()

    def fitted(self, **keys: str) -> dict[Any, Any]:
        """Return a row of hazard_ratios.csv: by default the primary estimate, for one SD."""
        primary = {"clock": self.chapter.headline, "model": self.chapter.last_model, "per": "sd"}
        primary |= {"sample": COMMON, "measure": HAZARD_RATIO}
        return self.row("hazard_ratios", **primary | keys) or _NO_ESTIMATE | {"p": float("nan")}

    def ratio(self, **keys: str) -> Estimate:
        """Return the ratio in the row that `fitted` finds."""
        digits = 3 if keys.get("per") == "year" else 2
        return _with_reason(self.fitted(**keys), "estimate", null=1, digits=digits)

    def by_direction(self, clocks: list[str]) -> dict[str, list[str]]:
        """Return these clocks, grouped by the direction of their hazard ratios."""
        return _grouped({clock: self.ratio(clock=clock) for clock in clocks})

    @property
    def clocks_disagree(self) -> bool:
        """Whether the clocks' hazard ratios don't all allow the same conclusion."""
        return len(self.by_direction(self.chapter.facts["clocks"]).keys() - {"not estimable"}) > 1

    @property
    def without_ingredients(self) -> str | None:
        """The headline clock without the markers that diagnose this endpoint, if it uses any."""
        known = {*self.chapter.facts["clocks"], *self.chapter.facts["systems"]}
        return next(
            (name for name in self.rows("hazard_ratios")["clock"] if name not in known), None
        )

    @property
    def changing_ratios(self) -> list[str]:
        """The clocks whose hazard ratio changed during follow-up."""
        tests = self.rows("proportional_hazards")
        return tests["clock"][tests["q"].lt(SIGNIFICANCE)].tolist()

    def gain(self, clock: str, split: str = POOLED, column: str = "c_gain_spline") -> Estimate:
        """Return a clock's gain in C-index as a spline, or another `column` of mortality.csv."""
        row = self.row("mortality", clock=clock, split=split)
        return _with_reason(row, column, digits=3) if row else Estimate.of(_NO_ESTIMATE)

    @property
    def gains_by_direction(self) -> dict[str, list[str]]:
        """The clocks that were judged on it, grouped by the direction of their gains."""
        return _grouped({name: self.gain(name) for name in self.rows("mortality")["clock"]})

    @property
    def pairs_by_direction(self) -> dict[str, list[str]]:
        """The other clocks, grouped by how their C-index compared with the headline's."""
        rows = self.rows("clock_pairs", shape="spline").to_dict("records")
        return _grouped({row["clock"]: Estimate.of(row) for row in rows})

    def restricted_mean(self, clock: str) -> dict[str, Any] | None:
        """Return the `horizon`, and the `difference` of the highest quartile from the lowest."""
        row = self.row("restricted_means", clock=clock, quartile=4, measure="difference")
        return row and {"horizon": row["horizon"], "difference": Estimate.of(row, unit="years")}

    @property
    def interactions(self) -> dict[str, list[str]]:
        """The subgroups that were `tested` for interaction, and those that `differed`."""
        tests = self.rows("hazard_subgroups").dropna(subset="q_interaction")
        tests = tests.drop_duplicates("subgroup")
        differed = tests["subgroup"][tests["q_interaction"].lt(SIGNIFICANCE)]
        return {"tested": tests["subgroup"].tolist(), "differed": differed.tolist()}

    def exposure_terms(self, exposure: str) -> list[str]:
        """Return the terms of an exposure that a sentence gives: its unit, or else its levels."""
        rows = self.rows("exposure_hazards", exposure=exposure, model=WITH_ACCELERATION)
        terms = [row["term"] for row in rows.to_dict("records") if row["term"] != "acceleration"]
        return ["unit"] if "unit" in terms and "sd" in terms else terms

    def exposure_ratios(self, exposure: str, term: str) -> tuple[Estimate, Estimate]:
        """Return an exposure's hazard ratio in the last model, and then with acceleration in it."""
        rows = self.rows("exposure_hazards", exposure=exposure, term=term).to_dict("records")
        return Estimate.of(rows[-2], null=1), Estimate.of(rows[-1], null=1)


def _with_reason(row: dict[Any, Any], column: str, **settings: Any) -> Estimate:
    """An estimate that the rule on small groups took away has no note of its own."""
    estimate = Estimate.of(row, column, **settings)
    if estimate.is_known or estimate.note or not mark_of(row, "events"):
        return estimate
    return replace(estimate, note=WITHHELD)


def _grouped(estimates: dict[str, Estimate]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, estimate in estimates.items():
        groups.setdefault(estimate.direction, []).append(name)
    return groups
