"""Klemera-Doubal age and homeostatic dysregulation, as estimators that can be cross-fitted."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

from bioage.clocks.crossfit import seeded_clone


class BySex(RegressorMixin, BaseEstimator):
    """One model for each value of the last input, `male`."""

    def __init__(self, estimator: BaseEstimator) -> None:
        self.estimator = estimator

    def fit(self, inputs: np.ndarray, target: np.ndarray) -> "BySex":
        male = inputs[:, -1]
        self.models_ = {
            sex: seeded_clone(self.estimator, 0).fit(inputs[male == sex, :-1], target[male == sex])
            for sex in np.unique(male)
        }
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        predicted = np.full(len(inputs), np.nan)
        for sex, model in self.models_.items():
            rows = inputs[:, -1] == sex
            predicted[rows] = model.predict(inputs[rows, :-1])
        return predicted


class KlemeraDoubal(RegressorMixin, BaseEstimator):
    """Inputs are markers, then age. A missing marker leaves both sums.

    There is no score for someone who lacks over a quarter of the markers, nor for anyone when
    the estimated variance of biological age is not positive.
    """

    def fit(self, inputs: np.ndarray, target: Any = None) -> "KlemeraDoubal":
        markers, age = inputs[:, :-1], inputs[:, -1]
        lines = np.array([_line(age, marker) for marker in markers.T])
        self.intercepts_, self.slopes_, self.noise_, correlations = lines.T
        steepness = np.abs(self.slopes_ / self.noise_)
        typical_r = steepness @ np.abs(correlations) / steepness.sum()
        self.s_r_ = (1 - typical_r**2) / typical_r**2 * np.ptp(age) ** 2 / (12 * len(lines))
        numerator, denominator = self._sums(markers)
        deviation = pd.Series(numerator / denominator - age)
        self.s_ba2_ = deviation.var(ddof=0) - self.s_r_
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        numerator, denominator = self._sums(inputs[:, :-1])
        age_weight = 1 / self.s_ba2_ if self.s_ba2_ > 0 else np.nan
        return (numerator + age_weight * inputs[:, -1]) / (denominator + age_weight)

    def _sums(self, markers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        present = ~np.isnan(markers)
        numerator = np.nan_to_num(markers - self.intercepts_) @ (self.slopes_ / self.noise_**2)
        denominator = present @ (self.slopes_ / self.noise_) ** 2
        return numerator, np.where(present.mean(axis=1) >= 0.75, denominator, np.nan)


def _line(age: np.ndarray, marker: np.ndarray) -> tuple[float, float, float, float]:
    """Intercept, slope, the residuals' SD, and r."""
    known = ~np.isnan(marker)
    age, marker = age[known], marker[known]
    if len(age) < 10 or np.ptp(age) == 0 or np.ptp(marker) == 0:
        return (np.nan,) * 4
    slope, intercept = np.polyfit(age, marker, 1)
    residuals = marker - intercept - slope * age
    return intercept, slope, residuals.std(ddof=1), np.corrcoef(age, marker)[0, 1]


class Dysregulation(RegressorMixin, BaseEstimator):
    """The log Mahalanobis distance from the rows whose target is 1, in SDs of the training rows.

    There is no score for anyone who lacks a marker, nor from under five reference people a marker.
    """

    def fit(self, markers: np.ndarray, in_reference: np.ndarray) -> "Dysregulation":
        reference = markers[(in_reference == 1) & ~np.isnan(markers).any(axis=1)]
        width = markers.shape[1]
        self.centre_, self.precision_, self.spread_ = np.full(width, np.nan), np.eye(width), 1.0
        if len(reference) >= 5 * width:
            self.centre_ = reference.mean(axis=0)
            self.precision_ = np.linalg.pinv(np.cov(reference.T), hermitian=True)
            self.spread_ = np.nanstd(self.predict(markers), ddof=1)
        return self

    def predict(self, markers: np.ndarray) -> np.ndarray:
        offsets = markers - self.centre_
        return np.log(np.sum(offsets @ self.precision_ * offsets, axis=1)) / 2 / self.spread_
