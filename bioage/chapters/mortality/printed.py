"""The chapter's tables, arranged for the page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bioage.chapters.mortality.tables import (
    COMMON,
    HAZARD_RATIO,
    QUARTILES,
    WITH_ACCELERATION,
    model_labels,
)
from bioage.documents import formats
from bioage.documents.labels import Labels
from bioage.documents.printed_tables import Column, N, P, PrintedTable, Q, with_interval
from bioage.tables.shape import POOLED

_EVENTS = Column("events", "Events", formats.count)
_PERSON_YEARS = Column("person_years", "Person-years", 0)
_ENDPOINT = Column("endpoint", "Endpoint", formats.capital)
_HEADING = Column("heading")
_RATIO = with_interval(heading="HR")
_PER_YEAR_AND_SD = [with_interval("year", "HR per year", 3), with_interval(heading="HR per SD")]
_BOUNDS = ["estimate", "ci_low", "ci_high"]
_TERMS = {"unit": "Per unit", "sd": "Per SD", "acceleration": "Acceleration, per SD"}
_SPLITS = {"cv": "Training set, cross-validated", "test": "Test set"}


@dataclass(frozen=True)
class MortalityTables:
    """Each method returns one table. One whose analysis did not run has no rows."""

    tables: Mapping[str, pd.DataFrame]
    facts: Mapping[str, Any]
    labels: Labels

    def follow_up(self) -> PrintedTable:
        """People, events, person-years and rates."""
        rows = self.tables["follow_up"]
        optional = {"n_prevalent": "Prevalent, left out", "competing_events": "Competing events"}
        shown = [Column(n, h, formats.count) for n, h in optional.items() if rows[n].ne(0).any()]
        rate = with_interval("rate", "Rate", 1)
        return PrintedTable(rows, [_ENDPOINT, N, _EVENTS, *shown, _PERSON_YEARS, rate])

    def hazard_ratios(self) -> PrintedTable:
        """The leading clocks' ratios for a year and an SD, under every model."""
        rows = self._per_year_and_sd()
        rows = rows[rows["clock"].isin(self.facts["leading"])]
        fine_gray = rows["measure"].ne(HAZARD_RATIO).map({True: ", Fine-Gray", False: ""})
        rows = rows.assign(model=rows["model"].map(self._models) + fine_gray.astype(str))
        columns = [Column("model", "Model"), N, _EVENTS, *_PER_YEAR_AND_SD, Q]
        return PrintedTable(self._headed(rows), columns, _HEADING)

    def other_hazard_ratios(self) -> PrintedTable:
        """The other clocks' and the systems' ratios, under the last model."""
        rows = self._per_year_and_sd()
        is_primary = rows["model"].eq(self._last_model) & rows["measure"].eq(HAZARD_RATIO)
        rows = rows[is_primary & ~rows["clock"].isin(self.facts["leading"])]
        return PrintedTable(rows, [self._clock, N, _EVENTS, *_PER_YEAR_AND_SD, Q], _ENDPOINT)

    def quartiles(self) -> PrintedTable:
        """Each quartile's events and rate, its ratio in the last model and its restricted mean."""
        if "quartile_rates" not in self.tables:
            return PrintedTable(pd.DataFrame(), [])
        keys, ratios = ["endpoint", "clock", "quartile"], self.tables["hazard_ratios"]
        ratios = ratios[
            ratios["per"].isin(QUARTILES)
            & ratios["model"].eq(self._last_model)
            & ratios["measure"].eq(HAZARD_RATIO)
        ]
        ratios = ratios.assign(quartile=ratios["per"].map(QUARTILES.index).astype(int) + 1)
        rows = self.tables["quartile_rates"].merge(ratios[[*keys, *_BOUNDS]], "left", keys)
        rows.loc[rows["quartile"].eq(1), "estimate"] = 1
        quartile = Column("quartile", "Quartile", lambda number: f"Q{number}")
        columns = [quartile, N, _EVENTS, _PERSON_YEARS, with_interval("rate", "Rate", 1), _RATIO]
        return PrintedTable(self._headed(rows), columns, _HEADING)

    def restricted_means(self) -> PrintedTable:
        """Each quartile's restricted mean, and its difference from the first."""
        if "restricted_means" not in self.tables:
            return PrintedTable(pd.DataFrame(), [])
        keys, table = ["endpoint", "clock", "quartile"], self.tables["restricted_means"]
        is_mean = table["measure"].eq("mean")
        rows = _beside(table[is_mean], table[~is_mean], "change", keys)
        columns = [
            Column("quartile", "Quartile", lambda number: f"Q{number}"),
            Column("horizon", "Over (years)", formats.general),
            with_interval(heading="Mean, years"),
            with_interval("change", "Difference from Q1"),
        ]
        return PrintedTable(self._headed(rows), columns, _HEADING)

    def gains(self, by_split: bool = False) -> PrintedTable:
        """The C-index of age and sex and each clock's gain: in everyone, or in each split."""
        rows = self.tables["mortality"]
        rows = rows[rows["split"].ne(POOLED) == by_split]
        heading = rows["endpoint"].map(formats.capital)
        if by_split:
            heading += ": " + rows["split"].map(_SPLITS).str.lower()
        columns = [
            *(self._clock, N, _EVENTS, Column("c_age_sex", "C, age and sex", 3)),
            with_interval("c_gain", "Gain, line", 3),
            with_interval("c_gain_spline", "Gain, spline", 3),
        ]
        return PrintedTable(rows.assign(heading=heading), columns, _HEADING)

    def pairs(self) -> PrintedTable:
        """Each other clock's C-index less the headline's, both as splines."""
        rows = self._rows("clock_pairs")
        rows = rows[rows["shape"].eq("spline")] if len(rows) else rows
        difference = with_interval(heading="Difference in C", digits=3)
        return PrintedTable(rows, [self._clock, N, _EVENTS, difference, Q], _ENDPOINT)

    def aucs(self) -> PrintedTable:
        """The time-dependent AUC with and without each clock."""
        rows = self._rows("time_dependent_auc")
        if len(rows):
            years = rows["horizon"].map(lambda years: f", by year {years:g}")
            rows = rows.assign(heading=rows["endpoint"].map(formats.capital) + years)
        columns = [self._clock, _EVENTS, Column("auc_age_sex", "AUC, age and sex", 3)]
        columns += [with_interval("auc", "AUC", 3), with_interval("auc_gain", "Gain", 3)]
        return PrintedTable(rows, columns, _HEADING)

    def against_risk_factors(self) -> PrintedTable:
        """The C-index of the risk factors, and what a clock does in their place and beside them."""
        columns = [
            *(self._clock, N, _EVENTS, Column("c_risk_factors", "C, risk factors", 3)),
            with_interval("c_difference", "Change, clock instead", 3),
            with_interval("c_gain", "Gain, clock added", 3),
        ]
        return PrintedTable(self._rows("against_risk_factors"), columns, _ENDPOINT)

    def proportional_hazards(self) -> PrintedTable:
        """The tests of proportional hazards."""
        return PrintedTable(self.tables["proportional_hazards"], [self._clock, N, P, Q], _ENDPOINT)

    def subgroups(self) -> PrintedTable:
        """The headline clock's ratio in each level, with the test of interaction on the first."""
        rows = _with_test(self.tables["hazard_subgroups"], "subgroup")
        columns = [Column("level", "Level", formats.capital), N, _EVENTS]
        columns += [with_interval(heading="HR per SD"), Column("test", "p for interaction")]
        return PrintedTable(self._headed(rows, "subgroup"), columns, _HEADING)

    def exposures(self, doubled: list[str]) -> PrintedTable:
        """The exposures' ratios under each model. A unit of those in `doubled` is a doubling."""
        rows = self.tables["exposure_hazards"]
        term = rows["term"].where(rows["sd"].isna(), rows["term"].map(_TERMS))
        term = term.mask(rows["exposure"].isin(doubled) & rows["term"].eq("unit"), "Per doubling")
        nested = [model for model in rows["model"].unique() if model != WITH_ACCELERATION]
        rows = rows.assign(term=term, model=rows["model"].map(model_labels(nested)))
        columns = [Column("model", "Model"), Column("term", "Term", formats.capital)]
        columns += [N, _EVENTS, _RATIO, Q]
        return PrintedTable(self._headed(rows, "exposure"), columns, _HEADING)

    def joint(self) -> PrintedTable:
        """Each combination of exposure and acceleration against the unexposed without it."""
        rows = _with_test(self.tables["joint_hazards"], "exposure")
        columns = [Column("level", "Exposure"), Column("acceleration", "Biological age"), _RATIO]
        columns.append(Column("test", "p for interaction"))
        return PrintedTable(self._headed(rows, "exposure"), columns, _HEADING)

    @staticmethod
    def reasons(table: PrintedTable) -> list[str]:
        """Return the distinct notes on a table's rows, without the sizes that some of them give."""
        notes = table.rows["note"].dropna() if "note" in table.rows else []
        return list(dict.fromkeys(note.partition("; effective")[0] for note in notes if note))

    @property
    def _clock(self) -> Column:
        return Column("clock", "Clock", self.labels.clock, width=22)

    @property
    def _models(self) -> dict[str, str]:
        return model_labels(self.facts["models"])

    @property
    def _last_model(self) -> str:
        return list(self.facts["models"])[-1]

    def _per_year_and_sd(self) -> pd.DataFrame:
        rows = self.tables["hazard_ratios"]
        rows = rows[rows["sample"].eq(COMMON)]
        keys = ["endpoint", "clock", "model", "measure"]
        return _beside(rows[rows["per"].eq("sd")], rows[rows["per"].eq("year")], "year", keys)

    def _rows(self, table: str) -> pd.DataFrame:
        return self.tables.get(table, pd.DataFrame())

    def _headed(self, rows: pd.DataFrame, key: str = "clock") -> pd.DataFrame:
        """Adds the subheading: the clock or variable, after the endpoint if there are several."""
        label = self.labels.clock if key == "clock" else self.labels.variable
        has_several = len(self.tables["follow_up"]) > 1
        headings = [
            f"{formats.capital(endpoint)}: {label(name)}" if has_several else label(name)
            for endpoint, name in zip(rows["endpoint"], rows[key], strict=True)
        ]
        return rows.assign(heading=headings)


def _beside(rows: pd.DataFrame, others: pd.DataFrame, name: str, keys: list[str]) -> pd.DataFrame:
    """Adds the estimates of `others` as the columns NAME, NAME_low and NAME_high."""
    names = dict(zip(_BOUNDS, [name, f"{name}_low", f"{name}_high"], strict=True))
    return rows.merge(others[[*keys, *_BOUNDS]].rename(columns=names), "left", keys)


def _with_test(rows: pd.DataFrame, variable: str) -> pd.DataFrame:
    """Prints each test of interaction once, on the first of its rows."""
    is_first = ~rows.duplicated(["endpoint", variable])
    return rows.assign(test=rows["p_interaction"].map(formats.p_value).where(is_first, ""))
