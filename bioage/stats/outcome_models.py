"""Models that give each row's expected outcome, and how the mean of those moves with the data.

Mediation averages them over the participants with the exposure or the mediator changed. Each model
has one linear predictor, or two where an event competes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from bioage.stats.design import Sample
from bioage.stats.fit import invert, maximise, term_selector
from bioage.stats.follow_up import Spans
from bioage.stats.model_matrix import ModelMatrix, model_matrix
from bioage.stats.partial_likelihood import PartialLikelihood
from bioage.stats.regression import least_squares, maximum_likelihood
from bioage.stats.terms import Adjusters, Label
from bioage.stats.tidy import NotEstimable

# Within each of this many equal spans, two competing hazards are taken to keep one ratio.
SPANS_OF_TIME = 10


@dataclass(frozen=True)
class Predictor:
    """A fitted linear predictor, `x @ coefficients`.

    selector: takes all the coefficients to those of the terms, in their own units.
    influence: gives each row's influence on a weighted sum of all the coefficients.
    """

    x: np.ndarray
    coefficients: np.ndarray
    selector: np.ndarray
    influence: Callable[[np.ndarray], np.ndarray]

    @property
    def of_terms(self) -> np.ndarray:
        """The terms' coefficients."""
        return self.selector @ self.coefficients


class Expected(NamedTuple):
    """Each row's expected outcome, and its slope on each of the model's linear predictors.

    baseline_influence: each row's influence on their mean by way of the baseline hazards.
    """

    values: np.ndarray
    slopes: Sequence[np.ndarray]
    baseline_influence: np.ndarray | float = 0.0


@dataclass(frozen=True)
class OutcomeModel:
    """A fitted model. `expected` takes each predictor's shift, and each row's share of a mean."""

    matrix: ModelMatrix
    predictors: Sequence[Predictor]
    expected: Callable[[Sequence[np.ndarray], np.ndarray], Expected]
    note: str = ""


def linear_model(
    sample: Sample, outcome: str, labels: Sequence[Label], adjust: Adjusters
) -> OutcomeModel:
    """Return the model of an amount, or raise `NotEstimable`."""
    matrix, y = _matrix(sample, labels, adjust), sample.values(outcome)
    x = matrix.x
    coefficients, bread, scores = least_squares(x, y, matrix.weights, matrix.gram, sample.design)
    if np.ptp(y) == 0 or np.abs(scores).max() < 1e-9 * y.std():
        raise NotEstimable("the outcome or the mediator is determined exactly by other columns")
    selector, fitted = term_selector(labels, matrix), x @ coefficients
    predictor = Predictor(x, coefficients, selector, lambda onto: scores * (x @ (bread @ onto)))
    return OutcomeModel(
        matrix, [predictor], lambda shifts, _: Expected(fitted + shifts[0], [np.ones(sample.n)])
    )


def logistic_model(
    sample: Sample, outcome: str, labels: Sequence[Label], adjust: Adjusters
) -> OutcomeModel:
    """Return the model of the chance that `outcome` is 1, or raise `NotEstimable`."""
    y = sample.values(outcome)
    matrix = _matrix(sample, labels, adjust, y > 0, binary=True)
    coefficients, bread, _ = maximum_likelihood(matrix, y, "logistic")
    x, used = matrix.x, matrix.weights > 0
    log_odds = x @ coefficients
    scores = matrix.weights * (y - special.expit(log_odds))

    def expected(shifts: Sequence[np.ndarray], _: np.ndarray) -> Expected:
        # In a covariate's level where the outcome never varies, the model's limit is that outcome.
        chance = np.where(used, special.expit(log_odds + shifts[0]), y)
        return Expected(chance, [chance * (1 - chance)])

    selector = term_selector(labels, matrix)
    predictor = Predictor(x, coefficients, selector, lambda onto: scores * (x @ (bread @ onto)))
    return OutcomeModel(matrix, [predictor], expected)


