"""What the clock would predict for anyone, had they been a reference person of another age."""

import numpy as np

from bioage.stats.age_curve import CURVE_DF, FEWEST_ROWS
from bioage.stats.compared import Compared
from bioage.stats.design import Sample
from bioage.stats.model_matrix import independent_columns, weighted_gram
from bioage.stats.regression import least_squares
from bioage.stats.splines import choose_knots, with_constant
from bioage.stats.terms import Adjusters, adjuster_columns, levels_of
from bioage.stats.tidy import FEWEST_PEOPLE, NotEstimable
from bioage.stats.unequal_weights import Allowance, allowance


class ReferenceCurve:
    """A spline of age for each sex, plus covariates, fitted to the reference group.

    Methods take `rows` as positions in the sample.
    """

    def __init__(
        self, sample: Sample, compared: Compared, predicted: str, adjust: Adjusters
    ) -> None:
        self.sample, self.predicted = sample, sample.values(predicted)
        self.age = sample.values(compared.age)
        reference = ~compared.is_exposed(sample.rows)
        self.sex, sexes = levels_of(sample.rows[compared.sex])
        self._knots: dict[int, np.ndarray] = {}
        self._youngest, self._oldest = np.full((2, sample.n), np.nan)
        for sex in range(len(sexes)):
            of_sex = self.sex == sex
            if sample.people(of_sex & reference) >= FEWEST_ROWS:
                ages = np.sort(self.age[of_sex & reference])
                self._knots[sex] = choose_knots(ages, min(CURVE_DF, len(np.unique(ages)) - 1))
                # A stray person far from the rest does not extend the range.
                self._youngest[of_sex] = ages[FEWEST_PEOPLE - 1]
                self._oldest[of_sex] = ages[-FEWEST_PEOPLE]
        if not self._knots:
            raise NotEstimable("too few people in the reference group")
        if sample.df < 1:
            raise NotEstimable("too few sampling units")
        self._fit(adjust, sample.weights * (reference & np.isfinite(self._oldest)))

    def _fit(self, adjust: Adjusters, weights: np.ndarray) -> None:
        sample = self.sample
        splines = self._splines(np.arange(sample.n), 0)
        x = np.array([*splines.T, *adjuster_columns(sample.rows, adjust)], dtype=float).T
        gram = weighted_gram(x, weights)
        keep = independent_columns(gram)
        if not keep[: splines.shape[1]].all() or sample.people(weights > 0) < 3 * keep.sum():
            raise NotEstimable("too few people in the reference group for this many covariates")
        kept, dropped = x[:, keep], x[:, ~keep]
        self._covariates = np.ascontiguousarray(kept[:, splines.shape[1] :])
        self._coefficients, bread, scores = least_squares(
            kept, self.predicted, weights, gram[np.ix_(keep, keep)], sample.design
        )
        self._solver = (kept @ bread) * weights[:, None]
        self._leverage = np.einsum("ij,ij->i", self._solver, kept)
        self._deviations = sample.deviations(scores[:, None] * (kept @ bread))
        # Nothing can be expected of someone in a covariate's level that no reference person has.
        unexplained = dropped - kept @ (bread @ gram[np.ix_(keep, ~keep)])
        unmatched = (np.abs(unexplained) > 1e-4 * np.abs(dropped).max(axis=0)).any(axis=1)
        self._oldest[unmatched] = np.nan

    def _splines(self, rows: np.ndarray, shift: float) -> np.ndarray:
        age, sex = self.age[rows] + shift, self.sex[rows]
        blocks = [
            with_constant(age, knots).T * (sex == code) for code, knots in self._knots.items()
        ]
        return np.vstack(blocks).T

    def _columns(self, rows: np.ndarray, shift: float) -> np.ndarray:
        return np.vstack([self._splines(rows, shift).T, self._covariates[rows].T]).T

    def covered(self, rows: np.ndarray, shift: float) -> np.ndarray:
        """Return those whose shifted age lies within the reference ages of their sex."""
        age = self.age[rows] + shift
        return rows[(age >= self._youngest[rows]) & (age <= self._oldest[rows])]

    def expected(self, rows: np.ndarray, shift: float) -> np.ndarray:
        """Return the predictions that the curve gives these people, `shift` years older."""
        return self._columns(rows, shift) @ self._coefficients

    def people(self, rows: np.ndarray) -> int:
        """Return how many people these rows belong to."""
        return self.sample.people(np.bincount(rows, minlength=self.sample.n) > 0)

    def excess(self, rows: np.ndarray, shift: float) -> tuple[float, np.ndarray]:
        """Return the mean above the shifted curve, and deviations whose norm is its error."""
        share, columns = self._shares(rows), self._columns(rows, shift)
        above = self.predicted[rows] - columns @ self._coefficients
        mean = float(share @ above)
        influence = np.zeros(self.sample.n)
        influence[rows] = share * (above - mean)
        if not self.sample.design.is_survey:
            influence *= np.sqrt(len(rows) / (len(rows) - 1))
        return mean, self.sample.deviations(influence)[:, 0] - self._deviations @ (share @ columns)

    def allowance(self, rows: np.ndarray) -> Allowance:
        """Return the degrees of freedom of these people's excess, or raise `NotEstimable`."""
        share = np.bincount(rows, self._shares(rows), self.sample.n)
        lever = share - self._solver @ (share[rows] @ self._columns(rows, 0))
        return allowance(self.sample, lever, share + self._leverage, self.sample.df)

    def slope(self, rows: np.ndarray, shift: float) -> tuple[float, float]:
        """Return the shifted curve's mean rise in a year, and its standard error."""
        change = self._columns(rows, shift + 0.01) - self._columns(rows, shift - 0.01)
        rise = self._shares(rows) @ change / 0.02
        return float(rise @ self._coefficients), float(np.linalg.norm(self._deviations @ rise))

    def _shares(self, rows: np.ndarray) -> np.ndarray:
        return self.sample.weights[rows] / self.sample.weights[rows].sum()
