"""One column of results, in the catalogue's unit."""

import math
from dataclasses import dataclass

import pandas as pd

from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.reading.codes import read_dipstick
from bioage.reading.headers import Match, is_unit, key, keys
from bioage.reading.mixed_units import require_no_step, require_one_cluster
from bioage.reading.numbers import parse_numbers
from bioage.reading.table import Table, how_to_ignore, quoted
from bioage.reading.units import UnitDoubt, Units

NO_UNIT = keys("-, na, none, unit, units")


@dataclass(frozen=True)
class Measurement:
    column: str
    marker: str
    values: pd.Series
    unit: str = ""  # As the table has it.
    source: str = ""  # What settled the unit.


def read_cells(table: Table, column: str) -> pd.DataFrame:
    cells = parse_numbers(table.cells[column], table.decimal)
    if cells["ambiguous"].any():
        row = cells["ambiguous"].idxmax()
        raise table.fault(
            column,
            f"the comma in {quoted(table.cells.at[row, column])} could mark decimals or "
            "thousands. Save the column with decimal points and no separators.",
            row,
        )
    return cells


def blank_unreadable(table: Table, column: str, cells: pd.DataFrame, bad: pd.Series) -> pd.Series:
    values = cells["value"].mask(bad)
    if bad.sum() > max(values.count(), 2):
        row = bad.idxmax()
        raise table.fault(
            column,
            f"most of its values, such as {quoted(table.cells.at[row, column])}, are not numbers. "
            f"Correct them, or {how_to_ignore(column)}.",
            row,
        )
    table.note("blanked", column, "text that is not a number", bad.sum())
    return values


def read_measurement(
    table: Table, column: str, matches: tuple[Match, ...], unit: str | None, scoring: bool
) -> Measurement:
    """`unit` is the study file's, which overrides the header's."""
    if catalogue().markers[matches[0].marker].kind == "dipstick":
        return Measurement(column, matches[0].marker, read_dipstick(table, column))
    cells = read_cells(table, column)
    trailing = cells["unit"].dropna().unique()
    not_units = [text for text in trailing if not is_unit(text)]
    values = blank_unreadable(
        table, column, cells, cells["unreadable"] | cells["unit"].isin(not_units)
    )
    values = values.mask(cells["limit"] < 0, values / math.sqrt(2))
    try:
        match = _likeliest(table, column, matches, values.dropna(), unit)
        units = Units(match.marker, column)
        stated, source = _stated(table, column, match, units, unit)
        own = _own_units(table, column, cells["unit"], values)
        converted, used = _convert(table, column, values, units, stated, own, source, scoring)
    except UnitDoubt as doubt:
        raise _question(table, column, doubt) from doubt
    kept = converted.notna()
    for detail, rows in {
        "below a detection limit, set to the limit / √2": cells["limit"] < 0,
        "above a reporting limit, set to the limit": cells["limit"] > 0,
        "flagged high or low; the number is kept": cells["flagged"],
    }.items():
        table.note("substituted", column, detail, (rows & kept).sum())
    source = "each row" if len(own) else source if stated else "values"
    return Measurement(column, match.marker, converted, " and ".join(used), source)


def _question(table: Table, column: str, doubt: UnitDoubt) -> BioageError:
    advice = ""
    if doubt.choices:
        table.unit_choices[column] = doubt.choices
        answers = " or ".join(f"`{quoted(column)}: {quoted(unit)}`" for unit in doubt.choices)
        advice = f" Put the unit in the header, or {answers} under `units` in the study file."
    elif doubt.row is None:
        advice = f" Correct the column, or {how_to_ignore(column)}."
    return table.fault(column, f"{doubt}{advice}", doubt.row)


def _likeliest(
    table: Table, column: str, matches: tuple[Match, ...], values: pd.Series, unit: str | None
) -> Match:
    """A header such as "Lymphocytes" is a count or a share."""
    if len(matches) == 1 or values.empty:
        return matches[0]
    options = {match: Units(match.marker, column) for match in matches}
    per_row = table.row_units.get(column, pd.Series()).dropna().astype(str)
    unit = unit or matches[0].unit or table.units.get(column) or next(iter(per_row), None)
    fits = [m for m, u in options.items() if (u.spelt(unit) if unit else u.fitting(values))]
    if len(fits) != 1:
        names = " or ".join(match.marker for match in matches)
        raise UnitDoubt(f"it could be {names}.", choices=[u.marker.unit for u in options.values()])
    return fits[0]


def _spelt(units: Units, text: str, row: object = None) -> str:
    unit = units.spelt(text)
    if unit is None:
        raise UnitDoubt(
            f"{quoted(text)} is not a unit of {units.marker.label} that bioage knows "
            f"({', '.join(filter(None, units.known)) or 'it has none'}).",
            row,
            choices=[] if row else list(filter(None, units.inferable)),
        )
    return unit


def _stated(
    table: Table, column: str, match: Match, units: Units, from_study: str | None
) -> tuple[str | None, str]:
    if from_study:
        return _spelt(units, from_study), "study file"
    texts = {"header": match.unit, "row of units": table.units.get(column)}
    said = {
        source: _spelt(units, text)
        for source, text in texts.items()
        if text and key(text) not in NO_UNIT and list(units.known) != [""]
    }
    if len({units.known[unit] for unit in said.values()}) > 1:
        raise UnitDoubt("its header and the row of units disagree.", choices=list(said.values()))
    return next(((unit, source) for source, unit in said.items()), (None, ""))


def _own_units(table: Table, column: str, in_cells: pd.Series, values: pd.Series) -> pd.Series:
    """The units that single rows state, in the cell or beside it."""
    own = in_cells.dropna()
    if column in table.row_units:
        own = own.combine_first(table.row_units[column].dropna().astype(object))
    own = own[own.index.isin(values.index[values.notna()])] if len(own) else own
    return own[~own.isin([text for text in own.unique() if key(str(text)) in NO_UNIT])]


def _convert(
    table: Table,
    column: str,
    values: pd.Series,
    units: Units,
    stated: str | None,
    own: pd.Series,
    source: str,
    scoring: bool,
) -> tuple[pd.Series, list[str]]:
    present = values.dropna()
    groups = [(stated, present.drop(own.index) if len(own) else present)]
    for text, rows in own.groupby(own).groups.items():
        unit = units.spelt(str(text)) or (stated if source == "study file" else None)
        groups.append((unit or _spelt(units, str(text), rows[0]), present[rows]))
    converted, used = pd.Series(math.nan, index=values.index), []
    for unit, part in groups:
        if part.empty:
            continue
        require_one_cluster(part, units, vouched=scoring or source == "study file")
        if unit is None or not (scoring or source == "study file"):
            require_no_step(part, units)
        if unit is None:
            unit = units.infer(part)
        elif unit in units.unclear:
            unit = units.infer(part, among=units.unclear[unit])
        else:
            units.require_uncontradicted(part, unit, scoring)
        # A clock flags an impossible result; blanked, it would be imputed and look sound.
        possible = units.possible(part, unit) | (scoring & (part > 0))
        converted = converted.fillna(units.convert(part[possible], unit))
        table.note("blanked", column, "impossible in a living person", (~possible).sum())
        if units.known[unit] != units.known[units.marker.unit]:
            table.note("converted", column, f"from {unit} to {units.marker.unit}", possible.sum())
        used.append(unit)
    return converted, list(dict.fromkeys(used))
