import numpy as np
import pandas as pd
import pytest
from designs import design_from

from bioage.stats import effects
from bioage.stats.age_curve import AgeCurve
from bioage.stats.compared import Compared

COMPARED = Compared("exposure", "age", "sex")


def s_curve(age):
    return 50 + 22 * np.tanh((age - 50) / 30)


def cohort(seed, shift=5, n=2000, visits=1, curve=s_curve, survey=False):
    """Exposed people are younger and more often poor, and poverty adds 2 to the prediction."""
    rng = np.random.default_rng(seed)
    age = rng.uniform(20, 78, n)
    exposed = rng.random(n) < 1 / (1 + np.exp(age / 35 - 0.6))
    rows = pd.DataFrame({"id": np.arange(n), "age": age, "own": rng.normal(0, 6, n)}).assign(
        sex=pd.Categorical.from_codes(rng.integers(0, 2, n), ["female", "male"]),
        exposure=pd.Categorical.from_codes(exposed * 1, ["never", "current"]),
        poor=(rng.random(n) < 0.2 + 0.4 * exposed) * 1.0,
        dose=np.where(exposed, rng.uniform(0, 40, n), np.nan),
    )
    if survey:
        unit = rng.integers(0, 60, n)
        rows = rows.assign(stratum=unit // 2, psu=unit % 2, weight=rng.lognormal(0, 0.6, n))
        rows["own"] += rng.normal(0, 1.5, (60, 2))[unit, exposed * 1]
    rows = pd.concat([rows.assign(age=age + visit) for visit in range(visits)], ignore_index=True)
    years = shift(rows) if callable(shift) else shift
    usual = curve(rows.age + np.where(rows.exposure == "current", years, 0))
    rows["predicted"] = usual + 2 * rows.poor + rows.own + rng.normal(0, 4, len(rows))
    never = rows[rows.exposure == "never"]
    fitted = AgeCurve.fit(never.predicted, never.age, never.sex)
    return rows.assign(
        acceleration=fitted.acceleration(rows.predicted, rows.age, rows.sex),
        band=pd.cut(rows.age, [0, 40, 60, 99]),
    )


def draws(measure, column, count, **settings):
    cohorts = (cohort(seed, **settings) for seed in range(count))
    return pd.concat(
        measure(rows, COMPARED, column, ["poor"], design_from(rows)) for rows in cohorts
    )


def test_the_gap_equals_r(sample, survey, r, agrees):
    agrees(effects.gap_years(sample, COMPARED, "clock", ["band", "urea"]), r["gap, HC3"])
    agrees(effects.gap_years(sample, COMPARED, "clock", ["band", "urea"], survey), r["gap, survey"])


@pytest.mark.parametrize("visits", [1, 3])
def test_no_effect_is_seldom_found(visits):
    found = draws(effects.gap_years, "acceleration", 150, shift=0, n=600, visits=visits)
    assert 0.01 <= (found.p < 0.05).mean() <= 0.1


def test_a_handful_of_exposed_people_get_a_wide_interval():
    rows = cohort(1)
    few = pd.concat([rows[rows.exposure == "never"], rows[rows.exposure == "current"][:6]])
    gap = effects.gap_years(few, COMPARED, "acceleration").iloc[0]
    assert (gap.ci_high - gap.estimate) / gap.se == pytest.approx(2.5706, abs=1e-4)  # t with 5 df


@pytest.mark.parametrize("settings", [{}, {"visits": 2}, {"survey": True}])
def test_five_years_are_recovered(settings):
    found = draws(effects.equivalent_years, "predicted", 80, **settings)
    assert found.estimate.isna().sum() <= 1
    assert found.estimate.mean() == pytest.approx(5, abs=0.5)
    assert ((found.ci_low < 5) & (found.ci_high > 5)).mean() > 0.87
    assert found.se.mean() == pytest.approx(found.estimate.std(), rel=0.2)


@pytest.mark.parametrize("shift", [5, -8])
def test_subgroups_use_only_ages_that_the_reference_covers(shift):
    rows = cohort(1, shift, n=30_000)
    table = effects.equivalent_years(rows, COMPARED, "predicted", ["poor"], by=["sex", "band"])
    assert len(table) == 6
    assert (abs(table.estimate - shift) < 3 * table.se).all()
    pooled = effects.equivalent_years(rows, COMPARED, "predicted", ["poor"]).iloc[0]
    inside = (rows.age[rows.exposure == "current"] + pooled.estimate).between(20, 78).sum()
    assert inside * 0.99 < pooled.n <= inside


def test_a_flat_curve_or_a_changing_shift_gives_no_number():
    for shift in (0, 5):
        rows = cohort(1, curve=lambda age: 50 + 0 * age)
        rows["predicted"] += shift * rows.exposure.cat.codes
        flat = effects.equivalent_years(rows, COMPARED, "predicted", ["poor"]).iloc[0]
        assert np.isnan(flat.estimate)
        assert "flat" in flat.note
    rows = cohort(1, lambda rows: 12 * (rows.age < 45), n=6000)
    changing = effects.equivalent_years(rows, COMPARED, "predicted", ["poor"]).iloc[0]
    assert np.isnan(changing.estimate)
    assert "no single shift" in changing.note


def test_a_covariate_level_that_the_reference_lacks_is_left_out():
    rows = cohort(1)
    apart = (rows.exposure == "current") & (rows.id < 300)
    rows = rows.assign(site=np.where(apart, "a", "b"), predicted=rows.predicted + 30 * apart)
    found = effects.equivalent_years(rows, COMPARED, "predicted", ["site"])
    expected = effects.equivalent_years(rows[~apart], COMPARED, "predicted")
    assert found.estimate[0] == pytest.approx(expected.estimate[0], abs=0.01)


def test_change_with_age_and_dose_response_find_what_was_planted():
    rows = cohort(1, lambda rows: 0.1 * rows.age, n=20_000, curve=lambda age: age)
    trend = effects.gap_change_with_age(rows, COMPARED, "acceleration", ["poor"]).iloc[0]
    assert trend.ci_low < 1 < trend.ci_high
    assert trend.p_any_shape < 0.001
    rows = cohort(2, lambda rows: rows.dose**2 / 200, n=20_000, curve=lambda age: age)
    curve = effects.dose_response(rows, COMPARED, "acceleration", "dose", ["poor"])
    assert (abs(curve.estimate - curve.dose**2 / 200) < 3 * curve.se).all()
    assert curve.p_curved[0] < 0.001


def test_a_constant_shift_fades_on_the_log2_scale():
    rows = cohort(1, n=30_000)
    table = effects.constant_shift_log2_ratio(rows, COMPARED, "predicted", "current", 5, by="band")
    used = rows[(rows.exposure == "current") & (rows.age < 73)]
    truth = np.log2(s_curve(used.age + 5) / s_curve(used.age)).groupby(used.band).mean()
    np.testing.assert_allclose(table.estimate, truth, atol=0.01)


@pytest.mark.parametrize(
    "rows",
    [
        lambda d: d[:0],
        lambda d: d[:15],
        lambda d: d[:70],
        lambda d: d[d.sex == "male"],
        lambda d: d[d.exposure == "never"],
        lambda d: d[d.exposure == "current"],
        lambda d: d.assign(age=50.0, dose=1.0),
        lambda d: d.assign(age=d.age // 25 * 25, dose=d.dose // 20),
        lambda d: d.assign(poor=np.nan),
    ],
)
@pytest.mark.parametrize("survey", [False, True])
def test_awkward_cohorts_give_a_number_or_a_reason(rows, survey):
    everyone = cohort(1, survey=survey)
    frame, design = rows(everyone), design_from(everyone)
    tables = [
        effects.gap_years(frame, COMPARED, "acceleration", ["poor"], design, by="sex"),
        effects.equivalent_years(
            frame, COMPARED, "predicted", ["poor"], design, by=["sex", "band"]
        ),
        effects.gap_change_with_age(frame, COMPARED, "acceleration", ["poor"], design),
        effects.dose_response(frame, COMPARED, "acceleration", "dose", ["poor"], design),
        effects.constant_shift_log2_ratio(
            frame, COMPARED, "predicted", "current", 5, design, by="band"
        ),
    ]
    for table in tables:
        assert len(table)
        assert (table.estimate.notna() | (table.note != "")).all()
