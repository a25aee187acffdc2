"""Chooses the further counts to hide, so that no arithmetic recovers a small one.

A small count is safe when another table, differing in that count, would be printed the same.
For each one, an integer programme finds such a table that needs the fewest further rows hidden.
"""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

_TOTAL_COST = 10.0  # A total is worth more to a reader than several of its parts.
_OUTSIDE_COST = 1000.0  # Relying on a total being unknown is the last resort.
Equations = tuple[tuple[tuple[int, ...], int | None], ...]  # Each sum's parts, and its total.


@dataclass(frozen=True)
class Cover:
    """The counts to hide.

    blurred: those that may not read "<5", as when two such marks could only be 1 and 1.
    """

    hidden: np.ndarray
    blurred: np.ndarray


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
) -> Cover:
    """Returns which counts to hide, `hidden` among them, so that no `secret` one follows."""
    hidden, blurred = hidden | secret, np.zeros_like(hidden)
    worth = 1 + np.nan_to_num(size) / np.nanmax(size, initial=1)
    worth[[each.total for each in sums if each.total is not None]] += _TOTAL_COST
    # A reader who can tell "<5" from "withheld" knows on which side of that line each count is.
    freely = np.array([size > 0, size > 1])
    within_marks = freely & np.array([size != smallest_group - 1, size != smallest_group])
    for linked in _linked(sums, len(size)) if secret.any() else []:
        rows = np.unique(np.concatenate([each.rows for each in linked]))
        leeway = (hidden & within_marks)[:, rows].sum(axis=1).min()
        if len(linked) == 1 and linked[0].total is None and leeway >= 2:
            continue  # As in a histogram, where hidden bins can trade people among themselves.
        unproven, equations = secret[rows], _equations(linked, rows)
        while unproven.any():
            target = int(unproven.argmax())
            costs = tuple(np.where(hidden[rows], 0, worth[rows]))
            cheapest = partial(_cheapest_change, equations, target, costs)
            moved, keeps_totals = cheapest(*map(tuple, within_marks[:, rows]))
            if not keeps_totals:
                moved, _ = cheapest(*map(tuple, freely[:, rows]))
                blurred[rows] = True
            hidden[rows[moved]] = True
            unproven &= ~moved
            unproven[target] = False
    return Cover(hidden, blurred)


def _equations(sums: list[Sum], rows: np.ndarray) -> Equations:
    """The sums, by position among `rows`."""
    position = {row: index for index, row in enumerate(rows.tolist())}
    return tuple(
        (tuple(position[row] for row in each.parts), position.get(each.total)) for each in sums
    )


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
    equations: Equations,
    target: int,
    costs: tuple[float, ...],
    can_rise: tuple[bool, ...],
    can_fall: tuple[bool, ...],
) -> tuple[np.ndarray, bool]:
    """Which counts move by one person along with `target`, and whether outside totals stay."""
    balance = _balance(equations, len(costs))
    width = balance.A.shape[1] // 2
    outside = width - len(costs)
    cost = np.tile(np.append(costs, np.full(outside, _OUTSIDE_COST)), 2)
    free = np.ones(outside)
    allowed = np.concatenate([can_rise, free, can_fall, free])
    best = None
    for forced, barred in ((target, target + width), (target + width, target)):
        if allowed[forced] and (best is None or best.fun > 0):
            lower, upper = np.zeros(2 * width), allowed.copy()
            lower[forced], upper[barred] = 1, 0
            found = _solve_in_whole_people(cost, balance, lower, upper)
            if found.success and (best is None or found.fun < best.fun):
                best = found
    if best is None:
        return np.zeros(len(costs), dtype=bool), False
    moved: np.ndarray = np.abs(best.x[:width] - best.x[width:]) > 0.5
    return moved[: len(costs)], not moved[len(costs) :].any()


@lru_cache(maxsize=4)
def _balance(equations: Equations, counts: int) -> Any:
    """The constraint that every sum still holds, with an unknown for each total printed elsewhere.

    The unknowns say whether each count rises, and then whether each falls.
    """
    from scipy import sparse
    from scipy.optimize import LinearConstraint

    outside = [index for index, (_, total) in enumerate(equations) if total is None]
    system = np.zeros((len(equations), counts + len(outside)))
    for equation, (parts, total) in zip(system, equations, strict=True):
        equation[list(parts)] = 1
        if total is not None:
            equation[total] = -1
    system[outside, counts + np.arange(len(outside))] = -1
    return LinearConstraint(sparse.csc_array(np.hstack([system, -system])), 0, 0)


def _solve_in_whole_people(
    cost: np.ndarray, balance: Any, lower: np.ndarray, upper: np.ndarray
) -> Any:
    """Allowing fractions is many times quicker, and an answer that has none is still the best."""
    from scipy.optimize import Bounds, milp

    solve = partial(milp, cost, constraints=balance, bounds=Bounds(lower, upper))
    found = solve(integrality=0, options={"presolve": False})  # It costs more than it saves.
    has_fractions = found.success and np.abs(found.x - found.x.round()).max() > 1e-6
    return solve(integrality=1) if has_fractions else found
