"""The printed tables of one exposure's levels, reshaped from the tidy ones."""

from typing import Any

import pandas as pd

from bioage.chapters.exposure.groups.findings import (
    NOT_MARKERS,
    POOLED_KEYS,
    GroupFindings,
)
from bioage.documents import formats
from bioage.documents.printed_tables import Column, N, P, PrintedTable, Q, beside, with_interval
from bioage.stats.tidy import SIGNIFICANCE

_SUBGROUPS = list(POOLED_KEYS)
_KEY = ["level", *_SUBGROUPS]
_COUNTS = [
    Column("n_exposed", "n, exposed", formats.count, width=14),
    Column("n_reference", "n, reference", formats.count),
]
_SUBGROUP = Column("subgroup", width=18)
_LEVEL = Column("level", "Group", formats.capital)


class PrintedGroups(GroupFindings):
    """The findings, with each table that the templates print."""

    @property
    def printed_gaps(self) -> PrintedTable:
        """The gap, before and after the covariates, by sex and age band."""
        every: dict[str, Any] = {"sex": None, "age_band": None}
        rows, columns = self.effects("gap_years", **every), [_SUBGROUP, *_COUNTS]
        if self.facts["covariates"]:
            rows = beside(rows, self.effects("gap_years", "age_sex", **every), "age_sex", _KEY)
            columns.append(self._gap_column("age_sex", "Gap at equal age and sex"))
        columns += [self._gap_column("estimate", "Adjusted gap"), Q]
        if self.has_equivalent_years:
            rows = beside(rows, self.effects("equivalent_years", **every), "shift", _KEY)
            columns.append(with_interval("shift", "Equivalent years", 1))
        return PrintedTable(self._by_level(rows), columns, _LEVEL)

    @property
    def reasons_for_dashes(self) -> list[str]:
        """Why cells of `printed_gaps` have no estimate."""
        rows = self.select("exposure_effect", model="adjusted", sex=None, age_band=None)
        absent = rows[rows["estimate"].isna() & rows["measure"].ne("log2_ratio")]
        return [note for note in absent["note"].dropna().unique() if note]

    @property
    def doubted_shifts(self) -> list[str]:
        """The levels and subgroups of `printed_gaps` in which one shift fits poorly."""
        shifts = self.effects("equivalent_years", sex=None, age_band=None).dropna(subset="estimate")
        doubted = self._by_level(shifts[shifts["p_constant"] < SIGNIFICANCE])
        return [
            f"{level} ({', '.join(rows['subgroup'].str.lower())})"
            for level, rows in doubted.groupby("level", sort=False)
        ]

    @property
    def printed_accuracy(self) -> PrintedTable:
        """The clock's errors in each level."""
        rows = self.select("exposure_accuracy", measure="mae")
        for measure in ("r", "r2", "within_5"):
            other = self.select("exposure_accuracy", measure=measure)
            rows = beside(rows, other, measure, ["split", "level"])
        columns = [
            Column("level", "Group", formats.capital, width=22),
            N,
            with_interval(heading="MAE, years", digits=1),
            with_interval("r", "r"),
            with_interval("r2", "R²"),
            with_interval("within_5", "ε-accuracy"),
        ]
        return PrintedTable(rows, columns, Column("split", format=self.labels))

    def printed_ratios(self, **keys: Any) -> PrintedTable:
        """Mean log2 ratios and rank tests. `keys` are as for `select`."""
        means = self.select("exposure_ratios", **keys | {"level": None})
        means = means[_KEY].assign(exposed=list(map(_mean_and_sd, means["estimate"], means["sd"])))
        reference = means[means["level"] == self.exposure.reference].drop(columns="level")
        rows = self.select("exposure_rank_tests", **keys).merge(means, "left", _KEY)
        rows = rows.merge(reference.rename(columns={"exposed": "reference"}), "left", _SUBGROUPS)
        columns = [
            _SUBGROUP,
            *_COUNTS,
            Column("exposed", "Exposed, mean (SD)"),
            Column("reference", "Reference, mean (SD)"),
            with_interval(heading="Effect size"),
            P,
            Q,
        ]
        if "risk_group" not in keys:
            return PrintedTable(self._by_level(rows), columns, _LEVEL)
        rows = rows[rows["risk_group"] != "all"]
        named = rows.assign(subgroup=self._subgroup_names(rows.assign(risk_group="all")))
        return PrintedTable(named, columns, Column("risk_group", format=formats.capital))

    @property
    def printed_risk_gaps(self) -> PrintedTable:
        """The gap in each cardiometabolic group."""
        return self._gaps_in(
            self.effects("gap_years", risk_group=None).query("risk_group != 'all'")
        )

    @property
    def printed_network_gaps(self) -> PrintedTable:
        """The age network's gap in each age band."""
        return self._gaps_in(self.effects("gap_years", clock="network", age_band=None))

    @property
    def printed_markers(self) -> PrintedTable:
        """Each marker's part and share of the headline comparison's gap."""
        rows = self.select("exposure_markers", level=self.levels[0])
        last = rows["marker"].isin(NOT_MARKERS)
        rows = pd.concat([rows[~last].sort_values("estimate", ascending=False), rows[last]])
        shares = {name: 100 * rows[name] for name in ("share", "share_low", "share_high")}
        columns = [
            Column("marker", "Marker", self.labels.marker),
            with_interval(heading="Part, years"),
            Q,
            with_interval("share", "Share of the gap, %", 0),
        ]
        return PrintedTable(rows.assign(**shares), columns)

    @property
    def printed_comparators(self) -> PrintedTable:
        """Each other clock's gap, beside the leading clock's in the same people."""
        rows = self.effects("gap_years", clock=None)
        rows = rows[rows["clock"].isin(self.facts["comparators"])]
        scaled = {
            end: rows[end] / rows["reference_sd"] for end in ("estimate", "ci_low", "ci_high")
        }
        rows = beside(rows, rows.assign(**scaled), "scaled", ["clock", "level"])
        columns = [
            Column("clock", "Clock", self.labels.clock),
            N,
            with_interval(heading="Adjusted gap"),
            Column("unit", "Unit"),
            with_interval("scaled", "In SDs"),
            Q,
            with_interval("paired", f"{self.labels.clock(self.clock)}, years"),
        ]
        return PrintedTable(self._by_level(rows), columns, _LEVEL)

    @property
    def printed_balance(self) -> PrintedTable:
        """Standardised differences before and after matching."""
        after, before = (self.select("exposure_balance", stage=s) for s in ("after", "before"))
        columns = [
            Column("variable", "Variable", self.labels.variable),
            Column("category", "Category"),
            Column("before", "Before matching", 2),
            Column("estimate", "After matching", 2),
            Column("n_exposed", "Pairs", formats.count),
        ]
        rows = beside(after, before, "before", ["level", "variable", "category"])
        return PrintedTable(rows, columns, _LEVEL)

    def _gaps_in(self, rows: pd.DataFrame) -> PrintedTable:
        columns = [Column("subgroup"), *_COUNTS, self._gap_column("estimate", "Adjusted gap"), Q]
        return PrintedTable(self._by_level(rows), columns, _LEVEL)

    def _gap_column(self, name: str, heading: str) -> Column:
        unit = self.facts["unit"]
        return with_interval(name, f"{heading}, {unit}", 1 if unit == "years" else 2)

    def _by_level(self, rows: pd.DataFrame) -> pd.DataFrame:
        order = {level: place for place, level in enumerate(self.levels)}
        rows = rows.sort_values("level", key=lambda level: level.map(order), kind="stable")
        return rows.assign(subgroup=pd.Series(self._subgroup_names(rows), rows.index, dtype="str"))

    def _subgroup_names(self, rows: pd.DataFrame) -> list[str]:
        return [
            ", ".join(self.labels(key) for key in keys if key != "all") or "All"
            for keys in rows[_SUBGROUPS].itertuples(index=False)
        ]


def _mean_and_sd(mean: float, sd: float) -> str:
    return formats.number(mean) + (f" ({formats.number(sd)})" if formats.is_known(sd) else "")
