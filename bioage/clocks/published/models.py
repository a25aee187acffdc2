"""The Klemera-Doubal method and homeostatic dysregulation, for one sex, in NumPy alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

LEAST_SHARE_MEASURED = 0.75  # Of KDM's markers, for a person to have a score.
_FEWEST_FOR_A_LINE = 10
_REFERENCE_PEOPLE_PER_MARKER = 5


@dataclass(frozen=True)
class KlemeraDoubal:
    """Each marker's line against age, and the variance of biological age around chronological age.

    Inputs are the markers, then age. A missing marker leaves both of the method's sums. Nobody
    has a score if the variance is not positive.
    """

    intercepts: np.ndarray
    slopes: np.ndarray
    noise: np.ndarray
    variance: float

    @classmethod
    def fit(cls, inputs: np.ndarray, fill_as_bioage: bool = False) -> Self:
        """Return the model of these people.

        With `fill_as_bioage`, the variance treats missing markers as R's BioAge package does.
        """
        markers, age = inputs[:, :-1], inputs[:, -1]
        intercepts, slopes, noise, correlations = np.transpose([_line(age, m) for m in markers.T])
        steepness = np.abs(slopes / noise)
        typical_r = steepness @ np.abs(correlations) / steepness.sum()
        error_variance = (1 - typical_r**2) / typical_r**2 * np.ptp(age) ** 2 / (12 * len(slopes))
        numerator, denominator = cls(intercepts, slopes, noise, np.nan)._sums(markers)
        if fill_as_bioage:
            share = np.isfinite(markers).mean(axis=1)
            denominator = np.where(share > 0, share, np.nan) * np.sum(steepness**2)
        gaps = np.ma.masked_invalid(numerator / denominator - age)
        variance = float(gaps.var()) - error_variance if gaps.count() else np.nan
        return cls(intercepts, slopes, noise, variance)

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return each person's biological age."""
        numerator, denominator = self._sums(inputs[:, :-1])
        age_weight = 1 / self.variance if self.variance > 0 else np.nan
        return (numerator + age_weight * inputs[:, -1]) / (denominator + age_weight)

    def _sums(self, markers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        present = ~np.isnan(markers)
        numerator = np.nan_to_num(markers - self.intercepts) @ (self.slopes / self.noise**2)
        denominator = present @ (self.slopes / self.noise) ** 2
        enough = present.mean(axis=1) >= LEAST_SHARE_MEASURED
        return numerator, np.where(enough, denominator, np.nan)


def _line(age: np.ndarray, marker: np.ndarray) -> tuple[float, float, float, float]:
    """Return the intercept, the slope, the residuals' SD and the correlation."""
    known = ~np.isnan(marker)
    age, marker = age[known], marker[known]
    if len(age) < _FEWEST_FOR_A_LINE or np.ptp(age) == 0 or np.ptp(marker) == 0:
        return (np.nan,) * 4
    slope, intercept = np.polyfit(age, marker, 1)
    residuals = marker - intercept - slope * age
    return intercept, slope, residuals.std(ddof=1), np.corrcoef(age, marker)[0, 1]


@dataclass(frozen=True)
class Dysregulation:
    """The log Mahalanobis distance from a reference group, in SDs of the people it was fitted to.

    Nobody who lacks a marker has a score, nor anyone if the reference group was too small.
    """

    centre: np.ndarray
    precision: np.ndarray
    spread: float

    @classmethod
    def fit(cls, markers: np.ndarray, in_reference: np.ndarray) -> Self:
        """Return the model of these people, of whom those `in_reference` are young and healthy."""
        reference = markers[(in_reference == 1) & ~np.isnan(markers).any(axis=1)]
        width = markers.shape[1]
        if len(reference) < _REFERENCE_PEOPLE_PER_MARKER * width:
            return cls(np.full(width, np.nan), np.eye(width), 1.0)
        centre = reference.mean(axis=0)
        precision = np.linalg.pinv(np.cov(reference.T), hermitian=True)
        log_distances = cls(centre, precision, 1.0).predict(markers)
        return cls(centre, precision, float(np.nanstd(log_distances, ddof=1)))

    def predict(self, markers: np.ndarray) -> np.ndarray:
        """Return each person's scaled log distance."""
        offsets = markers - self.centre
        return np.log(np.sum(offsets @ self.precision * offsets, axis=1)) / 2 / self.spread


def predict_by_sex(
    models: dict[bool, KlemeraDoubal | Dysregulation], inputs: np.ndarray, male: np.ndarray
) -> np.ndarray:
    """Return each row's score from its own sex's model, and NaN where there is none."""
    predicted = np.full(len(inputs), np.nan)
    for is_male, model in models.items():
        rows = male == is_male
        predicted[rows] = model.predict(inputs[rows])
    return predicted
