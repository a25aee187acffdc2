"""An estimate with its interval, which prints itself and knows what it allows one to say."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd

from bioage.documents import formats

Direction = Literal["higher", "lower", "unclear", "not estimable"]


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval.

    null: the value that means no association: 0 for a difference, and 1 for a ratio.
    unit: printed after the value. With "%", the three numbers are shares from 0 to 1.
    note: why there is no value, or what else the fit had to say.
    """

    value: float
    low: float
    high: float
    null: float = 0.0
    unit: str = ""
    digits: int = 2
    note: str = ""

    @classmethod
    def of(
        cls, row: Mapping[Any, Any] | pd.Series, column: str = "estimate", **settings: Any
    ) -> "Estimate":
        """From a result's row. The interval is COLUMN_low to COLUMN_high, or ci_low to ci_high."""
        prefix = column if f"{column}_low" in row else "ci"
        note = row.get("note")
        settings.setdefault("note", note if isinstance(note, str) else "")
        return cls(row[column], row[f"{prefix}_low"], row[f"{prefix}_high"], **settings)

    @property
    def direction(self) -> Direction:
        """Where the interval lies against the null value. One that touches it is unclear."""
        if not all(map(formats.is_known, (self.value, self.low, self.high))):
            return "not estimable"
        if self.low > self.null:
            return "higher"
        return "lower" if self.high < self.null else "unclear"

    @property
    def is_known(self) -> bool:
        """Whether it has a value and an interval."""
        return self.direction != "not estimable"

    @property
    def is_clear(self) -> bool:
        """Whether the interval excludes the null value."""
        return self.direction in ("higher", "lower")

    def disagrees_with(self, other: "Estimate") -> bool:
        """Whether the two allow different conclusions. One that is not known allows none."""
        return self.is_known and other.is_known and self.direction != other.direction

    def word(self, higher: str, lower: str, unclear: str, unknown: str = "not estimable") -> str:
        """Whichever wording its direction allows."""
        wordings = {"higher": higher, "lower": lower, "unclear": unclear}
        return wordings.get(self.direction, unknown)

    @property
    def size(self) -> "Estimate":
        """A difference without its sign, for wording such as "1.2 years younger"."""
        if self.value < 0:
            return replace(self, value=-self.value, low=-self.high, high=-self.low)
        return self

    @property
    def amount(self) -> str:
        """The value alone: 1.20 years."""
        space = " " if self.unit not in ("", "%") else ""
        return f"{self._printed(self.value)}{space}{self.unit}"

    @property
    def interval(self) -> str:
        """The interval alone: 0.90 to 1.50."""
        return f"{self._printed(self.low)} to {self._printed(self.high)}"

    @property
    def brief(self) -> str:
        """For use inside brackets: 1.20 years, 95% CI 0.90 to 1.50."""
        return f"{self.amount}, 95% CI {self.interval}" if self.is_known else str(self)

    @property
    def cell(self) -> str:
        """For a table: 1.20 (0.90 to 1.50)."""
        return self._printed(self.value) + (f" ({self.interval})" if self.is_known else "")

    def __str__(self) -> str:
        if self.is_known:
            return f"{self.amount} (95% CI {self.interval})"
        if formats.is_known(self.value):
            return f"{self.amount} (no interval)"
        return f"not estimable ({self.note})" if self.note else "not estimable"

    def _printed(self, number: float) -> str:
        scale = 100 if self.unit == "%" else 1
        return formats.number(scale * number, self.digits)
