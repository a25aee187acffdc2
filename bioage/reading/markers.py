"""The values of every marker in a table."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from bioage.errors import BioageError
from bioage.reading.candidates import Candidate, find_candidates, held_twice
from bioage.reading.catalogue import catalogue, marker_named
from bioage.reading.measurements import LOGGED_UNIT, Measurement, question, read_measurement
from bioage.reading.table import Table, quoted
from bioage.reading.units import FEWEST_FOR_A_MEDIAN, ROUNDING, UnitDoubt, Units
from bioage.study.settings import Study


def read_markers(
    table: Table,
    study: Study,
    reserved: set[str],
    scoring: bool,
    wanted: Collection[str] | None = None,
) -> tuple[dict[str, Measurement], list[str]]:
    """Return every marker that can be read, and the names of those that the study asks for.

    The catalogue's markers come first, in its order. `wanted` are the markers of the clock that
    will score the table: no others are returned or asked about.
    """
    found: dict[str, Measurement] = {}
    inputs: set[str] = set()
    doubtful: set[str] = set()
    named: set[str] = set()
    for candidate in find_candidates(table, study, reserved, wanted or ()):
        column, names = candidate.column, {match.marker for match in candidate.matches}
        if candidate.logged and names & (found.keys() | doubtful):
            continue
        needed = candidate.named or study.markers is None
        if wanted is not None:
            needed = not (names.isdisjoint(wanted) or (names <= named and not candidate.named))
        named |= names if candidate.named else set()
        table.used.add(column)
        trial = replace(table, notes=[])  # A column that is set aside leaves no other notes.
        trial.decimal = table.decimal
        try:
            new = _read(trial, candidate, scoring)
        except BioageError as error:
            doubtful |= names - found.keys() if needed else set()
            if needed and (candidate.named or scoring or not _is_rare(table, column)):
                table.problems.extend(error.problems)
            elif wanted is None:
                table.doubts[column] = error
                _leave_out(table, column, "Its unit or its values are in doubt.")
            continue
        old = found.get(new.marker)
        if wanted is not None and new.marker not in wanted:
            found.setdefault(new.marker, new)  # Its unit may still tell of the others'.
        elif not (new.values.count() or candidate.named or scoring):
            _leave_out(table, column, "It has no usable values.")
        elif old is None or not (old.values.count() or new.marker in inputs):
            found[new.marker] = new
            table.notes.extend(trial.notes)
            doubtful.discard(new.marker)
            inputs |= {new.marker} if needed else set()
        elif new.marker in inputs and not needed:
            _leave_out(table, column, f"{quoted(old.column)} is used for the same marker.")
        elif _agree(old, new):
            found[new.marker] = _joined(table, old, new, trial)
        elif needed:
            table.problems.append(str(held_twice(table, old.column, column, new.marker)))
        else:
            doubtful.add(new.marker)
            for either in (old.column, column):
                _leave_out(table, either, "Another column holds the same marker.")
    _question_twin_units(table, found, inputs)
    order = dict.fromkeys([*catalogue().markers, *found])
    kept = [
        n for n in order if n in found and n not in doubtful and (wanted is None or n in wanted)
    ]
    return {name: found[name] for name in kept}, [name for name in kept if name in inputs]


def _read(table: Table, candidate: Candidate, scoring: bool) -> Measurement:
    column = candidate.column
    if candidate.logged and not LOGGED_UNIT.fullmatch(candidate.unit or ""):
        marker = marker_named(candidate.matches[0].marker)
        units = Units(candidate.matches[0].marker, column).inferable[:2]
        choices = [f"ln({plus}{unit})" for unit in units for plus in ("", "1 + ")]
        problem = (
            f"is it a logarithm of {marker.label}, and of which unit? The base may be ln, log2 or "
            "log10."
        )
        raise question(table, column, UnitDoubt(problem, choices=choices))
    return read_measurement(table, column, candidate.matches, candidate.unit, scoring)


def _question_twin_units(table: Table, found: dict[str, Measurement], inputs: set[str]) -> None:
    """Ask about bare triglycerides beside glucose in g/L, since no median tells that unit."""
    habits = {(marker_named(name).unit, read.unit) for name, read in found.items()}
    for read in (
        found[name] for name in found if name in inputs and found[name].source == "values"
    ):
        units = Units(read.marker, read.column)
        twins = [u for u in units.distinct if u not in units.inferable and (read.unit, u) in habits]
        if twins and (twins := units.fitting(read.values.median(), twins)):
            problem = f"it fits {read.unit}, but also {twins[0]}, which other columns are in."
            doubt = UnitDoubt(problem, choices=[read.unit, *twins])
            table.problems.append(str(question(table, read.column, doubt)))


def _is_rare(table: Table, column: str) -> bool:
    """Return whether there are too few results to settle a unit, and far too few for a clock."""
    return table.cells[column].count() < min(FEWEST_FOR_A_MEDIAN, 0.1 * len(table.cells))


def _agree(first: Measurement, second: Measurement) -> bool:
    """Return whether two columns give the same results, to within rounding, where both have any."""
    both = first.values.notna() & second.values.notna()
    differ = ~np.isclose(first.values[both], second.values[both], rtol=ROUNDING)
    return bool(differ.sum() <= 0.01 * both.sum())


def _joined(table: Table, first: Measurement, second: Measurement, trial: Table) -> Measurement:
    """Return the first column with its gaps filled from the second, whose notes `trial` holds."""
    gained = first.values.isna() & second.values.notna()
    if not gained.any():
        _leave_out(table, second.column, f"{quoted(first.column)} is used for the same marker.")
        return first
    table.notes.extend(trial.notes)
    table.note("substituted", first.column, f"taken from {quoted(second.column)}", gained.sum())
    flags = {why: rows & gained | first.flags.get(why, False) for why, rows in second.flags.items()}
    return replace(first, values=first.values.fillna(second.values), flags=first.flags | flags)


def _leave_out(table: Table, column: str, reason: str) -> None:
    table.note("left out", column, reason, max(1, table.cells[column].count()))
