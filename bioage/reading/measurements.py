"""One column of results, in the catalogue's unit."""

import math
import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue, marker_named
from bioage.reading.dipsticks import read_dipstick
from bioage.reading.headers import TERMS, Match, is_unit, key
from bioage.reading.missing import require_no_codes
from bioage.reading.mixed_units import require_no_step, require_one_cluster
from bioage.reading.numbers import parse_numbers
from bioage.reading.table import Table, how_to_confirm, how_to_ignore, quoted
from bioage.reading.units import FEWEST_FOR_A_MEDIAN, Trust, UnitDoubt, Units

# The unit of a logged column, such as "ln(mg/L)" or "ln(1 + mg/dL)".
LOGGED_UNIT = re.compile(r"(?P<base>ln|log2|log10)\((?P<plus_one>1 ?\+ ?)?(?P<unit>.+)\)")
BASES = {"ln": math.e, "log2": 2.0, "log10": 10.0}


@dataclass(frozen=True)
class Measurement:
    """A marker's values in the catalogue's unit, and how they were read."""

    column: str
    marker: str
    values: pd.Series
    unit: str = ""  # As the table has it.
    source: str = ""  # What settled the unit.
    flags: dict[str, pd.Series] = field(default_factory=dict)  # By reason, rows not to score.


def read_cells(table: Table, column: str) -> pd.DataFrame:
    """Return the column as `parse_numbers` does, unless a comma could mean two things."""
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
    """Return the cells' numbers without the `bad` ones, which must be a minority."""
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
    """Return the column as the marker that it holds. `unit` is the study's, and outranks others.

    With `scoring`, a doubtful value is kept and flagged. Blanked, it would be imputed unnoticed.
    """
    name = matches[0].marker
    if marker_named(name).kind == "dipstick":
        return Measurement(column, name, read_dipstick(table, column, unit or matches[0].unit))
    cells = read_cells(table, column)
    in_cells = cells["unit"].dropna()
    bad = cells["unreadable"] | np.isinf(cells["value"])
    bad[in_cells.index[~in_cells.map(is_unit).astype(bool)]] = True
    values = blank_unreadable(table, column, cells, bad)
    if logged := LOGGED_UNIT.fullmatch(unit or ""):
        values, unit = BASES[logged["base"]] ** values - bool(logged["plus_one"]), logged["unit"]
        table.note("converted", column, "from its logarithm", values.count())
    row_units = _row_units(table, column, in_cells, values)
    reader = _Reader(table, column, values.mask(cells["limit"] < 0, values / math.sqrt(2)), scoring)
    at_limits = cells.index[cells["limit"] != 0]
    try:
        if name in catalogue().markers:
            measurement = reader.known(matches, unit, row_units, at_limits)
        elif len(units := set(row_units.map(str).map(key))) > 1:
            raise UnitDoubt(f"it holds {len(units)} units, which bioage can't convert for it.")
        else:
            require_no_codes(table, column, values.drop(at_limits))
            measurement = Measurement(column, name, reader.values, unit or "", "study file")
    except UnitDoubt as doubt:
        raise question(table, column, doubt) from doubt
    kept = measurement.values.notna()
    for detail, rows in {
        "below a detection limit, set to the limit / √2": cells["limit"] < 0,
        "above a reporting limit, set to the limit": cells["limit"] > 0,
        "flagged high or low; the number is kept": cells["flagged"],
    }.items():
        table.note("substituted", column, detail, (rows & kept).sum())
    return measurement


def question(table: Table, column: str, doubt: UnitDoubt) -> BioageError:
    """Return the doubt as an error that offers each answer which would settle it."""
    advice = []
    if doubt.choices:
        table.unit_choices[column] = doubt.choices
        answers = " or ".join(f"`{quoted(column)}: {quoted(unit)}`" for unit in doubt.choices)
        advice.append(f"To state its unit, write {answers} under `units` in the study file.")
    if doubt.if_real:
        advice.append(f"{doubt.if_real} {how_to_confirm(column)}.")
    advice.append(f"To do without it, {how_to_ignore(column)}.")
    return table.fault(column, " ".join([str(doubt), *advice]), doubt.row)


def _row_units(table: Table, column: str, in_cells: pd.Series, values: pd.Series) -> pd.Series:
    """Return the units that single rows state, in the cell or beside it."""
    units = in_cells
    if column in table.row_units:
        units = units.combine_first(table.row_units[column].dropna().astype(object))
    units = units[units.index.isin(values.index[values.notna()])] if len(units) else units
    return units[
        ~units.isin([text for text in units.unique() if key(str(text)) in TERMS["no_unit"]])
    ]


