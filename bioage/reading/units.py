"""Settling a column's unit. A doubt is always a question for the user."""

import numpy as np
import pandas as pd

from bioage.reading.catalogue import Unit, catalogue
from bioage.reading.headers import key, unit_key

FEWEST_FOR_A_MEDIAN = 20


class UnitDoubt(Exception):
    def __init__(self, problem: str, row: object = None, choices: list[str] | None = None) -> None:
        super().__init__(problem)
        self.row = row
        self.choices = choices or []


class Units:
    """The units that one marker can have under one header."""

    def __init__(self, name: str, header: str) -> None:
        self.marker = catalogue().markers[name]
        self.known = {self.marker.unit: Unit()} | self.marker.other_units
        self.inferable = list(self.known)
        self.unclear: dict[str, list[str]] = {}  # A stated unit that can mean either of two.
        if name == "bun":
            self._tell_urea_from_its_nitrogen(key(header))
        # Spellings of one scale, such as 10^9/L and K/µL, are one choice.
        scales = {self.known[unit]: unit for unit in reversed(self.inferable)}
        self.inferable = [unit for unit in self.inferable if unit in scales.values()]

    def _tell_urea_from_its_nitrogen(self, header: str) -> None:
        """The two agree in mmol/L, but urea weighs 2.14 times its nitrogen."""
        self.known["mg/dL nitrogen"] = self.known["mg/dL"]
        if any(sign in header for sign in ("nitrogen", "bun", "urean", "氮", "lbxsbu")):
            self.inferable = ["mmol/L", "mg/dL"]
        else:
            self.unclear["mg/dL"] = ["mg/dL urea", "mg/dL nitrogen"]
            self.inferable = ["mmol/L", "mg/dL urea", "mg/dL nitrogen", "g/L"]

    def spelt(self, text: str) -> str | None:
        return next((unit for unit in self.known if unit_key(unit) == unit_key(text)), None)

    def convert(self, values: pd.Series, unit: str) -> pd.Series:
        return values * self.known[unit].factor + self.known[unit].offset

    def span(self, which: str, unit: str) -> tuple[float, float]:
        """The catalogue's `median`, `usual` or `possible` range, in this unit."""
        low, high = getattr(self.marker, which) or (-np.inf, np.inf)
        scale = self.known[unit]
        return (low - scale.offset) / scale.factor, (high - scale.offset) / scale.factor

    def possible(self, values: pd.Series, unit: str) -> pd.Series:
        return values.between(*self.span("possible", unit))

    def allowing(self, values: pd.Series) -> list[str]:
        return [unit for unit in self.inferable if self.possible(values, unit).mean() >= 0.5]

    def fitting(self, values: pd.Series) -> list[str]:
        """The units in which these values look like a cohort's."""
        allowing, median = self.allowing(values), values.median()
        if len(values) < FEWEST_FOR_A_MEDIAN:
            return allowing
        return [
            u for u in allowing if self.span("median", u)[0] <= median <= self.span("median", u)[1]
        ]

    def infer(self, values: pd.Series, among: list[str] | None = None) -> str:
        fitting = [unit for unit in self.fitting(values) if among is None or unit in among]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            raise UnitDoubt(
                f"its values (median {values.median():.3g}) fit {self.marker.label} in "
                f"{' and in '.join(fitting)}.",
                choices=fitting,
            )
        raise UnitDoubt(
            f"the median is {values.median():.3g}, which is unusual for {self.marker.label} in "
            f"{' and '.join(among or ['every unit'])}. "
            "Look for codes for missing values, or a different test.",
            choices=self.allowing(values),
        )

    def require_uncontradicted(self, values: pd.Series, unit: str, scoring: bool) -> None:
        """A few people, or a clinic's patients to be scored, may have any possible median."""
        median, few = values.median(), len(values) < FEWEST_FOR_A_MEDIAN
        low, high = self.span("median", unit)
        fitting = [u for u in self.fitting(values) if self.known[u] != self.known[unit]]
        if self.possible(values, unit).mean() < 0.5:
            if few and not fitting:
                return  # They are blanked, as they would be in a larger table.
            verdict = "impossible"
        elif fitting and not (few or scoring or low <= median <= high):
            verdict = "implausible"
        else:
            return
        better = f" and usual in {' or '.join(fitting)}" if fitting else ""
        raise UnitDoubt(
            f"the median is {median:.3g}, which is {verdict} for {self.marker.label} in "
            f"{unit}{better}.",
            choices=fitting,
        )
