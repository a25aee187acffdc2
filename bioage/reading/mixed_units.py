"""Noticing a column that holds two units."""

import numpy as np
import pandas as pd

from bioage.reading.table import quoted
from bioage.reading.units import FEWEST_FOR_A_MEDIAN, UnitDoubt, Units

ADVICE = "Convert them to one unit, or add a column of units after it."
MOST_GROUPS = 20


def require_one_cluster(values: pd.Series, units: Units, vouched: bool) -> None:
    """Refuse a second cluster of values that lies just where another unit would put it.

    With `vouched`, or in a rare unit, a small cluster is taken for real, very ill people.
    """
    usual = {unit: values.between(*units.span("usual", unit)) for unit in units.inferable}
    main = max(usual, key=lambda unit: usual[unit].sum())
    low, high = units.span("usual", main)
    for other, strays in usual.items():
        start, end = units.span("usual", other)
        # A long tail thins out on its way to the other unit's range; a second unit leaves a gap.
        if start > high:
            way = min(start / 1.5, (start * high) ** 0.5), start
        elif end < low:
            way = end, max(end * 1.5, (end * low) ** 0.5)
        else:
            continue
        approach = (values.between(*way) & ~strays).sum()
        # So that they compare as densities: the other unit's range is often much the wider.
        wider = np.log(end / start) / np.log(way[1] / way[0]) if start > 0 else 1
        strays = strays & (values != 0)
        # Impossible values are blanked, which is right for a few slips of the keyboard.
        harmless = not units.possible(values[strays], main).any()
        lenient = vouched or units.known[other].use == "rare"
        share = 0.02 if harmless or lenient else 0.001
        handful = 10 if lenient and not harmless else 3
        if strays.sum() >= max(handful, share * len(values), max(3, wider) * approach):
            raise UnitDoubt(
                f"{strays.sum():,} values, from this row on, look like {units.marker.label} in "
                f"{other}, and the rest like {main}. {ADVICE}",
                row=strays.idxmax(),
                if_real="" if harmless else "If they are real,",
            )


def require_no_step(values: pd.Series, units: Units, cells: pd.DataFrame) -> None:
    """Refuse a jump by a conversion factor part-way down, for units whose ranges overlap."""
    values = values.iloc[:: len(values) // 50_000 + 1]  # Ranking is slow, and this is plenty.
    numbers, count = values.to_numpy(), len(values)
    if count < 2 * FEWEST_FOR_A_MEDIAN or len(units.inferable) == 1:
        return
    ranks = values.rank().to_numpy() - (count + 1) / 2
    before = np.arange(1, count)
    z = np.abs(np.cumsum(ranks)[:-1]) / np.sqrt(before * (count - before) * (count + 1) / 12)
    cut = int(z.argmax()) + 1
    is_sorted = abs(np.sign(np.diff(numbers)).sum()) > 0.8 * np.count_nonzero(np.diff(numbers))
    medians = sorted([np.median(numbers[:cut]), np.median(numbers[cut:])])
    if z.max() < 5.5 or is_sorted or medians[0] <= 0:
        return
    step = np.log(medians[1] / medians[0])
    common = [unit for unit in units.inferable if units.known[unit].use == "common"]
    for small in common:
        for large in common:
            factor = np.log(units.known[large].factor / units.known[small].factor)
            if factor > np.log(1.9) and abs(step - factor) < 0.22 * factor:
                sorter = _changes_near(cells.loc[values.index], cut)
                where = f"where {quoted(sorter)} changes" if sorter else "about here"
                raise UnitDoubt(
                    f"{units.marker.label} jumps {np.exp(step):.1f}-fold {where}. The rows may "
                    f"be sorted into groups that really differ, or change between {large} and "
                    f"{small}. If it is the unit, add a column of units after it.",
                    row=values.index[cut],
                    if_real="If the difference is real,",
                )


def _changes_near(cells: pd.DataFrame, position: int) -> str | None:
    """Return a column that the rows are sorted by, and whose value changes about here."""
    for name, column in cells.items():
        changes = np.flatnonzero(np.diff(pd.factorize(column)[0]))
        if len(changes) < MOST_GROUPS and (abs(changes - position) < len(cells) / 20).any():
            return str(name)
    return None
