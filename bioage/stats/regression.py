"""Linear, logistic and Poisson regression under any design.

>>> regress(people, "diabetes", "acceleration", [Spline("age"), "sex"], design, "logistic")
"""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.fit import Fit, invert, maximise, term_selector
from bioage.stats.model_matrix import ModelMatrix, model_matrix, weighted_gram
from bioage.stats.terms import (
    Adjusters,
    Label,
    Terms,
    as_list,
    columns_of,
    labels_of,
)
from bioage.stats.tidy import NotEstimable, Row

Family = Literal["linear", "logistic", "poisson"]


def regress(
    frame: pd.DataFrame,
    outcome: str,
    terms: Terms,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    family: Family = "linear",
) -> pd.DataFrame:
    """Return differences, odds ratios or rate ratios for `terms`, on complete cases.

    A numeric term gives one row, for one unit. Any other gives a row for each level against the
    first (a categorical's own order, otherwise sorted). A term may be a `Spline` or an
    `Interaction`. `adjust` holds column names and `Spline`s; those that are constant or
    redundant are dropped.

    Key: `term, level`. Extras: `events` (logistic and Poisson) and `dispersion` (Poisson).
    Errors for independent rows are HC3 (linear), the model's (logistic) or HC0 (Poisson, so
    overdispersion is allowed for); otherwise as R's `vcovCL` or `svyglm`.
    """
    return fit_regression(frame, outcome, terms, adjust, design, family).table()


def fit_regression(
    frame: pd.DataFrame,
    outcome: str,
    terms: Terms,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    family: Family = "linear",
) -> Fit:
    """Return the model of `regress` as a `Fit`, which also gives curves, contrasts and tests."""
    labels = labels_of(frame, as_list(terms))
    sample = design.sample(frame, [outcome, *columns_of([*as_list(terms), *adjust])])
    return _fit(sample, outcome, labels, adjust, family)


def fit_to_sample(
    sample: Sample, outcome: str, terms: Terms, adjust: Adjusters = (), family: Family = "linear"
) -> Fit:
    """Return the fit of `fit_regression` on a sample that is complete in all of these columns.

    Models that share a sample use the same people, and are spared working out its design again.
    """
    return _fit(sample, outcome, labels_of(sample.rows, as_list(terms)), adjust, family)


def _fit(
    sample: Sample, outcome: str, labels: Sequence[Label], adjust: Adjusters, family: Family
) -> Fit:
    y = sample.values(outcome)
    extras: Row = {} if family == "linear" else {"events": int(y.sum())}
    if family == "poisson":
        extras["dispersion"] = np.nan
    try:
        _check_outcome(y, family)
        events = None if family == "linear" else y > 0
        matrix = model_matrix(sample, labels, adjust, events, binary=family == "logistic")
        if not matrix.position:
            return Fit.failed(labels, sample.n, matrix.refused, extras)
        if family == "linear":
            return _linear(sample, labels, matrix, y)
        return _generalised(sample, labels, matrix, y, family, extras)
    except NotEstimable as why:
        return Fit.failed(labels, sample.n, dict.fromkeys(labels, str(why)), extras)


def _check_outcome(y: np.ndarray, family: Family) -> None:
    if family == "logistic" and not ((y == 0) | (y == 1)).all():
        raise NotEstimable("the outcome is not 0 or 1")
    if family == "poisson" and (y < 0).any():
        raise NotEstimable("the outcome has negative counts")
    if family == "linear" and len(y) > 1 and np.ptp(y) == 0:
        raise NotEstimable("the outcome never varies")


