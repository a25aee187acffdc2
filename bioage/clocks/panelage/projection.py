"""The best linear stand-in for a score, from whichever markers each person has.

If a score is `columns @ coefficients`, its least-squares projection on the measured columns needs
only their covariance. That takes one small solve for each pattern of missing markers.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

COLUMNS_PER_MARKER = 2
_MOST_CELLS = 2**20  # In one batch of equations.


@dataclass(frozen=True)
class Projection:
    """Several scores, projected on the markers of each pattern.

    Attributes:
        pattern: The number of each person's pattern of missing markers.
        coefficients: By pattern, score and column. They are zero for what the pattern lacks.
        explained: The covariance of the projected scores, by pattern.
    """

    pattern: np.ndarray
    coefficients: np.ndarray
    explained: np.ndarray


def project(covariance: np.ndarray, with_scores: np.ndarray, measured: np.ndarray) -> Projection:
    """Return the projections for people who have the markers that are true in `measured`.

    `covariance` is that of those markers' columns, and `with_scores` has a row for each score,
    which holds its covariance with each column.
    """
    packed = np.ascontiguousarray(np.packbits(measured, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
    present = np.repeat(measured[first], COLUMNS_PER_MARKER, axis=1)

    # It is quicker to solve for whichever are fewer, the columns present or those missing.
    is_sparse = present.mean(axis=1) < 0.5
    precision = np.linalg.inv(covariance)
    complete = with_scores @ precision
    lost = _solve_among(precision, complete, ~present & ~is_sparse[:, None])
    coefficients = complete - np.tensordot(lost, precision, axes=1)
    coefficients[is_sparse] = _solve_among(covariance, with_scores, present[is_sparse])
    return Projection(pattern, coefficients, np.tensordot(coefficients, with_scores.T, axes=1))


def fill_missing(covariance: np.ndarray, columns: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """Return the columns, with each missing marker's zeros replaced by their projection."""
    precision, filled = np.linalg.inv(covariance), columns.copy()
    missing = np.repeat(~measured, COLUMNS_PER_MARKER, axis=1)
    pull = columns @ precision
    for rows, places in _by_count(missing):
        blocks = precision[places[:, :, None], places[:, None, :]]
        filled[rows, places] = -np.linalg.solve(blocks, pull[rows, places][..., None])[..., 0]
    return filled


def _solve_among(matrix: np.ndarray, targets: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """For each row of `chosen`, solve the equations of those columns alone, leaving others zero."""
    solved = np.zeros((len(chosen), *targets.shape))
    for rows, places in _by_count(chosen):
        blocks = matrix.take(places[:, :, None] * len(matrix) + places[:, None, :])
        solved[rows, :, places] = np.linalg.solve(blocks, targets.T[places])
    return solved


def _by_count(chosen: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield rows that chose equally many columns, and those columns, to be solved at once."""
    counts = chosen.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        rows = np.flatnonzero(counts == count)
        for batch in np.array_split(rows, 1 + len(rows) * count**2 // _MOST_CELLS):
            yield batch[:, None], np.nonzero(chosen[batch])[1].reshape(len(batch), count)
