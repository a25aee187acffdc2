"""Codes that stand for a missing value: those that a study declares, and those it overlooks."""

import re

import numpy as np
import pandas as pd

from bioage.reading.codes import code, each_distinct, stated_code
from bioage.reading.table import Table, how_to_confirm, quoted
from bioage.study.markers import MarkerSettings

# The numbers that people choose as codes, such as 9, 77, 98, 997, 8888, 666 and 99.9.
CODE_SHAPES = np.array(
    [
        *(int(digit * n) / scale for digit in "789" for n in range(2, 8) for scale in (1, 10, 100)),
        *(int("9" * n + last) for n in range(7) for last in "78"),
        *(9, 555, 666, 995, 996, 5555, 6666, 9995, 9996),
    ],
    dtype=np.float32,
)
CODE_SHAPES = CODE_SHAPES[CODE_SHAPES >= 7]
SMALLEST_SHARE = 0.0005  # In a large table, a few real values coincide.
SMALLEST_PILE = 3
FEWEST_OTHER_VALUES = 5
ENOUGH_FOR_TAILS = 100  # In fewer values, gaps at the ends are a matter of chance.
MOST_LEVELS = 10  # A column with more distinct values is a measurement, not a set of levels.
SPIKE = 5  # A code among real values is this many times as common as any of its neighbours.


def apply_codes(table: Table, study: MarkerSettings) -> None:
    """Apply the settings `empty`, `missing` and `confirmed` to the cells, before any is read."""
    for name, meaning in study.empty.items():
        with table.collecting():
            _fill(table, _header(table, name, "empty"), meaning)
    for name, codes in study.missing.items():
        with table.collecting():
            _blank(table, _header(table, name, "missing"), codes)
    for name in study.confirmed:
        with table.collecting():
            table.confirmed.add(_header(table, name, "confirmed"))


def require_no_codes(table: Table, column: str, numbers: pd.Series, zero_too: bool = False) -> None:
    """Ask about values that look like codes. `numbers` are as the table has them, unconverted.

    A 0 is real, as in a never-smoker's pack-years, unless `zero_too` says that it may not be.
    """
    if column in table.confirmed:
        return
    piles = {value: n for value, n in suspected_codes(numbers).items() if value or zero_too}
    if not piles:
        return
    codes = table.missing_choices[column] = [f"{value:.10g}" for value in piles]
    found = " and ".join(f"{value:.10g} ({count:,} of its cells)" for value, count in piles.items())
    raise table.fault(
        column,
        f"unlike its other values, {found} may mean missing. If so, "
        f"write `missing: {{{quoted(column)}: [{', '.join(codes)}]}}` in the study file. "
        f"If not, {how_to_confirm(column)}.",
        numbers.isin(piles).idxmax(),
    )


def suspected_codes(numbers: pd.Series) -> dict[float, int]:
    """Return each value that looks like a code for missing, with its count, in rising order."""
    array = numbers.to_numpy(dtype=float)
    values, counts = np.unique(array[np.isfinite(array)], return_counts=True)
    shaped = np.isin(np.abs(values).astype(np.float32), CODE_SHAPES)
    is_levels = (~shaped).sum() <= MOST_LEVELS and bool((values % 1 == 0).all())
    shaped &= is_levels | ~np.isin(values, (7, 8, 9))
    if counts[~shaped].sum() < FEWEST_OTHER_VALUES:
        return {}
    is_pile = counts >= max(SMALLEST_PILE, SMALLEST_SHARE * counts.sum())
    suspect = _beyond_a_gap(values, counts, shaped, is_pile) | _negative_codes(values)
    if not is_levels:
        suspect |= _spikes(values, counts, shaped) & is_pile
    return dict(zip(values[suspect].tolist(), counts[suspect].tolist(), strict=True))


