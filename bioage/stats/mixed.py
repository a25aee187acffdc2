"""Linear mixed models for repeat visits: lme4's `(1 | person)` and `(time | person)`, by REML.

>>> fit_mixed(visits, "acceleration", "years", ["sex"], design, person="id", slope="years")
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, special

from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.fit import NOT_CONVERGED, Fit, term_selector
from bioage.stats.mixed_likelihood import RestrictedLikelihood, Solution, relative_covariance
from bioage.stats.model_matrix import model_matrix
from bioage.stats.terms import Adjusters, Label, Terms, as_list, columns_of, labels_of
from bioage.stats.tidy import NotEstimable, Row, exponentiated, interval, result

FEWEST_REPEATING = 10  # People with two visits for an intercept, and with three for a slope.
_STEP = 1e-5
_AT_ZERO = "no interval, as the estimate is close to zero"


@dataclass(frozen=True)
class MixedFit:
    """A fitted mixed model.

    fixed: the coefficients of the terms.
    covariance: that of people's intercepts and slopes. The slopes' is zero if none were fitted.
    icc: the share of variance at time zero that lies between people, without an interval.
    slope_sd: the standard deviation of people's slopes.
    """

    fixed: Fit
    covariance: np.ndarray
    residual_variance: float
    icc: Row
    slope_sd: Row


def fit_mixed(
    frame: pd.DataFrame,
    outcome: str,
    terms: Terms,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    *,
    person: str,
    slope: str | None = None,
    robust: bool = False,
) -> MixedFit:
    """Return the model with an intercept for each `person`, and a slope on the column `slope`.

    Slopes are left out unless enough people have three visits. Errors are the model's, as in
    lme4, with degrees of freedom from the number of people. They are sandwich errors under a
    survey or family design, or if `robust`. A person's weight is the mean of their visits'.
    """
    labels = labels_of(frame, as_list(terms))
    if not design.cluster:
        design = Design.of(
            frame,
            design.sampling_units,
            person=person,
            weight=design.weight,
            stratum=design.stratum,
            psu=design.psu,
        )
    needed = [outcome, person, *filter(None, [slope]), *columns_of([*as_list(terms), *adjust])]
    sample = design.sample(frame, needed)
    robust = robust or design.is_survey or design.cluster != person
    try:
        return _fit(sample, outcome, labels, adjust, person, slope, robust)
    except NotEstimable as why:
        failed = Fit.failed(labels, sample.n, dict.fromkeys(labels, str(why)), {})
        nothing = result(sample.n, str(why))
        return MixedFit(failed, np.full((2, 2), np.nan), np.nan, nothing, nothing)


def _fit(
    sample: Sample,
    outcome: str,
    labels: Sequence[Label],
    adjust: Adjusters,
    person: str,
    slope: str | None,
    robust: bool,
) -> MixedFit:
    who = pd.factorize(sample.rows[person])[0]
    visits = np.bincount(who)
    if (visits > 1).sum() < FEWEST_REPEATING:
        raise NotEstimable("too few people with a repeat visit")
    matrix = model_matrix(sample, labels, adjust)
    x, y = matrix.x, sample.values(outcome) - sample.values(outcome).mean()
    time = sample.values(slope) if slope else np.zeros(sample.n)
    has_slopes = bool(np.ptp(time) > 0 and (visits > 2).sum() >= FEWEST_REPEATING)
    # The optimiser works best with time centred and of unit size.
    centre, scale = (time.mean(), time.std()) if has_slopes else (0.0, 1.0)
    time, to_time_zero = (time - centre) / scale, np.array([[1, -centre / scale], [0, 1 / scale]])
    if np.abs(y - (np.bincount(who, y) / visits)[who]).max() <= 1e-9 * y.std():
        raise NotEstimable("nobody's value changes between visits")

    weights = np.bincount(who, sample.weights) / visits
    likelihood = RestrictedLikelihood(x, y, time, who, weights)
    factor = _minimise(likelihood, np.array([1.0, 0.0, 0.5] if has_slopes else [1.0]))
    best, selector = likelihood.solve(factor), term_selector(labels, matrix)

    # Only what is constant within people uses up their degrees of freedom.
    first_rows = np.unique(who, return_index=True)[1]
    between = int((x == x[first_rows][who]).all(axis=0).sum())
    df: float = max(len(visits) - between, 1)
    note, covariance = "", best.residual_variance * selector @ best.bread @ selector.T
    if robust:
        residual = y - x @ best.coefficients - best.effects[0][who] - best.effects[1][who] * time
        influence = (weights[who] * residual)[:, None] * (x @ (best.bread @ selector.T))
        covariance = sample.covariance(influence) * len(visits) / df
        df, note = sample.residual_df(between)
    fixed = Fit.of(sample, matrix, labels, selector @ best.coefficients, covariance, df, note=note)

    def relative(at: np.ndarray) -> np.ndarray:
        return to_time_zero @ relative_covariance(at) @ to_time_zero.T

    spread = _VarianceIntervals(likelihood, factor, sample)
    icc = result(sample.n, estimate=1 - 1 / (1 + relative(factor)[0, 0]))
    slope_sd = result(sample.n, "too few people with three visits")
    if has_slopes:
        slope_sd = spread.of(lambda at, variance: np.sqrt(variance * relative(at)[1, 1]))
    variance = best.residual_variance
    return MixedFit(fixed, variance * relative(factor), variance, icc, slope_sd)


def icc_interval(icc: float, people: float) -> Row:
    """Return the exact interval of an ICC of two visits each, from the F distribution."""
    ratios = (1 + icc) / (1 - icc) * special.fdtri(people - 1, people - 1, [0.025, 0.975])
    low, high = np.clip(1 - 2 / (ratios + 1), 0, None)
    return {"ci_low": low, "ci_high": high}


def _minimise(likelihood: RestrictedLikelihood, start: np.ndarray) -> np.ndarray:
    size = likelihood.residual_df

    def objective(factor: np.ndarray) -> tuple[float, np.ndarray]:
        found = likelihood.solve(factor)
        return found.deviance / size, found.gradient / size

    with np.errstate(invalid="ignore", divide="ignore"):
        found = optimize.minimize(objective, start, jac=True, method="BFGS", tol=1e-8)
    # BFGS calls it a failure when rounding stops it, however close it is, so the gradient decides.
    if not np.abs(found.jac).max() < 1e-4 or not np.isfinite(found.fun):
        raise NotEstimable(NOT_CONVERGED)
    return found.x


class _VarianceIntervals:
    """Wald intervals on the log scale, from the curvature of the restricted likelihood."""

    def __init__(
        self, likelihood: RestrictedLikelihood, factor: np.ndarray, sample: Sample
    ) -> None:
        self._n, self._df = sample.n, likelihood.residual_df
        self._points = [factor, *(factor + _STEP * np.eye(len(factor)))]
        self._solutions: list[Solution] = [likelihood.solve(point) for point in self._points]
        gradients = np.array([each.gradient for each in self._solutions])
        self._covariance = 2 * np.linalg.pinv((gradients[1:] - gradients[0]) / _STEP)
        # Unequal weights leave fewer effective people than the likelihood counts.
        self._design_effect = sample.people() / sample.effective_size()

    def of(self, quantity: Callable[[np.ndarray, float], float]) -> Row:
        """Return the row of a positive quantity, given the factor and the residual variance."""
        variances = [each.residual_variance for each in self._solutions]
        values = list(map(quantity, self._points, variances))
        with np.errstate(divide="ignore", invalid="ignore"):
            slopes = np.log(np.divide(values[1:], values[0])) / _STEP
            power = np.log(quantity(self._points[0], np.e * variances[0]) / values[0])
            variance = slopes @ self._covariance @ slopes + 2 * power**2 / self._df
            se = np.sqrt(variance * self._design_effect)
        if not special.ndtri(0.975) * se < np.log(100):
            return result(self._n, _AT_ZERO, estimate=float(values[0]))
        return exponentiated(interval(np.log(values[0]), se, self._n))
