from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import mahalanobis

import bioage
from bioage.clocks.published.estimators import BySex, fit_kdm
from bioage.clocks.published.fit_nhanes3 import fit_parameters
from bioage.clocks.published.formulas import BORTZ, GOLD, LIGHT, PHENOAGE
from bioage.clocks.published.models import Dysregulation, KlemeraDoubal
from bioage.clocks.published.nhanes3 import DYSREGULATION, KDM, KDM8, _parameters
from bioage.clocks.published.within_cohort import is_young_and_lean
from bioage.cohort.assembly import read_cohort

DATA = Path(__file__).parents[1] / "data"
KDM_MARKERS = ["glucose", "albumin", "sbp", "urea"]
# In catalogue units. CRP is 0.1 mg/dL, and creatinine 0.905 mg/dL.
WORKED = {
    "age": 50, "albumin": 45, "creatinine": 80, "glucose": 5, "crp": 1, "lymphocyte_pct": 30,
    "mcv": 90, "rdw": 13, "alp": 70, "wbc": 6, "ggt": 25,
}  # fmt: skip
# The example in Bortz et al.'s repository.
BORTZ_EXAMPLE = {
    "age": 68, "albumin": 46.59, "alp": 66.1, "bun": 8.77, "total_cholesterol": 4.047,
    "creatinine": 105.2, "cystatin_c": 1.212, "hba1c": 41.2, "crp": 2.4, "ggt": 35.9, "rbc": 4.17,
    "mcv": 89.2, "rdw": 14.8, "monocytes": 0.5, "neutrophils": 6.7, "lymphocyte_pct": 11.7,
    "mscv": 80.6, "alt": 19.73, "shbg": 30.1, "vitamin_d": 98.7, "hls_reticulocyte_pct": 0.35,
    "glucose": 4.641, "pdw": 15.7, "mch": 30.3, "plateletcrit": 0.298, "apoa1": 1.647,
}  # fmt: skip


@pytest.fixture(scope="module")
def sample():
    return pd.read_csv(DATA / "reference" / "sample.csv")


def score(clock, person):
    return np.asarray(clock.score(pd.DataFrame([person]))).item()


def test_phenoage_equals_the_worked_value():
    assert score(PHENOAGE, WORKED) == pytest.approx(41.838, abs=5e-4)


def test_phenoage_equals_the_expected_file():
    expected = pd.read_csv(DATA / "inputs" / "expected.csv")
    assert expected["phenoage"].notna().sum() > 50
    np.testing.assert_allclose(PHENOAGE.score(expected), expected["phenoage"], atol=6e-4)


def test_gold_equals_its_formula_in_the_published_units():
    by_hand = 4.7684 + 2.8985 + 30.501 + 34.3785 - 21.3111 + 1.82 - 6.096 + 2.6754 + 1.52 - 53.6287
    assert score(GOLD, WORKED) == pytest.approx(50 + by_hand, abs=1e-3)


def test_light_equals_its_formula_in_the_published_units():
    assert score(LIGHT, WORKED) == pytest.approx(50 + 7.5396 + 4.135 + 0.5462 - 13.5298, abs=1e-3)


def test_bortz_equals_the_authors_example():
    assert score(BORTZ, BORTZ_EXAMPLE) - 68 == pytest.approx(1.5317, abs=1e-4)


@pytest.mark.parametrize("marker", PHENOAGE.markers)
def test_phenoage_imputes_nothing(marker):
    assert np.isnan(score(PHENOAGE, WORKED | {marker: np.nan}))


def test_phenoage_has_no_value_for_a_crp_of_zero():
    assert np.isnan(score(PHENOAGE, WORKED | {"crp": 0}))


def test_the_stored_variances_are_those_of_r():
    stored = _parameters()
    variances = [stored[name][sex]["variance"] for name in ("kdm", "kdm8") for sex in stored[name]]
    np.testing.assert_allclose(variances, [1460.00, 2079.82, 757.74, 1084.00], atol=0.005)


def test_the_nhanes3_clocks_equal_the_r_package(shared):
    path = shared / "reference" / "bioage-r.csv"
    expected, cohort = pd.read_csv(path), read_cohort(bioage.Study(data=path), scoring=True)
    np.testing.assert_allclose(KDM.predict(cohort), expected["r_kdm12"], atol=1e-6)
    np.testing.assert_allclose(KDM8.predict(cohort), expected["r_kdm8"], atol=1e-6)
    scale = (DYSREGULATION.predict(cohort) / expected["r_hd_log"]).groupby(expected["sex"])
    assert (scale.max() - scale.min()).max(skipna=False) < 1e-6


def test_the_stored_parameters_are_what_the_script_fits(shared):
    fitted = fit_parameters(pd.read_parquet(shared / "data" / "nhanes3.parquet"))
    for name, sexes in _parameters().items():
        for sex, parts in sexes.items():
            for part, stored in parts.items():
                np.testing.assert_allclose(fitted[name][sex][part], stored, rtol=1e-6)


def test_kdm_equals_bioage(sample):
    inputs = sample[[*KDM_MARKERS, "age"]].to_numpy(float)
    model = KlemeraDoubal.fit(inputs)
    assert model.variance == pytest.approx(31.879883, abs=1e-6)
    expected = [30.0268, 64.3817, 27.2345, 60.4671, 47.6028]
    np.testing.assert_allclose(model.predict(inputs[:5]), expected, atol=5e-5)


def test_a_missing_marker_leaves_both_of_kdms_sums(sample):
    model = KlemeraDoubal.fit(sample[[*KDM_MARKERS, "age"]].to_numpy(float))
    person = sample.iloc[1]
    numerator, denominator = person["age"] / model.variance, 1 / model.variance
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
    together = BySex(fit_kdm).fit(inputs, inputs[:, -2]).predict(inputs)
    men = inputs[inputs[:, -1] == 1, :-1]
    alone = KlemeraDoubal.fit(men).predict(men)
    assert np.isfinite(alone).any()
    np.testing.assert_allclose(together[inputs[:, -1] == 1], alone)


def test_dysregulation_is_the_scaled_log_of_scipys_distance(sample):
    complete = sample.dropna(subset=KDM_MARKERS)
    markers, young = complete[KDM_MARKERS].to_numpy(float), complete["age"].le(30).to_numpy()
    centre, precision = markers[young].mean(axis=0), np.linalg.inv(np.cov(markers[young].T))
    logged = np.log([mahalanobis(row, centre, precision) for row in markers])
    model = Dysregulation.fit(markers, young)
    np.testing.assert_allclose(model.predict(markers), logged / logged.std(ddof=1))
    assert model.predict(markers[:1]).item() == pytest.approx(logged[0] / logged.std(ddof=1))
    assert np.isnan(model.predict(markers[:1] * [np.nan, 1, 1, 1])).all()


def test_dysregulation_needs_a_reference_group(sample):
    markers = sample[KDM_MARKERS].to_numpy(float)
    model = Dysregulation.fit(markers, np.arange(len(markers)) < 10)
    assert np.isnan(model.predict(markers)).all()


def test_the_reference_is_young_and_lean():
    measured, age = pd.DataFrame({"bmi": [22, 30, 22, np.nan]}), pd.Series([30, 25, 31, 25])
    assert is_young_and_lean(measured, age).tolist() == [True, False, False, False]
