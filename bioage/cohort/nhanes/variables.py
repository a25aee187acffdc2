"""The map of NHANES's files and variables, read from variables.yml."""

from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np
import pandas as pd
import yaml

from bioage.cohort.nhanes.cycles import Cycle
from bioage.study.base import Settings
from bioage.study.questions import Variable


class ReleasedMarker(Settings):
    """A marker's unit, and CDC's names for it over the years."""

    unit: str
    names: list[str]
    factors: dict[str, float] = {}  # To `unit`, for a name that was released in another.
    readings: bool = False  # Repeated readings, of which a 0 is not a measurement.
    clock_input: bool = True


class Component(Settings):
    """A part of the survey, which has one file in each cycle."""

    files: dict[int, str | None]
    markers: dict[str, ReleasedMarker] = {}
    answers: list[str] = []
    gives: list[str] = []  # The columns that are derived from its answers.

    def stem(self, cycle: Cycle) -> str | None:
        """Return the stem of its file in this cycle, or None if CDC released none."""
        return self.files[max(since for since in self.files if since < cycle.last)]


class Calibration(Settings):
    """One of CDC's lines between two analysers, for released values from `start` to `end`."""

    slope: float
    intercept: float
    scale: Literal["linear", "log10", "sqrt"] = "linear"
    start: float = -np.inf
    end: float = np.inf
    floor: float = -np.inf  # The other analyser's value for a result below its detection limit.

    def apply(self, released: pd.Series) -> pd.Series:
        """Return the calibrated values, which are missing outside the line's range."""
        values = released.where(released.between(self.start, self.end))
        if self.scale == "log10":
            return 10 ** (self.slope * values.transform(np.log10) + self.intercept)
        if self.scale == "sqrt":
            return (self.slope * values**0.5 + self.intercept) ** 2
        return (self.slope * values + self.intercept).clip(lower=self.floor)


class VariableMap(Settings):
    """Everything in variables.yml."""

    components: dict[str, Component]
    other_files: list[Component]
    diseases: dict[str, list[str]]
    calibrations: dict[str, dict[str, list[Calibration]]]
    descriptions: dict[str, Variable]

    @property
    def markers(self) -> dict[str, ReleasedMarker]:
        """Every component's markers, by catalogue name."""
        parts = self.components.values()
        return {name: marker for part in parts for name, marker in part.markers.items()}


@cache
def variable_map() -> VariableMap:
    """Return the map that is shipped with the package."""
    text = files("bioage.cohort.nhanes").joinpath("variables.yml").read_text(encoding="utf-8")
    return VariableMap.model_validate(yaml.safe_load(text))
