"""What the mediation chapter's templates know."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from bioage.chapters.mediation import tables
from bioage.cohort.exposure import Exposure
from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings
from bioage.documents.labels import Labels
from bioage.documents.printed_tables import Column, N, PrintedTable, Q, with_interval
from bioage.stats.tidy import SIGNIFICANCE

EFFECTS = ("total", "direct", "indirect")


def in_printed_units(effects: pd.DataFrame) -> pd.DataFrame:
    """Return rows of `mediation` with risks in percentage points, and proportions in percent."""
    scale = effects["measure"].ne(tables.MEAN) * 99 + 1
    return effects.assign(
        **{name: effects[name] * scale for name in ("estimate", "ci_low", "ci_high")}
    )


def contrast_label(labels: Labels, exposure: str, term: str) -> str:
    """Return an exposure and its level or step, for a cell or a panel's title."""
    steps = {tables.SD: "per SD", tables.DOUBLING: "per doubling"}
    return f"{labels.variable(exposure)}, {steps.get(term, term)}"


@dataclass(frozen=True)
class PathwayFindings:
    """One exposure and one outcome. Its estimates are of the first term, under the leading clock.

    facts: its `outcome`, `covariates`, and the clocks: `leading`, `on_death` and `circular`.
    """

    exposure: Exposure
    facts: dict[str, Any]
    effects: pd.DataFrame
    paths: pd.DataFrame

    @property
    def term(self) -> str:
        """The first of its terms that may be published."""
        return self.effects["term"].iloc[0]

    def row(self, effect: str = "total", clock: str | None = None) -> pd.Series:
        """One effect's row."""
        keys = self.effects.set_index(["clock", "term", "effect"]).sort_index()
        return keys.loc[[(clock or self.facts["leading"], self.term, effect)]].iloc[0]

    def effect(self, effect: str, clock: str | None = None) -> Estimate:
        """One effect. A risk is in percentage points, and the proportion prints as a percentage."""
        row = self.row(effect, clock)
        if effect == "proportion":
            return Estimate.of(row, unit="%", digits=0)
        return Estimate.of(in_printed_units(row.to_frame().T).iloc[0], digits=self.digits)

    @property
    def digits(self) -> int:
        """The decimals that its smallest effect needs."""
        return _digits(in_printed_units(self.effects))

    @property
    def pattern(self) -> str:
        """`opposed` if the direct and indirect estimates differ in sign, or else `aligned`."""
        direct, indirect = (self.row(effect)["estimate"] for effect in ("direct", "indirect"))
        return "opposed" if direct * indirect < 0 else "aligned"

    @property
    def to_acceleration(self) -> Estimate:
        """The difference in acceleration that goes with the exposure."""
        rows = self.paths[self.paths["path"].eq(tables.TO_ACCELERATION)]
        unit = self.facts["units"][self.facts["leading"]]
        return Estimate.of(rows[rows["term"].eq(self.term)].iloc[0], unit=unit)

    @property
    def to_outcome(self) -> Estimate:
        """The outcome's ratio or difference for an SD of acceleration, at equal exposure."""
        row = self._outcome_row
        return replace(Estimate.of(row), null=float(row["measure"] != tables.MEAN))

    @property
    def p_interaction(self) -> float:
        """The test that acceleration's coefficient is the same at every level of the exposure."""
        return self._outcome_row["p_interaction"]

    @property
    def interacts(self) -> bool:
        """Whether the data speak against the models' assumption of no interaction."""
        return bool(self.p_interaction < SIGNIFICANCE)

    @property
    def _outcome_row(self) -> pd.Series:
        rows = self.paths[self.paths["path"].eq(tables.TO_OUTCOME)]
        return rows.reindex([*rows.index, -1]).iloc[0]  # A blank row, if it was withheld.

    @property
    def disagreeing(self) -> list[str]:
        """The clocks, free of circularity, whose indirect effect reads unlike the leading one's."""
        leading = self.effect("indirect").direction
        return [
            clock
            for clock in self.effects["clock"].unique()
            if clock not in self.facts["circular"]
            and self.effect("indirect", clock).direction not in (leading, "not estimable")
        ]


class Findings(ChapterFindings):
    """The pathways, and their table."""

    @cached_property
    def pathways(self) -> list[PathwayFindings]:
        """Each exposure with each outcome, in the study's order, if anything may be published."""
        exposures, found = {each.name: each for each in self.results.exposures}, []
        for facts in self.facts["pathways"]:
            keys = {key: facts[key] for key in ("exposure", "outcome")}
            effects, paths = (self.rows(name, **keys) for name in ("mediation", "mediation_paths"))
            if len(effects):
                found.append(PathwayFindings(exposures[facts["exposure"]], facts, effects, paths))
        return found

    @property
    def measures(self) -> set[str]:
        """The scales that the effects are on."""
        return set(self.tables["mediation"]["measure"])

    @property
    def notes(self) -> list[str]:
        """Why any total effect is absent, or what else its fit had to say."""
        notes = self.rows("mediation", effect="total")["note"].dropna()
        return [note for note in notes.unique() if note]

    @property
    def printed(self) -> PrintedTable:
        """A line for each contrast and clock, with its effects side by side."""
        table = in_printed_units(self.tables["mediation"])
        keys = ["exposure", "outcome", "term", "clock"]
        wide = table[table["effect"].eq("indirect")].set_index(keys)
        for effect in [*EFFECTS, "proportion"]:
            rows = table[table["effect"].eq(effect)].set_index(keys)
            wide[[effect, f"{effect}_low", f"{effect}_high"]] = rows[
                ["estimate", "ci_low", "ci_high"]
            ]
        wide = wide.reset_index()
        wide["heading"] = [
            f"{contrast_label(self.labels, exposure, term)}"
            f" → {self.labels.variable_inline(outcome)}"
            for exposure, outcome, term in wide[keys[:3]].to_numpy()
        ]
        columns = [
            Column("clock", "Clock", self.labels.clock, width=16),
            N,
            *(with_interval(each, formats.capital(each), _digits(table)) for each in EFFECTS),
            Q,
            with_interval("proportion", "Proportion, %", 0),
        ]
        return PrintedTable(wide, columns, group=Column("heading"))


def _digits(effects: pd.DataFrame) -> int:
    """Three decimals if two would blur the ends of some interval."""
    widths = (effects["ci_high"] - effects["ci_low"])[effects["effect"].ne("proportion")]
    return 3 if widths.min() < 0.1 else 2
