"""Keeps tests honest when a few heavily weighted people carry an estimate.

A survey's standard error is a sum over people. If a handful dominate that sum, it is both noisy
and too small, and the usual test rejects a true null far too often. Standard errors stay those of
R's survey package. What changes is the degrees of freedom, which become Satterthwaite's for that
sum; where even those are too few, there is no estimate. The outcome's values play no part, so
the rule can't select results by their size. benchmarks/unequal_weights.py measures it.
"""

from typing import NamedTuple

import numpy as np

from bioage.stats.design import Sample
from bioage.stats.model_matrix import ModelMatrix
from bioage.stats.terms import Label

FEWEST_EFFECTIVE_DF = 4
ENOUGH_EFFECTIVE_DF = 30


class Allowance(NamedTuple):
    """The degrees of freedom that replace a model's own for one coefficient, and the reason."""

    df: float
    note: str


def allowances(
    sample: Sample, matrix: ModelMatrix, df: float
) -> tuple[dict[Label, Allowance], dict[Label, str]]:
    """Return the coefficients that have fewer than `df` degrees of freedom, and those refused."""
    if np.ptp(sample.weights) == 0:
        return {}, {}
    columns = list(matrix.position.values())
    levers = matrix.weights[:, None] * (matrix.x @ np.linalg.inv(matrix.gram)[:, columns])
    found = effective_df(sample, levers, matrix.events)
    allowed, refused = {}, {}
    for label, effective in zip(matrix.position, found, strict=True):
        if effective < FEWEST_EFFECTIVE_DF:
            refused[label] = too_unequal(sample)
        elif effective < min(df, ENOUGH_EFFECTIVE_DF):
            allowed[label] = Allowance(effective, "the interval is widened for unequal weights")
    return allowed, refused


def effective_df(
    sample: Sample, levers: np.ndarray, events: np.ndarray | None = None
) -> np.ndarray:
    """Return Satterthwaite's degrees of freedom for each estimate `levers.T @ outcome`."""
    shares = sample.by_person(levers) ** 2
    df = shares.sum(axis=0) ** 2 / (shares * shares).sum(axis=0)
    if events is None:
        return df
    # Squared residuals of a rare event vary more than a normal outcome's, by their kurtosis.
    rate = sample.people(events) / sample.people()
    spread = min(rate, 0.5) * (1 - min(rate, 0.5))
    return df * 2 / (1 / spread - 2)


def too_unequal(sample: Sample) -> str:
    """Return the reason for giving no estimate, with the effective size of the sample."""
    size = f"{sample.effective_size():,.0f}"
    return f"a few people carry too much of the weight (the effective sample size is {size})"
