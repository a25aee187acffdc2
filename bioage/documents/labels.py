"""Readable names for the keys in result tables. Users' words never pass through our own."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from bioage.clocks.labels import clock_label, clock_labels
from bioage.documents import formats
from bioage.reading.catalogue import catalogue, marker_named
from bioage.results import Results
from bioage.study.questions import Variable

_KEYS = {
    "cv": "Cross-validation",
    "train": "Training",
    "absi": "ABSI",
    "whtr": "Waist-to-height ratio",
    "sd": "SD",
    "follow_up": "Follow-up (years)",
}


@dataclass(frozen=True)
class Labels:
    """Call it with one of our own keys, such as a split. Its methods name everything else.

    names: labels for our own keys.
    clocks: labels for the study's own clocks.
    variables: what the study says of its columns.
    levels: the first exposure's, or a trial's arms, which keep their colours.
    """

    names: Mapping[str, str] = field(default_factory=dict)
    clocks: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, Variable] = field(default_factory=dict)
    levels: tuple[str, ...] = ()

    @classmethod
    def of(cls, results: Results) -> "Labels":
        """The labels of one study."""
        clocks = {clock.name: clock.label for clock in results.clocks}
        markers = {name: marker.label for name, marker in catalogue().markers.items()}
        groups = [each for each in (results.arm, *results.exposures) if each and each.levels]
        variables = dict(results.variables) | {
            each.name: Variable(label=each.label, unit=each.unit, definition=each.definition)
            for each in filter(None, [*results.exposures, results.arm])
        }
        names = clock_labels() | clocks | _KEYS | markers
        return cls(names, clocks, variables, groups[0].levels if groups else ())

    def __call__(self, key: Any) -> str:
        """One of our own keys, for a heading, cell or axis."""
        if pd.isna(key):
            return ""
        return self.names.get(str(key)) or formats.capital(str(key).replace("_", " "))

    def inline(self, key: Any) -> str:
        """One of our own keys, for the middle of a sentence."""
        return formats.inline(self(key))

    def clock(self, name: str) -> str:
        """A clock, for a heading, cell or axis. Templates use `clock_name` in a sentence."""
        return clock_label(name, lambda key: self.clocks.get(key) or self.variable_inline(key))

    def marker(self, name: str) -> str:
        """One of a clock's inputs."""
        if name == "male":
            return "Sex"
        return marker_named(name).label if name in catalogue().markers else self.variable(name)

    def markers_inline(self, names: Iterable[str]) -> list[str]:
        """Markers, for a list in a sentence."""
        return [formats.inline(self.marker(name)) for name in names]

    def with_unit(self, marker: str) -> str:
        """A marker with its catalogue unit, for an axis."""
        unit = marker_named(marker).unit
        return f"{self.marker(marker)} ({unit})" if unit else self.marker(marker)

    def variable(self, name: str) -> str:
        """One of the study's columns: by its label there or in the catalogue, or else as typed."""
        stated = self.variables.get(name, Variable()).label
        if stated and stated != name:
            return formats.capital(stated)
        known = catalogue().markers.get(name) or catalogue().outcomes.get(name)
        return known.label if known else formats.capital(name.replace("_", " "))

    def variable_inline(self, name: str) -> str:
        """One of the study's columns, for the middle of a sentence."""
        stated = self.variables.get(name, Variable()).label
        return (
            stated
            if stated and stated != name and stated[:1].islower()
            else formats.inline(self.variable(name))
        )

    def unit(self, name: str) -> str:
        """The unit that the study gives one of its columns, or nothing."""
        return self.variables.get(name, Variable()).unit or ""

    def variable_with_unit(self, name: str) -> str:
        """One of the study's columns with its unit, if it has one, for an axis."""
        unit = self.unit(name)
        return f"{self.variable(name)} ({unit})" if unit else self.variable(name)

    def variables_inline(self, names: Iterable[str]) -> list[str]:
        """The study's columns, for a list in a sentence."""
        return [self.variable_inline(name) for name in names]
