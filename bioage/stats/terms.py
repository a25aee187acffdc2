"""What can stand in a model: a column, a spline of a column, or the product of two of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from bioage.stats.splines import choose_knots, natural_basis, with_constant
from bioage.stats.tidy import NotEstimable

FEWEST_EVENTS = 10
MOST_LEVELS = 200


@dataclass(frozen=True)
class Spline:
    """A natural (restricted) cubic spline: R's `ns(column, df)`, or with `by`, `by * ns(...)`.

    An adjuster may leave its knots to the data. A term needs `knots`, the outer two included, so
    that its curve is the same function in every model; `coding.restricted_cubic` chooses them.
    """

    column: str
    df: int = 4
    by: str | None = None
    knots: tuple[float, ...] = ()

    def basis(self, values: np.ndarray) -> np.ndarray:
        """Return the columns of a spline with `knots` at `values`. The first is linear."""
        return natural_basis(np.asarray(values, dtype=float), np.array(self.knots))

    def __str__(self) -> str:
        return f"spline({self.column})"


@dataclass(frozen=True)
class Interaction:
    """The product of two terms, R's `first:second`. Put both in the model beside it."""

    first: str | Spline
    second: str | Spline

    def __str__(self) -> str:
        return f"{self.first}:{self.second}"


type Term = str | Spline | Interaction
type Terms = Term | Sequence[Term]
Adjusters = Sequence[str | Spline]
# One coefficient: a term and its level. That is "" for a numeric column, a number from 0 for a
# spline, and the pair of its parts' levels for an interaction.
type Label = tuple[Term, Any]


def as_list[T: Term](names: T | Sequence[T]) -> list[T]:
    """Return one name or term, or several, as a list."""
    return list(names) if isinstance(names, Sequence) and not isinstance(names, str) else [names]  # type: ignore[list-item]


def columns_of(terms: Iterable[Term]) -> list[str]:
    """Return the names of the columns that these terms or adjusters read."""
    columns: list[str] = []
    for term in terms:
        if isinstance(term, Interaction):
            columns += columns_of([term.first, term.second])
        elif isinstance(term, Spline):
            columns += [term.column] if term.by is None else [term.column, term.by]
        else:
            columns.append(term)
    return columns


def is_numeric(values: pd.Series) -> bool:
    """Return whether a model takes this column as a number, and not as groups."""
    return values.dtype.kind in "fiub"


def levels_of(values: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Return codes and levels: in a categorical's own order, and otherwise sorted."""
    categorical = (values if values.dtype == "category" else values.astype("category")).array
    return categorical.codes, categorical.categories.tolist()


def labels_of(frame: pd.DataFrame, terms: Iterable[Term]) -> list[Label]:
    """Return a label for each coefficient of `terms`. A grouping's first level has none."""
    return [(term, level) for term in terms for level in _levels(frame, term)]


def _levels(frame: pd.DataFrame, term: Term) -> list[Any]:
    if isinstance(term, Interaction):
        return list(product(_levels(frame, term.first), _levels(frame, term.second)))
    if isinstance(term, Spline):
        if len(term.knots) < 2 or term.by:
            raise ValueError(f"As a term, {term} needs two or more knots, and no `by`.")
        return list(range(len(term.knots) - 1))
    return [""] if is_numeric(frame[term]) else levels_of(frame[term])[1][1:] or [""]


@dataclass(frozen=True)
class TermColumn:
    """One coefficient's column, and the groups of rows that it compares, by their description."""

    values: np.ndarray
    groups: list[tuple[str, np.ndarray]]


def term_columns(rows: pd.DataFrame, term: Term, levels: Sequence[Any]) -> dict[Any, TermColumn]:
    """Return the column for each of a term's `levels`, as `labels_of` gave them."""
    if isinstance(term, Interaction):
        first = term_columns(rows, term.first, [pair[0] for pair in levels])
        second = term_columns(rows, term.second, [pair[1] for pair in levels])
        return {pair: _multiplied(first[pair[0]], second[pair[1]]) for pair in levels}
    if isinstance(term, Spline):
        basis = term.basis(rows[term.column].to_numpy(float))
        return {level: TermColumn(basis[:, level], []) for level in levels}
    values = rows[term]
    if is_numeric(values):
        sides = [("one of the two groups", member) for member in groups_made_by(values)]
        return {"": TermColumn(values.to_numpy(float), sides)}
    codes, present = levels_of(values)
    # The labels were read before incomplete rows went, which may have taken the reference level.
    reference = ("the reference level", (codes == 0) & (present[0] not in levels))
    members = {key: codes == (present.index(key) if key in present else -1) for key in levels}
    return {
        level: TermColumn(member, [reference, ("this level", member)])
        for level, member in members.items()
    }


def _multiplied(first: TermColumn, second: TermColumn) -> TermColumn:
    cells = [
        ("one combination of levels", one & other)
        for (_, one), (_, other) in product(first.groups, second.groups)
    ]
    return TermColumn(first.values * second.values, cells or first.groups or second.groups)


def adjuster_columns(rows: pd.DataFrame, adjust: Adjusters) -> list[np.ndarray]:
    """Return the adjusters' columns, some of which may be constant or redundant."""
    columns: list[np.ndarray] = []
    for item in adjust:
        if isinstance(item, Spline):
            values = rows[item.column].to_numpy(float)
            knots = np.array(item.knots) if item.knots else choose_knots(values, item.df)
            if item.by is None:
                columns.extend(natural_basis(values, knots).T)
                continue
            basis = with_constant(values, knots).T
            for member in _members(rows[item.by]):
                columns.extend(basis * member)
        elif is_numeric(rows[item]):
            values = rows[item].to_numpy(float)
            # Subtracting a value that occurs keeps a constant column exactly zero.
            columns.append(values - values[0])
        else:
            columns.extend(_members(rows[item])[1:])
    return columns


def groups_made_by(values: pd.Series) -> list[np.ndarray]:
    """Return a mask for each group of a categorical or two-valued column, and otherwise none."""
    if not is_numeric(values):
        return _members(values)
    numbers = values.to_numpy(float)
    low, high = numbers == numbers.min(), numbers == numbers.max()
    return [low, high] if (low ^ high).all() else []


def _members(values: pd.Series) -> list[np.ndarray]:
    codes, _ = levels_of(values)
    present = np.flatnonzero(np.bincount(codes)).tolist()
    if len(present) > MOST_LEVELS:
        raise NotEstimable(f"a covariate has more than {MOST_LEVELS} levels")
    return [codes == code for code in present]