def incidence_model(
    sample: Sample, spans: Spans, horizon: float, labels: Sequence[Label], adjust: Adjusters
) -> OutcomeModel:
    """Return the model of cumulative incidence by `horizon`, or raise `NotEstimable`.

    It joins a Cox model of the event to one of the competing event, if there is one.
    """
    matrix = _matrix(sample, labels, adjust, spans.event)
    if not (spans.event & (spans.time <= horizon)).any():
        raise NotEstimable("too few events")
    competes, note = bool(spans.competing.any()), ""
    edges = np.linspace(0, horizon, (SPANS_OF_TIME if competes else 1) + 1)[1:]
    hazards = [_Hazard(sample, spans.time, spans.event, edges, labels, matrix)]
    if competes:
        needed = set(matrix.position) - set(matrix.refused)
        competing, note = _competing_hazard(sample, spans, edges, labels, adjust, needed)
        hazards.append(competing)

    def expected(shifts: Sequence[np.ndarray], shares: np.ndarray) -> Expected:
        relative = [h.relative * np.exp(shift) for h, shift in zip(hazards, shifts, strict=True)]
        by_cause = [np.outer(h.baseline, r) for h, r in zip(hazards, relative, strict=True)]
        risk, rises = _cumulative_incidence(by_cause)
        parts = list(zip(hazards, relative, rises, strict=True))
        return Expected(
            risk,
            [h.baseline @ rise * r for h, r, rise in parts],
            sum(h.baseline_influence(rise @ (shares * r)) for h, r, rise in parts),
        )

    return OutcomeModel(matrix, [hazard.predictor for hazard in hazards], expected, note)


def _matrix(
    sample: Sample,
    labels: Sequence[Label],
    adjust: Adjusters,
    events: np.ndarray | None = None,
    binary: bool = False,
) -> ModelMatrix:
    matrix = model_matrix(sample, labels, adjust, events, binary)
    if not matrix.position:
        raise NotEstimable(next(iter(matrix.refused.values())))
    return matrix


class _Hazard:
    """One cause's Cox model, with its baseline hazard summed up to each of `edges` in turn.

    Without a matrix, everyone has the same hazard.
    """

    def __init__(
        self,
        sample: Sample,
        time: np.ndarray,
        event: np.ndarray,
        edges: np.ndarray,
        labels: Sequence[Label],
        matrix: ModelMatrix | None,
    ) -> None:
        if matrix:
            x, weights = matrix.x[:, 1:], matrix.weights
            selector = term_selector(labels, matrix)[:, 1:]
        else:
            x, weights, selector = (
                np.zeros((sample.n, 0)),
                sample.weights,
                np.zeros((len(labels), 0)),
            )
        self._likelihood = likelihood = PartialLikelihood(x, time, event, weights)
        coefficients = np.zeros(x.shape[1])
        if matrix:
            terms = [j - 1 for j in matrix.position.values()]
            coefficients = maximise(likelihood, coefficients, terms)
        with np.errstate(divide="ignore", invalid="ignore"):  # An adjuster may have diverged.
            self._sets = likelihood.risk_sets(coefficients)
        self._bread = invert(likelihood.information(self._sets))
        self._span = np.searchsorted(edges, time[likelihood.events])
        self.baseline = np.bincount(self._span, self._sets.hazard, len(edges) + 1)[:-1]
        self.relative = self._sets.risk / sample.weights
        self.predictor = Predictor(likelihood.x, coefficients, selector, self._influence)

    def baseline_influence(self, factors: np.ndarray) -> np.ndarray:
        """Return each row's influence on `factors @ baseline`."""
        sets, by_event = self._sets, np.r_[factors, 0][self._span]
        by_coefficients = self._influence((by_event * sets.hazard) @ sets.means)
        return self._likelihood.hazard_residuals(sets, by_event) - by_coefficients

    def _influence(self, onto: np.ndarray) -> np.ndarray:
        return self._likelihood.score_residuals(self._sets, (self._bread @ onto)[:, None])[:, 0]


def _competing_hazard(
    sample: Sample,
    spans: Spans,
    edges: np.ndarray,
    labels: Sequence[Label],
    adjust: Adjusters,
    needed: set[Label],
) -> tuple[_Hazard, str]:
    """The fullest model that the competing events allow, and a note if it lacks anything."""
    for adjusters, note in [(adjust, ""), ((), "competing events were too few to adjust")]:
        try:
            matrix = _matrix(sample, labels, adjusters, spans.competing)
            if needed <= set(matrix.position):
                return _Hazard(sample, spans.time, spans.competing, edges, labels, matrix), note
        except NotEstimable:
            continue
    hazard = _Hazard(sample, spans.time, spans.competing, edges, labels, None)
    return hazard, "competing events were too few to model, so everyone has one hazard of them"


def _cumulative_incidence(by_cause: list[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each row's risk of the first cause, from hazards by span and row, and its slope on each."""
    first, total = by_cause[0], np.maximum(sum(by_cause), 1e-12)
    free_before = np.exp(total - np.cumsum(total, axis=0))
    ended_per_hazard = -np.expm1(-total) / total
    steps = free_before * ended_per_hazard * first
    so_far = np.cumsum(steps, axis=0)
    by_any = free_before * first * (np.exp(-total) - ended_per_hazard) / total - (
        so_far[-1] - so_far
    )
    return so_far[-1], [by_any + free_before * ended_per_hazard, by_any][: len(by_cause)]
