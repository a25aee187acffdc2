"""Penalised Cox models for prediction. Their target's columns are time in years and event."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator

from bioage.clocks.folds import sample_rows
from bioage.stats.fit import maximise
from bioage.stats.partial_likelihood import PartialLikelihood
from bioage.stats.risk_sets import onwards
from bioage.stats.splines import choose_knots, natural_basis
from bioage.stats.tidy import NotEstimable

MOST_ROWS = 100_000
# Too small to shrink anything, but it keeps a constant or separating column finite.
SLIGHT_PENALTY = 0.1


class SplineRisk(BaseEstimator):
    """A Cox model of natural splines. The target's columns are time and event.

    `splines` pairs each input that it uses, by position, with its degrees of freedom; 1 is a line.
    Predictions are log hazards centred on the training rows' mean, so that folds can be pooled.
    They are missing if the fit fails.
    """

    def __init__(self, splines: tuple[tuple[int, int], ...] = (), random_state: int = 0) -> None:
        self.splines = splines
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, follow_up: np.ndarray) -> "SplineRisk":
        """Fit the model to at most `MOST_ROWS` of the rows, and return it."""
        rows = sample_rows(len(inputs), MOST_ROWS, self.random_state)
        inputs, follow_up = inputs[rows], follow_up[rows]
        self.bases_ = {
            column: _WhitenedSpline(inputs[:, column], df) for column, df in self.splines
        }
        basis = self._basis(inputs)
        penalties = np.full(basis.shape[1], SLIGHT_PENALTY)
        try:
            self.coefficients_ = ridge_cox(basis, follow_up, penalties)
        except NotEstimable:
            self.coefficients_ = penalties + np.nan
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return each row's log hazard."""
        return self._basis(inputs) @ self.coefficients_

    def _basis(self, inputs: np.ndarray) -> np.ndarray:
        return np.hstack([basis(inputs[:, column]) for column, basis in self.bases_.items()])


class _WhitenedSpline:
    """A natural spline whose columns are uncorrelated with unit variance: a line, then bends."""

    def __init__(self, values: np.ndarray, df: int) -> None:
        self.knots = choose_knots(values, df if len(np.unique(values)) > df else 1)
        basis = natural_basis(values, self.knots)
        self.centre = basis.mean(axis=0)
        covariance = (basis - self.centre).T @ (basis - self.centre) / len(values)
        root = np.linalg.cholesky(covariance + 1e-12 * np.eye(len(covariance)))
        self.whitening = np.linalg.inv(root).T

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return (natural_basis(values, self.knots) - self.centre) @ self.whitening


def ridge_cox(
    basis: np.ndarray,
    follow_up: np.ndarray,
    penalties: np.ndarray,
    half_weight_years: float = np.inf,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """Return the coefficients of a Cox model with a ridge penalty on each.

    An event's weight falls with its time, to a half at `half_weight_years`, and averages one.
    """
    if not len(penalties):
        return np.zeros(0)
    time = follow_up[:, 0]
    likelihood = PartialLikelihood(basis, time, follow_up[:, 1] > 0, np.ones(len(basis)))
    weight = 1 / (1 + time[likelihood.events] / half_weight_years)
    weight /= weight.mean()

    def penalised(coefficients: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        sets, pull = likelihood.risk_sets(coefficients), penalties * coefficients
        value = weight @ np.log(sets.risk[likelihood.events] * sets.hazard)
        return (
            value - pull @ coefficients / 2,
            likelihood.score(sets, weight) - pull,
            likelihood.information(sets, weight) + np.diag(penalties),
        )

    start = np.zeros(len(penalties)) if start is None else start
    return maximise(penalised, start, range(len(penalties)))


def baseline_hazard(
    log_hazard: np.ndarray, follow_up: np.ndarray, horizons: Sequence[float]
) -> np.ndarray:
    """Return Breslow's cumulative hazard at each horizon within follow-up, at a log hazard of 0."""
    times, slot = np.unique(follow_up[:, 0], return_inverse=True)
    at_risk = onwards(np.bincount(slot, np.exp(log_hazard)))
    steps = np.bincount(slot, follow_up[:, 1]) / at_risk
    return np.array([steps[times <= h].sum() if h <= times[-1] else np.nan for h in horizons])
