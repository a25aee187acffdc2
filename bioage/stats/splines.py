"""Natural cubic splines in numpy alone, as saved clocks need them."""

import numpy as np

ROWS_PER_DF = 30


def choose_knots(values: np.ndarray, df: int) -> np.ndarray:
    """Return the knots of R's `ns(values, df)`, or fewer where rows or distinct values are few."""
    if not len(values):
        return np.zeros(1)
    df = max(1, min(df, len(values) // ROWS_PER_DF))
    # Sorting first is quicker than the several partitions that `quantile` makes.
    return np.unique(np.quantile(np.sort(values), np.linspace(0, 1, df + 1)))


def natural_basis(values: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Return one column fewer than there are knots, without a constant. The first is linear."""
    if len(knots) < 2:
        return np.empty((len(values), 0))
    span = knots[-1] - knots[0]
    x, knots = (values - knots[0]) / span, (knots - knots[0]) / span
    beyond = np.maximum(x - knots[:, None], 0)
    cubes = beyond * beyond * beyond
    ramps = (cubes[:-1] - cubes[-1]) / (1 - knots[:-1, None])
    return np.vstack([x, ramps[:-1] - ramps[-1]]).T


def with_constant(values: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Return a column of ones, and then the natural basis."""
    return np.vstack([np.ones(len(values)), natural_basis(values, knots).T]).T
