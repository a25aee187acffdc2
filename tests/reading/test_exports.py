"""Tables as particular sources write them."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from bioage.cohort.assembly import read_cohort
from bioage.cohort.eligibility import eligible
from bioage.commands.check import check
from bioage.commands.init import init
from bioage.reading.headers import Match, recognise
from bioage.reading.opening import open_study
from bioage.study.text_files import encoding_of


@pytest.mark.parametrize(
    ("eid", "sex", "field"),
    [
        ("eid", "31-0.0", "{}-0.0"),
        ("f.eid", "f.31.0.0", "f.{}.0.0"),
        ("n_eid", "n_31_0_0", "n_{}_0_0"),
        ("eid", "sex_f31_0_0", "some_title_f{}_0_0"),
        ("eid", "p31", "p{}_i0"),
        ("participant.eid", "participant.p31", "participant.p{}_i0"),
    ],
)
def test_uk_biobank(expected, tmp_path, eid, sex, field):
    columns = {
        eid: expected["id"],
        sex: expected["sex"].eq("male") * 1,
        field.format(21003): expected["age"],
        field.format(21022): expected["age"] - 1,
        field.format(20116): [0, 1, 2, -3] * 20,
        field.format(30020): expected["hemoglobin"] / 10,
        field.format(30750): np.linspace(30, 45, 80),
        "30750-1.0": 50,
    }
    pd.DataFrame(columns).to_csv(tmp_path / "ukb.csv", index=False)
    cohort = read_cohort(open_study(tmp_path / "ukb.csv"))
    for name in ("id", "age", "sex"):
        assert cohort.people[name].tolist() == expected[name].tolist()
    np.testing.assert_allclose(cohort.measured["hemoglobin"], expected["hemoglobin"])
    assert cohort.measured["hba1c"][0] == 30
    assert cohort.people[cohort.exposures[0].column][:4].tolist() == [
        "Never",
        "Previous",
        "Current",
        np.nan,
    ]


def test_age_at_baseline_is_not_taken_for_later_visits(clean, read, refusal, is_expected):
    frame = clean.rename(columns={"age": "Age at baseline"})
    assert is_expected(read(frame))
    assert "plainly age" in refusal(pd.concat([frame, frame.assign(**{"MCV (fL)": 91})]))


@pytest.mark.parametrize(
    ("header", "matches"),
    [
        ("谷丙转氨酶ALT(U/L)", [("alt", "U/L")]),
        ("血清白蛋白测定", [("albumin", None)]),
        ("葡萄糖(空腹)", [("fasting_glucose", None)]),
        ("淋巴细胞(10^9/L)", [("lymphocytes", "10^9/L")]),
        ("WBC (Thousand/uL)", [("wbc", "10^3/µL")]),
        ("RBC (Mio/µl)", [("rbc", "10^6/µL")]),
        ("Hb (gm%)", [("hemoglobin", "g/dL")]),
        ("Glucose (mg/100 ml)", [("glucose", "mg/dL")]),
        ("Glucose (mmol l⁻¹)", [("glucose", "mmol/L")]),
        ("RDW (fL)", [("rdw_sd", "fL")]),
        ("2160-0", [("creatinine", None)]),
        ("AST/ALT", []),
        ("白细胞(尿)", []),
        ("log CRP", []),
    ],
)
def test_headers(header, matches):
    assert recognise(header) == tuple(Match(*match) for match in matches)


def test_urea_under_any_header_is_not_taken_for_its_nitrogen(read, expected):
    frame = expected[["age", "sex"]].assign(Harnstoff=expected["bun"] * 6.006)
    cohort = read(frame, markers=[{"column": "Harnstoff", "marker": "bun", "unit": "mg/dL"}])
    np.testing.assert_allclose(cohort.measured["bun"], expected["bun"], rtol=0.001)


def test_labels_that_repeat_their_code(read, expected, tmp_path):
    frame = expected[["age", "mcv"]].assign(sex=[1, 2] * 40, stroke=[1, 5] * 40, ago=[1, 2] * 40)
    labels = {
        "sex": {1: "1 Male", 2: "2 Female"},
        "stroke": {1: "1.yes", 5: "5.no"},
        "ago": {1: "1 year", 2: "2 years"},
    }
    pyreadstat.write_dta(frame, tmp_path / "c.dta", variable_value_labels=labels)
    cohort = read(tmp_path / "c.dta", diseases=["stroke"], covariates=["ago"])
    assert cohort.people["sex"][:2].tolist() == ["male", "female"]
    assert cohort.columns[:2].to_dict("list") == {"ago": ["1 year", "2 years"], "stroke": [1, 0]}


def test_ignore_settles_two_columns_for_one_marker(clean, read, refusal, is_expected, counted):
    frame = clean.assign(LBXSCH=np.linspace(150, 250, 80))
    assert "ignore" in refusal(frame)
    cohort = read(frame, ignore="lbxsch")
    assert is_expected(cohort) and counted(cohort, "unused", "LBXSCH") == 80
    assert 'Did you mean "LBXSCH"' in refusal(frame, ignore="LBXSH")


@pytest.fixture
def results(inputs):
    return pd.read_csv(inputs / "one-row-per-result.csv", dtype=str)


def test_one_name_for_several_tests(results, read, is_expected):
    albumin = results[results["test"] == "Albumin"]
    results = results.replace({"test": {r"(?i)^lym.*": "Lymphocytes"}}, regex=True)
    others = [
        albumin.assign(test="Lymphocytes", result="1.9", unit="x10E3/uL"),
        albumin.assign(result="12", unit="mg/L", specimen="Urine"),
        albumin.assign(result="0.2", specimen="CSF"),
        albumin.assign(result="haemolysed"),
    ]
    cohort = read(pd.concat([results.assign(specimen="Serum"), *others]))
    assert is_expected(cohort)
    assert cohort.measured.loc[0, ["lymphocytes", "urine_albumin"]].tolist() == [1.9, 12]
    assert "albumin" not in read(results, ignore="Albumin").measured


def test_dates_under_an_unknown_header_are_a_question(results, read, refusal, is_expected):
    hours = pd.Series(np.resize([" 08:15", " 11:40"], len(results)))
    results = results.assign(Taken=results["date"] + hours).drop(columns="date")
    assert '`date: "Taken"`' in refusal(results)
    assert is_expected(read(results, visit="Taken"))


def test_switching_a_drafts_markers_on_loses_none(inputs, tmp_path):
    frame = pd.read_csv(inputs / "ambiguous-crp.csv").assign(Z17=np.linspace(10, 25, 80))
    frame.to_csv(tmp_path / "c.csv", index=False)
    init(tmp_path / "c.csv", study := tmp_path / "study.yml")
    text = study.read_text("utf-8").replace("# CRP: mg/L", "CRP: mg/L")
    study.write_text(text, "utf-8")
    before = eligible(read_cohort(open_study(study))).inputs
    text = text.replace("# markers:", "markers:").replace("#   # -", "  -").replace("#   -", "  -")
    study.write_text(text.replace("marker: NAME", "marker: iron"), "utf-8")
    assert eligible(read_cohort(open_study(study))).inputs == [*before, "iron"]
    assert "crp" in before


def test_check_counts_each_level(expected, tmp_path, capsys):
    frame = pd.concat([expected] * 3).assign(id=range(240), site=["A"] * 160 + ["B"] * 80)
    frame.to_csv(tmp_path / "c.csv", index=False)
    (tmp_path / "study.yml").write_text("data: c.csv\nby: site\nunits: {crp: mg/L}")
    check(tmp_path / "study.yml")
    assert "A 160 people B 80 people" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("encoding", "header", "cell"),
    [
        ("cp1252", "Creatinine (µmol/L)", "a"),
        ("utf-8", "WBC (/µL)", "m²"),
        ("cp1252", "site", "Zürich"),
        ("cp1252", "Créatinine (×10³/µL)", "Décédé"),
        ("gbk", "年龄", "a"),
        ("gbk", "Creatinine (μmol/L)", "a"),
        ("gbk", "WBC (×10^9/L)", "a"),
        ("gbk", "γ-GT", "55↑"),
        ("gbk", "CRP", "≤0.5"),
        ("gbk", "sex", "女"),
        ("gbk", "姓名", "朱镕基"),
    ],
)
def test_a_few_letters_among_many_numbers(expected, tmp_path, encoding, header, cell):
    text = pd.concat([expected] * 60).assign(**{header: cell}).to_csv(index=False)
    (path := tmp_path / "c.csv").write_bytes(text.encode(encoding))
    assert (
        path.read_bytes().decode(encoding_of(path.read_bytes())).splitlines()[:2]
        == text.splitlines()[:2]
    )
