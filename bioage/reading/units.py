"""Settling a column's unit. A doubt is always a question for the user."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from bioage.reading.catalogue import VOCABULARY, Span, Unit, marker_named, parted
from bioage.reading.headers import key, unit_named
from bioage.reading.table import quoted

FEWEST_FOR_A_MEDIAN = 20
ROUNDING = 0.03  # How far one result, rounded in each of two units, may differ from itself.
FAR_FROM_USUAL = 2  # A single value is suspect from this many times beyond the usual range.

# Who stands behind a column: only its table, a unit in the study file, or `confirmed` there.
Trust = Literal["table", "study file", "confirmed"]


class UnitDoubt(Exception):
    """A question about a column. `choices` are units that answer it, and so may `confirmed`."""

    def __init__(
        self, problem: str, row: object = None, choices: Sequence[str] = (), if_real: str = ""
    ) -> None:
        super().__init__(problem)
        self.row = row
        self.choices = list(choices)
        self.if_real = if_real  # When the values may be confirmed as they are.


class Units:
    """The units that one marker can have under one header."""

    def __init__(self, name: str, header: str) -> None:
        self.marker = marker_named(name)
        self.known = {self.marker.unit: Unit()} | self.marker.other_units
        self.unclear: dict[str, list[str]] = {}  # A stated unit that can mean either of two.
        names = list(self.known)
        if "mg/dL urea" in names:  # Urea weighs 2.14 times its nitrogen.
            if any(key(sign) in key(header) for sign in parted(VOCABULARY["urea_nitrogen"])):
                names = ["mmol/L", "mg/dL"]
            else:
                self.unclear["mg/dL"] = ["mg/dL urea", "mg/dL nitrogen"]
                names = ["mmol/L", "mg/dL urea", "mg/dL nitrogen", "g/L"]
        # Spellings of one scale, such as 10^9/L and K/µL, are one choice.
        scales = {self.known[unit]: unit for unit in reversed(names)}
        self.distinct = [unit for unit in names if unit in scales.values()]
        self.inferable = [unit for unit in self.distinct if self.known[unit].use != "stated"]

    def spelt(self, text: str) -> str | None:
        """Return the catalogue's spelling of this unit, if the marker has it."""
        return unit_named(self.marker, text)

    def convert(self, values: pd.Series, unit: str) -> pd.Series:
        """Return values of this unit in the catalogue's."""
        return values * self.known[unit].factor + self.known[unit].offset

    def span(self, which: str, unit: str) -> Span:
        """Return the catalogue's `median`, `usual` or `possible` range, in this unit."""
        low, high = getattr(self.marker, which) or (-np.inf, np.inf)
        scale = self.known[unit]
        return (low - scale.offset) / scale.factor, (high - scale.offset) / scale.factor

    def holds(self, which: str, unit: str, median: float) -> bool:
        """Return whether the median lies in that range."""
        low, high = self.span(which, unit)
        return low <= median <= high

    def possible(self, values: pd.Series, unit: str) -> pd.Series:
        """Return whether a living person could have each value."""
        return values.between(*self.span("possible", unit))

    def fitting(
        self, median: float, among: Sequence[str] | None = None, few: bool = False
    ) -> list[str]:
        """Return the units in which this is a cohort's median, or possible for a `few` people."""
        return [
            unit
            for unit in (self.inferable if among is None else among)
            if self.holds("possible" if few else "median", unit, median)
            and (self.known[unit].use == "common" or self.holds("usual", unit, median))
        ]

    def infer(self, median: float, few: bool, among: Sequence[str] | None, vouched: bool) -> str:
        """Return the one unit that fits values which state none. `vouched` allows any median."""
        self.require_no_look_alike(median)
        label, fitting = self.marker.label, self.fitting(median, among, few)
        allowing = [u for u in among or self.inferable if self.holds("possible", u, median)]
        if len(settled := fitting or (allowing if vouched else [])) == 1:
            return settled[0]
        if settled:
            problem = f"its values (median {median:.3g}) fit {label} in {' and in '.join(settled)}."
            raise UnitDoubt(problem, choices=settled)
        raise UnitDoubt(
            f"the median is {median:.3g}, which is unusual for {label} in "
            f"{' and '.join(among or ['every common unit'])}. It may be a different test.",
            choices=[*allowing, *self.fitting(median, among or self.distinct, few)],
        )

    def require_uncontradicted(self, median: float, few: bool, unit: str, trust: Trust) -> None:
        """Question a stated unit that makes the median impossible, or a cohort's implausible."""
        others = [u for u in self.inferable if self.known[u] != self.known[unit]]
        fitting = self.fitting(median, others, few)
        is_possible = self.holds("possible", unit, median)
        if (is_possible and (few or trust == "confirmed")) or (few and not fitting):
            return  # A few impossible values are blanked or flagged, as in a larger table.
        self.require_no_look_alike(median)
        is_contradicted = bool(fitting) and not self.holds("median", unit, median)
        limits = "stated_median" if self.marker.stated_median else "median"
        is_plausible = trust == "study file" or self.holds(limits, unit, median)
        if is_possible and is_plausible and not is_contradicted:
            return
        verdict = "implausible" if is_possible else "impossible"
        better = f" and usual in {' or '.join(fitting)}" if fitting else ""
        raise UnitDoubt(
            f"the median is {median:.3g}, which is {verdict} for {self.marker.label} in "
            f"{unit}{better}.",
            choices=fitting,
            if_real="If the cohort is this unusual," if is_possible else "",
        )

    def misplaced(self, values: pd.Series, unit: str) -> dict[str, pd.Series]:
        """Mark, by reason, values that are far from usual in this unit and typical of another."""
        low, high = self.span("usual", unit)
        far = ~values.between(low / FAR_FROM_USUAL, high * FAR_FROM_USUAL)
        # In a column whose median bears its unit out, illness is likelier than a rare unit.
        uses = ("common",) if len(values) >= FEWEST_FOR_A_MEDIAN else ("common", "rare")
        rivals = {f"in {u}": (self, u) for u in self.distinct if self.known[u].use in uses}
        if self.marker.look_alike:
            alike = Units(self.marker.look_alike, "")
            rivals[f"for {alike.marker.short_name}"] = alike, alike.marker.unit
        return {
            f"is usual only {where}": far
            & values.between(*units.span("usual", other))
            & values.between(*units.span("median", other))
            for where, (units, other) in rivals.items()
            if units.span("usual", other)[0] > high or units.span("usual", other)[1] < low
        }

    def require_no_look_alike(self, median: float) -> None:
        """Question a median that is typical of another test which often has this header."""
        if not self.marker.look_alike or self.fitting(median):
            return
        alike = marker_named(self.marker.look_alike)
        if Units(self.marker.look_alike, "").holds("median", alike.unit, median):
            name = alike.short_name
            raise UnitDoubt(
                f"the median is {median:.3g}, which is unusual for {self.marker.label} and usual "
                f"for {name} in {alike.unit}, a different test. If it is that, its header should "
                f"be {quoted(name)}."
            )
