"""Finding the table among the titles, rows of units, totals and gaps that surround it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from bioage.errors import BioageError
from bioage.reading.biobank import plain_name
from bioage.reading.headers import TERMS, is_unit, key, recognise, words
from bioage.reading.numbers import MISSING, RESULT, tidy
from bioage.reading.roles import role
from bioage.reading.table import Table, quoted, require_within_limits

TOP_ROWS = 60


def from_frame(name: str, frame: pd.DataFrame) -> Table:
    """A data frame as a Table. A named index becomes a column, since it is usually the id."""
    require_within_limits(name, *frame.shape)
    in_index = [level for level in frame.index.names if level and level not in frame]
    cells = frame.reset_index(in_index) if in_index else frame
    cells = cells.set_axis(pd.RangeIndex(1, len(cells) + 1))
    table = name_columns(Table(name, cells), list(cells.columns))
    for header, column in table.cells.items():
        if column.dtype == object and not all(map(pd.api.types.is_hashable, column)):
            table.note("unused", str(header), "holds lists or records", len(column))
            table.cells = table.cells.drop(columns=header)
    return table


def the_likely_sheet(path: Path, tops: Mapping[str, list[list]], stated: str | None) -> str:
    """The stated sheet, or the only one whose top rows look like a cohort's."""
    if stated is not None:
        if stated not in tops:
            raise BioageError(
                f"{path.name} has no sheet {quoted(stated)}. Set `sheet` to one of "
                f"{', '.join(map(quoted, tops))}."
            )
        return stated
    filled = [name for name, rows in tops.items() if rows]
    if not filled:
        raise BioageError(f"{path.name} is empty. Export the table again.")
    choices = [name for name in filled if max(map(_known_names, tops[name])) >= 3] or filled
    if len(choices) > 1:
        raise BioageError(
            f"{path.name}: the cohort could be on sheet {' or '.join(map(quoted, choices))}. "
            "Set `sheet` in the study file, as `bioage init --sheet NAME` does."
        )
    return choices[0]


def _known_names(row: Sequence[object]) -> int:
    return sum(bool(role(text) or recognise(text)) for text in _texts(row))


def find_header(top: Sequence[Sequence[object]], name: str) -> int:
    """The first row with the most names that we know, or else the first full row."""
    widths = [sum(str(cell).strip() != "" for cell in row) for row in top]
    if not any(widths):
        raise BioageError(f"{name} has no header in its first {TOP_ROWS} rows. Is it empty?")
    known = [_known_names(row) for row in top]
    at = next(at for at, width in enumerate(widths) if width > 0.7 * max(widths))
    best = known.index(max(known))
    # A list of results names markers in its rows too, but there they stand beside numbers.
    if max(known) >= 2 and (
        best <= at or len(_texts(top[best])) > 0.8 * widths[best] or max(known) > 3
    ):
        return best
    if len(_texts(top[at])) <= widths[at] / 2:
        raise BioageError(
            f"{name}, row {at + 1}: it holds values, not the columns' names. Add a header above it."
        )
    return at


def name_columns(table: Table, header: Sequence[object], above: Sequence[object] = ()) -> Table:
    """The table with these headers. An empty or repeated one gains its column's number."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header):
        # A header merged over two rows leaves its name in the upper one.
        upper = str(above[position]) if position < len(above) else ""
        name = str(cell).strip() or (upper.strip() if role(upper) or recognise(upper) else "")
        if not name or name in names:
            first, name = name, f"{name} (column {position + 1})".strip()
            table.repeated[name] = first
        names[name] = None
    table.cells = table.cells.set_axis(list(names), axis="columns")
    return table


def no_rows(name: str) -> BioageError:
    """The error for a table that is only a header."""
    return BioageError(f"{name} has a header but no rows. Export the table again.")


def tidy_layout(table: Table) -> Table:
    """The table without empty and stray rows, and with its rows and columns of units taken up."""
    table.drop_rows(table.cells.isna().all(axis="columns"), "empty rows")
    if not table.cells.empty:
        _take_row_of_units(table)
        table.drop_rows(_stray_rows(table), "totals, rules, comments and repeated headers")
    if table.cells.empty:
        raise no_rows(table.name)
    nameless = [name for name, first in table.repeated.items() if not first]
    empty = [name for name in nameless if table.cells[name].isna().all()]
    table.cells = table.cells.drop(columns=empty).infer_objects()
    _take_columns_of_units(table)
    return table


def _texts(row: Sequence[object]) -> set[str]:
    texts = {plain_name(cell.strip()) for cell in row if isinstance(cell, str)}
    return {text for text in texts if text and not re.fullmatch(r"[\d\s.,<>+-]+", text)}


def _take_row_of_units(table: Table) -> None:
    first = {name: str(cell).strip() for name, cell in table.cells.iloc[0].dropna().items()}
    first = {name: text for name, text in first.items() if tidy(text) not in MISSING}
    # A person's row has units too, in columns of units, and "Y" or "M" as answers.
    plain = [text for name, text in first.items() if role("".join(words(name)[-1:])) != "unit"]
    units = [text for text in plain if is_unit(text) and not re.fullmatch("[A-Za-z]", text)]
    numbers = [text for text in plain if RESULT.fullmatch(tidy(text)) and not is_unit(text)]
    if len(units) > len(numbers):
        table.units = {name: text.strip("()[] ") for name, text in first.items()}
        table.cells = table.cells.iloc[1:]


def _stray_rows(table: Table) -> pd.Series:
    leading = table.cells.iloc[:, :2].astype("string[pyarrow]")
    opening = f"$|#|[-=_*]{{3}}|grand|{'|'.join(TERMS['total'])}"
    suspect = pd.Series(False, index=leading.index)
    suspect.iloc[:1] = suspect.iloc[-5:] = True
    for name, column in leading.items():
        suspect |= column.str.strip().str.lower().str.match(opening, na=False).to_numpy(bool)
        suspect |= column.eq(name).fillna(False).to_numpy(bool)
    rows = table.cells[suspect].to_numpy(dtype=object)
    suspect[suspect] = [_is_stray(row[pd.notna(row)], table.headers) for row in rows]
    # "Average" is also an answer, so it counts only at the foot and only once.
    labels = leading.iloc[:, 0]
    for row, label in labels.tail().dropna().items():
        if key(label) in TERMS["average"] and labels.eq(label).sum() == 1:
            suspect[row] = True
    return suspect


def _is_stray(row: Sequence[object], headers: list[str]) -> bool:
    cells = [text for cell in row if (text := str(cell).strip())]
    if not any(re.search(r"[^\W_]", cell) for cell in cells):
        return True
    is_sentence = len(cells) == 1 and (cells[0].startswith("#") or cells[0].count(" ") >= 2)
    return is_sentence or key(cells[0]) in TERMS["total"] or cells[:3] == headers[:3]


def _take_columns_of_units(table: Table) -> None:
    """A column "Glucose unit", or a bare "Unit" straight after a marker, gives each row's unit."""
    for before, name in zip([""] + table.headers, table.headers, strict=False):
        parts = words(table.repeated.get(name, name))
        if not parts or role(parts[-1]) != "unit":
            continue
        owner = table.lookup("".join(parts[:-1])) if parts[:-1] else before
        units = table.cells[name].dropna().astype(str).unique()
        if owner and role(owner) is None and any(map(is_unit, units[:50])):
            table.row_units[owner] = table.cells[name]
            table.used.add(name)
