"""A named column's cells as numbers, amounts, labels or whatever they plainly are."""

import numpy as np
import pandas as pd

from bioage.reading import codes
from bioage.reading.measurements import blank_unreadable, read_cells
from bioage.reading.missing import require_no_codes
from bioage.reading.table import Table, how_to_confirm, quoted
from bioage.study.settings import Study

# A few words among more different numbers than this are remarks. Among fewer they are levels.
MOST_NUMBERED_LEVELS = 10


def read_numbers(table: Table, column: str) -> pd.Series:
    """Return the column's plain numbers. Any other cell is blanked and counted."""
    cells = read_cells(table, column)
    return blank_unreadable(table, column, cells, _not_plain(cells))


def read_amounts(table: Table, name: str, setting: str) -> pd.Series:
    """Return the numbers of the column that `setting` names, and refuse a negative one."""
    column = table.find(name, setting)
    amounts = read_numbers(table, column)
    if (negative := amounts < 0).any():
        problem = f"`{setting}` can't be negative. Correct it, or leave the cell empty."
        raise table.fault(column, problem, negative.idxmax())
    return amounts


def read_group_codes(table: Table, column: str) -> pd.Series:
    """Return codes that only tell groups apart, as numbers if they all are whole numbers."""
    labels = codes.read_categories(table, column).astype(object)
    plain = all(label.isdecimal() and len(label) < 15 for label in labels.dropna().unique())
    return labels.astype(float) if plain else labels


def read_variable(table: Table, column: str) -> pd.Series:
    """Return numbers, or yes and no as 1 and 0, or else categories."""
    cells = read_cells(table, column)
    odd = _not_plain(cells)
    if not odd.any():
        return cells["value"]
    texts = codes.read_codes(table, column)
    if codes.is_yes_no(texts):
        return codes.read_yes_no(table, column, {"present": [], "absent": []}, lone_yes=True)
    is_measured = cells["value"][~odd].nunique() > MOST_NUMBERED_LEVELS
    if is_measured and cells["limit"].ne(0).any():
        return read_concentrations(table, column)
    if (is_measured and odd.sum() < texts.count() / 2) or set(texts[odd]) <= codes.UNKNOWN:
        return blank_unreadable(table, column, cells, odd)
    return codes.read_categories(table, column)


def read_concentrations(table: Table, column: str) -> pd.Series:
    """Return numbers, with "<0.1" as 0.1 / √2: blanking it would drop the least exposed people."""
    cells = read_cells(table, column)
    values = blank_unreadable(table, column, cells, _not_plain(cells.assign(limit=0)))
    below, above = cells["limit"].lt(0) & values.notna(), cells["limit"].gt(0) & values.notna()
    table.note("substituted", column, "below a detection limit, set to the limit / √2", below.sum())
    table.note("substituted", column, "above a reporting limit, set to the limit", above.sum())
    return values.mask(below, values / np.sqrt(2))


def require_no_codes_among(ids: pd.Series, table: Table, header: str, numbers: pd.Series) -> None:
    """Ask about codes for missing. A value that one person has at each visit is no pile."""
    if not ids.is_unique:
        numbers = numbers.mask(pd.DataFrame({"id": ids, "value": numbers}).duplicated())
    require_no_codes(table, header, numbers)


def require_suspected_codes_settled(table: Table, study: Study, name: str, header: str) -> None:
    """Ask about a variable's `suspected_codes`, unless they are gone or the study explains them."""
    variable = study.variables.get(name)
    is_settled = header in table.confirmed or name in study.missing
    if variable is None or not variable.suspected_codes or variable.levels or is_settled:
        return
    if (is_suspect := codes.read_codes(table, header).isin(variable.suspected_codes)).any():
        listed = ", ".join(variable.suspected_codes)
        raise table.fault(
            header,
            f"do {listed} mean no answer? If so, write `missing: {{{quoted(header)}: [{listed}]}}` "
            f"in the study file. If they are real, {how_to_confirm(header)}.",
            is_suspect.idxmax(),
        )


def _not_plain(cells: pd.DataFrame) -> pd.Series:
    marked = cells["unit"].notna() | cells["limit"].ne(0) | cells["flagged"]
    return cells["unreadable"] | marked | np.isinf(cells["value"])
