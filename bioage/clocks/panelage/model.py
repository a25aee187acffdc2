"""A fitted model of the hazard of death, and what it says about a person. It needs numpy alone."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from bioage.clocks.panelage.basis import SHARES_BELOW, MarkerBasis, age_sex_terms
from bioage.clocks.panelage.projection import COLUMNS_PER_MARKER, project

HORIZONS = (5, 10)  # Years, by which the risk of death is given.
OLDEST_GIVEN = 120
# Log hazard a year. In adults it is about 0.09; far below that, a hazard has no age to match.
FLATTEST_RATE = 0.02
AGE_SPAN = 15  # Years: the unit in which the markers' effects change with age.
RISK_COLUMNS = tuple(f"risk_{horizon}_years" for horizon in HORIZONS)
SUMMARY_COLUMNS = (
    "biological_age",
    "ci_low",
    "ci_high",
    "percentile",
    "information",
    "log_hazard",
    *RISK_COLUMNS,
)
_NORMAL_95 = 1.96
_TINY = 1e-12
_VALUES_IN_A_BLOCK = 100_000  # Few enough for the processor's cache.


@dataclass(frozen=True)
class Excess:
    """How much the markers add to the log hazard that is typical of each person's age and sex.

    Attributes:
        parts: What each measured marker adds, by person and marker.
        total: Their sum.
        explained: The variance of that sum among people with the same markers measured.
        absent: The variance of what the other markers would add.
    """

    parts: np.ndarray
    total: np.ndarray
    explained: np.ndarray
    absent: np.ndarray

    @property
    def standardised(self) -> np.ndarray:
        """The total, in its standard deviations."""
        return self.total / np.sqrt(np.maximum(self.explained, _TINY))


@dataclass(frozen=True)
class PanelModel:
    """An additive Cox model, with what it needs to score any subset of its markers.

    Attributes:
        basis: Makes the markers' columns.
        covariance_root: The Cholesky factor of those columns' covariance.
        effects: Their coefficients at `pivot_age`, then the change in those over AGE_SPAN.
        pivot_age: The mean age, at their visit, of those who died.
        typical_hazard: The coefficients of `age_sex_terms`.
        ageing_rate: The rise in log hazard for a year of age.
        baseline: The cumulative hazard at each of HORIZONS, for a log hazard of zero.
        spread: The log of the true over the modelled variance of the excess, as a line in age.
        excess_quantiles: The quantiles of the excess over its standard deviation.
    """

    basis: MarkerBasis
    covariance_root: np.ndarray
    effects: np.ndarray
    pivot_age: np.ndarray
    typical_hazard: np.ndarray
    ageing_rate: np.ndarray
    baseline: np.ndarray
    spread: np.ndarray
    excess_quantiles: np.ndarray

    def arrays(self) -> dict[str, np.ndarray]:
        """Return everything that it holds, by name, for saving."""
        return vars(self.basis) | {k: v for k, v in vars(self).items() if k != "basis"}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "PanelModel":
        """Return the model whose `arrays` these are."""
        rest = {name: np.asarray(array, dtype=float) for name, array in arrays.items()}
        basis = MarkerBasis(**{field.name: rest.pop(field.name) for field in fields(MarkerBasis)})
        return cls(basis, **rest)

    def summary(self, inputs: np.ndarray, markers: np.ndarray) -> np.ndarray:
        """Return each person's SUMMARY_COLUMNS.

        The inputs are the markers at these places in the basis, then `male` and age.
        """
        male, age, excess = inputs[:, -2], inputs[:, -1], self.excess(inputs, markers)
        margin = _NORMAL_95 * np.sqrt(excess.absent)
        log_hazard = self.log_hazard(male, age, excess)
        return np.column_stack(
            [
                *(age + self._years(excess.total + shift, age) for shift in (0, -margin, margin)),
                100 * np.interp(excess.standardised, self.excess_quantiles, SHARES_BELOW),
                excess.explained / np.maximum(excess.explained + excess.absent, _TINY),
                log_hazard,
                *-np.expm1(-np.outer(self.baseline, np.exp(log_hazard))),
            ]
        )

    def ages(self, inputs: np.ndarray, markers: np.ndarray) -> np.ndarray:
        """Return the first column of the `summary` alone."""
        age = inputs[:, -1]
        return (age + self._years(self.excess(inputs, markers).total, age))[:, None]

    def parts(self, inputs: np.ndarray, markers: np.ndarray) -> np.ndarray:
        """Return each measured marker's years, which add up to the biological age less the age."""
        excess = self.excess(inputs, markers)
        total, gap = excess.total, self._years(excess.total, inputs[:, -1])
        years_per_unit = np.divide(gap, total, out=gap.copy(), where=total != 0)
        return np.where(np.isnan(inputs[:, :-2]), np.nan, excess.parts * years_per_unit[:, None])

    def excess(self, inputs: np.ndarray, markers: np.ndarray) -> Excess:
        """Return the excess log hazard, projected on the markers that each person has."""
        by_age = self.age_weights(inputs[:, -1])
        anyone_has = np.flatnonzero(~np.isnan(inputs[:, :-2]).all(axis=0))
        markers = markers[anyone_has]
        places = (markers[:, None] * COLUMNS_PER_MARKER + np.arange(COLUMNS_PER_MARKER)).ravel()
        root, effects_root = self.covariance_root[places], self.effects @ self.covariance_root
        covariance, with_effects = root @ root.T, effects_root @ root.T

        parts, explained = np.zeros(inputs[:, :-2].T.shape), np.zeros(len(inputs))
        block = _VALUES_IN_A_BLOCK // max(len(markers), 1)
        for start in range(0, len(inputs) if len(markers) else 0, block):
            rows = slice(start, start + block)
            values, weights = inputs.T[anyone_has, rows], by_age[rows]
            columns = self.basis.columns(values, inputs[rows, -2], inputs[rows, -1], markers)
            found = project(covariance, with_effects, ~np.isnan(values.T))
            coefficients = np.einsum("pe,pec->pc", weights, found.coefficients[found.pattern])
            columns *= coefficients.T.reshape(columns.shape)
            parts[anyone_has, rows] = columns.sum(axis=1)
            covered = found.explained[found.pattern]
            explained[rows] = np.einsum("pe,pef,pf->p", weights, covered, weights)
        whole = np.einsum("pe,ef,pf->p", by_age, effects_root @ effects_root.T, by_age)
        scale = np.exp(by_age @ self.spread)
        absent = np.maximum(whole - explained, 0)
        return Excess(parts.T, parts.sum(axis=0), scale * explained, scale * absent)

    def age_weights(self, age: np.ndarray) -> np.ndarray:
        """Return what multiplies each row of `effects` at these ages."""
        older = (self.basis.within_ages(age) - self.pivot_age) / AGE_SPAN
        return np.column_stack([np.ones(len(age)), older])

    def log_hazard(self, male: np.ndarray, age: np.ndarray, excess: Excess) -> np.ndarray:
        """Return the log of the hazard, averaged over what the absent markers could be."""
        typical = age_sex_terms(male, age, self.basis.age_knots) @ self.typical_hazard
        return typical + excess.total + excess.absent / 2

    def _years(self, excess: np.ndarray, age: np.ndarray) -> np.ndarray:
        """Return the years of ageing that add as much, easing off towards half the age and 120."""
        years = excess / self.ageing_rate
        room = np.maximum(np.where(years < 0, age / 2, OLDEST_GIVEN - age), 1)
        return room * np.tanh(years / room)
