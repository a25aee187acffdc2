"""Tables with a row for each result, and second tables of people."""

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def faults(inputs):
    return inputs.parent / "faults"


@pytest.fixture
def results(inputs):
    return pd.read_csv(inputs / "one-row-per-result.csv", dtype=str)


@pytest.fixture
def people(results):
    return results[["id", "age", "sex"]].drop_duplicates()


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("long-dual-unit", 3),
        ("long-smaller-panel-dropped", 6),
        ("long-description-value", 24),
        ("long-loinc-names", 24),
        ("consumer-long", 1),
        ("consumer-long-no-id", 1),
    ],
)
def test_exports_give_whole_phenoage_panels(faults, read, name, rows):
    markers = ["albumin", "creatinine", "glucose", "crp", "lymphocyte_pct", "mcv", "rdw", "alp"]
    measured = read(faults / f"{name}.csv", scoring=True).measured
    assert measured[[*markers, "wbc"]].count().tolist() == [rows] * 9
    assert measured.loc[0, "albumin"] == pytest.approx(44)


def test_one_result_in_two_units_is_no_conflict(results, read, is_expected, counted):
    albumin = results[results["test"] == "Albumin"]
    again = albumin.assign(result=(albumin["result"].astype(float) / 10).round(1), unit="g/dL")
    assert is_expected(read(pd.concat([results, again.astype(str)])))
    again.iloc[0, again.columns.get_loc("result")] = 3.0
    assert counted(read(pd.concat([results, again.astype(str)])), "blanked", "Albumin") == 2


def test_a_short_panel_is_a_visit(results, read):
    later = results.groupby("id").head(4).assign(date="2024-12-01")
    assert len(read(pd.concat([results, later]))) == 160


def test_the_study_can_name_any_layout(results, read, refusal, is_expected):
    frame = results.rename(columns={"test": "Q", "result": "A", "unit": "U", "date": "W"})
    assert "`results: {result: COLUMN" in refusal(frame)
    assert is_expected(read(frame, results={"result": "A", "unit": "U"}, date="W"))


def test_many_people_without_an_id_are_not_one(results, refusal):
    assert "`id: COLUMN`" in refusal(results.drop(columns=["id", "age", "sex"]))


def sdtm(results, people):
    lab = {"STUDYID": "S", "USUBJID": results["id"], "LBSEQ": range(len(results))}
    lab |= {"LBTESTCD": "X", "LBTEST": results["test"], "LBORRES": results["result"]}
    lab |= {"LBORRESU": results["unit"], "LBSTRESN": 1, "LBSTRESU": "kg", "VISIT": "WEEK 1"}
    lab["LBDTC"] = results["date"] + "T08:15"
    who = {"STUDYID": "S", "USUBJID": people["id"], "SUBJID": range(80)}
    return lab, who | {"AGE": people["age"], "AGEU": "YEARS", "SEX": people["sex"]}


def omop(results, people):
    lab = {"measurement_id": range(len(results)), "person_id": results["id"]}
    lab |= {"measurement_date": results["date"], "measurement_datetime": results["date"]}
    lab |= {"value_as_number": results["result"], "unit_concept_id": 0, "value_source_value": "x"}
    lab |= {"measurement_source_value": results["test"], "unit_source_value": results["unit"]}
    sex = np.where(people["sex"].str.lower().str.startswith("m"), 8507, 8532)
    who = {"person_id": people["id"], "gender_concept_id": sex, "birth_datetime": None}
    return lab, who | {"year_of_birth": 2024 - people["age"].astype(int)}


def synthea(results, people):
    lab = {"DATE": results["date"] + "T10:00:00Z", "PATIENT": results["id"], "CODE": "0-0"}
    lab |= {"DESCRIPTION": results["test"], "VALUE": results["result"], "UNITS": results["unit"]}
    born = (2024 - people["age"].astype(int)).astype(str) + "-03-01"
    return lab, {"Id": people["id"], "BIRTHDATE": born, "GENDER": people["sex"]}


