"""The right analyte in the right unit, or a question whose answer works."""

import numpy as np
import pandas as pd
import pytest

from bioage import api
from bioage.errors import BioageError
from bioage.reading.headers import recognise
from bioage.reading.suggestions import suggest
from bioage.reading.table import Table
from bioage.study.settings import Study

PHENOAGE = {
    "Albumin (g/L)": 44,
    "Creatinine (umol/L)": 75,
    "Glucose (mmol/L)": 5.2,
    "CRP (mg/L)": 1.5,
    "Lymphocytes (%)": 30,
    "MCV (fL)": 90,
    "RDW (%)": 13,
    "ALP (U/L)": 70,
    "WBC (10^9/L)": 6.5,
}


@pytest.fixture
def faults(shared):
    return shared / "inputs" / "faults"


def table(medians, rows=60):
    rng = np.random.default_rng(2)
    columns = {name: median * np.exp(rng.normal(0, 0.05, rows)) for name, median in medians.items()}
    return pd.DataFrame({"age": 50, "sex": "f"} | columns)


def panel(rows=60, **replacing):
    """PhenoAge's markers, with those whose header starts with a keyword given another header."""
    kept = {h: m for h, m in PHENOAGE.items() if h.split()[0] not in replacing}
    return table(kept | dict(replacing.values()), rows)


def phenoage(source, **settings):
    return api.predict("phenoage", Study(data=source, **settings) if settings else source)


def test_creatinine_in_mg_per_litre(faults):
    stated = phenoage(faults / "creatinine-mg-per-l.csv")["biological_age"]
    assert stated[0] == pytest.approx(60, abs=2)
    bare = faults / "creatinine-mg-per-l-bare.csv"
    with pytest.raises(BioageError, match='"Creatinine": "mg/L"'):
        phenoage(bare)
    answered = phenoage(bare, units={"Creatinine": "mg/L"})["biological_age"]
    np.testing.assert_allclose(answered, stated, atol=0.1)


def test_triglycerides_in_grams_per_litre(read, refusal):
    frame = table({"TG (g/L)": 1.2})
    np.testing.assert_allclose(read(frame).measured["triglycerides"], frame["TG (g/L)"] * 1.129)
    assert read(table({"TG": 1.2, "Glucose": 5})).measured["triglycerides"].median() < 1.25
    assert '"TG": "g/L"' in refusal(table({"TG": 1.2, "Glucose": 0.95}))


@pytest.mark.parametrize(
    ("column", "answer"),
    [
        ({"Lymphocytes": ("Lymphocytes (%)", 0.3)}, '"fraction"'),
        ({"RDW": ("RDW", 42)}, "RDW-SD"),
        ({"RDW": ("RDW (%)", 42)}, "RDW-SD"),
        ({"CRP": ("CRP (mg/dL)", 13)}, "`confirmed: "),
        ({"Creatinine": ("Creatinine (mg/dL)", 8)}, '"mg/L"'),
        ({"Albumin": ("Albumin (g/L)", 21)}, "`confirmed: "),
    ],
)
def test_predict_asks_what_check_asks(refusal, column, answer):
    frame = panel(**column)
    with pytest.raises(BioageError) as raised:
        phenoage(frame)
    assert answer in str(raised.value)
    assert str(raised.value).partition(",")[2] == refusal(frame).partition(",")[2]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("rdw-sd-one-row", "RDW-SD"),
        ("rdw-sd-bare", "RDW-SD"),
        ("crp-mislabelled", "implausible for C-reactive protein"),
        ("bioage-r-names", "logarithm of C-reactive protein"),
        ("dipstick-codes", "positive from"),
        ("sorted-by-outcome", 'where "outcome" changes. The rows may be sorted'),
    ],
)
def test_files_in_doubt(faults, refusal, name, answer):
    assert answer in refusal(faults / f"{name}.csv")


def test_a_very_ill_cohort_can_be_confirmed(read, refusal):
    frame = table({"CRP (mg/L)": 130, "Creatinine (mg/dL)": 8})
    assert len(refusal(frame).splitlines()) == 2
    confirmed = read(frame, confirmed=["CRP (mg/L)", "Creatinine (mg/dL)"]).measured
    stated = read(frame, units={"crp": "mg/L", "creatinine": "mg/dL"}).measured
    pd.testing.assert_frame_equal(confirmed, stated)
    assert confirmed.median().tolist() == pytest.approx([707, 130], rel=0.02)
    assert "RDW-SD" in refusal(table({"RDW": 42}), units={"RDW": "%"})
    assert "impossible" in refusal(table({"ALB (g/dL)": 42}), confirmed=["ALB (g/dL)"])


