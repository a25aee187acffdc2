"""Puts markers on one scale."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from bioage.clocks.folds import sample_rows

SCALED_ROWS = 100_000
_SOFT_LIMIT = 4.0


class MarkerScaler(TransformerMixin, BaseEstimator):
    """Roughly logs each marker, standardises it, and bends extremes towards ±4 SD. Gaps stay."""

    def fit(self, inputs: np.ndarray, target: Any = None) -> "MarkerScaler":
        """Learn each marker's scale from its measured values, and return self."""
        # Marker by marker on the values present, as a rare marker may have none in a fold.
        present = [column[~np.isnan(column)] for column in inputs.T]
        summaries = np.array([_summarise(values) for values in present])
        self.knee_, self.centre_, self.spread_ = summaries.T.copy()
        return self

    def transform(self, inputs: np.ndarray) -> np.ndarray:
        """Return the scaled markers."""
        z = ((np.arcsinh(inputs / self.knee_) - self.centre_) / self.spread_).astype(np.float32)
        return z / np.sqrt(1 + (z / _SOFT_LIMIT) ** 2)


def _summarise(values: np.ndarray) -> tuple[float, float, float]:
    if len(values) < 2 or values.min() == values.max():
        return 1.0, 0.0, np.inf  # Nothing was learned about it, so it scales to zero for everyone.
    values = values[sample_rows(len(values), SCALED_ROWS, seed=0)]
    # Unlike a logarithm, arcsinh takes zeros and negatives: it is linear below its knee.
    knee = 0.15 * np.abs(values).mean() or 1.0
    bent = np.arcsinh(values / knee)
    return knee, bent.mean(), bent.std() or np.inf
