from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import mahalanobis

from bioage.clocks.phenoage import MARKERS, phenoage
from bioage.clocks.published.estimators import BySex, Dysregulation, KlemeraDoubal
from bioage.clocks.published.within_cohort import is_young_and_lean

DATA = Path(__file__).parents[1] / "data"
KDM_MARKERS = ["glucose", "albumin", "sbp", "urea"]


@pytest.fixture(scope="module")
def sample():
    return pd.read_csv(DATA / "reference" / "sample.csv")


@pytest.fixture
def worked():
    """The reference's example, whose CRP of 0.1 mg/dL is 1 mg/L."""
    return pd.DataFrame([[45, 80, 5, 1.0, 30, 90, 13, 70, 6]], columns=MARKERS, dtype=float)


def test_phenoage_equals_the_worked_value(worked):
    assert phenoage(worked, pd.Series([50])).item() == pytest.approx(41.838, abs=5e-4)


def test_phenoage_equals_the_expected_file():
    expected = pd.read_csv(DATA / "inputs" / "expected.csv")
    assert expected["phenoage"].notna().sum() > 50
    np.testing.assert_allclose(phenoage(expected, expected["age"]), expected["phenoage"], atol=6e-4)


@pytest.mark.parametrize("marker", MARKERS)
def test_phenoage_imputes_nothing(worked, marker):
    assert phenoage(worked.assign(**{marker: np.nan}), pd.Series([50])).isna().all()
    assert phenoage(worked.drop(columns=marker), pd.Series([50])).isna().all()


def test_phenoage_has_no_value_for_a_crp_of_zero(worked):
    assert phenoage(worked.assign(crp=0.0), pd.Series([50])).isna().all()


def test_kdm_equals_bioage(sample):
    inputs = sample[[*KDM_MARKERS, "age"]].to_numpy(float)
    model = KlemeraDoubal().fit(inputs)
    assert model.s_r_ == pytest.approx(166.668587, abs=1e-6)
    assert model.s_ba2_ == pytest.approx(31.879883, abs=1e-6)
    expected = [30.0268, 64.3817, 27.2345, 60.4671, 47.6028]
    np.testing.assert_allclose(model.predict(inputs[:5]), expected, atol=5e-5)


def test_a_missing_marker_leaves_both_of_kdms_sums(sample):
    model = KlemeraDoubal().fit(sample[[*KDM_MARKERS, "age"]].to_numpy(float))
    person = sample.iloc[1]
    numerator, denominator = person["age"] / model.s_ba2_, 1 / model.s_ba2_
    for marker in KDM_MARKERS[1:]:
        known = sample.dropna(subset=marker)
        slope, intercept = np.polyfit(known["age"], known[marker], 1)
        variance = (known[marker] - intercept - slope * known["age"]).var()
        numerator += (person[marker] - intercept) * slope / variance
        denominator += slope**2 / variance
    inputs = np.array([[np.nan, *person[[*KDM_MARKERS[1:], "age"]]]])
    assert model.predict(inputs).item() == pytest.approx(numerator / denominator)
    inputs[0, 1] = np.nan
    assert np.isnan(model.predict(inputs)).all()


def test_each_sex_has_its_own_kdm(sample):
    inputs = sample[[*KDM_MARKERS, "age", "male"]].to_numpy(float)
    together = BySex(KlemeraDoubal()).fit(inputs, inputs[:, -2]).predict(inputs)
    men = inputs[inputs[:, -1] == 1, :-1]
    alone = KlemeraDoubal().fit(men).predict(men)
    assert np.isfinite(alone).any()
    np.testing.assert_allclose(together[inputs[:, -1] == 1], alone)


def test_dysregulation_is_the_scaled_log_of_scipys_distance(sample):
    complete = sample.dropna(subset=KDM_MARKERS)
    markers, young = complete[KDM_MARKERS].to_numpy(float), complete["age"].le(30).to_numpy()
    centre, precision = markers[young].mean(axis=0), np.linalg.inv(np.cov(markers[young].T))
    logged = np.log([mahalanobis(row, centre, precision) for row in markers])
    model = Dysregulation().fit(markers, young)
    np.testing.assert_allclose(model.predict(markers), logged / logged.std(ddof=1))
    assert model.predict(markers[:1]).item() == pytest.approx(logged[0] / logged.std(ddof=1))
    assert np.isnan(model.predict(markers[:1] * [np.nan, 1, 1, 1])).all()


def test_dysregulation_needs_a_reference_group(sample):
    markers = sample[KDM_MARKERS].to_numpy(float)
    model = Dysregulation().fit(markers, np.arange(len(markers)) < 10)
    assert np.isnan(model.predict(markers)).all()


def test_the_reference_is_young_and_lean():
    measured, age = pd.DataFrame({"bmi": [22, 30, 22, np.nan]}), pd.Series([30, 25, 31, 25])
    assert is_young_and_lean(measured, age).tolist() == [True, False, False, False]