@pytest.mark.parametrize(
    ("header", "value", "flag"),
    [
        ("Glucose (mmol/L)", 92, "glucose is usual only in mg/dL"),
        ("RDW (%)", 41, "rdw is usual only for RDW-SD"),
        ("Lymphocytes (%)", 0.3, "lymphocyte_pct is usual only in fraction"),
        ("Glucose (mmol/L)", 21, ""),
    ],
)
def test_a_value_that_is_usual_only_in_another_unit_is_flagged(header, value, flag):
    frame = panel()
    frame.loc[0, header] = value
    for scores in (phenoage(frame), phenoage(frame[:1])):
        assert flag in scores["flag"][0] and scores["flag"][1:].eq("").all()
        assert np.isnan(scores["biological_age"][0]) == bool(flag)


def test_predict_asks_nothing_about_markers_that_its_clock_lacks(faults, refusal):
    assert phenoage(faults / "predict-unused-duplicate.csv")["biological_age"].count() == 24
    frame = panel().assign(**{"HDL (mmol/L)": 55.0, "Urine protein": 1, "lnalt": 3.0})
    assert len(refusal(frame).splitlines()) == 3
    assert phenoage(frame)["biological_age"].count() == 60


def test_phenoage_needs_no_sex(faults):
    assert phenoage(faults / "phenoage-no-sex.csv")["biological_age"].count() == 24


def test_look_alike_analytes(faults, read):
    measured = read(faults / "wrong-analyte.csv").measured
    assert set(measured) == {"mcv", "sodium", "ionised_calcium", "lymphocytes", "lipoprotein_a"}
    others = read(table({"Ca2+ (mmol/L)": 2.35, "TLC": 6800, "Apolipoprotein A": 1.5})).measured
    assert set(others) == {"calcium", "wbc", "apoa1"}


@pytest.mark.parametrize(
    "header", ["HDL/TC", "Creatinine/albumin ratio", "球蛋白/白蛋白", "hip-waist ratio", "GLB/ALB"]
)
def test_an_inverse_ratio_is_not_the_ratio(header):
    assert recognise(header) == ()


def test_urea_nitrogen_and_a_crp_of_zero(faults, read, counted):
    cohort = read(faults / "urea-nitrogen-and-crp-zero.csv")
    assert cohort.measured["bun"].median() == pytest.approx(10.5, abs=1)
    assert cohort.measured["crp"].between(0.01, 200).all()
    assert counted(cohort, "substituted", "CRP (mg/L)") > 0
    frame = table({"尿素窒素 (mg/dL)": 28, "CRP (mg/dL)": 0.2})
    frame.loc[0, "CRP (mg/dL)"] = 0
    measured = read(frame).measured
    assert measured["bun"].median() == pytest.approx(10, rel=0.02) and 0 < measured["crp"][0] < 0.1


@pytest.mark.parametrize(
    ("codes", "first", "positive"),
    [([1, 1, 2, 3, 5], 3, [0, 0, 0, 1, 1]), ([0, 0, 15, 30, 300], 30, [0, 0, 0, 1, 1])],
)
def test_numbered_dipstick_grades(read, refusal, codes, first, positive):
    frame = pd.DataFrame({"Urine protein": codes})
    frame = frame.assign(age=50, sex="f")
    assert "positive from" in refusal(frame)
    cohort = read(frame, units={"Urine protein": f"positive from {first}"})
    assert cohort.measured["urine_protein"].tolist() == positive


def test_a_logged_marker(faults, read):
    logged = phenoage(faults / "bioage-r-names.csv", units={"lncrp": "ln(1 + mg/dL)"})
    plain = phenoage(faults / "creatinine-mg-per-l.csv")
    np.testing.assert_allclose(logged["biological_age"], plain["biological_age"], atol=0.1)
    frame = table({"TG (mmol/L)": 1.4})
    beside = read(frame.assign(log10_tg=np.log10(frame["TG (mmol/L)"]))).measured
    alone = frame.assign(log10_tg=np.log10(frame.pop("TG (mmol/L)")))
    pd.testing.assert_frame_equal(read(alone, units={"log10_tg": "log10(mmol/L)"}).measured, beside)


def test_columns_that_never_overlap_are_joined(faults, read):
    assert phenoage(faults / "crp-two-cycles.csv")["biological_age"].count() == 120
    frame = table({"Glucose (mmol/L)": 5})
    truth, early = frame["Glucose (mmol/L)"], frame.index < 30
    split = {"Glucose (mmol/L)": truth.where(early), "GLU (mg/dL)": truth.mask(early) / 0.05551}
    np.testing.assert_allclose(read(frame.assign(**split)).measured["glucose"], truth)


def test_sorted_rows_can_be_confirmed(faults, read):
    assert read(faults / "sorted-by-outcome.csv", confirmed=["Urea"]).measured["bun"].count() == 120


def test_titles_and_long_names(faults, read):
    raw = pd.read_csv(faults / "biobank-titles.csv")
    measured = read(faults / "biobank-titles.csv").measured
    assert measured["albumin"].tolist() == raw.filter(like="30600").iloc[:, 0].tolist()
    assert "creatinine" in measured
    assert phenoage(faults / "long-loinc-names.csv")["biological_age"].count() == 24
    assert read(faults / "near-miss-headers.csv").measured.shape[1] == 10


