"""The estimator behind both PanelAge and a cohort's own mortality clock."""

from dataclasses import replace

import numpy as np
from sklearn.base import BaseEstimator

from bioage.clocks.folds import sample_rows
from bioage.clocks.hazard_models import MOST_ROWS, SLIGHT_PENALTY, baseline_hazard, ridge_cox
from bioage.clocks.panelage.basis import MarkerBasis, age_sex_terms, smoothed_quantiles
from bioage.clocks.panelage.model import AGE_SPAN, FLATTEST_RATE, HORIZONS, PanelModel
from bioage.clocks.panelage.projection import COLUMNS_PER_MARKER, fill_missing, project

# Correlations taken pair by pair needn't fit together, and some markers are sums of others.
_SMALLEST_EIGENVALUE = 0.01
_FADING_PENALTY = 100.0
_AGE_SEX_PENALTY = SLIGHT_PENALTY / 5  # These columns vary less than the others do.


class PanelEstimator(BaseEstimator):
    """Fits a `PanelModel` to follow-up for death.

    The inputs are the markers, which may have missing values, then `male` and age. The target's
    columns are the time in years and the event. Predictions have the model's SUMMARY_COLUMNS.
    Risks are missing beyond the longest follow-up.

    The penalties are the precisions of normal priors, and so matter less as deaths grow in number.
    Each is multiplied by the number of markers, since among many markers each one matters less.

    Args:
        line_penalty: On each marker's slope.
        bend_penalty: On each marker's curvature.
        change_penalty: On each marker's own change with age, beyond the fading that all share.
        half_weight_years: A death this long after the visit counts half as much as one at once,
            since markers say most about the next few years.
        substitutes: The places of markers that only stand in for others. Their effects are moved
            to the rest, which then make a complete panel.
        random_state: Chooses the rows, if there are more than MOST_ROWS.
    """

    def __init__(
        self,
        line_penalty: float = 3.4,
        bend_penalty: float = 20.0,
        change_penalty: float = 68.0,
        half_weight_years: float = 3.0,
        substitutes: tuple[int, ...] = (),
        random_state: int = 0,
    ) -> None:
        self.line_penalty = line_penalty
        self.bend_penalty = bend_penalty
        self.change_penalty = change_penalty
        self.half_weight_years = half_weight_years
        self.substitutes = substitutes
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, follow_up: np.ndarray) -> "PanelEstimator":
        """Return the estimator, with the fitted model as `model_`."""
        rows = sample_rows(len(inputs), MOST_ROWS, self.random_state)
        inputs, follow_up = inputs[rows], follow_up[rows]
        values, male, age = inputs[:, :-2], inputs[:, -2], inputs[:, -1]
        basis, measured = MarkerBasis.fit(values, male, age), ~np.isnan(values)
        columns = basis.columns(values.T, male, age, _all_markers(inputs))
        columns = columns.reshape(-1, len(inputs)).T
        covariance = _pairwise_covariance(columns, measured)
        columns = fill_missing(covariance, columns, measured)

        pivot_age = np.round(age[follow_up[:, 1] > 0].mean())
        older = (basis.within_ages(age) - pivot_age) / AGE_SPAN
        age_sex = age_sex_terms(male, age, basis.age_knots)
        typical_hazard, effects = self._coefficients(age_sex, columns, older, follow_up)
        in_full_panel = ~np.isin(_all_markers(inputs), self.substitutes)
        effects = project(covariance, effects @ covariance, in_full_panel[None]).coefficients[0]
        model = PanelModel(
            basis,
            np.linalg.cholesky(covariance),
            effects,
            np.array(pivot_age),
            typical_hazard,
            ageing_rate=_ageing_rate(age_sex @ typical_hazard, male, age),
            baseline=np.zeros(0),
            spread=np.zeros(2),
            excess_quantiles=np.zeros(0),
        )
        self.model_ = _calibrated(model, inputs, follow_up)
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return each person's SUMMARY_COLUMNS."""
        return self.model_.summary(inputs, _all_markers(inputs))

    def _coefficients(
        self, age_sex: np.ndarray, columns: np.ndarray, older: np.ndarray, follow_up: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return a model's `typical_hazard` and `effects`."""
        half, width, terms = self.half_weight_years, columns.shape[1], age_sex.shape[1]
        markers = width // COLUMNS_PER_MARKER
        penalties = np.r_[
            np.full(terms, _AGE_SEX_PENALTY),
            markers * np.resize([self.line_penalty, self.bend_penalty], width),
        ]
        steady = np.column_stack([age_sex, columns])
        first = ridge_cox(steady, follow_up, penalties, half)
        # All markers matter less in the old. One column for that spares each from learning it.
        changes = np.column_stack([columns, columns @ first[terms:]]) * older[:, None]
        penalties = np.r_[penalties, np.full(width, markers * self.change_penalty), _FADING_PENALTY]
        start = np.r_[first, np.zeros(width + 1)]
        second = ridge_cox(np.column_stack([steady, changes]), follow_up, penalties, half, start)
        typical, at_pivot, change, fading = np.split(second, np.cumsum([terms, width, width]))
        # A Cox model has no constant. This one centres the log hazard, so that folds can be pooled.
        typical[0] -= (age_sex @ typical).mean()
        return typical, np.array([at_pivot, change + fading * first[terms:]])


def _all_markers(inputs: np.ndarray) -> np.ndarray:
    return np.arange(inputs.shape[1] - 2)


def _pairwise_covariance(columns: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """Return a positive definite covariance, each pair's from the people who have both."""
    present = np.repeat(measured, COLUMNS_PER_MARKER, axis=1).astype(float)
    # Adding one makes a constant column, or a pair that nobody has, uncorrelated.
    squares = (columns * columns).T @ present + 1
    correlation = columns.T @ columns / np.sqrt(squares * squares.T)
    np.fill_diagonal(correlation, 1)
    sizes, directions = np.linalg.eigh(correlation)
    correlation = directions * np.maximum(sizes, _SMALLEST_EIGENVALUE) @ directions.T
    sd = np.sqrt(np.diag(squares) / (present.sum(axis=0) + 1))
    return correlation * np.outer(sd, sd)


def _ageing_rate(typical: np.ndarray, male: np.ndarray, age: np.ndarray) -> np.ndarray:
    """Return the slope of the typical log hazard on age within each sex."""
    rate = np.linalg.lstsq(np.column_stack([age - age.mean(), male, 1 - male]), typical)[0][0]
    return np.array(max(rate, FLATTEST_RATE))


def _calibrated(model: PanelModel, inputs: np.ndarray, follow_up: np.ndarray) -> PanelModel:
    """Return the model with the spread, the percentiles and the risks of its training rows."""
    male, age, excess = inputs[:, -2], inputs[:, -1], model.excess(inputs, _all_markers(inputs))
    standardised, by_age = excess.standardised, model.age_weights(age)
    # The constant keeps the logarithm from dwelling on values near zero.
    slope = np.linalg.lstsq(by_age, np.log(standardised**2 + 0.1))[0][1]
    level = np.log(np.mean(standardised**2 / np.exp(slope * by_age[:, 1])) + 1e-12)
    spread = np.array([level, slope])
    scale = np.exp(by_age @ spread)
    log_hazard = model.log_hazard(male, age, replace(excess, absent=scale * excess.absent))
    return replace(
        model,
        spread=spread,
        excess_quantiles=smoothed_quantiles(standardised / np.sqrt(scale)),
        baseline=baseline_hazard(log_hazard, follow_up, HORIZONS),
    )
