"""A fitted regression or Cox model, and the Newton solver that they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bioage.stats.design import Sample
from bioage.stats.model_matrix import ModelMatrix
from bioage.stats.terms import Label, Spline, Term, Terms, as_list
from bioage.stats.tidy import NotEstimable, Row, exponentiated, joint_wald, notes, result, wald
from bioage.stats.unequal_weights import Allowance, Levers

NOT_CONVERGED = "the fit did not converge, or the outcome is separated"
# Coefficients in; the log-likelihood, its gradient and the information out.
Likelihood = Callable[[np.ndarray], tuple[float, np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Fit:
    """The terms' coefficients, in the order of `labels`. `refused` says why any is missing.

    `df` is the model's degrees of freedom, and `allowances` has fewer for the coefficients that
    need them. Only then are `levers` kept, for contrasts. With `ratio`,
    coefficients are logarithms and results are exponentiated.
    """

    labels: Sequence[Label]
    n: int
    coefficients: np.ndarray
    covariance: np.ndarray
    refused: dict[Label, str]
    df: float = np.inf
    ratio: bool = False
    note: str = ""
    extras: Row = field(default_factory=dict)
    allowances: dict[Label, Allowance] = field(default_factory=dict)
    levers: Levers | None = field(default=None, repr=False)

    @classmethod
    def of(
        cls,
        sample: Sample,
        matrix: ModelMatrix,
        labels: Sequence[Label],
        coefficients: np.ndarray,
        covariance: np.ndarray,
        df: float,
        ratio: bool = False,
        note: str = "",
        extras: Row | None = None,
    ) -> "Fit":
        """Return a solved model's fit, with the allowance that unequal weights call for."""
        extras = extras or {}
        if not np.isfinite(covariance).all():
            return cls.failed(labels, sample.n, dict.fromkeys(labels, NOT_CONVERGED), extras)
        levers, allowed, refused = Levers.of(sample, matrix), {}, dict(matrix.refused)
        for label in matrix.position:
            try:
                if (found := levers.allowance({label: 1}, df)).df < df:
                    allowed[label] = found
            except NotEstimable as why:
                refused.setdefault(label, str(why))
        fit = cls(labels, sample.n, coefficients, covariance, refused, df, ratio, note, extras)
        return replace(fit, allowances=allowed, levers=levers) if allowed else fit

    @classmethod
    def failed(cls, labels: Sequence[Label], n: int, why: dict[Label, str], extras: Row) -> "Fit":
        """Return a fit in which every result gives its reason in place of a number."""
        size = len(labels)
        return cls(labels, n, np.zeros(size), np.zeros((size, size)), why, extras=extras)

    def table(self) -> pd.DataFrame:
        """Return a row for each coefficient. Key: `term, level`; a numeric term's level is ""."""
        return pd.DataFrame(
            {"term": str(term), "level": level} | self.contrast(weights) | self.extras
            for (term, level), weights in zip(self.labels, np.eye(len(self.labels)), strict=True)
        )

    def contrast(self, weights: ArrayLike) -> Row:
        """Return the result for one weighted sum of the coefficients."""
        weights = np.asarray(weights, dtype=float)
        if why := self._why_not(weights != 0):
            return result(self.n, why)
        se = np.sqrt(max(weights @ self.covariance @ weights, 0))
        df, note = self._df_and_note(weights != 0)
        if self.levers and np.count_nonzero(weights) > 1:
            # A point in the middle of a curve rests on more people than its coefficients do.
            involved = {label: w for label, w in zip(self.labels, weights, strict=True) if w}
            try:
                df, widened = self.levers.allowance(involved, self.df)
            except NotEstimable as reason:
                return result(self.n, str(reason))
            note = notes(self.note, widened)
        row = wald(weights @ self.coefficients, se, self.n, df, note)
        return exponentiated(row) if self.ratio else row

    def contrasts(self, weights: ArrayLike) -> pd.DataFrame:
        """Return a row for each row of `weights`, whose columns follow the rows of `table()`."""
        return pd.DataFrame([self.contrast(row) for row in np.atleast_2d(weights)])

    def weights_for(self, term: Term, weights: ArrayLike) -> np.ndarray:
        """Return contrasts that put `weights` on one term's coefficients, and 0 on the rest."""
        weights = np.atleast_2d(weights)
        spread = np.zeros((len(weights), len(self.labels)))
        spread[:, self._belonging_to(term)] = weights
        return spread

    def curve(self, spline: Spline, at: ArrayLike, reference: float) -> pd.DataFrame:
        """Return a spline's curve and pointwise band, relative to `reference`. Key: `at`."""
        at = np.asarray(at, dtype=float)
        rise = spline.basis(at) - spline.basis(np.array([reference]))
        if why := self._why_not(self._belonging_to(spline)):
            return pd.DataFrame({"at": value} | result(self.n, why) for value in at)
        return pd.DataFrame({"at": at}).join(self.contrasts(self.weights_for(spline, rise)))

    def joint_test(self, terms: Terms | None = None) -> pd.DataFrame:
        """Return one row: Wald's test that every coefficient of `terms` (by default all) is zero.

        Given an `Interaction`, this is the test of interaction.
        """
        return self.test(
            np.ones(len(self.labels), bool) if terms is None else self._belonging_to(terms)
        )

    def nonlinearity(self, spline: Spline) -> pd.DataFrame:
        """Return one row: Wald's test that a spline is a straight line."""
        return self.test(np.array([term == spline and level > 0 for term, level in self.labels]))

    def test(self, chosen: np.ndarray) -> pd.DataFrame:
        """Return one row: Wald's test that the coefficients in the mask `chosen` are all zero."""
        if why := self._why_not(chosen) if chosen.any() else "too few different values":
            return pd.DataFrame([result(self.n, why)])
        df, note = self._df_and_note(chosen)
        covariance = self.covariance[np.ix_(chosen, chosen)]
        row = joint_wald(self.coefficients[chosen], covariance, self.n, df)
        return pd.DataFrame([row | {"note": notes(row["note"], note)}])

    def _belonging_to(self, terms: Terms) -> np.ndarray:
        return np.array([term in as_list(terms) for term, _ in self.labels], dtype=bool)

    def _why_not(self, chosen: np.ndarray) -> str:
        reasons = (self.refused.get(label, "") for label in compress(self.labels, chosen))
        return notes(*dict.fromkeys(reasons))

    def _df_and_note(self, chosen: np.ndarray) -> tuple[float, str]:
        """The fewest degrees of freedom that any chosen coefficient has."""
        involved = (self.allowances.get(label) for label in compress(self.labels, chosen))
        df, note = min(filter(None, involved), default=Allowance(self.df, ""))
        return min(df, self.df), notes(self.note, note)