@pytest.mark.parametrize(
    ("header", "marker", "unit"),
    [
        ("Cystatin C (30720-0.0)", "cystatin_c", "mg/L"),
        ("Cholesterol in HDL [Mass/volume] in Serum or Plasma", "hdl", None),
        ("Neutrophils/100 leukocytes in Blood by Automated count", "neutrophil_pct", None),
        ("Erythrocyte distribution width [Entitic volume] by Automated count", "rdw_sd", None),
        ("Creatinine [Mass/volume] in Urine", "urine_creatinine", None),
        ("Креатинин сыворотки, мкмоль/л", "creatinine", "µmol/L"),
        ("Лейкоциты, 10^9/л", "wbc", "10^9/L"),
        ("赤血球数(万/μL)", "rbc", "10^4/µL"),
        ("リンパ球比率", "lymphocyte_pct", None),
        ("혈청크레아티닌", "creatinine", None),
        ("Linfocitos %", "lymphocyte_pct", "%"),
        ("Glycémie à jeun (g/L)", "fasting_glucose", "g/L"),
        ("Hämoglobin [g/dl]", "hemoglobin", "g/dL"),
        ("HE_glu", "fasting_glucose", "mg/dL"),
        ("2089-1", "ldl", None),
    ],
)
def test_headers_from_other_places(header, marker, unit):
    assert recognise(header) == ((marker, unit),)


def test_sex_and_yes_in_other_languages(read):
    frame = table({"MCV": 90}, 4).assign(sex=["여", "Masculino", "жен", "남자"])
    cohort = read(frame.assign(gout=["да", "Não", "あり", "아니오"]), diseases=["gout"])
    assert cohort.people["sex"].tolist() == ["female", "male", "female", "male"]
    assert cohort.columns["gout"].tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("header", "median", "expected"),
    [
        ("Total_Bil", 0.7, ("bilirubin", "mg/dL")),
        ("BIL", 9, ("bilirubin", "µmol/L")),
        ("PROT", 72, ("total_protein", "g/L")),
        ("lab_creatinin_mgdl", 0.9, ("creatinine", "mg/dL")),
        ("baselineHemoglobn", 14, ("hemoglobin", "g/dL")),
        ("v1_lymph", 31, ("lymphocyte_pct", "%")),
        ("visit1_crp", 0.8, ("crp", None)),
        ("lab_creatinin_mgdl", 80, None),  # The values veto it.
        ("Total_Bil", 900, None),
        ("lab_urine_glucose_level", 5, None),
        ("lab_ast_alt", 20, None),
        ("sodium_intake", 140, None),
        ("lab_albumin", 42, None),  # Another column holds it.
        ("income", 42, None),
    ],
)
def test_suggestions(read, header, median, expected):
    frame = table({header: median, "Albumin": 42})
    found = suggest(Table("table", frame), header, taken=["albumin"])
    assert (found and (found.marker, found.unit)) == expected
    assert list(read(frame).measured) == ["albumin"]


def test_an_exposures_unit_is_its_columns(read, refusal):
    frame = table({"cotinine": 0.5, "MCV": 90})
    assert "fit Cotinine" in refusal(frame, exposure="cotinine")
    cohort = read(frame, exposure={"column": "cotinine", "unit": "ng/mL"})
    assert cohort.measured["cotinine"].equals(frame["cotinine"])


def test_basophils_are_a_share_or_a_count_by_their_values(read):
    assert list(read(table({"Basophils": 0.5})).measured) == ["basophil_pct"]
    assert list(read(table({"Basophils": 40})).measured) == ["basophils"]


@pytest.mark.parametrize(
    ("header", "markers"),
    [
        ("Cholesterol/HDL", ["cholesterol_hdl_ratio"]),
        ("HDL/Cholesterol", []),
        ("Colesterol / LDL", []),
        ("Cholesterol, HDL", ["hdl"]),
        ("WBC (/HPF)", []),
        ("Calcium (mg/day)", []),
        ("Creatinine (mmol/24 h)", []),
    ],
)
def test_a_quotient_a_diet_or_a_sediment_is_not_the_blood_test(header, markers):
    assert [match.marker for match in recognise(header)] == markers


@pytest.mark.parametrize(("first", "marker"), [(160, "height"), (36, "hematocrit"), (0, None)])
def test_the_values_say_what_a_short_form_means(first, marker):
    found = suggest(Table("t", pd.DataFrame({"ht": range(first, first + 12)})), "ht")
    assert (found and found.marker) == marker


def test_codes_for_koreas_age_bands_are_not_ages(clean, refusal):
    coded = clean.assign(age=clean["age"] // 5 + 1).rename(columns={"age": "연령대코드(5세단위)"})
    assert "codes for bands of age" in refusal(coded)
    assert "codes for bands of age" in refusal(coded, age="연령대코드(5세단위)")


def test_lipoprotein_a_without_a_unit_may_be_in_nanomoles(refusal):
    assert "in mg/dL and in nmol/L" in refusal(table({"Lp(a)": 21}))
