import numpy as np
import pandas as pd
import pytest

from bioage.reading.missing import suspected_codes

ROWS = 800


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def cohort(rng):
    return pd.DataFrame(
        {
            "age": rng.integers(20, 80, ROWS),
            "sex": rng.choice(["f", "m"], ROWS),
            "Glucose (mg/dL)": np.exp(rng.normal(4.55, 0.2, ROWS)).round(),
            "WBC (10^9/L)": np.exp(rng.normal(1.9, 0.25, ROWS)).round(1),
            "deprivation": rng.integers(1, 41, ROWS),
            "months": rng.integers(1, 200, ROWS),
            "died": rng.binomial(1, 0.2, ROWS),
        }
    )


FOLLOW_UP = {"time": "months", "event": "died", "unit": "months"}


@pytest.mark.parametrize(
    ("column", "code", "settings", "values"),
    [
        ("deprivation", 999, {"covariates": ["deprivation"]}, lambda c: c.columns["deprivation"]),
        ("deprivation", -9, {"exposure": "deprivation"}, lambda c: c.people[c.exposures[0].column]),
        ("Glucose (mg/dL)", 999, {}, lambda c: c.measured["glucose"]),
        ("WBC (10^9/L)", 99.9, {}, lambda c: c.measured["wbc"]),
        ("age", 99, {}, lambda c: c.people["age"]),
        ("months", 888, {"survival": FOLLOW_UP}, lambda c: c.people[c.endpoints[0].time]),
        ("deprivation", 77, {"markers": ["deprivation"]}, lambda c: c.measured["deprivation"]),
    ],
)
def test_a_pile_is_a_question_with_two_answers(
    cohort, read, refusal, counted, column, code, settings, values
):
    clean = values(read(cohort, **settings))
    cohort.loc[:15, column] = code
    question = refusal(cohort, **settings)
    assert f'`missing: {{"{column}": [{code}]}}`' in question and "`confirmed: [" in question
    answered = read(cohort, missing={column: [code]}, **settings)
    assert values(answered)[:16].isna().all() and counted(answered, "blanked", column) == 16
    pd.testing.assert_series_equal(values(answered)[16:], clean[16:])
    assert values(read(cohort, confirmed=[column], **settings)).notna().all()


def test_a_declared_code_is_found_however_it_is_stored(cohort, read):
    cohort.loc[:15, "WBC (10^9/L)"] = 99.9
    stored = cohort["WBC (10^9/L)"]
    for cells in (stored.astype("float32"), stored.map("{:.2f}".format).str.replace(".", ",")):
        frame = cohort.assign(**{"WBC (10^9/L)": cells})
        assert read(frame, missing={"WBC (10^9/L)": 99.9}).measured["wbc"].isna().sum() == 16


def test_one_declared_code_does_not_excuse_another(cohort, refusal):
    cohort.loc[:15, "deprivation"] = [77, 99] * 8
    assert "[77]" in refusal(cohort, covariates=["deprivation"], missing={"deprivation": [99]})


def test_a_setting_for_no_column_is_refused(cohort, refusal):
    assert 'Did you mean "deprivation"' in refusal(cohort, missing={"deprivaton": [99]})


@pytest.mark.parametrize(
    ("draw", "codes"),
    [
        (lambda r: r.integers(1, 6, ROWS), [7, 9]),
        (lambda r: r.integers(1, 16, ROWS), [77, 99]),
        (lambda r: r.integers(0, 5, ROWS), [-3, -1]),
        (lambda r: r.normal(0, 1, ROWS), [-99]),
        (lambda r: r.normal(30, 4, ROWS).round(1), [0]),
        (lambda r: np.exp(r.normal(1, 1.4, ROWS)).round(1), [99]),
        (lambda r: np.exp(r.normal(5, 0.6, ROWS)).round().clip(0, 950), [999]),
        (lambda r: r.integers(1, 5000, ROWS), [999]),
    ],
)
def test_codes_of_each_kind_are_found(rng, draw, codes):
    values = draw(rng).astype(float)
    assert suspected_codes(pd.Series(values)) == {}
    assert list(suspected_codes(pd.Series([*values, *codes * 20]))) == codes


