"""From terms and adjusters to a model's matrix, with the reason for whatever can't be estimated.

Every rule about too few people or events counts people, however many visits each has made.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioage.stats.design import Sample
from bioage.stats.terms import (
    FEWEST_EVENTS,
    Adjusters,
    Label,
    TermColumn,
    adjuster_columns,
    columns_of,
    groups_made_by,
    term_columns,
)
from bioage.stats.tidy import FEWEST_PEOPLE, NotEstimable

FEWEST_EVENTS_IN_LEVEL = 5
EVENTS_FOR_EACH_COEFFICIENT = 2
_ROWS_IN_BLOCK = 2048
# The rows on each side of an outcome, under the words for having too few of them.
type Outcomes = dict[str, np.ndarray]


@dataclass(frozen=True)
class ModelMatrix:
    """Full-rank columns of unit scale: the constant, the adjusters, then the terms.

    `position` has each estimated label's column, and `refused` says why a label gets no number.
    `gram` is the weighted cross-products, and `rarer_side` marks the rows with an event, or
    those without one if a binary outcome has fewer of them.
    """

    x: np.ndarray
    weights: np.ndarray
    scale: np.ndarray
    gram: np.ndarray
    rarer_side: np.ndarray | None
    position: dict[Label, int]
    refused: dict[Label, str]


def model_matrix(
    sample: Sample,
    labels: Sequence[Label],
    adjust: Adjusters,
    events: np.ndarray | None = None,
    binary: bool = False,
) -> ModelMatrix:
    """Return the model's matrix, or raise `NotEstimable` if nothing in it can be estimated.

    `events` marks the rows that have any. With `binary`, rows without them must occur too.
    """
    if not sample.n:
        raise NotEstimable("too few people: nobody has every value that the model needs")
    if sample.people() < 2 * FEWEST_PEOPLE:
        raise NotEstimable("too few people")
    if sample.df < 1:
        raise NotEstimable("too few sampling units")
    outcomes: Outcomes = {} if events is None else {"too few events": events}
    if binary and events is not None:
        outcomes["too few people without the outcome"] = ~events
    columns = columns_of([*dict.fromkeys(term for term, _ in labels), *adjust])
    used = _informative(sample.rows, columns, outcomes)
    for shortage, outcome in outcomes.items():
        if sample.people(outcome) < FEWEST_EVENTS:
            raise NotEstimable(shortage)
    if any(sample.people(outcome & used) < FEWEST_EVENTS for outcome in outcomes.values()):
        raise NotEstimable("the outcome is separated")

    estimated, refused = _estimable_columns(sample, labels, outcomes, used)
    nuisance = [np.ones(sample.n), *adjuster_columns(sample.rows, adjust)]
    x = np.array([*nuisance, *estimated.values()], dtype=float).T
    weights = sample.weights * used
    gram = weighted_gram(x, weights)
    keep = independent_columns(gram)
    size = int(keep.sum())
    if sample.people(used) < size + FEWEST_PEOPLE:
        raise NotEstimable("too few people for this many covariates")
    if not keep[len(nuisance) :].all():
        raise NotEstimable("the term is constant, or determined by the other columns")
    for shortage, outcome in outcomes.items():
        if sample.people(outcome & used) < EVENTS_FOR_EACH_COEFFICIENT * (size - 1):
            raise NotEstimable(f"{shortage} for this many covariates")
    scale = np.sqrt(np.diag(gram)[keep] / weights.sum())
    x = x if keep.all() else x.T[keep].T
    x /= scale
    gram = gram[np.ix_(keep, keep)] / np.outer(scale, scale)
    position = {label: j for j, label in enumerate(estimated, start=size - len(estimated))}
    rarer_side = min(outcomes.values(), key=sample.people, default=None)
    return ModelMatrix(x, weights, scale, gram, rarer_side, position, refused)


def weighted_gram(x: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the weighted cross-products of the columns of `x`."""
    gram = np.zeros((x.shape[1], x.shape[1]))
    # A block at a time stays in the processor's cache, and needs no copy of the whole matrix.
    for start in range(0, len(x), _ROWS_IN_BLOCK):
        rows = slice(start, start + _ROWS_IN_BLOCK)
        gram += (x[rows].T * weights[rows]) @ x[rows]
    return gram


def independent_columns(gram: np.ndarray) -> np.ndarray:
    """Return which columns add something to those before them, given their cross-products."""
    left = gram.copy()
    keep = np.zeros(len(gram), dtype=bool)
    for j in range(len(gram)):
        keep[j] = left[j, j] > 1e-10 * gram[j, j]
        if keep[j]:
            left -= np.outer(left[:, j], left[j] / left[j, j])
    return keep


def _informative(rows: pd.DataFrame, columns: list[str], outcomes: Outcomes) -> np.ndarray:
    """False in a level without events.

    Its coefficient runs off to infinity, where its rows say nothing about the others. Giving them
    no weight reaches the same limit at once.
    """
    informative = np.ones(len(rows), dtype=bool)
    for column in dict.fromkeys(columns if outcomes else []):
        for member in groups_made_by(rows[column]):
            if not all((member & outcome).any() for outcome in outcomes.values()):
                informative &= ~member
    return informative


def _estimable_columns(
    sample: Sample, labels: Sequence[Label], outcomes: Outcomes, used: np.ndarray
) -> tuple[dict[Label, np.ndarray], dict[Label, str]]:
    """A level that is too small to report keeps its column, or it would join the reference."""
    columns, refused = {}, {}
    for term in dict.fromkeys(term for term, _ in labels):
        levels = [level for other, level in labels if other == term]
        for level, column in term_columns(sample.rows, term, levels).items():
            if why := _shortage(sample, column, outcomes, used):
                refused[term, level] = why
            if all((member & used).any() for _, member in column.groups):
                columns[term, level] = column.values - float(column.values[0])
    return ({} if len(refused) == len(labels) else columns), refused


def _shortage(sample: Sample, column: TermColumn, outcomes: Outcomes, used: np.ndarray) -> str:
    for where, member in column.groups:
        if sample.people(member) < FEWEST_PEOPLE:
            return f"too few people in {where}"
        counts = {why: sample.people(member & side & used) for why, side in outcomes.items()}
        if 0 in counts.values():
            return f"the outcome is separated: it never varies in {where}"
        for shortage, count in counts.items():
            if count < FEWEST_EVENTS_IN_LEVEL:
                return f"{shortage} in {where}"
    return ""
