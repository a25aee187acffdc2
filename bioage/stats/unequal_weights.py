"""Keeps tests honest when a few heavily weighted people carry an estimate.

A survey's variance is a sum over people. If a handful dominate that sum it is noisy, and since the
model bends towards them it is also too small, so the usual test rejects a true null far too often.
Standard errors stay those of R's survey package. The degrees of freedom fall instead, and where
even those are too few there is no estimate. Residuals play no part in the rule, so it can't select
results by their size. benchmarks/unequal_weights.py measures it.
"""

from typing import NamedTuple

import numpy as np

from bioage.stats.design import Sample
from bioage.stats.model_matrix import ModelMatrix
from bioage.stats.terms import Label
from bioage.stats.tidy import NotEstimable

FEWEST_EFFECTIVE_DF = 3
ENOUGH_EFFECTIVE_DF = 60  # From here on, an interval would widen by under 2%.


class Allowance(NamedTuple):
    """The degrees of freedom that replace a model's own for one coefficient, and the reason."""

    df: float
    note: str


def allowances(
    sample: Sample, matrix: ModelMatrix, df: float
) -> tuple[dict[Label, Allowance], dict[Label, str]]:
    """Return the coefficients that have fewer than `df` degrees of freedom, and those refused."""
    allowed: dict[Label, Allowance] = {}
    refused: dict[Label, str] = {}
    if not sample.has_unequal_weights:
        return allowed, refused
    solved = np.linalg.inv(matrix.gram) @ matrix.x.T
    leverage = matrix.weights * np.einsum("ji,ji->i", solved, matrix.x.T)
    for label, column in matrix.position.items():
        try:
            found = allowance(
                sample, matrix.weights * solved[column], leverage, df, matrix.rarer_side
            )
        except NotEstimable as why:
            refused[label] = str(why)
            continue
        if found.df < df:
            allowed[label] = found
    return allowed, refused


def allowance(
    sample: Sample,
    lever: np.ndarray,
    leverage: np.ndarray,
    df: float,
    events: np.ndarray | None = None,
) -> Allowance:
    """Return the degrees of freedom for the estimate `lever @ outcome`, or raise `NotEstimable`.

    `leverage` is each row's pull on its own fitted value, and `df` is what the design would give.
    For a weighted mean, both arrays are the rows' shares of the weight.
    """
    if not sample.has_unequal_weights:
        return Allowance(df, "")
    shares = sample.by_person(lever) ** 2
    shares /= shares.sum()
    noise = shares @ shares  # One over Satterthwaite's degrees of freedom.
    if events is not None:
        # A rare event's squared residuals vary more than a normal outcome's, by their kurtosis.
        rarer = min(sample.people(events) / sample.people(), 0.5)
        noise *= 1 / (2 * rarer * (1 - rarer)) - 1
    # The variance falls short by between one and two times the average leverage. Adding two
    # thirds of that to 1 / df widens a 95% interval by enough to make up for it.
    effective = 1 / (noise + shares @ sample.by_person(leverage) * 2 / 3)
    if effective >= min(df, ENOUGH_EFFECTIVE_DF):
        return Allowance(df, "")
    size = f"effective sample size {sample.effective_size():,.0f}"
    if effective < FEWEST_EFFECTIVE_DF:
        few = "people" if events is None else "events"
        raise NotEstimable(f"with such unequal weights, too few {few} carry the estimate; {size}")
    return Allowance(effective, f"widened for unequal weights; {size}")
