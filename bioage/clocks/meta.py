"""Meta-models, which turn the members' predictions into one age."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from bioage.clocks.folds import sample_rows
from bioage.clocks.learners import OnSample, Size, support_vector_machine

_GRID_POINTS = 101


class AdditiveBlend(RegressorMixin, BaseEstimator):
    """A pyGAM spline of each member's prediction, kept as look-up tables.

    The tables save as plain arrays, and stay flat beyond the predictions seen in training.
    """

    def __init__(self, smoothing: float = 50.0, max_rows: int = 60_000) -> None:
        self.smoothing = smoothing
        self.max_rows = max_rows

    def fit(self, predictions: np.ndarray, age: np.ndarray) -> "AdditiveBlend":
        """Fit the splines, tabulate them, and return self."""
        from pygam import LinearGAM

        rows = sample_rows(len(age), self.max_rows, seed=0)
        lowest, highest = np.floor(predictions.min(axis=0)), np.floor(predictions.max(axis=0)) + 1
        self.grids_ = np.linspace(lowest, highest, _GRID_POINTS).T
        self.curves_ = np.zeros_like(self.grids_)
        self.intercept_ = float(age.mean())
        # A booster that found nothing to split on predicts one value, which has no spline.
        varying = np.flatnonzero(np.ptp(predictions[rows], axis=0) > 1e-3)
        if len(varying):
            gam = LinearGAM(n_splines=7, lam=self.smoothing)
            gam.fit(predictions[rows][:, varying], age[rows])
            for term, member in enumerate(varying):
                self.curves_[member] = gam.partial_dependence(term, self.grids_[varying].T)
            self.intercept_ = float(gam.coef_[-1])
        return self

    def predict(self, predictions: np.ndarray) -> np.ndarray:
        """Return each row's blend of the members' predictions."""
        terms = zip(predictions.T, self.grids_, self.curves_, strict=True)
        return self.intercept_ + np.sum([np.interp(*term) for term in terms], axis=0)


def paper_meta_models(size: Size) -> dict[str, Any]:
    """The four that Yang et al. compare. The forest grows deep trees, as theirs does."""
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return {
        "mlr": LinearRegression(),
        "gam": AdditiveBlend(),
        "svm": make_pipeline(StandardScaler(), support_vector_machine(size, landmarks=50)),
        "forest": OnSample(RandomForestRegressor(20, max_features=1), 8_000),
    }
