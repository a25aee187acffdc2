"""The markers that bioage knows, read from catalogue.yml and names.yml, and its other words."""

from functools import cache
from importlib.resources import files
from typing import Any, Literal

import yaml

from bioage.study.base import Settings

Span = tuple[float, float]


class Unit(Settings):
    """A value in the catalogue's unit is `factor` times the value in this one, plus `offset`."""

    factor: float = 1.0
    offset: float = 0.0
    # A rare unit is inferred only for a usual median. A stated one is too like another to infer.
    use: Literal["common", "rare", "stated"] = "common"


class Marker(Settings):
    """A measurement, with its names, its units and its ranges, which are all in `unit`."""

    label: str
    panel: str
    loinc: str | None = None
    synonyms: list[str] = []
    kind: Literal["continuous", "dipstick"] = "continuous"
    unit: str = ""
    other_units: dict[str, Unit] = {}
    fixed_units: dict[str, str] = {}  # Headers that settle the unit, such as NHANES's variables.
    median: Span | None = None  # Where an adult cohort's median can lie.
    stated_median: Span | None = None  # The same under a stated unit, where that differs.
    usual: Span | None = None  # Where about 95% of adults lie.
    possible: Span | None = None  # What a living person can have.
    detection_limit: float | None = None  # A result of 0 lies below this.
    look_alike: str | None = None  # A marker often found under this one's name.
    computed_from: list[str] = []  # Other markers, `age` or `sex`.
    measures_exposure: str | None = None

    @property
    def is_ratio(self) -> bool:
        """Return whether it is a ratio, in whose name the order of the words matters."""
        return "ratio" in self.label.split()

    @property
    def short_name(self) -> str:
        """Return the name that laboratories print, which is the first after the label."""
        return self.synonyms[1]


class KnownOutcome(Settings):
    """An outcome that is computed from markers or diagnosed by them."""

    label: str
    synonyms: list[str] = []
    ingredients: list[str] = []


class Catalogue(Settings):
    """Every known marker and outcome, by the name that a study file uses."""

    markers: dict[str, Marker]
    outcomes: dict[str, KnownOutcome]


@cache
def catalogue() -> Catalogue:
    """Return the catalogue. A marker's synonyms include its label and all of its other headers."""
    entries = load_words("catalogue.yml")
    for entry in entries["markers"].values():
        fixed = entry.setdefault("fixed_units", {})
        entry["synonyms"] = [entry["label"], *entry.get("synonyms", []), *fixed]
    for source in load_words("names.yml").values():
        for names, headers in source.items():
            for entry in (entries["markers"][name] for name in names.split(", ")):
                for header, _, unit in (text.partition(" {") for text in parted(headers)):
                    entry["synonyms"] += [] if header in entry["synonyms"] else [header]
                    entry["fixed_units"] |= {header: unit.removesuffix("}")} if unit else {}
    return Catalogue.model_validate(entries)


def marker_named(name: str) -> Marker:
    """Return the catalogue's entry, or one with no unit or ranges for any other measurement."""
    return catalogue().markers.get(name) or Marker(label=name, panel="Other measurements")


def parted(listing: str) -> list[str]:
    """Return the items of a list as names.yml and vocabulary.yml write one."""
    return listing.split("; ")


def load_words(name: str) -> Any:
    """Return the contents of one of this package's YAML files."""
    text = files("bioage.reading").joinpath(name).read_text(encoding="utf-8")
    return yaml.load(text, yaml.CSafeLoader)


VOCABULARY = load_words("vocabulary.yml")
