import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from bioage.clocks.hazard_models import baseline_hazard, ridge_cox
from bioage.clocks.panelage.estimator import PanelEstimator
from bioage.clocks.panelage.model import SUMMARY_COLUMNS
from bioage.clocks.panelage.projection import fill_missing, project

CORRELATION = 0.6


def known_hazards(rows, longest=12, seed=0):
    """The first marker's SD is worth four years. The second follows it, and the third is noise."""
    rng = np.random.default_rng(seed)
    markers = rng.normal(size=(rows, 3))
    markers[:, 1] = CORRELATION * markers[:, 0] + 0.8 * markers[:, 1]
    male, age = rng.integers(2, size=rows), rng.uniform(40, 80, rows)
    hazard = 0.02 * np.exp(0.08 * (age - 55) + 0.32 * markers[:, 0] + 0.4 * male)
    death, end = rng.exponential(1 / hazard), rng.uniform(longest / 2, longest, rows)
    follow_up = np.column_stack([np.minimum(death, end), death < end])
    return np.column_stack([markers, male, age]), follow_up, hazard


def summary(estimator, inputs):
    return pd.DataFrame(estimator.predict(inputs), columns=SUMMARY_COLUMNS)


@pytest.fixture(scope="module")
def fitted():
    inputs, follow_up, _ = known_hazards(30_000)
    inputs[:, :3][np.random.default_rng(5).random((30_000, 3)) < 0.1] = np.nan
    return PanelEstimator().fit(inputs, follow_up)


def test_it_finds_the_true_ages_and_risks(fitted):
    others, _, hazard = known_hazards(2_000, seed=1)
    found = summary(fitted, others)
    # Men's higher hazard is not ageing: each sex is set against its own.
    error = found["biological_age"] - (others[:, -1] + 4 * others[:, 0])
    assert error.abs().mean() < 0.6
    assert abs(error.groupby(others[:, -2]).mean().diff().iloc[-1]) < 0.2
    true_risks = 1 - np.exp(-np.outer(hazard, [5, 10]))
    assert np.abs(found.filter(like="risk_") - true_risks).mean(axis=None) < 0.015


def test_a_subset_holds_its_true_share_and_its_interval_holds_the_full_score(fitted):
    others, _, _ = known_hazards(4_000, seed=1)
    full = summary(fitted, others)
    others[:, 0] = np.nan
    subset = summary(fitted, others)
    assert full["information"].to_numpy() == pytest.approx(1)
    assert subset["information"].mean() == pytest.approx(CORRELATION**2, abs=0.08)
    held = full["biological_age"].between(subset["ci_low"], subset["ci_high"])
    assert 0.93 < held.mean() < 0.97
    for percentiles in (full["percentile"], subset["percentile"]):
        assert percentiles.quantile([0.1, 0.5, 0.9]).tolist() == pytest.approx([10, 50, 90], abs=3)


def test_a_substitute_counts_only_when_its_source_is_absent():
    inputs, follow_up, _ = known_hazards(5_000)
    estimator = PanelEstimator(substitutes=(1,)).fit(inputs, follow_up)
    without_source = inputs * [np.nan, 1, 1, 1, 1]
    without_substitute = inputs * [1, np.nan, 1, 1, 1]
    np.testing.assert_allclose(
        estimator.predict(without_substitute), estimator.predict(inputs), atol=1e-4
    )
    gap = estimator.predict(without_source)[:, 0] - inputs[:, -1]
    assert np.corrcoef(gap, inputs[:, 1])[0, 1] > 0.9


def test_there_is_no_risk_beyond_follow_up():
    inputs, follow_up, _ = known_hazards(2_000, longest=8)
    missing = summary(PanelEstimator().fit(inputs, follow_up), inputs).isna().mean()
    assert missing[missing > 0].to_dict() == {"risk_10_years": 1}


def test_constant_yes_no_repeated_and_empty_markers_and_one_sex_are_fitted():
    inputs, follow_up, hazard = known_hazards(6_000)
    awkward = [np.zeros(6_000), inputs[:, 2] > 2, np.full(6_000, np.nan), inputs[:, 0], inputs]
    men = inputs[:, -2] == 1
    awkward = np.column_stack(awkward)[men]
    found = summary(PanelEstimator().fit(awkward, follow_up[men]), awkward)
    assert np.corrcoef(found["log_hazard"], np.log(hazard[men]))[0, 1] > 0.98


def test_the_model_keeps_nobodys_value():
    inputs, follow_up, _ = known_hazards(300)
    arrays = PanelEstimator().fit(inputs, follow_up).model_.arrays().values()
    kept = np.concatenate([np.ravel(array) for array in arrays]).astype("f4")
    assert not np.isin(inputs[:, [0, 1, 2, 4]].astype("f4"), kept).any()


@pytest.mark.parametrize("seed", range(5))
def test_projections_are_least_squares_on_the_measured_columns(seed):
    rng = np.random.default_rng(seed)
    columns = rng.normal(size=(200, 14)) @ rng.normal(size=(14, 14))
    scores = columns @ rng.normal(size=(14, 2))
    measured = rng.random((40, 7)) < rng.random((40, 1))
    covariance = columns.T @ columns
    found = project(covariance, scores.T @ columns, measured)
    filled = fill_missing(covariance, columns[:40] * measured.repeat(2, axis=1), measured)
    for person, present in enumerate(measured.repeat(2, axis=1)):
        expected = columns[:, present] @ np.linalg.lstsq(columns[:, present], scores)[0]
        pattern = found.pattern[person]
        np.testing.assert_allclose(columns @ found.coefficients[pattern].T, expected, atol=1e-6)
        np.testing.assert_allclose(found.explained[pattern], expected.T @ expected, atol=1e-4)
        restored = columns[person, present] @ np.linalg.lstsq(columns[:, present], columns)[0]
        np.testing.assert_allclose(filled[person], restored, atol=1e-6)


@pytest.mark.parametrize("half_weight_years", [np.inf, 3])
def test_ridge_cox_maximises_the_weighted_and_penalised_likelihood(half_weight_years):
    inputs, follow_up, _ = known_hazards(500)
    latest_first = np.argsort(-follow_up[:, 0])
    basis, (time, died) = inputs[latest_first, :4], follow_up[latest_first].T
    weight = died / (1 + time / half_weight_years)
    penalties = np.array([1.0, 10, 100, 0.1])

    def loss(coefficients):
        risk = basis @ coefficients
        unlikelihood = (np.logaddexp.accumulate(risk) - risk) @ weight * died.sum() / weight.sum()
        return unlikelihood + penalties @ coefficients**2 / 2

    found = ridge_cox(inputs[:, :4], follow_up, penalties, half_weight_years)
    np.testing.assert_allclose(found, minimize(loss, np.zeros(4)).x, atol=1e-4)


def test_the_baseline_hazard_is_breslows():
    follow_up = np.array([[1, 1], [2, 0], [3, 1], [4, 0.0]])
    found = baseline_hazard(np.log([1, 2, 3, 4]), follow_up, [2, 3, 5])
    assert found == pytest.approx([1 / 10, 1 / 10 + 1 / 7, np.nan], nan_ok=True)