@pytest.mark.parametrize("layout", [sdtm, omop, synthea])
def test_standard_layouts(results, people, read, expected, tmp_path, layout):
    lab, who = map(pd.DataFrame, layout(results, people))
    lab.to_csv(tmp_path / "lab.csv.gz", index=False)
    who[::-1].to_csv(tmp_path / "who.csv", index=False)
    cohort = read(tmp_path / "lab.csv.gz", people=tmp_path / "who.csv")
    assert cohort.people[["id", "sex"]].values.tolist() == expected[["id", "sex"]].values.tolist()
    np.testing.assert_allclose(cohort.people["age"], expected["age"], atol=0.6)
    markers = expected.columns[3:]
    np.testing.assert_allclose(cohort.measured[markers], expected[markers], rtol=0.005)


def test_unmatched_rows_are_counted(clean, people, read, refusal, counted, tmp_path):
    lab, path = clean.drop(columns=["age", "sex"])[:-3], tmp_path / "who.csv"
    people[2:].to_csv(path, index=False)
    cohort = read(lab, people=path)
    assert (counted(cohort, "blanked", "id"), counted(cohort, "rows dropped")) == (2, 3)
    np.testing.assert_equal(cohort.people["age"].to_numpy(), [np.nan] * 2 + [*clean["age"][2:-3]])
    people.assign(id=people["id"].astype(int)).to_csv(path, index=False)
    assert "leading zeros" in refusal(lab, people=path)
    pd.concat([people, people.assign(age=1)]).to_csv(path, index=False)
    assert "one row for each person" in refusal(lab, people=path)


@pytest.mark.slow
def test_the_olmsted_cohort_as_it_is(shared, read):
    folder = shared / "data" / "follow-up"
    copies = ["chol", "dbp"]  # The published file repeats hdl and sbp under these names.
    cohort = read(folder / "nafld2.csv.gz", people=folder / "nafld1.csv.gz", ignore=copies)
    first = cohort.people.join(cohort.measured).query("id == '1' and visit == 1").iloc[0]
    assert (first["sex"], first["visit_label"]) == ("female", "-459")
    assert first["age"] == pytest.approx(57 - 459 / 365.25)
    assert first["hdl"] == pytest.approx(75 / 38.67, rel=0.001)


def test_a_few_chance_names_make_no_list_of_results(clean, read):
    states = ["CA", "MG", "NA", "K", *(f"State {letter}" for letter in "ABCDEFGHIJLOQRUV")] * 4
    assert len(read(clean[["age", "sex", "MCV (fL)"]].assign(state=states))) == 80


def test_cdisc_spellings_of_units_are_known(read):
    tests = {
        "Leukocytes": (6.3, "GI/L"),
        "Erythrocytes": (4.5, "TI/L"),
        "Hematocrit": (0.42, "1"),
        "Ery. Mean Corpuscular Hemoglobin": (1.9, "fmol(Fe)"),
        "Specific Gravity": (1.02, "NO UNITS"),
    }
    rows = [("A", 60, "F", name, *result) for name, result in tests.items()]
    table = pd.DataFrame(rows, columns=["USUBJID", "AGE", "SEX", "LBTEST", "LBSTRESN", "LBSTRESU"])
    expected = {"wbc": 6.3, "rbc": 4.5, "hematocrit": 42, "mch": 30.6}
    expected["urine_specific_gravity"] = 1.02
    assert read(table).measured.iloc[0].to_dict() == pytest.approx(expected, rel=0.01)


def test_an_analysis_value_never_takes_the_unit_of_the_reported_one(read):
    table = pd.DataFrame({"PARAM": ["Albumin (g/L)", "CRP (mg/L)", "Glucose (mmol/L)"]}).assign(
        USUBJID="A", AGE=60, SEX="F", AVAL=[40, 2, 5], LBSTRESN=[40, 0.2, 5]
    )
    table["LBSTRESU"] = ["g/L", "mg/dL", "mmol/L"]
    assert read(table).measured.iloc[0].to_dict() == {"albumin": 40, "crp": 2, "glucose": 5}


def test_a_rows_unknown_unit_is_a_question_whose_answers_work(read, refusal):
    table = pd.DataFrame({"test": ["Albumin", "CRP", "Glucose"], "result": [40, 2, 5]}).assign(
        id="A", age=60, sex="F", unit=["g/L", "mg/L", "SI"]
    )
    message = refusal(table, scoring=True)
    assert '`"Glucose": "mmol/L"`' in message
    assert '`ignore: ["Glucose"]`' in message
    assert read(table, units={"Glucose": "mmol/L"}).measured["glucose"].tolist() == [5]
    assert "glucose" not in read(table, ignore=["Glucose"]).measured
