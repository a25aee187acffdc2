"""Urine dipstick results, as positive or negative."""

import re

import numpy as np
import pandas as pd

from bioage.reading.catalogue import VOCABULARY
from bioage.reading.codes import YES_NO, code, each_distinct
from bioage.reading.numbers import MISSING, parse_numbers
from bioage.reading.table import Table, how_to_ignore, quoted

# A column of numbered grades states this as its unit.
CODING = re.compile(r"positive from (\d+(?:\.\d+)?)")
HIGHEST_GRADE = 4
UNREADABLE = -1.0


def read_dipstick(table: Table, column: str, unit: str | None) -> pd.Series:
    """Return 1 for a result of 1+ or more, and 0 for a negative result or a trace."""
    results = each_distinct(table.cells[column], _result, float)
    cells = parse_numbers(table.cells[column], table.decimal)
    numbers = cells["value"].where(cells["unit"].isna())
    if coding := CODING.fullmatch(code(unit)):
        results = results.mask(numbers.ge(0), numbers.ge(float(coding[1])) * 1.0)
    elif numbers.count() > results.count() / 2:
        _require_plain_grades(table, column, numbers.dropna())
    unreadable = results.eq(UNREADABLE)
    if unreadable.sum() > max(2, 0.1 * results.count()):
        row = unreadable.idxmax()
        raise table.fault(
            column,
            f"{quoted(table.cells.at[row, column])} is not a dipstick result (-, trace, +, 2+). "
            f"Correct the column, or {how_to_ignore(column)}.",
            row,
        )
    results = results.mask(unreadable)
    table.note("blanked", column, "not a dipstick result", unreadable.sum())
    if not results.equals(numbers):
        table.note("converted", column, "to positive (1+ or more) or negative", results.count())
    return results


def _require_plain_grades(table: Table, column: str, numbers: pd.Series) -> None:
    """Ask about numbers unless they run from 0, for negative, to no more than 4, for 4+."""
    lowest, beyond = numbers.min(), numbers.gt(HIGHEST_GRADE)
    if lowest <= 0 and not (numbers.eq(HIGHEST_GRADE + 1).any() or beyond.mean() > 0.02):
        return
    grades = [grade for grade in np.unique(numbers) if grade > lowest][:3] or [1, 2, 3]
    table.unit_choices[column] = [f"positive from {grade:g}" for grade in grades]
    raise table.fault(
        column,
        f"its numbers run from {lowest:g} to {numbers.max():g}. Which is the lowest that means 1+ "
        f'or more? Write `{quoted(column)}: "positive from NUMBER"` under `units` in the study '
        "file. Where 1 is negative and 2 a trace, it is 3.",
    )


def _result(cell: object) -> float:
    text = code(cell).strip("'()").replace("—", "-").replace("–", "-")
    for truth, name in enumerate(("negative", "positive")):
        if re.fullmatch(VOCABULARY["dipstick"][name], text):
            return truth
    return np.nan if text in MISSING else YES_NO.get(text, UNREADABLE)
