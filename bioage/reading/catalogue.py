"""The markers that bioage knows, read from catalogue.yml."""

from functools import cache
from importlib.resources import files
from typing import Any, Literal

import yaml
from pydantic import model_validator

from bioage.study.base import Settings


class Unit(Settings):
    """value in the catalogue's unit = factor * value in this unit + offset"""

    factor: float = 1.0
    offset: float = 0.0


class Marker(Settings):
    label: str
    panel: str
    loinc: str | None = None
    synonyms: list[str] = []
    kind: Literal["continuous", "dipstick"] = "continuous"
    unit: str = ""
    other_units: dict[str, Unit] = {}
    # Headers that settle the unit by themselves, such as NHANES's variable names.
    fixed_units: dict[str, str] = {}
    # All three ranges are in `unit`.
    median: tuple[float, float] | None = None  # Where an adult cohort's median can lie.
    usual: tuple[float, float] | None = None  # Where about 95% of adults lie.
    possible: tuple[float, float] | None = None  # What a living person can have.
    computed_from: list[str] = []  # Other markers, `age` or `sex`.
    measures_exposure: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _count_label_and_fixed_headers_as_synonyms(cls, entry: dict[str, Any]) -> dict[str, Any]:
        names = [entry["label"], *entry.get("synonyms", []), *entry.get("fixed_units", {})]
        return entry | {"synonyms": list(dict.fromkeys(names))}


class KnownOutcome(Settings):
    """An outcome that is computed from markers or diagnosed by them."""

    label: str
    synonyms: list[str] = []
    ingredients: list[str] = []


class Catalogue(Settings):
    markers: dict[str, Marker]
    outcomes: dict[str, KnownOutcome]


@cache
def catalogue() -> Catalogue:
    text = files("bioage.reading").joinpath("catalogue.yml").read_text(encoding="utf-8")
    return Catalogue.model_validate(yaml.load(text, yaml.CSafeLoader))


def marker_named(name: str) -> Marker:
    """Return the catalogue's entry, or one with no unit or ranges for any other measurement."""
    return catalogue().markers.get(name) or Marker(label=name, panel="Other measurements")
