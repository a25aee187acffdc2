"""Keeps tests honest when a few heavily weighted people carry an estimate.

A survey's variance is a sum over people. If a handful dominate that sum it is noisy, and since the
model bends towards them it is also too small, so the usual test rejects a true null far too often.
Standard errors stay those of R's survey package. The degrees of freedom fall instead, and where
even those are too few there is no estimate. Residuals play no part in the rule, so it can't select
results by their size. benchmarks/unequal_weights.py measures it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bioage.stats.design import Sample
from bioage.stats.model_matrix import ModelMatrix
from bioage.stats.terms import Label
from bioage.stats.tidy import FEWEST_PEOPLE, NotEstimable

FEWEST_EFFECTIVE_DF = 3
ENOUGH_EFFECTIVE_DF = 60  # From here on, an interval would widen by under 2%.


class Allowance(NamedTuple):
    """The degrees of freedom that replace a model's own for one coefficient, and the reason."""

    df: float
    note: str


@dataclass(frozen=True)
class Levers:
    """How much each row's outcome moves each of a model's coefficients, by its label."""

    sample: Sample
    by_label: dict[Label, np.ndarray]
    leverage: np.ndarray
    rarer_side: np.ndarray | None

    @classmethod
    def of(cls, sample: Sample, matrix: ModelMatrix) -> "Levers":
        """Return the levers of a model. There are none to allow for if weights are equal."""
        if not sample.has_unequal_weights:
            return cls(sample, {}, np.zeros(0), None)
        solved = np.linalg.inv(matrix.gram) @ matrix.x.T
        leverage = matrix.weights * np.einsum("ji,ji->i", solved, matrix.x.T)
        by_label = {
            label: matrix.weights * solved[column] / matrix.scale[column]
            for label, column in matrix.position.items()
        }
        return cls(sample, by_label, leverage, matrix.rarer_side)

    def allowance(self, contrast: dict[Label, float], df: float) -> Allowance:
        """Return the degrees of freedom of a weighted sum of coefficients, as `allowance` does."""
        if not self.by_label:
            return Allowance(df, "")
        lever = np.sum(
            [weight * self.by_label[label] for label, weight in contrast.items()], axis=0
        )
        return allowance(self.sample, lever, self.leverage, df, self.rarer_side)


def allowance(
    sample: Sample,
    lever: np.ndarray,
    leverage: np.ndarray,
    df: float,
    events: np.ndarray | None = None,
    among: np.ndarray | None = None,
) -> Allowance:
    """Return the degrees of freedom for the estimate `lever @ outcome`, or raise `NotEstimable`.

    `leverage` is each row's pull on its own fitted value, and `df` is what the design would give.
    For a weighted mean, both arrays are the rows' shares of the weight. `among` marks the rows
    that the estimate uses, if it leaves some out.
    """
    if not sample.has_unequal_weights:
        return Allowance(df, "")
    effective = effective_df(sample, lever, leverage, events)
    if effective >= min(df, ENOUGH_EFFECTIVE_DF):
        return Allowance(df, "")
    size = f"effective sample size {sample.effective_size(among):,.0f}"
    if effective >= FEWEST_EFFECTIVE_DF:
        return Allowance(effective, f"widened, as few people carry the estimate; {size}")
    # A few extreme values of a term are no fault of the weights, and only widen the interval.
    lever, leverage = (_without_extremes(values, sample.weights) for values in (lever, leverage))
    if effective_df(sample, lever, leverage, events) >= FEWEST_EFFECTIVE_DF:
        return Allowance(
            min(df, FEWEST_EFFECTIVE_DF), "widened, as extreme values carry the estimate"
        )
    few = "people" if events is None else "events"
    raise NotEstimable(f"with such unequal weights, too few {few} carry the estimate; {size}")


def effective_df(
    sample: Sample, lever: np.ndarray, leverage: np.ndarray, events: np.ndarray | None
) -> float:
    """Return how many degrees of freedom the variance of `lever @ outcome` really has."""
    shares = sample.by_person(lever) ** 2
    shares /= shares.sum()
    noise = shares @ shares  # One over Satterthwaite's degrees of freedom.
    if events is not None:
        # A rare event's squared residuals vary more than a normal outcome's, by their kurtosis.
        rarer = min(sample.people(events) / sample.people(), 0.5)
        noise *= 1 / (2 * rarer * (1 - rarer)) - 1
    # The variance falls short by between one and two times the average leverage. Adding two
    # thirds of that to 1 / df widens a 95% interval by enough to make up for it.
    return 1 / (noise + shares @ sample.by_person(leverage) * 2 / 3)


def _without_extremes(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each unit of weight, no row's value is larger than the fifth largest."""
    per_weight = np.abs(values) / weights
    return np.sign(values) * weights * np.minimum(per_weight, np.sort(per_weight)[-FEWEST_PEOPLE])
