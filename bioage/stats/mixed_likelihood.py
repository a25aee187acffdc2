"""The restricted likelihood (REML) of a model with a random intercept and slope for each person.

It needs only a few sums over each person's visits, so everyone is handled in one array operation.
statsmodels' MixedLM loops over people at every step, and takes neither weights nor a design.
"""

from dataclasses import dataclass

import numpy as np

from bioage.stats.design import summing_matrix
from bioage.stats.fit import invert
from bioage.stats.model_matrix import weighted_gram


@dataclass(frozen=True)
class Solution:
    """The best fixed effects and residual variance, given the random effects' covariance.

    deviance: minus twice the restricted log-likelihood, apart from a constant.
    gradient: that of the deviance, in the lower triangle of the covariance's factor.
    bread: the coefficients' covariance, in units of the residual variance.
    effects: each person's predicted intercept and slope, as two rows.
    """

    deviance: float
    gradient: np.ndarray
    coefficients: np.ndarray
    bread: np.ndarray
    residual_variance: float
    effects: np.ndarray


def relative_covariance(factor: np.ndarray) -> np.ndarray:
    """Return the covariance of intercept and slope, in units of the residual variance."""
    lower = _lower_triangle(factor)
    return lower @ lower.T


class RestrictedLikelihood:
    """`person` numbers each row's person from 0, and `weights` has one value for each person."""

    def __init__(
        self,
        x: np.ndarray,
        y: np.ndarray,
        time: np.ndarray,
        person: np.ndarray,
        weights: np.ndarray,
    ) -> None:
        by_person, columns = summing_matrix(person, len(weights)), np.column_stack([x, y])
        basis = np.array([np.ones(len(y)), time])
        self.weights = weights
        self.residual_df = weights[person].sum() - x.shape[1]
        self._gram = weighted_gram(columns, weights[person])
        # In the usual notation, each person's Z'Z and Z'[X y].
        self._zz = np.array([[by_person @ (one * other) for other in basis] for one in basis])
        self._zx = np.array([by_person @ (columns * one[:, None]) for one in basis])

    def solve(self, factor: np.ndarray) -> Solution:
        """Return the solution at one Cholesky `factor`: three numbers, or one without slopes."""
        covariance = relative_covariance(factor)
        (a, b), (c, d) = np.einsum("ijp,jk->ikp", self._zz, covariance) + np.eye(2)[:, :, None]
        determinant = a * d - b * c
        inverse = np.array([[d, -b], [-c, a]]) / determinant
        # By Woodbury's identity, these are each person's Z'V⁻¹[X y] and everyone's [X y]'V⁻¹[X y].
        whitened = np.einsum("ijp,jpk->ipk", inverse, self._zx)
        weighted = whitened * self.weights[:, None]
        shrunk = np.tensordot(covariance, weighted, 1)
        gram = self._gram - self._zx[0].T @ shrunk[0] - self._zx[1].T @ shrunk[1]

        bread = invert(gram[:-1, :-1])
        coefficients = bread @ gram[:-1, -1]
        to_residual = np.append(-coefficients, 1)
        variance = float(to_residual @ gram @ to_residual) / self.residual_df
        deviance = (
            self.weights @ np.log(determinant)
            + np.linalg.slogdet(gram[:-1, :-1])[1]
            + self.residual_df * np.log(variance)
        )

        middle = np.pad(bread, (0, 1)) + np.outer(to_residual, to_residual) / variance
        in_covariance = np.einsum("ijp,jkp->ik", inverse * self.weights, self._zz)
        in_covariance -= (weighted @ middle).reshape(2, -1) @ whitened.reshape(2, -1).T
        in_factor = 2 * in_covariance @ _lower_triangle(factor)
        gradient = in_factor[np.tril_indices(2)][: len(factor)]
        effects = covariance @ (whitened @ to_residual)
        return Solution(float(deviance), gradient, coefficients, bread, variance, effects)


def _lower_triangle(factor: np.ndarray) -> np.ndarray:
    lower = np.zeros((2, 2))
    lower[np.tril_indices(2)] = np.pad(factor, (0, 3 - len(factor)))
    return lower
