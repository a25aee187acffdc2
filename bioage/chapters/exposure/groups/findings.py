"""What the comparison of one exposure's levels allows a template to say."""

import re
from collections import Counter
from typing import Any

import pandas as pd

from bioage.cohort.exposure import Exposure
from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings, rows_with
from bioage.documents.labels import Labels
from bioage.results import Results
from bioage.stats.tidy import SIGNIFICANCE

BALANCED = 0.1
POOLED_KEYS = {"sex": "all", "age_band": "all", "risk_group": "all"}
NOT_MARKERS = ("remainder", "total")


def pooled_rows(table: pd.DataFrame, **keys: Any) -> pd.DataFrame:
    """The pooled rows that have these keys. None leaves a key free."""
    wanted = (POOLED_KEYS | keys).items()
    fixed = {name: value for name, value in wanted if name in table and value is not None}
    return rows_with(table, **fixed)


class GroupFindings(ChapterFindings):
    """One categorical exposure, under its leading clock."""

    def __init__(self, chapter: str, results: Results, labels: Labels, exposure: Exposure) -> None:
        super().__init__(chapter, results, labels)
        self.exposure = exposure
        self.name = labels.variable_inline(exposure.name)
        self.facts = self.facts["groups"][exposure.name]
        self.clock = self.facts["clock"]

    def ran(self, analysis: str) -> bool:
        """Return whether this analysis has results for this exposure."""
        return super().ran(analysis) and analysis in self.facts["analyses"]

    def select(self, table: str, /, **keys: Any) -> pd.DataFrame:
        """This exposure's pooled rows under its leading clock, unless `keys` say otherwise."""
        own_keys = {"exposure": self.exposure.name, "clock": self.clock}
        return pooled_rows(self.tables[table], **own_keys | keys)

    def effects(self, measure: str, model: str = "adjusted", **keys: Any) -> pd.DataFrame:
        """Rows of exposure_effect.csv."""
        return self.select("exposure_effect", measure=measure, model=model, **keys)

    def effect(self, level: str, measure: str = "gap_years", **keys: Any) -> pd.Series:
        """One level's row of exposure_effect.csv."""
        return self.effects(measure, level=level, **keys).iloc[0]

    @property
    def levels(self) -> list[str]:
        """The exposed levels that are large enough to name, the headline comparison first."""
        return list(self.effects("gap_years")["level"])

    @property
    def is_smoking(self) -> bool:
        """Whether Mamoshina et al.'s findings on smokers bear on this exposure."""
        names = f"{self.exposure.name} {self.exposure.label}"
        return bool(re.search("smok|tobacco|cigarette|吸烟", names, re.IGNORECASE))

    @property
    def covariates(self) -> list[str]:
        """What adjusted gaps allow for."""
        return ["age", "sex", *self.labels.variables_inline(self.facts["covariates"])]

    def years(self, row: pd.Series, digits: int = 1) -> Estimate:
        """A row's estimate in the clock's unit."""
        unit = row.get("unit", self.facts["unit"])
        return Estimate.of(row, unit=unit, digits=digits if unit == "years" else 2)

    def gap(self, level: str, **keys: Any) -> Estimate:
        """The adjusted gap."""
        return self.years(self.effect(level, **keys))

    @property
    def has_equivalent_years(self) -> bool:
        """False for a clock that takes age."""
        return not self.effects("equivalent_years").empty

    def shift_is_rejected(self, level: str) -> bool:
        """Whether the data contradict one shift in age for all ages and both sexes."""
        return bool(self.effect(level, "equivalent_years")["p_constant"] < SIGNIFICANCE)

    def trend(self, level: str) -> pd.Series:
        """The gap's change for each decade, with `p_any_shape`."""
        return self.select("exposure_age_trend", level=level, model="adjusted").iloc[0]

    def varies_with_age(self, level: str) -> bool:
        """Whether the test of any change with age rejects."""
        return bool(self.trend(level)["p_any_shape"] < SIGNIFICANCE)

    def bands(self, level: str, direction: str | None = None) -> dict[str, Estimate]:
        """The gap in each age band that has one, or only in those where it has this direction."""
        rows = self.effects("gap_years", level=level, age_band=None).query("age_band != 'all'")
        gaps = {row["age_band"]: self.years(row) for _, row in rows.iterrows()}
        return {
            band: gap
            for band, gap in gaps.items()
            if gap.is_known and direction in (None, gap.direction)
        }

    def extreme_bands(self, level: str, direction: str | None = None) -> tuple[str, str]:
        """The bands with the lowest and the highest gap."""
        gaps = self.bands(level, direction)
        ranked = sorted(gaps, key=lambda band: gaps[band].value)
        return ranked[0], ranked[-1]

    def reverses(self, level: str) -> bool:
        """Whether the gap changes with age, from clearly above zero to clearly below it."""
        on_both_sides = self.bands(level, "higher") and self.bands(level, "lower")
        return self.varies_with_age(level) and bool(on_both_sides)

    @property
    def any_level_reverses(self) -> bool:
        """Whether the gap of any exposed level reverses with age."""
        return any(map(self.reverses, self.levels))

    @property
    def youngest_band(self) -> str:
        """The first age band."""
        return (
            self.effects("gap_years", age_band=None).query("age_band != 'all'")["age_band"].iloc[0]
        )

    def has_a_slope(self, level: str) -> bool:
        """False where a straight line would misdescribe a gap that rises and then falls."""
        bands = list(self.bands(level))
        is_humped = len(bands) > 2 and not set(self.extreme_bands(level)) <= {bands[0], bands[-1]}
        is_known = formats.is_known(self.trend(level)["ci_low"])
        return is_known and not (is_humped and self.varies_with_age(level))

    def split_at_age(self, level: str) -> dict[str, Estimate]:
        """The gap `below` and `above` the paper's dividing age, and the `difference`."""
        rows = self.select("exposure_age_split", level=level)
        return {row["ages"]: self.years(row) for _, row in rows.iterrows()}

    def error(self, level: str) -> Estimate:
        """The clock's cross-validated mean absolute error in one level."""
        rows = self.select("exposure_accuracy", split="cv", measure="mae", level=level)
        return self.years(rows.reset_index(drop=True).reindex([0]).iloc[0])

    def log2_ratio(self, level: str, model: str) -> Estimate:
        """The difference in log2 ageing ratio."""
        return Estimate.of(self.effects("log2_ratio", model, level=level).iloc[0], digits=3)

    def risk_group_directions(self, level: str) -> dict[str, int]:
        """In how many cardiometabolic groups the gap has each direction."""
        rows = self.effects("gap_years", level=level, risk_group=None).query("risk_group != 'all'")
        return dict(Counter(self.years(row).direction for _, row in rows.iterrows()).most_common())

    def clear_parts(self, level: str, sign: int) -> pd.Series:
        """The markers' parts in the gap that are clearly of this sign, largest first."""
        parts = self.select("exposure_markers", level=level).set_index("marker")
        clear = parts.loc[parts["q"].lt(SIGNIFICANCE) & (sign * parts["estimate"] > 0), "estimate"]
        return clear.sort_values(key=abs, ascending=False)

    def parts_cancel(self, level: str) -> bool:
        """Whether the gap is smaller than the opposite parts that it is the balance of."""
        if not self.ran("markers"):
            return False
        older, younger = (self.clear_parts(level, sign).sum() for sign in (1, -1))
        return bool(min(older, -younger) > abs(older + younger))

    def remainder(self, level: str) -> Estimate | None:
        """The part of the gap that no single marker accounts for, if it could be divided."""
        rows = self.select("exposure_markers", level=level, marker="remainder")
        return self.years(rows.iloc[0], 2) if len(rows) else None

    def clocks_by_direction(self, level: str, age_band: str = "all") -> dict[str, list[str]]:
        """The other clocks, gathered by the direction of their gap."""
        gathered: dict[str, list[str]] = {}
        for clock in self.facts["comparators"]:
            rows = self.effects("gap_years", level=level, clock=clock, age_band=age_band)
            for _, row in rows.iterrows():
                gathered.setdefault(self.years(row).direction, []).append(clock)
        return gathered

    def dose_range(self, level: str) -> list[pd.Series]:
        """The rows at the lowest and the highest dose, if this level has a curve."""
        curve = self.select("exposure_dose", level=level)
        return [curve.iloc[0], curve.iloc[-1]] if len(curve) else []

    def matched(self, level: str) -> dict[str, Any] | None:
        """The matched `gap`, its `pairs`, the `worst` imbalance left, and `is_balanced`."""
        gaps = self.select("exposure_matched", level=level, model="adjusted")
        if gaps.empty:
            return None
        balance = self.select("exposure_balance", level=level, stage="after")
        worst = balance["estimate"].abs().max()
        return {
            "gap": self.years(gaps.iloc[0]),
            "pairs": balance["n_exposed"].max(),
            "worst": worst,
            "is_balanced": worst <= BALANCED,
        }
