"""Yang's marker selection: cross-validated Lasso, then Pearson's test."""

import warnings

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from bioage.clocks.crossfit import seeded_clone

SIGNIFICANCE = 0.05


class LassoThenPearson(TransformerMixin, BaseEstimator):
    """Sets rejected markers to zero, so that every fold's inputs keep one shape."""

    def fit(self, inputs: np.ndarray, age: np.ndarray) -> "LassoThenPearson":
        """Keep the markers that pass both the Lasso and Pearson's test, and return self."""
        from scipy.stats import pearsonr
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LassoCV, lasso_path
        from sklearn.model_selection import KFold
        from sklearn.preprocessing import scale

        standard = scale(inputs.astype(float))
        with warnings.catch_warnings():
            # The smallest penalties converge slowly on markers computed from one another.
            warnings.simplefilter("ignore", ConvergenceWarning)
            folds = KFold(5, shuffle=True, random_state=0)  # The table may be sorted by age.
            lasso = LassoCV(alphas=50, cv=folds, precompute=True).fit(standard, age)
            path = lasso_path(standard, age - age.mean(), alphas=lasso.alphas_, precompute=True)
        self.penalties_, self.path_ = lasso.alphas_, path[1]
        self.errors_ = lasso.mse_path_.mean(axis=1)
        self.penalty_, self.coefficients_ = lasso.alpha_, lasso.coef_

        varies = np.ptp(standard, axis=0) > 0
        self.r_, self.p_ = np.full(len(varies), np.nan), np.ones(len(varies))
        self.r_[varies], self.p_[varies] = pearsonr(standard[:, varies], age[:, None])
        self.kept_ = (self.coefficients_ != 0) & (self.p_ < SIGNIFICANCE)
        return self

    def transform(self, inputs: np.ndarray) -> np.ndarray:
        """Return the inputs with rejected markers at zero, or unchanged if none was kept."""
        # No learner can be fitted to nothing, so a selection that keeps nothing is ignored.
        return inputs * self.kept_ if self.kept_.any() else inputs


def select_markers(
    preparation: BaseEstimator, inputs: np.ndarray, age: np.ndarray, seed: int
) -> LassoThenPearson:
    """Return the selection of markers fitted to these rows, once they are prepared."""
    prepared = seeded_clone(preparation, seed).fit_transform(inputs)
    return LassoThenPearson().fit(prepared, age)
