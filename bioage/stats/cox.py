"""Cox and Fine-Gray models under any design, and the test of proportional hazards."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.fit import NOT_CONVERGED, Fit, invert, maximise, term_selector
from bioage.stats.follow_up import FollowUp, Spans, robust_covariance
from bioage.stats.incidence import IncidenceCurve
from bioage.stats.model_matrix import ModelMatrix, model_matrix
from bioage.stats.partial_likelihood import PartialLikelihood, RiskSets, SubdistributionLikelihood
from bioage.stats.terms import Adjusters, Label, Term, Terms, as_list, columns_of, labels_of
from bioage.stats.tidy import NotEstimable, Row, joint_wald, result
from bioage.stats.unequal_weights import Levers


def cox(
    frame: pd.DataFrame,
    follow_up: FollowUp,
    terms: Terms,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    strata: Sequence[str] = (),
) -> pd.DataFrame:
    """Return hazard ratios, as R's `coxph` (Efron's ties; robust if clustered) or `svycoxph`.

    Each combination of `strata` has its own baseline hazard. Other arguments and the rows are
    those of `regress`. Key: `term, level`. Extra: `events`, the people who had one.
    """
    return fit_cox(frame, follow_up, terms, adjust, design, strata).table()


def fit_cox(
    frame: pd.DataFrame,
    follow_up: FollowUp,
    terms: Terms,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    strata: Sequence[str] = (),
) -> Fit:
    """Return the fit behind `cox`, for when its tests or contrasts are wanted."""
    return _fit(_Problem.of(frame, follow_up, terms, adjust, design, strata))


def fit_fine_gray(
    frame: pd.DataFrame,
    follow_up: FollowUp,
    terms: Terms,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
) -> Fit:
    """Return a fit of subdistribution hazard ratios, as R's `finegray` followed by `coxph`.

    Errors are always robust, and take the censoring weights as known.
    """
    return _fit(_Problem.of(frame, follow_up, terms, adjust, design), subdistribution=True)


def proportional_hazards(
    frame: pd.DataFrame,
    follow_up: FollowUp,
    terms: Terms,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    strata: Sequence[str] = (),
) -> pd.DataFrame:
    """Return a test of whether each term's hazard ratio changes with time. Key: `term`.

    This is the score test of R's `cox.zph`, with a robust variance unless rows are independent.
    """
    problem, names = _Problem.of(frame, follow_up, terms, adjust, design, strata), as_list(terms)
    sample = problem.sample
    try:
        model = problem.solve()
    except NotEstimable as why:
        return pd.DataFrame({"term": str(term)} | result(sample.n, str(why)) for term in names)
    trend = _kaplan_meier_time(problem.spans, model.likelihood.events)
    return pd.DataFrame(
        {"term": str(term)} | _trend_test(sample, model, term, trend) for term in names
    )


@dataclass(frozen=True)
class _Solution:
    matrix: ModelMatrix
    likelihood: PartialLikelihood
    coefficients: np.ndarray
    sets: RiskSets
    bread: np.ndarray


@dataclass(frozen=True)
class _Problem:
    sample: Sample
    spans: Spans
    labels: Sequence[Label]
    adjust: Adjusters
    strata: Sequence[str]

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        follow_up: FollowUp,
        terms: Terms,
        adjust: Adjusters,
        design: Design,
        strata: Sequence[str] = (),
    ) -> "_Problem":
        columns = [*columns_of(as_list(terms)), *columns_of(adjust), *strata]
        sample = follow_up.sample(frame, columns, design)
        return cls(
            sample, follow_up.spans(sample), labels_of(frame, as_list(terms)), adjust, strata
        )

    def solve(self, subdistribution: bool = False) -> _Solution:
        spans = self.spans
        matrix = model_matrix(self.sample, self.labels, self.adjust, spans.event)
        if not matrix.position:
            raise NotEstimable(next(iter(matrix.refused.values())))
        # The baseline hazard stands in for the constant, which is the first column.
        x, weights = matrix.x[:, 1:], matrix.weights
        if subdistribution:
            likelihood: PartialLikelihood = SubdistributionLikelihood(x, spans, weights)
        else:
            stratum = self._stratum_codes()
            likelihood = PartialLikelihood(
                x, spans.time, spans.event, weights, spans.entry, stratum
            )
        terms = [j - 1 for j in matrix.position.values()]
        coefficients = maximise(likelihood, np.zeros(x.shape[1]), terms)
        with np.errstate(divide="ignore", invalid="ignore"):  # An adjuster may have diverged.
            sets = likelihood.risk_sets(coefficients)
            information = likelihood.information(sets)
        if not np.isfinite(information).all():
            raise NotEstimable(NOT_CONVERGED)
        return _Solution(matrix, likelihood, coefficients, sets, invert(information))

    def _stratum_codes(self) -> np.ndarray | None:
        if not self.strata:
            return None
        return self.sample.rows.groupby(list(self.strata), observed=True).ngroup().to_numpy()


def _fit(problem: _Problem, subdistribution: bool = False) -> Fit:
    sample, labels, design = problem.sample, problem.labels, problem.sample.design
    extras = {"events": sample.people(problem.spans.event)}
    try:
        model = problem.solve(subdistribution)
    except NotEstimable as why:
        return Fit.failed(labels, sample.n, dict.fromkeys(labels, str(why)), extras)
    selector = term_selector(labels, model.matrix)[:, 1:]
    bread = model.bread @ selector.T
    covariance = selector @ bread
    if subdistribution or not design.is_independent:
        covariance = robust_covariance(sample, model.likelihood.score_residuals(model.sets, bread))
    df, note = sample.residual_df(len(bread)) if design.is_survey else (np.inf, "")
    estimates = selector @ model.coefficients
    return Fit.of(sample, model.matrix, labels, estimates, covariance, df, True, note, extras)


def _trend_test(sample: Sample, model: _Solution, term: Term, trend: np.ndarray) -> Row:
    """The score test that a term's coefficients don't change along `trend`."""
    position = {label: j - 1 for label, j in model.matrix.position.items() if label[0] == term}
    if not position:
        return result(sample.n, "the term could not be estimated")
    df, levers = sample.df if sample.design.is_survey else np.inf, Levers.of(sample, model.matrix)
    try:
        df = min(levers.allowance({label: 1}, df).df for label in position)
    except NotEstimable as why:
        return result(sample.n, str(why))
    likelihood, sets, tested = model.likelihood, model.sets, list(position.values())
    score, shared = likelihood.score(sets, trend), likelihood.information(sets, trend)
    explained = model.bread @ shared[:, tested]
    if sample.design.is_independent:
        whole = likelihood.information(sets, trend**2)[np.ix_(tested, tested)]
        covariance = whole - shared[tested] @ explained
    else:
        residuals = likelihood.score_residuals(sets, np.eye(len(score))[:, tested], trend)
        residuals -= likelihood.score_residuals(sets, explained)
        covariance = robust_covariance(sample, residuals)
    return joint_wald(score[tested], covariance, sample.n, df)


def _kaplan_meier_time(spans: Spans, events: np.ndarray) -> np.ndarray:
    """The unweighted Kaplan-Meier risk just before each event, centred, as R's `cox.zph` takes."""
    cause_specific = Spans(spans.time, spans.event, spans.entry, np.zeros_like(spans.event))
    curve = IncidenceCurve(cause_specific, np.ones(len(spans.time)))
    risk = 1 - curve.survival_before[np.searchsorted(curve.times, spans.time[events])]
    return risk - risk.mean()
