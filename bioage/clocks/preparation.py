"""What happens to the markers in each fold before a learner sees them."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from bioage.clocks.crossfit import seeded_clone
from bioage.clocks.scaling import MarkerScaler


class Preparation(TransformerMixin, BaseEstimator):
    """Scales the markers and fills their gaps, without ever passing age on.

    A filled yes/no marker is cut halfway between its two values.
    """

    def __init__(
        self,
        imputer: BaseEstimator,
        scaler: BaseEstimator | None = None,
        random_state: int = 0,
    ) -> None:
        self.imputer = imputer
        self.scaler = scaler
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, target: Any = None) -> "Preparation":
        """Fit the scaler and the imputer, ignoring `target`, and return self."""
        self._fit(inputs)
        return self

    def fit_transform(self, inputs: np.ndarray, target: Any = None) -> np.ndarray:
        """Fit as `fit` does, and return the same rows scaled and filled."""
        return self._fill(self._fit(inputs))

    def transform(self, inputs: np.ndarray) -> np.ndarray:
        """Return the inputs scaled and filled."""
        return self._fill(self.scaler_.transform(inputs).astype("f4", copy=False))

    def _fit(self, inputs: np.ndarray) -> np.ndarray:
        self.scaler_ = seeded_clone(self.scaler or MarkerScaler(), self.random_state).fit(inputs)
        scaled = self.scaler_.transform(inputs).astype("f4", copy=False)
        self.imputer_ = seeded_clone(self.imputer, self.random_state).fit(scaled)
        self.binary_ = np.flatnonzero(is_binary(inputs))
        no_and_yes = np.outer([0.0, 1.0], np.ones(inputs.shape[1]))
        self.levels_ = self.scaler_.transform(no_and_yes)[:, self.binary_].astype("f4")
        return scaled

    def _fill(self, scaled: np.ndarray) -> np.ndarray:
        filled = self.imputer_.transform(scaled)
        no, yes = self.levels_
        filled[:, self.binary_] = np.where(filled[:, self.binary_] > (no + yes) / 2, yes, no)
        return filled


def is_binary(inputs: np.ndarray) -> np.ndarray:
    """Return whether each column holds only zeros, ones and gaps."""
    return ((inputs == 0) | (inputs == 1) | np.isnan(inputs)).all(axis=0)
