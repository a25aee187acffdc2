"""The usual predicted age at each age and sex, and the spread around it.

This goes into saved clocks, so it needs numpy alone and keeps nobody's own value.
"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bioage.errors import BioageError
from bioage.stats.splines import choose_knots, with_constant

FEWEST_ROWS = 20
CURVE_DF = 5
_WINDOW = 5  # Each stored quantile is at least a mean of this many residuals.
_Z = np.linspace(-4, 4, 161)
_SHARE_BELOW = np.array([NormalDist().cdf(z) for z in _Z])


@dataclass(frozen=True)
class AgeCurve:
    """`AgeCurve.fit(predicted, age, sex)`; save `.state` as JSON; restore with `AgeCurve(state)`.

    `sex` holds "female" and "male". A sex that the curve never saw gets NaN; one with fewer than
    20 rows shares the curve of everyone. Beyond the fitted ages the curve goes on straight.
    """

    state: dict[str, dict[str, Any]]

    @classmethod
    def fit(cls, predicted: ArrayLike, age: ArrayLike, sex: ArrayLike) -> "AgeCurve":
        """Return the curve of out-of-fold predictions, for people like the clock's training set."""
        values, ages, sexes = _numbers(predicted), _numbers(age), _texts(sex)
        known = np.isfinite(values) & np.isfinite(ages)
        if known.sum() < FEWEST_ROWS:
            raise BioageError(
                f"Only {known.sum()} rows have a predicted age, and a curve against age needs "
                f"{FEWEST_ROWS}. Use a larger cohort or reference group."
            )
        state = {}
        for name in np.unique(sexes[known]):
            of_sex = known & (sexes == name)
            rows = of_sex if of_sex.sum() >= FEWEST_ROWS else known
            state[str(name)] = _fit_one_sex(values[rows], ages[rows])
        return cls(state)

    def predict(self, age: ArrayLike, sex: ArrayLike) -> np.ndarray:
        """Return the expected predicted age of people of this age and sex."""
        ages, sexes = _numbers(age), _texts(sex)
        expected = np.full(len(ages), np.nan)
        for name, curve in self.state.items():
            of_sex = sexes == name
            expected[of_sex] = (
                with_constant(ages[of_sex], np.array(curve["knots"])) @ curve["coefficients"]
            )
        return expected

    def acceleration(self, predicted: ArrayLike, age: ArrayLike, sex: ArrayLike) -> np.ndarray:
        """Return how far each predicted age lies above the curve."""
        return _numbers(predicted) - self.predict(age, sex)

    def percentile(self, acceleration: ArrayLike, age: ArrayLike, sex: ArrayLike) -> np.ndarray:
        """Return the percentile, from 0 to 100, among people of this age and sex."""
        values, ages, sexes = _numbers(acceleration), _numbers(age), _texts(sex)
        z = np.full(len(ages), np.nan)
        for name, curve in self.state.items():
            of_sex = (sexes == name) & np.isfinite(ages)
            z[of_sex] = _normal_score(curve, values[of_sex], ages[of_sex])
        return 100 * np.interp(z, _Z, _SHARE_BELOW)


def _numbers(values: ArrayLike) -> np.ndarray:
    return np.atleast_1d(np.asarray(values, dtype=float))


def _texts(values: ArrayLike) -> np.ndarray:
    return np.atleast_1d(np.asarray(values, dtype=str))


def _fit_one_sex(predicted: np.ndarray, age: np.ndarray) -> dict[str, Any]:
    knots = np.unique(np.round(choose_knots(age, CURVE_DF)))  # Nobody's exact age.
    basis = with_constant(age, knots)
    coefficients = np.linalg.lstsq(basis, predicted)[0]
    curve = {"knots": knots.tolist(), "coefficients": coefficients.tolist()}
    ages = np.linspace(knots[0], knots[-1], 25)
    return curve | _smooth_quantiles(predicted - basis @ coefficients, age, ages)


def _smooth_quantiles(residual: np.ndarray, age: np.ndarray, ages: np.ndarray) -> dict[str, Any]:
    """Quantiles within narrow slices of age, each then smoothed across the slices."""
    slices = np.array_split(np.argsort(age, kind="stable"), np.clip(len(age) // 100, 1, 40))
    z, shares = _Z[::5], _SHARE_BELOW[::5]
    supported = np.minimum(shares, 1 - shares) * (len(slices[-1]) + 1) >= (_WINDOW + 1) / 2
    found = np.array([_quantiles(residual[rows], shares[supported]) for rows in slices])
    centres = np.array([age[rows].mean() for rows in slices])
    knots = np.unique(np.quantile(centres, np.linspace(0, 1, min(6, (len(slices) + 2) // 3))))
    smooth = with_constant(ages, knots) @ np.linalg.lstsq(with_constant(centres, knots), found)[0]
    return {
        "ages": ages.tolist(),
        "z": z[supported].tolist(),
        "quantiles": np.sort(smooth).T.tolist(),
    }


def _quantiles(values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    averaged = np.convolve(np.sort(values), np.ones(_WINDOW) / _WINDOW, mode="valid")
    places = np.arange(len(averaged)) + (_WINDOW + 1) / 2
    return np.interp(shares * (len(values) + 1), places, averaged)


def _normal_score(curve: dict[str, Any], values: np.ndarray, age: np.ndarray) -> np.ndarray:
    """Interpolates between the stored quantiles, and gives the tails a normal shape."""
    z = np.array(curve["z"])
    table = np.array([np.interp(age, curve["ages"], row) for row in curve["quantiles"]])
    passed = (table <= values).sum(axis=0)
    # In a tail the slope comes from the whole half, as the outermost step is noisy.
    middle, last = len(z) // 2, len(z) - 1
    low = np.where(passed > last, middle, np.maximum(passed - 1, 0))
    high = np.where(passed == 0, middle, np.minimum(passed, last))
    person = np.arange(len(values))
    width = np.maximum(table[high, person] - table[low, person], 1e-9)
    return z[low] + (z[high] - z[low]) * (values - table[low, person]) / width
