"""KDM and dysregulation as a scikit-learn estimator, so that they can be cross-fitted."""

from collections.abc import Callable

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from bioage.clocks.published.models import Dysregulation, KlemeraDoubal, predict_by_sex


def fit_kdm(inputs: np.ndarray, _: np.ndarray) -> KlemeraDoubal:
    """Return one sex's KDM, which needs no target as age is among its inputs."""
    return KlemeraDoubal.fit(inputs)


class BySex(RegressorMixin, BaseEstimator):
    """One model for each value of the last input, `male`."""

    def __init__(
        self, fit_one: Callable[[np.ndarray, np.ndarray], KlemeraDoubal | Dysregulation]
    ) -> None:
        self.fit_one = fit_one

    def fit(self, inputs: np.ndarray, target: np.ndarray) -> "BySex":
        """Fit a model to each sex that is present, and return this estimator."""
        male = inputs[:, -1]
        self.models_ = {
            bool(sex): self.fit_one(inputs[male == sex, :-1], target[male == sex])
            for sex in np.unique(male)
        }
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return each row's score."""
        return predict_by_sex(self.models_, inputs[:, :-1], inputs[:, -1])