def _beyond_a_gap(
    values: np.ndarray, counts: np.ndarray, shaped: np.ndarray, is_pile: np.ndarray
) -> np.ndarray:
    """Mark piles that the other values stop short of. A top code or a limit has no such gap."""
    ordinary, total = np.flatnonzero(~shaped), counts[~shaped].sum()
    median = values[ordinary[np.searchsorted(counts[ordinary].cumsum(), total / 2)]]
    suspect = np.zeros(len(values), dtype=bool)
    for outwards, edge in ((1, ordinary[-1]), (-1, ordinary[0])):
        outermost, tail = values[edge::-outwards][:5], counts[edge::-outwards][:5]
        step = np.abs(np.diff(outermost)).max(initial=0)
        # Any value can be a code if it lies twice as far out as all others. A 0 needs less.
        if len(ordinary) > MOST_LEVELS and total >= ENOUGH_FOR_TAILS and is_pile[edge]:
            beyond, within = abs(outermost[0] - outermost[1]), abs(outermost[1] - median)
            within /= 2 if values[edge] == 0 else 1
            # Results below a detection limit are set to half of it or more. When they are many,
            # the median lies close to the limit, so their distance from it means nothing.
            is_limit = 0.4 * outermost[1] < values[edge] < outermost[1] and counts[edge] > total / 5
            suspect[edge] = beyond > within > 0 and counts[edge] < total / 2 and not is_limit
        for position in np.arange(len(values))[edge::outwards][1:]:
            gap, reach = abs(values[position] - values[edge]), abs(values[edge] - median)
            if is_pile[position]:
                # A pile that is no taller than the tail beside it needs a wider gap.
                share = 0.07 if counts[position] > tail.max() else 0.15
                least = reach * (0.5 if total < ENOUGH_FOR_TAILS else share)
                # One stray value makes a wide step, which must not hide a pile far beyond it.
                stands_out = counts[position] > tail.sum() and gap > reach / 2
                suspect[position] = stands_out or gap > max(1.5 * step, least)
            elif set(f"{abs(values[position]):.10g}") == {"9"}:  # Even one 999, if far enough.
                suspect[position] = gap > 2 * max(reach, abs(values[edge]) / 2, step)
            edge = edge if suspect[position] else position
    return suspect


def _negative_codes(values: np.ndarray) -> np.ndarray:
    """Mark a few negative whole numbers in a column that is otherwise never negative."""
    negative = values < 0
    few = 0 < negative.sum() <= 4 and negative.sum() < len(values) - 1
    # A scale such as -2 to 2, or a change, has every whole number on its way down.
    is_scale = negative.sum() == -values[0] and (negative.sum() > 1 or values[-1] == 1)
    is_scale = is_scale and values[-1] <= -2 * values[0]
    return negative & bool(few and not is_scale and (values[negative] % 1 == 0).all())


def _spikes(values: np.ndarray, counts: np.ndarray, shaped: np.ndarray) -> np.ndarray:
    """Mark codes among the real values, such as a CRP of 99, which their count gives away."""
    suspect = np.zeros(len(values), dtype=bool)
    for position in np.flatnonzero(shaped[1:]) + 1:  # The lowest value may be a detection limit.
        near = np.abs(values - values[position]) <= 0.25 * abs(values[position])
        near[max(position - 3, 0) : position + 4] = True
        neighbours = counts[near & ~shaped]
        # A top code holds a whole tail, so it is judged against all of its neighbours together.
        is_top = not (~shaped[position:]).any()
        usual = max(neighbours.max(initial=1), neighbours.sum() / 2 if is_top else 0)
        suspect[position] = counts[position] >= SPIKE * (usual + 1)
    return suspect


def _header(table: Table, name: str, setting: str) -> str:
    """Return the column that a setting names, which that alone does not make a used one."""
    return table.lookup(name) or table.find(name, setting)


def _fill(table: Table, column: str, meaning: str) -> None:
    cells = table.cells[column]
    empty = cells.isna() | each_distinct(cells, code).eq("")
    table.cells = table.cells.assign(**{column: cells.astype(object).mask(empty, meaning)})
    table.note("substituted", column, "empty, and read as the study's `empty` says", empty.sum())


def _blank(table: Table, column: str, codes: list[str]) -> None:
    cells = table.cells[column]
    declared = {_spelling(text) for c in codes for text in (c, stated_code(table, column, c))}
    coded = each_distinct(cells, lambda cell: _spelling(cell) in declared).eq(True)
    table.cells = table.cells.assign(**{column: cells.mask(coded)})
    table.note("blanked", column, "a code that the study lists under `missing`", coded.sum())


def _spelling(cell: object) -> str:
    """Return one spelling for 99.9, "99,90" and the 99.90000153 of a single-precision file."""
    text = code(cell)
    return (
        f"{float(text.replace(',', '.')):.7g}" if re.fullmatch(r"-?\d+([.,]\d+)?", text) else text
    )
