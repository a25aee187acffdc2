"""Which columns are markers, and their values."""

from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np

from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.reading.headers import Match, recognise, unit_in_header
from bioage.reading.measurements import Measurement, read_measurement
from bioage.reading.table import Table, quoted
from bioage.reading.units import FEWEST_FOR_A_MEDIAN
from bioage.study.markers import MarkerColumn
from bioage.study.settings import Study


@dataclass(frozen=True)
class Candidate:
    column: str
    matches: tuple[Match, ...]
    unit: str | None = None
    named: bool = False


def matches_of(table: Table, column: str) -> tuple[Match, ...]:
    """What the header says, filled in from a statistical package's label for the column."""
    by_header = recognise(table.repeated.get(column, column))
    by_label = recognise(table.descriptions.get(column, ""))
    if by_header and by_header[0].unit:
        return by_header
    names = {match.marker for match in by_header}
    return tuple(m for m in by_label if m.marker in names or not names) or by_header


def find_marker(table: Table, name: str, setting: str) -> str:
    """The column with this header, or else the only one that holds the marker of this name."""
    if name not in table.cells:
        holders = [
            column
            for column in table.headers
            if any(match.marker == name for match in matches_of(table, column))
        ]
        sure = [column for column in holders if len(matches_of(table, column)) == 1] or holders
        if len(sure) > 1 and table.lookup(name) is None:
            raise _twice(table, sure[0], sure[1], name)
        name = sure[0] if len(sure) == 1 and table.lookup(name) is None else name
    return table.find(name, setting)


def read_markers(
    table: Table, study: Study, reserved: set[str], scoring: bool
) -> tuple[dict[str, Measurement], list[str]]:
    """Every marker that can be read, in catalogue order, and those that the study asks for."""
    found: dict[str, Measurement] = {}
    wanted: set[str] = set()
    doubtful: set[str] = set()
    for candidate in _candidates(table, study, reserved):
        column, needed = candidate.column, candidate.named or study.markers is None
        table.used.add(column)
        trial = replace(table, notes=[])  # A column that is set aside leaves no other notes.
        trial.decimal = table.decimal
        try:
            new = read_measurement(trial, column, candidate.matches, candidate.unit, scoring)
        except BioageError as error:
            if candidate.named or (needed and (scoring or not _is_rare(table, column))):
                table.problems.extend(error.problems)
            else:
                table.doubts[column] = error
                _leave_out(table, column, "Its unit or its values are in doubt.")
            continue
        old = found.get(new.marker)
        if not (new.values.count() or candidate.named or scoring):
            _leave_out(table, column, "It has no usable values.")
        elif old is None or not (old.values.count() or new.marker in wanted):
            found[new.marker] = new
            table.notes.extend(trial.notes)
            wanted |= {new.marker} if needed else set()
        elif _agree(old, new) or (new.marker in wanted and not needed):
            _leave_out(table, column, f"{quoted(old.column)} is used for the same marker.")
        elif needed:
            table.problems.append(str(_twice(table, old.column, column, new.marker)))
        else:
            doubtful.add(new.marker)
            for either in (old.column, column):
                _leave_out(table, either, "Another column holds the same marker.")
    found = {n: found[n] for n in catalogue().markers if n in found and n not in doubtful}
    return found, [name for name in found if name in wanted]


def _candidates(table: Table, study: Study, reserved: set[str]) -> list[Candidate]:
    units, named = {}, []
    for name, unit in study.units.items():
        with table.collecting():
            column = find_marker(table, name, "units")
            units[column] = unit
    for setting in study.markers or []:
        with table.collecting():
            column = find_marker(table, setting.column, "markers")
            if column in reserved:
                raise table.fault(column, "it has another role, so remove it from `markers`.")
            meant = _named_matches(table, column, setting)
            named.append(Candidate(column, meant, setting.unit or units.get(column), named=True))
    taken = reserved | {candidate.column for candidate in named}
    others = [
        Candidate(column, matches, units.get(column))
        for column in table.headers
        if column not in taken and (matches := matches_of(table, column))
    ]
    for column in units.keys() - taken - {candidate.column for candidate in others}:
        table.problems.append(str(_unrecognised(table, column)))
    return named + others


def _named_matches(table: Table, column: str, setting: MarkerColumn) -> tuple[Match, ...]:
    known, matches = catalogue().markers, matches_of(table, column)
    if setting.marker is None:
        if not matches:
            raise _unrecognised(table, column)
        return tuple(match for match in matches if match.marker == setting.column) or matches
    if setting.marker not in known:
        close = [match.marker for match in recognise(setting.marker)]
        close += get_close_matches(setting.marker.lower(), known, n=1)
        advice = f"Did you mean {close[0]}?" if close else "See docs/markers.md for the names."
        raise table.fault(column, f"there is no marker {quoted(setting.marker)}. {advice}")
    unit = unit_in_header(known[setting.marker], column) or next((m.unit for m in matches), None)
    return (Match(setting.marker, unit),)


def _unrecognised(table: Table, column: str) -> BioageError:
    return table.fault(
        column,
        f"which marker is it? Write `{{column: {quoted(column)}, marker: NAME}}` under `markers`, "
        "with a name from docs/markers.md.",
    )


def _twice(table: Table, first: str, second: str, marker: str) -> BioageError:
    return table.fault(
        first,
        f"it and {quoted(second)} both hold {catalogue().markers[marker].label}. Leave one out "
        "with `ignore: [HEADER]` in the study file.",
    )


def _is_rare(table: Table, column: str) -> bool:
    """Too few results to settle a unit, and far too few for a clock to use."""
    return table.cells[column].count() < min(FEWEST_FOR_A_MEDIAN, 0.1 * len(table.cells))


def _agree(first: Measurement, second: Measurement) -> bool:
    """The same results in two units, to within rounding."""
    return bool(np.isclose(first.values, second.values, rtol=0.03, equal_nan=True).mean() >= 0.99)


def _leave_out(table: Table, column: str, reason: str) -> None:
    table.note("left out", column, reason, max(1, table.cells[column].count()))
