"""One clock's values in one cohort, and the age acceleration that every model uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock
from bioage.stats.age_curve import AgeCurve

LIMIT_IN_SDS = 5
_SD_PER_MAD = 1.4826  # In a normal distribution.


@dataclass(frozen=True, eq=False)
class Scores:
    """Each series has the cohort's rows, and is missing for people whom the clock can't score.

    Attributes:
        clock: The clock, with the markers that it used here.
        predicted: Its values, from models that never saw the person.
        unlimited: Those, less `curve`. It is for sensitivity analyses and people's own results.
        curve: The usual value at each age and sex.
        by_products: Whatever else its trainer kept.
    """

    clock: Clock
    predicted: pd.Series
    unlimited: pd.Series
    curve: AgeCurve
    by_products: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        clock: Clock,
        predicted: np.ndarray | pd.Series,
        people: pd.DataFrame,
        curve_rows: np.ndarray | None = None,
    ) -> "Scores":
        """Return scores with acceleration against a curve fitted to these rows, or to all."""
        values = pd.Series(np.asarray(predicted, dtype=float), people.index)
        values = values.where(np.isfinite(values))
        rows = values.notna() if curve_rows is None else values.notna() & curve_rows
        curve = AgeCurve.fit(values[rows], people["age"][rows], people["sex"][rows])
        residual = curve.acceleration(values, people["age"], people["sex"])
        return cls(clock, values, pd.Series(residual, people.index), curve)

    @property
    def name(self) -> str:
        """The clock's key in tables."""
        return self.clock.name

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The median acceleration, less and plus five robust standard deviations."""
        median = float(self.unlimited.median())
        robust_sd = _SD_PER_MAD * float((self.unlimited - median).abs().median())
        reach = LIMIT_IN_SDS * robust_sd or np.inf
        return median - reach, median + reach

    @cached_property
    def acceleration(self) -> pd.Series:
        """Acceleration within `limits`, so that no handful of people decides an estimate."""
        return self.unlimited.clip(*self.limits)

    @property
    def limited(self) -> pd.Series:
        """True for each row whose acceleration lay beyond `limits`."""
        return self.unlimited.notna() & self.unlimited.ne(self.acceleration)
