"""Each marker as two columns, a line and a bend, that are zero for a typical person."""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from bioage.stats.splines import choose_knots, natural_basis

# A value beyond this normal score, about the outer 0.6%, counts as if it lay at it.
SATURATION = 2.5
NORMAL_SCORES = np.linspace(-SATURATION, SATURATION, 21)
SHARES_BELOW = np.array([NormalDist().cdf(score) for score in NORMAL_SCORES])
FEWEST_VALUES = 20
AGE_DF = 4
# The bend is the U-shaped natural spline with knots at -2, 0 and 2, divided by this, its SD.
_BEND_SD = 5.05
_WINDOW = 5  # Each stored quantile is a mean of this many values, and so is nobody's own.


@dataclass(frozen=True)
class MarkerBasis:
    """Turns markers into normal scores within each sex, less what is typical at each age.

    Attributes:
        quantiles: Each marker's quantiles, by sex (women first), marker and quantile.
        scores: The normal score of each of those.
        age_knots: The knots of the spline of age, from the youngest to the oldest.
        typical: By marker and column, the coefficients that give its mean from `age_sex_terms`.
    """

    quantiles: np.ndarray
    scores: np.ndarray
    age_knots: np.ndarray
    typical: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, male: np.ndarray, age: np.ndarray) -> "MarkerBasis":
        """Return the basis for these people's markers, which may have missing values."""
        tables = np.array(
            [[_normal_scores(marker, male == sex) for marker in values.T] for sex in (0, 1)]
        )
        knots = np.unique(np.round(choose_knots(age, AGE_DF)))
        terms = age_sex_terms(male, age, knots)
        typical = np.zeros((values.shape[1], 2, terms.shape[1]))
        uncentred = cls(tables[:, :, 0], tables[:, :, 1], knots, typical)
        columns = uncentred.columns(values.T, male, age, np.arange(values.shape[1]))
        # The penalty settles terms that the rows can't, such as sex in a cohort of women.
        penalty = np.diag(np.r_[1e-9, np.full(terms.shape[1] - 1, 0.01)])
        grams = [(terms.T * measured) @ terms + penalty for measured in np.isfinite(values.T)]
        return replace(uncentred, typical=columns @ terms @ np.linalg.inv(grams))

    def columns(
        self, values: np.ndarray, male: np.ndarray, age: np.ndarray, markers: np.ndarray
    ) -> np.ndarray:
        """Return each marker's line and bend, for each person. Both are zero for a missing value.

        `values` has a row for each marker, and `markers` gives their places in the basis.
        """
        columns = np.empty((len(markers), 2, len(age)))
        line, bend = columns[:, 0], columns[:, 1]
        sexes = np.unique(male).astype(int)
        for sex in sexes:
            people = male == sex if len(sexes) > 1 else slice(None)
            for row, marker in enumerate(markers):
                table = self.quantiles[sex, marker], self.scores[sex, marker]
                line[row, people] = np.interp(values[row, people], *table)
        size = np.abs(line)
        inner = np.minimum(size, 2)
        bend[:] = (inner * inner * (6 - inner) + 12 * (size - inner)) / _BEND_SD
        terms = age_sex_terms(male, self.within_ages(age), self.age_knots)
        columns -= self.typical[markers] @ terms.T
        np.copyto(columns, 0, where=np.isnan(values)[:, None])
        return columns

    def typical_values(self, male: int, age: float) -> np.ndarray:
        """Return about the median of each marker in people of this sex and age."""
        terms = age_sex_terms(np.array([male]), self.within_ages(np.array([age])), self.age_knots)
        means = self.typical[:, 0] @ terms[0]
        tables = zip(means, self.scores[male], self.quantiles[male], strict=True)
        return np.array([np.interp(*table) for table in tables])

    def within_ages(self, age: np.ndarray) -> np.ndarray:
        """Return the nearest ages that lie within those of the training rows."""
        return np.clip(age, self.age_knots[0], self.age_knots[-1])


def age_sex_terms(male: np.ndarray, age: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Return a constant, sex, a natural spline of age, and sex by age."""
    spline = natural_basis(age, knots)
    return np.column_stack([np.ones(len(age)), male, spline, spline[:, :1] * male[:, None]])


def smoothed_quantiles(values: np.ndarray) -> np.ndarray:
    """Return the quantiles at SHARES_BELOW, after averaging neighbouring values."""
    averaged = np.convolve(np.sort(values), np.ones(_WINDOW) / _WINDOW, mode="valid")
    return np.quantile(averaged, SHARES_BELOW)


def _normal_scores(marker: np.ndarray, of_sex: np.ndarray) -> np.ndarray:
    """Return quantiles and their normal scores. A sex with few values shares everyone's."""
    measured = np.isfinite(marker)
    values = marker[measured & of_sex if (measured & of_sex).sum() >= FEWEST_VALUES else measured]
    if len(values) < FEWEST_VALUES:
        return np.zeros((2, len(NORMAL_SCORES)))
    # In single precision, the mean of tied values is exactly their value.
    quantiles, ordered = smoothed_quantiles(values).astype("f4"), np.sort(values).astype("f4")
    middle_rank = (ordered.searchsorted(quantiles) + ordered.searchsorted(quantiles, "right")) / 2
    shares = np.clip(middle_rank / len(values), SHARES_BELOW[0], SHARES_BELOW[-1])
    return np.array([quantiles, [NormalDist().inv_cdf(share) for share in shares]])
