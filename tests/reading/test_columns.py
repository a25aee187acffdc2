import numpy as np
import pandas as pd
import pytest

from bioage.cohort.eligibility import eligible


def test_sex_codes(clean, read, refusal, is_expected):
    coded = clean.assign(sex=clean["sex"].map({"male": 1, "female": 2}))
    assert 'which of "1", "2" is female' in refusal(coded)
    assert is_expected(read(coded, sex={"column": "sex", "female": 2, "male": 1}))
    for header in ("RIAGENDR", "Sex (1=male, 2=female)"):
        assert is_expected(read(coded.rename(columns={"sex": header})))
    assert is_expected(read(clean.assign(female=clean.pop("sex").eq("female") * 1)))


def test_m_for_mujer_is_not_taken_for_male(clean, refusal):
    assert "is female" in refusal(clean.replace({"female": "M", "male": "H"}))


def test_age_from_dates(clean, read, refusal):
    dated = clean.drop(columns="age").assign(DOB="01/02/1970", Date="01/08/2020")
    assert "date_order" in refusal(dated)
    assert read(dated, date_order="day-first").people["age"][0] == pytest.approx(50.5, abs=0.01)
    assert read(dated, date_order="month-first").people["age"][0] == pytest.approx(50.02, abs=0.01)
    dated.loc[5, "Date"] = "25/08/2020"
    assert read(dated).people["age"][0] == pytest.approx(50.5, abs=0.01)


def test_ages_that_are_not_years(clean, refusal):
    assert "Is age in months?" in refusal(clean.assign(age=clean["age"] * 12))
    assert "not numbers" in refusal(clean.assign(age="adult"))


def test_children_and_constant_columns_are_read_then_left_out(clean, read):
    clean.loc[:2, "age"] = 9
    cohort = read(clean.assign(**{"MCV (fL)": 90}))
    assert len(cohort) == 80 and cohort.flow == [] and cohort.people["split"].isna().all()
    assert len(eligible(cohort)) == 77 and "mcv" not in eligible(cohort).inputs


def test_repeat_visits_and_copies(clean, read, counted):
    frame = pd.concat([clean[:2].assign(age=90), clean, clean[:3]])
    cohort = read(frame)
    assert cohort.people["visit"][:4].tolist() == [2, 2, 1, 1]
    assert len(cohort) == 82 and counted(cohort, "rows dropped") == 3
    assert len(read(frame.drop(columns="id"))) == 82
    assert len(read(frame[["age", "sex", "MCV (fL)"]])) == 85


def test_the_design(clean, read, counted):
    frame = clean.assign(
        smoke=["Never", "current ", "CURRENT", "former"] * 20,
        months=24,
        status=["Dead", "alive"] * 40,
        weight=70,
        area=[1, 2] * 40,
        side=["train", "Test", "train", None] * 20,
    )
    cohort = read(
        frame,
        exposure={"column": "smoke", "reference": "never", "exposed": "current"},
        survival={"time": "months", "event": "status", "unit": "months"},
        survey={"weight": "weight", "stratum": "area"},
        split="side",
    )
    first = cohort.people[:4]
    smoking, death = first[cohort.exposures[0].column], cohort.death
    assert list(smoking.cat.categories) == ["never", "current"]
    assert smoking.cat.codes.tolist() == [0, 1, 1, -1]
    assert first["split"].fillna("").tolist() == ["train", "test", "train", ""]
    assert first[death.time].tolist() == [2] * 4 and first[death.event].tolist() == [1, 0, 1, 0]
    assert "weight" not in cohort.measured and len(cohort.sampling_units) == 2
    assert counted(cohort, "blanked", "smoke") == 20


def test_an_unknown_disease_status_stays_missing(clean, read, refusal):
    frame = clean.assign(gout=["YES", "n", "unknown", None] * 20, asthma=[1, 2, 9, 2] * 20)
    assert "`present: CODE`" in refusal(frame, diseases=["asthma"])
    cohort = read(frame, diseases=["gout", {"column": "asthma", "present": 1, "absent": 2}])
    np.testing.assert_equal(
        cohort.columns[:4].to_numpy().T, [[1, 0, np.nan, np.nan], [1, 0, np.nan, 0]]
    )


def test_covariates_and_outcomes(inputs, read, expected):
    frame = pd.read_csv(inputs / "us-units.csv").assign(site=[1, 2] * 40, kids=["1", "3+"] * 40)
    covariates = ["AGE", "sex", "glucose", "site", "kids"]
    cohort = read(frame, covariates=covariates, categorical="site", outcomes=["HDL"])
    assert cohort.study.covariates_for("health") == ["glucose", "site", "kids"]
    np.testing.assert_allclose(
        cohort.columns[["glucose", "HDL"]], expected[["glucose", "hdl"]], 0.005
    )
    assert list(cohort.columns["site"].cat.categories) == ["1", "2"]
    assert list(cohort.columns["kids"].cat.categories) == ["1", "3+"]
    assert "glucose" in cohort.inputs and "hdl" not in cohort.inputs


def test_every_problem_is_listed_at_once(clean, refusal):
    frame = clean.assign(sex=1, **{"Albumin (g/L)": 4.2})
    problems = refusal(frame, diseases=["gout"], covariates=["idd"]).splitlines()
    assert len(problems) == 4 and any('Did you mean "id"' in problem for problem in problems)


def test_the_hash_follows_the_data_and_the_frame_is_untouched(clean, read):
    before = clean.copy()
    assert read(clean).data_hash == read(before).data_hash != read(clean[1:]).data_hash
    pd.testing.assert_frame_equal(clean, before)


def test_ingredients_must_be_markers(clean, read, refusal):
    frame = clean.assign(ill=[0, 1] * 40)
    cohort = read(frame, diseases=[{"column": "ill", "ingredients": ["MCV (fL)", "sbp"]}])
    assert cohort.study.diseases[0].ingredients == ["mcv", "sbp"]
    assert '"sbpp"' in refusal(frame, diseases=[{"column": "ill", "ingredients": "sbpp"}])


def test_a_misspelt_ignore_holds_back_no_other_question(clean, refusal):
    message = refusal(clean.assign(sex=[1, 2] * 40), ignore=["nope"])
    assert "which `ignore` names" in message and "is female and which male" in message


def test_an_ignored_column_may_keep_its_entry_under_units(clean, read):
    settings = {"units": {"MCV (fL)": "fL"}}
    assert "mcv" in read(clean, **settings).measured
    assert "mcv" not in read(clean, **settings, ignore=["mcv (fl)"]).measured