def term_selector(labels: Sequence[Label], matrix: ModelMatrix) -> np.ndarray:
    """Return the matrix that takes all coefficients to the terms' own, in their own units."""
    selector = np.zeros((len(labels), matrix.x.shape[1]))
    for row, label in enumerate(labels):
        if label in matrix.position:
            column = matrix.position[label]
            selector[row, column] = 1 / matrix.scale[column]
    return selector


def maximise(likelihood: Likelihood, start: np.ndarray, terms: Sequence[int]) -> np.ndarray:
    """Return the coefficients found by Newton's method with step halving.

    An adjuster's coefficient may diverge. If one at the positions `terms` does, this raises.
    """
    coefficients = start
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        value, gradient, information = likelihood(coefficients)
        for _ in range(60):
            step = invert(information) @ gradient
            if step @ gradient < 1e-8:
                # Under separation the likelihood levels off while the steps stay large.
                if value > -1e-4 or np.abs(step[list(terms)]).max() > 1e-3:
                    raise NotEstimable("the outcome is separated")
                return coefficients + step
            for _ in range(30):
                trial = likelihood(coefficients + step)
                if np.isfinite(trial[0]) and trial[0] >= value - 1e-11 * abs(value):
                    break
                step = step / 2
            else:
                break
            coefficients = coefficients + step
            value, gradient, information = trial
    raise NotEstimable(NOT_CONVERGED)


def invert(information: np.ndarray) -> np.ndarray:
    """Return the inverse of an information matrix, or raise `NotEstimable`."""
    try:
        return np.linalg.inv(information)
    except np.linalg.LinAlgError as error:
        raise NotEstimable(NOT_CONVERGED) from error