@dataclass
class _Reader:
    """Settles the marker and the units of one column's numbers."""

    table: Table
    column: str
    values: pd.Series
    scoring: bool

    def known(
        self,
        matches: tuple[Match, ...],
        unit: str | None,
        row_units: pd.Series,
        at_limits: pd.Index,
    ) -> Measurement:
        present = self.values.dropna()
        match = self._likeliest(matches, present, unit or next(iter(row_units), None))
        units = Units(match.marker, self.column)
        stated, source = (_spelt(units, unit), "study file") if unit else self._stated(match, units)
        groups = [(stated, present.drop(row_units.index) if len(row_units) else present)]
        for text, rows in row_units.groupby(row_units).groups.items():
            spelt = units.spelt(str(text)) or (stated if unit else None)
            groups.append((spelt or _spelt(units, str(text), rows[0]), present[rows]))
        converted, used = pd.Series(math.nan, index=self.values.index), []
        flags: dict[str, pd.Series] = {}
        for group_unit, part in groups:
            if limit := units.marker.detection_limit:
                converted[part.index[part == 0]], part = limit / math.sqrt(2), part[part != 0]
            if part.empty:
                continue
            used.append(self._settled(part, at_limits, units, group_unit, vouched=bool(unit)))
            possible = self._converted(part, units, used[-1])
            converted.iloc[converted.index.get_indexer(possible.index)] = possible.to_numpy()
            for reason, rows in self._flags(part, units, used[-1]).items():
                flagged = flags.setdefault(f"{match.marker} {reason}", converted.isna() & False)
                flagged[rows.index[rows]] = True
        if units.marker.detection_limit:
            detail = "0, so below a detection limit, set to the limit / √2"
            self.table.note("substituted", self.column, detail, present.eq(0).sum())
        source = "each row" if len(row_units) else source if stated else "values"
        unit = " and ".join(dict.fromkeys(used))
        return Measurement(self.column, match.marker, converted, unit, source, flags)

    def _likeliest(self, matches: tuple[Match, ...], values: pd.Series, unit: str | None) -> Match:
        """Return the marker that fits. A header such as "Lymphocytes" is a count or a share."""
        if len(matches) == 1 or values.empty:
            return matches[0]
        options = {match: Units(match.marker, self.column) for match in matches}
        text = unit or matches[0].unit or self.table.units.get(self.column) or ""
        spelt = {match: units.spelt(str(text)) for match, units in options.items()}
        fits = [match for match in matches if spelt[match]] or list(matches)
        median = values.median()
        for few in (len(values) < FEWEST_FOR_A_MEDIAN, False):  # Possible, and then typical.
            if len(fits) > 1:
                among = {m: [unit] if (unit := spelt[m]) else None for m in fits}
                fits = [m for m in fits if options[m].fitting(median, among[m], few)]
        if len(fits) > 1 and not text:  # Basophils of 0.5 are a share sooner than a count per µL.
            fits = [m for m in fits if options[m].fitting(median, [options[m].marker.unit])]
        if len(fits) != 1:
            names = " or ".join(match.marker for match in matches)
            choices = [units.marker.unit for units in options.values()]
            if len(set(choices)) < len(choices):
                raise UnitDoubt(f"it could be {names}, so one of those should be its header.")
            raise UnitDoubt(f"it could be {names}.", choices=choices)
        return fits[0]

    def _stated(self, match: Match, units: Units) -> tuple[str | None, str]:
        """Return the unit that the table gives the whole column, and where it does so."""
        texts = {"header": match.unit, "row of units": self.table.units.get(self.column)}
        said = {
            source: _spelt(units, text)
            for source, text in texts.items()
            if text and key(text) not in TERMS["no_unit"]
        }
        if len({units.known[unit] for unit in said.values()}) > 1:
            raise UnitDoubt("its header and the row of units disagree.", None, [*said.values()])
        return next(((unit, source) for source, unit in said.items()), (None, ""))

    def _settled(
        self, values: pd.Series, at_limits: pd.Index, units: Units, unit: str | None, vouched: bool
    ) -> str:
        """Return the unit of values that share one, once every doubt about them is answered."""
        confirmed = self.column in self.table.confirmed
        median, few = float(np.median(values)), len(values) < FEWEST_FOR_A_MEDIAN
        # Codes come first, since they would pass for a second unit. Impossible ones are blanked.
        likely = [unit] if unit else units.fitting(median, few=few)
        kept = units.possible(values, likely[0]) if len(likely) == 1 else values.notna()
        kept = kept if kept.mean() > 0.5 else values.notna()
        require_no_codes(
            self.table, self.column, values[kept].drop(at_limits, errors="ignore"), zero_too=True
        )
        if not confirmed:
            require_one_cluster(values, units, vouched)
        if not (confirmed or vouched):
            require_no_step(values, units, self.table.cells)
        if unit is None or unit in units.unclear:
            return units.infer(median, few, units.unclear.get(unit or ""), confirmed or vouched)
        trust: Trust = "confirmed" if confirmed else "study file" if vouched else "table"
        units.require_uncontradicted(median, few, unit, trust)
        return unit

    def _converted(self, values: pd.Series, units: Units, unit: str) -> pd.Series:
        kept = units.possible(values, unit) | (self.scoring & (values > 0))
        self.table.note("blanked", self.column, "impossible in a living person", (~kept).sum())
        if units.known[unit] != units.known[units.marker.unit]:
            detail = f"from {unit} to {units.marker.unit}"
            self.table.note("converted", self.column, detail, kept.sum())
        return units.convert(values[kept], unit)

    def _flags(self, values: pd.Series, units: Units, unit: str) -> dict[str, pd.Series]:
        if not self.scoring:
            return {}
        flags = {"impossible": ~units.possible(values, unit) & (values > 0)}
        if self.column not in self.table.confirmed:
            flags |= units.misplaced(values, unit)
        return {reason: rows for reason, rows in flags.items() if rows.any()}


def _spelt(units: Units, text: str, row: object = None) -> str:
    unit = units.spelt(text)
    if unit is None:
        raise UnitDoubt(
            f"{quoted(text)} is not a unit of {units.marker.label} that bioage knows "
            f"({', '.join(units.known)}).",
            row,
            choices=units.distinct,
        )
    return unit
