"""Which columns may be markers, by their headers and the study's settings."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase

from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue, marker_named
from bioage.reading.headers import Match, key, recognise, unit_in_header, unit_named, words
from bioage.reading.suggestions import holds_numbers, markers_within
from bioage.reading.table import Table, how_to_ignore, quoted
from bioage.study.markers import MarkerColumn
from bioage.study.settings import Study

OTHER = "other"  # Under `marker`, this says that a column is none of the catalogue's.
LOGARITHM = re.compile(r"(?:ln|log(?:2|10)?) ?(.+)|(.+) (?:ln|log(?:2|10)?)")


@dataclass(frozen=True)
class Candidate:
    """A column with the markers that it may hold, and what the study says of it."""

    column: str
    matches: tuple[Match, ...]
    unit: str | None = None
    named: bool = False
    logged: bool = False  # Its header says that it is a marker's logarithm.


def matches_of(table: Table, column: str) -> tuple[Match, ...]:
    """Return what the header says, filled in from a statistical package's label for the column."""
    by_header = recognise(table.repeated.get(column, column))
    by_label = recognise(table.descriptions.get(column, ""))
    if by_header and by_header[0].unit:
        return by_header
    names = {match.marker for match in by_header}
    return tuple(m for m in by_label if m.marker in names or not names) or by_header


def find_marker(table: Table, name: str, setting: str) -> str:
    """Return the column with this header, or else the only one that holds this marker."""
    if name not in table.cells:
        holders = [
            column
            for column in table.headers
            if any(match.marker == name for match in matches_of(table, column))
        ]
        sure = [column for column in holders if len(matches_of(table, column)) == 1] or holders
        if len(sure) > 1 and table.lookup(name) is None:
            raise held_twice(table, sure[0], sure[1], name)
        name = sure[0] if len(sure) == 1 and table.lookup(name) is None else name
    return table.find(name, setting)


def held_twice(table: Table, first: str, second: str, marker: str) -> BioageError:
    """Return the question about two columns that give different values of one marker."""
    both = f"it and {quoted(second)} both hold {marker_named(marker).label}"
    return table.fault(first, f"{both}. Keep one: for instance, {how_to_ignore(second)}.")


def find_candidates(
    table: Table, study: Study, reserved: set[str], wanted: Collection[str]
) -> list[Candidate]:
    """Return the columns that the study names, then those recognised, then logarithms.

    `wanted` are a clock's markers. Those outside the catalogue go by their column's header.
    """
    units = {}
    for exposure in study.exposures:  # Its unit is a statement about the column too.
        header = table.lookup(exposure.column)
        for match in matches_of(table, header) if header and exposure.unit else ():
            if not match.unit and unit_named(marker_named(match.marker), exposure.unit or ""):
                units[header] = exposure.unit
    ignored = set(map(key, study.ignore))
    for name, unit in study.units.items():
        if key(name) not in ignored:
            with table.collecting():
                units[find_marker(table, name, "units")] = unit
    named: dict[str, Candidate] = {}
    # A column's own entry outranks a pattern that covers it.
    for setting in sorted(study.markers or [], key=lambda entry: _is_pattern(table, entry.column)):
        with table.collecting():
            for column in _columns_named(table, setting.column, reserved):
                if column not in named:
                    matches = _named_matches(table, column, setting, wanted)
                    named[column] = Candidate(
                        column, matches, setting.unit or units.get(column), True
                    )
    mapped = {candidate.matches[0].marker for candidate in named.values()}
    for name in wanted:
        header = table.lookup(name.removesuffix(f" ({OTHER})"))
        if name not in catalogue().markers and name not in mapped and header:
            named[header] = Candidate(header, (Match(name, None),), units.get(header), True)
    others, logarithms = [], []
    for column in (name for name in table.headers if name not in reserved and name not in named):
        if matches := matches_of(table, column):
            others.append(Candidate(column, matches, units.get(column)))
        elif matches := _logged_matches(column):
            logarithms.append(Candidate(column, matches, units.get(column), logged=True))
        elif column in units:
            advice = "Name it under `markers`, or remove it from `units`."
            table.problems.append(str(table.fault(column, f"it is no known marker. {advice}")))
    return [*named.values(), *others, *logarithms]


def _is_pattern(table: Table, name: str) -> bool:
    return name not in table.cells and bool(set(name) & set("*?"))


def _columns_named(table: Table, name: str, reserved: set[str]) -> list[str]:
    if not _is_pattern(table, name):
        column = find_marker(table, name, "markers")
        if column in reserved:
            raise table.fault(column, "it has another role, so remove it from `markers`.")
        return [column]
    columns = [
        column
        for column in table.headers
        if fnmatchcase(column, name) and column not in reserved
        if matches_of(table, column) or holds_numbers(table, column)
    ]
    if not columns:
        raise BioageError(
            f"{table.name} has no column of numbers that fits {quoted(name)}, which `markers` "
            "names. Correct or remove it."
        )
    return columns


def _logged_matches(column: str) -> tuple[Match, ...]:
    found = LOGARITHM.fullmatch(" ".join(words(column)))
    return recognise(found[1] or found[2]) if found else ()


def _named_matches(
    table: Table, column: str, setting: MarkerColumn, wanted: Collection[str]
) -> tuple[Match, ...]:
    known, matches = catalogue().markers, matches_of(table, column)
    if setting.marker is None and matches:
        return tuple(match for match in matches if match.marker == setting.column) or matches
    if setting.marker is None:
        _require_no_guarded_name(table, column)
    if setting.marker in (None, OTHER):
        # The clocks' inputs also have the catalogue's names, and `male`.
        return (Match(f"{column} ({OTHER})" if column in {*known, "male"} else column, None),)
    if setting.marker not in known and setting.marker not in wanted:
        close = [match.marker for match in recognise(setting.marker)]
        close += get_close_matches(setting.marker.lower(), known, n=1)
        advice = f"Did you mean {close[0]}?" if close else "See docs/markers.md for the names."
        raise table.fault(
            column,
            f"there is no marker {quoted(setting.marker)}. {advice} For a measurement that the "
            "catalogue lacks, leave `marker` out.",
        )
    in_header = unit_in_header(marker_named(setting.marker), column)
    return (Match(setting.marker, in_header or next((m.unit for m in matches), None)),)


def _require_no_guarded_name(table: Table, column: str) -> None:
    """Ask about a column such as "egfr_2021", which would otherwise slip past the guards."""
    for name in markers_within(column):
        marker = marker_named(name)
        if "age" in marker.computed_from or marker.measures_exposure:
            why = f"measures {marker.measures_exposure}" if marker.measures_exposure else None
            raise table.fault(
                column,
                f"is it {marker.label}? That {why or 'is computed from age'}, so no clock may use "
                f"it: {how_to_ignore(column)}. If it is something else, write "
                f"`{{column: {quoted(column)}, marker: {OTHER}}}` under `markers`.",
            )
