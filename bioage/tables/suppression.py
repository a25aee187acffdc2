"""Chooses the further counts to hide, so that no arithmetic recovers a small one.

A small count is safe when another table, differing in that count, would be printed the same.
For each one, an integer programme finds such a table that needs the fewest further rows hidden.
"""

from dataclasses import dataclass

import numpy as np

_TOTAL_COST = 10.0  # A total is worth more to a reader than several of its parts.
_OUTSIDE_COST = 1000.0  # Relying on a total being unknown is the last resort.


@dataclass(frozen=True)
class Sum:
    """Rows that add up to the row `total`, or else to a number that may be printed elsewhere."""

    parts: np.ndarray
    total: int | None = None

    @property
    def rows(self) -> np.ndarray:
        return self.parts if self.total is None else np.append(self.parts, self.total)


def hide_more(hidden: np.ndarray, sums: list[Sum], size: np.ndarray, limit: int) -> bool:
    """Adds to `hidden`. False means that a total from outside the table would still tell."""
    small = (size > 0) & (size < limit)
    can_rise = (size > 0) & (size != limit - 1)
    can_fall = (size > 1) & (size != limit)
    worth = 1 + np.nan_to_num(size) / np.nanmax(size, initial=1)
    for each in sums:
        if each.total is not None:
            worth[each.total] += _TOTAL_COST
    is_safe = True
    for linked in _linked(sums, len(size)) if small.any() else []:
        rows = np.unique(np.concatenate([each.rows for each in linked]))
        leeway = min((hidden & can_rise)[rows].sum(), (hidden & can_fall)[rows].sum())
        if len(linked) == 1 and linked[0].total is None and leeway >= 2:
            continue  # As in a histogram, where hidden bins can trade people among themselves.
        unproven = small[rows]
        while unproven.any():
            target = int(unproven.argmax())
            costs = np.where(hidden[rows], 0, worth[rows])
            moved, is_inside = _cheapest_change(
                linked, rows, target, costs, can_rise[rows], can_fall[rows]
            )
            hidden[rows[moved]] = True
            is_safe &= is_inside
            unproven &= ~moved
            unproven[target] = False
    return is_safe


def _linked(sums: list[Sum], rows: int) -> list[list[Sum]]:
    """The sums, in sets that share no row."""
    from scipy.cluster.hierarchy import DisjointSet

    sets = DisjointSet(range(rows))
    for each in sums:
        for row in each.rows:
            sets.merge(each.parts[0], row)
    linked: dict[int, list[Sum]] = {}
    for each in sums:
        linked.setdefault(sets[each.parts[0]], []).append(each)
    return list(linked.values())


def _cheapest_change(
    sums: list[Sum],
    rows: np.ndarray,
    target: int,
    costs: np.ndarray,
    can_rise: np.ndarray,
    can_fall: np.ndarray,
) -> tuple[np.ndarray, bool]:
    """Which rows move by one person along with `target`, and whether outside totals stay."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    outside = [index for index, each in enumerate(sums) if each.total is None]
    width = len(rows) + len(outside)
    system = np.zeros((len(sums), width))
    for equation, each in zip(system, sums, strict=True):
        equation[np.searchsorted(rows, each.parts)] = 1
        if each.total is not None:
            equation[np.searchsorted(rows, each.total)] = -1
    system[outside, np.arange(len(rows), width)] = -1

    # The unknowns say whether each count rises, and then whether each falls.
    balance = LinearConstraint(np.hstack([system, -system]), 0, 0)
    cost = np.tile(np.append(costs, np.full(len(outside), _OUTSIDE_COST)), 2)
    free = np.ones(len(outside))
    allowed = np.concatenate([can_rise, free, can_fall, free])
    best = None
    for forced, barred in ((target, target + width), (target + width, target)):
        if allowed[forced] and (best is None or best.fun > 0):
            lower, upper = np.zeros(2 * width), allowed.copy()
            lower[forced], upper[barred] = 1, 0
            found = milp(cost, constraints=balance, integrality=1, bounds=Bounds(lower, upper))
            if found.success and (best is None or found.fun < best.fun):
                best = found
    if best is None:
        return np.zeros(len(rows), dtype=bool), False
    moved = np.abs(best.x[:width] - best.x[width:]) > 0.5
    return moved[: len(rows)], not moved[len(rows) :].any()