@pytest.mark.parametrize(
    "draw",
    [
        lambda r: r.integers(20, 100, ROWS).clip(max=85),
        lambda r: r.normal(80, 12, ROWS).round().clip(max=99),
        lambda r: np.exp(r.normal(0, 1, ROWS)).round(2).clip(min=0.77),
        lambda r: np.exp(r.normal(5.5, 0.9, ROWS)).round().clip(max=999),
        lambda r: r.integers(1, 10, ROWS),
        lambda r: r.integers(-2, 3, ROWS),
        lambda r: r.poisson(2, ROWS),
        lambda r: r.exponential(20, ROWS).round() * r.binomial(1, 0.4, ROWS),
        lambda r: (r.normal(1, 0.2, ROWS).round(1) * 88.4).round(),
    ],
)
def test_top_codes_limits_and_scales_are_not_codes(draw):
    for seed in range(10):
        assert suspected_codes(pd.Series(draw(np.random.default_rng(seed)))) == {}


@pytest.mark.parametrize(
    ("column", "yes", "settings", "values"),
    [
        ("died", 1, {"survival": FOLLOW_UP}, lambda c: c.people[c.endpoints[0].event]),
        ("gout", "Yes", {"diseases": ["gout"]}, lambda c: c.columns["gout"]),
        ("statin", 1, {"covariates": ["statin"]}, lambda c: c.columns["statin"]),
    ],
)
def test_only_yes_or_empty_is_a_question(cohort, read, refusal, column, yes, settings, values):
    truth = cohort["died"].copy()
    cohort[column] = truth.map({1: yes})
    assert f'`empty: {{"{column}": "0"}}`' in refusal(cohort, **settings)
    assert values(read(cohort, empty={column: "0"}, **settings)).tolist() == truth.tolist()


def test_a_tick_or_empty_is_a_question(cohort, read, refusal):
    cohort["statin"] = cohort["died"].map({1: "x"})
    assert '`empty: {"statin": "0"}`' in refusal(cohort, covariates=["statin"])
    answered = read(cohort, covariates=["statin"], empty={"statin": "0"}).columns["statin"]
    assert answered.eq("x").tolist() == cohort["died"].eq(1).tolist() and answered.notna().all()


def test_a_stray_value_does_not_hide_a_pile_beyond_it(rng):
    creatinine = [*rng.lognormal(-0.1, 0.25, ROWS).round(2), 6.2, *[9.99] * 8]
    assert suspected_codes(pd.Series(creatinine)) == {9.99: 8}


def test_the_end_of_a_tail_is_no_code(rng):
    pressures = [*rng.normal(74, 7, 1200).round().clip(max=93), 94, 94, 95, 95, *[96, 98] * 3]
    assert suspected_codes(pd.Series(pressures)) == {}


@pytest.mark.parametrize("divisor", [1, 2**0.5, 2])
@pytest.mark.parametrize("share", [0.1, 0.35, 0.49, 0.7])
def test_results_below_a_detection_limit_are_no_code(rng, share, divisor):
    values = pd.Series(rng.lognormal(0, 1, 2000))
    limit = values.quantile(share)
    assert suspected_codes(values.mask(values < limit, limit / divisor).round(3)) == {}


def test_an_exclusion_may_be_only_yes_or_empty(cohort, read):
    frame = cohort.assign(pregnant=cohort["died"].map({1: "yes"}))
    assert read(frame, exclude=["pregnant"]).columns["pregnant"].sum() == cohort["died"].sum()


def test_real_cohorts_raise_no_alarm(shared):
    tables = [pd.read_parquet(path) for path in (shared / "data").glob("*.parquet")]
    tables += [pd.read_csv(path) for path in (shared / "data/follow-up").glob("*.gz")]
    assert len(tables) >= 6
    for table in tables:
        for name, values in table.select_dtypes("number").items():
            assert suspected_codes(values) == {}, name


def test_zeros_are_real_in_a_dose_or_a_covariate(cohort, read, rng):
    frame = cohort.assign(drinks=rng.normal(30, 2, ROWS).round(1) * rng.binomial(1, 0.8, ROWS))
    assert 0 in suspected_codes(frame["drinks"])
    assert read(frame, covariates=["drinks"]).columns["drinks"].min() == 0
