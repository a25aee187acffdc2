"""The map of NHANES's cycles, files and variables, read from variables.yml."""

import re
from functools import cache
from importlib.resources import files

import yaml

from bioage.errors import BioageError
from bioage.study.base import Settings


class Variable(Settings):
    unit: str
    names: list[str]
    factors: dict[str, float] = {}  # To `unit`, for a name that was released in another.
    readings: bool = False  # Repeated readings, of which a 0 is not a measurement.
    clock_input: bool = True


class Component(Settings):
    files: dict[int, str | None]
    markers: dict[str, Variable] = {}
    answers: list[str] = []

    def file_name(self, year: int) -> str | None:
        stem = self.files[max(since for since in self.files if since <= year)]
        return f"{stem}_{variable_map().cycles[year]}.xpt" if stem else None


class Calibration(Settings):
    slope: float
    intercept: float
    log10: bool = False


class VariableMap(Settings):
    cycles: dict[int, str]
    components: dict[str, Component]
    diseases: dict[str, list[str]]
    calibrations: dict[int, dict[str, Calibration]]

    @property
    def markers(self) -> dict[str, Variable]:
        parts = self.components.values()
        return {name: variable for part in parts for name, variable in part.markers.items()}


@cache
def variable_map() -> VariableMap:
    text = files("bioage.cohort.nhanes").joinpath("variables.yml").read_text(encoding="utf-8")
    return VariableMap.model_validate(yaml.safe_load(text))


def cycle_label(year: int) -> str:
    return f"{year}-{year + 1}"


def parse_cycles(text: str) -> list[int]:
    """The first year of each cycle in "2001-2016" or "2001-2004,2009-2010"."""
    known = variable_map().cycles
    years: set[int] = set()
    for span in text.split(","):
        match = re.fullmatch(r"\s*(\d{4})\s*[-–]\s*(\d{4})\s*", span)
        first, last = (int(match[1]), int(match[2]) - 1) if match else (0, 0)
        if first not in known or last not in known or first > last:
            raise BioageError(
                f'--cycles: "{span}" is not a run of whole cycles between {min(known)} and '
                f"{max(known) + 1}. Start at an odd year and end at an even one, as in 2005-2010."
            )
        years.update(range(first, last + 1, 2))
    return sorted(years)
