"""Chooses the further counts to hide, so that no arithmetic recovers a small one.

A small count is safe when another table, differing in that count, would be printed the same.
For each one, an integer programme finds such a table that needs the fewest further rows hidden.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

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
        """The parts, then the total if it has a row."""
        return self.parts if self.total is None else np.append(self.parts, self.total)


def is_small(size: Any, smallest_group: int) -> Any:
    """Returns whether a count, or each of an array of counts, is of too few people but not none."""
    return (size > 0) & (size < smallest_group)


def hide_more(
    hidden: np.ndarray, secret: np.ndarray, sums: list[Sum], size: np.ndarray, smallest_group: int
) -> np.ndarray:
    """Returns which counts to hide, `hidden` among them, so that no `secret` one follows."""
    hidden = hidden | secret
    # A reader can tell "<5" from "withheld", so no count may cross that line.
    can_rise = (size > 0) & (size != smallest_group - 1)
    can_fall = (size > 1) & (size != smallest_group)
    worth = 1 + np.nan_to_num(size) / np.nanmax(size, initial=1)
    worth[[each.total for each in sums if each.total is not None]] += _TOTAL_COST
    for linked in _linked(sums, len(size)) if secret.any() else []:
        rows = np.unique(np.concatenate([each.rows for each in linked]))
        leeway = min((hidden & can_rise)[rows].sum(), (hidden & can_fall)[rows].sum())
        if len(linked) == 1 and linked[0].total is None and leeway >= 2:
            continue  # As in a histogram, where hidden bins can trade people among themselves.
        unproven = secret[rows]
        equations = tuple(
            (
                tuple(np.searchsorted(rows, each.parts).tolist()),
                None if each.total is None else int(np.searchsorted(rows, each.total)),
            )
            for each in linked
        )
        while unproven.any():
            target = int(unproven.argmax())
            costs = np.where(hidden[rows], 0, worth[rows])
            moved = _cheapest_change(
                equations, target, tuple(costs), tuple(can_rise[rows]), tuple(can_fall[rows])
            )
            hidden[rows[moved]] = True
            unproven &= ~moved
            unproven[target] = False
    return hidden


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


# A table repeats the same counts for each clock and model.
@lru_cache(maxsize=1024)
def _cheapest_change(
    equations: tuple[tuple[tuple[int, ...], int | None], ...],
    target: int,
    costs: tuple[float, ...],
    can_rise: tuple[bool, ...],
    can_fall: tuple[bool, ...],
) -> np.ndarray:
    """Which counts move by one person along with `target`, so that every sum still holds."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    outside = [index for index, (_, total) in enumerate(equations) if total is None]
    width = len(costs) + len(outside)
    system = np.zeros((len(equations), width))
    for equation, (parts, total) in zip(system, equations, strict=True):
        equation[list(parts)] = 1
        if total is not None:
            equation[total] = -1
    system[outside, np.arange(len(costs), width)] = -1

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
        return np.zeros(len(costs), dtype=bool)
    moved: np.ndarray = np.abs(best.x[:width] - best.x[width:]) > 0.5
    return moved[: len(costs)]