def least_squares(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, gram: np.ndarray, design: Design
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return coefficients, the bread, and scores such that influence is `scores * x @ bread`."""
    bread = invert(gram)
    coefficients = bread @ (x.T @ (weights * y))
    coefficients += bread @ (x.T @ (weights * (y - x @ coefficients)))  # Recovers lost digits.
    scores = corrected_scores(
        weights * (y - x @ coefficients),
        design,
        int(np.count_nonzero(weights)),
        x.shape[1],
        lambda: weights * np.einsum("ji,ji->i", bread @ x.T, x.T),
    )
    return coefficients, bread, scores


def corrected_scores(
    scores: np.ndarray,
    design: Design,
    rows: int,
    parameters: int,
    leverage: Callable[[], np.ndarray],
) -> np.ndarray:
    """Return a linear model's scores, enlarged for a small sample as the design's errors are."""
    if design.is_independent:
        room = 1 - leverage()
        # Someone alone in an adjuster's level is fitted exactly and sways nothing else.
        return np.divide(scores, room, out=np.zeros(len(scores)), where=room > 1e-7)
    return scores if design.is_survey else scores * np.sqrt((rows - 1) / (rows - parameters))


def _linear(sample: Sample, labels: Sequence[Label], matrix: ModelMatrix, y: np.ndarray) -> Fit:
    x, selector = matrix.x, term_selector(labels, matrix)
    coefficients, bread, scores = least_squares(x, y, matrix.weights, matrix.gram, sample.design)
    if np.abs(scores).max() < 1e-9 * y.std():
        raise NotEstimable("the outcome is determined exactly by the other columns")
    covariance = _sandwich(sample, scores[:, None] * (x @ (bread @ selector.T)))
    df: float
    df, note = (sample.n - x.shape[1] if sample.design.is_independent else sample.df), ""
    if sample.design.is_survey:
        df, note = sample.residual_df(x.shape[1])
    return Fit.of(sample, matrix, labels, selector @ coefficients, covariance, df, note=note)


def maximum_likelihood(
    matrix: ModelMatrix, y: np.ndarray, family: Family
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a logistic or Poisson model's coefficients, bread and fitted means.

    The means are those of the rows that have a weight in `matrix`. statsmodels gives the
    likelihood, and our solver tells separation from convergence.
    """
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM

    logistic, used = family == "logistic", matrix.weights > 0
    x, y, weights = (matrix.x if used.all() else matrix.x[used]), y[used], matrix.weights[used]
    distribution = families.Binomial() if logistic else families.Poisson()
    model = GLM(y, x, distribution, var_weights=weights, hasconst=True)

    def likelihood(coefficients: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        mean = model.predict(coefficients)
        information = weighted_gram(x, weights * distribution.variance(mean))
        gradient = x.T @ (weights * (y - mean))  # Both links are canonical.
        return -distribution.deviance(y, mean, weights) / 2, gradient, information

    start = np.zeros(x.shape[1])
    start[0] = distribution.link(np.average(y, weights=weights))
    coefficients = maximise(likelihood, start, list(matrix.position.values()))
    with np.errstate(over="ignore"):  # An adjuster's coefficient may have diverged.
        mean = model.predict(coefficients)
    return coefficients, invert(weighted_gram(x, weights * distribution.variance(mean))), mean


def _generalised(
    sample: Sample,
    labels: Sequence[Label],
    matrix: ModelMatrix,
    y: np.ndarray,
    family: Family,
    extras: Row,
) -> Fit:
    coefficients, bread, mean = maximum_likelihood(matrix, y, family)
    logistic, used = family == "logistic", matrix.weights > 0
    x, y, weights = (matrix.x if used.all() else matrix.x[used]), y[used], matrix.weights[used]
    selector = term_selector(labels, matrix)
    bread = bread @ selector.T
    if logistic and sample.design.is_independent:
        covariance = selector @ bread
    else:
        influence = np.zeros((sample.n, len(labels)))
        influence[used] = (weights * (y - mean))[:, None] * (x @ bread)
        covariance = _sandwich(sample, influence)
    if not logistic:
        pearson = weights @ ((y - mean) ** 2 / np.maximum(mean, 1e-300))
        extras = extras | {"dispersion": pearson / (len(y) - x.shape[1])}
    df, note = sample.residual_df(x.shape[1]) if sample.design.is_survey else (np.inf, "")
    estimates = selector @ coefficients
    return Fit.of(sample, matrix, labels, estimates, covariance, df, True, note, extras)


def _sandwich(sample: Sample, influence: np.ndarray) -> np.ndarray:
    return influence.T @ influence if sample.design.is_independent else sample.covariance(influence)
