from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import bioage
from bioage.commands.cli import app
from bioage.errors import BioageError

DATA = Path(__file__).parents[1] / "data"
CLEAN, SAVED = DATA / "inputs" / "clean.csv", DATA / "clocks" / "format-1.clock"
WHO = ["id", "visit", "age", "sex"]
# The worked example, whose PhenoAge is 41.838.
PERSON = {
    "age": 50, "albumin (g/L)": 45, "creatinine (umol/L)": 80, "glucose (mmol/L)": 5,
    "crp (mg/L)": 1, "lymphocyte_pct (%)": 30, "mcv (fL)": 90, "rdw (%)": 13, "alp (U/L)": 70,
    "wbc (10^9/L)": 6,
}  # fmt: skip


def people(*changes):
    return pd.DataFrame([PERSON | change for change in changes or [{}]])


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize(
    ("clock", "own"),
    [("phenoage", ["phenoage", "age_gap"]), (SAVED, ["percentile", "markers_missing"])],
)
def test_one_clock_has_the_documented_columns(clock, own):
    expected = [*WHO, "biological_age", "acceleration", "log2_ratio", *own, "flag", "flagged_age"]
    assert list(bioage.predict(clock, CLEAN)) == expected


def test_several_clocks_give_what_each_gives_alone():
    names = ["phenoage", "light", "panelage"]
    together = bioage.predict([*names, SAVED], CLEAN)
    assert together.columns.is_unique and together["panelage_kidney"].count() > 70
    for name, clock in zip([*names, "format-1"], [*names, SAVED], strict=True):
        alone = bioage.predict(clock, CLEAN)
        assert alone["biological_age"].count() > 50
        np.testing.assert_allclose(together[name], alone["biological_age"])
        assert together[f"{name}_flag"].equals(alone["flag"])


def test_only_what_the_clock_uses_is_needed():
    doubtful = people().assign(**{"ALT": 20, "ALT (U/L)": 45, "ferritin": "lots"})
    assert bioage.predict("phenoage", doubtful)["phenoage"].item() == pytest.approx(
        41.838, abs=1e-3
    )
    with pytest.raises(BioageError, match="sex"):
        bioage.predict("panelage", people())


def test_a_clock_whose_markers_are_absent_names_them():
    with pytest.raises(BioageError, match="GOLD BioAge needs all of its 9 markers.*lacks ggt"):
        bioage.predict(["phenoage", "gold"], people())


def test_a_score_that_nobody_could_have_is_withheld():
    ill = {"age": 80, "creatinine (umol/L)": 900, "glucose (mmol/L)": 15}
    scores = bioage.predict("phenoage", people({}, {}, ill))
    assert scores["flag"].tolist() == ["", "", "score impossible in a living person"]
    assert scores.loc[2, ["biological_age", "phenoage", "age_gap"]].isna().all()
    assert scores.loc[2, "flagged_age"] > 125


def test_a_value_that_is_usual_only_in_another_unit_withholds_the_scores_that_use_it():
    scores = bioage.predict(["phenoage", "light"], people({}, {}, {}, {"rdw (%)": 42}))
    assert "RDW-SD" in scores.loc[3, "phenoage_flag"]
    assert scores[["phenoage", "light"]].count().tolist() == [3, 4]


def test_fasting_glucose_stands_in_for_glucose():
    fasting = people().rename(columns={"glucose (mmol/L)": "fasting glucose (mmol/L)"})
    assert bioage.predict("phenoage", fasting)["phenoage"].item() == pytest.approx(41.838, abs=1e-3)


def test_the_users_visits_and_columns_are_kept():
    table = people({}, {"age": 53}).assign(id="a", visit=[2012, 2015], flag=["x", "y"], site="N")
    scores = bioage.predict("phenoage", table, keep_columns=True)
    assert scores["visit"].astype(str).tolist() == ["2012", "2015"]
    assert scores["flag"].tolist() == ["", ""] and scores["flag_in_table"].tolist() == ["x", "y"]
    assert scores["site"].tolist() == ["N", "N"] and "age_in_table" not in scores


def test_a_score_in_sds_is_not_called_an_age():
    further = {"total_cholesterol (mmol/L)": 5, "hba1c (%)": 5.4, "sbp (mmHg)": 120, "sex": "male"}
    table = people(further | {"bun (mg/dL)": 14, "uric_acid (mg/dL)": 5})
    scores = bioage.predict("dysregulation", table)
    assert list(scores) == [*WHO, "dysregulation", "flag"] and scores["dysregulation"].item() > 0


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: bioage.predict(people(), "phenoage"), "`clock` must be"),
        (lambda: bioage.predict([], people()), "`clock` must be"),
        (lambda: bioage.predict("phenoage", [PERSON]), "`table` must be"),
        (lambda: bioage.predict("stack", people()), "trained on a cohort"),
        (lambda: bioage.predict("phenoag", people()), "one of .*phenoage"),
        (lambda: bioage.train(people()), "load_cohort"),
        (lambda: bioage.train(CLEAN, clock="kdm"), "stack or mortality"),
        (lambda: bioage.save_clock("phenoage", "x"), "Only a clock"),
    ],
)
def test_a_wrong_argument_gets_a_plain_error(call, said):
    with pytest.raises(BioageError, match=said):
        call()


def test_the_command_takes_clocks_apart_or_between_commas(tmp_path):
    said = run("predict", "phenoage,light", "panelage", CLEAN, "--out", tmp_path / "scores.csv")
    assert {"phenoage", "light", "panelage"} <= set(pd.read_csv(tmp_path / "scores.csv"))
    assert said.count("scored") == 3


def test_the_table_itself_is_never_replaced(tmp_path):
    people().to_csv(table := tmp_path / "people.csv", index=False)
    with pytest.raises(BioageError, match="nothing was replaced"):
        run("predict", "phenoage", table, "--out", table, "--keep-columns")
    assert list(pd.read_csv(table)) == list(PERSON)


def test_the_list_says_which_clocks_a_table_allows(tmp_path):
    assert "Needs age and creatinine, glucose, crp." in run("clocks")
    people().to_csv(tmp_path / "people.csv", index=False)
    lines = run("clocks", tmp_path / "people.csv").splitlines()
    verdicts = {a.split()[0]: b.strip() for a, b in zip(lines[::2], lines[1::2], strict=True)}
    assert verdicts["phenoage"].startswith("Yes: it scores 1 of 1")
    assert verdicts["gold"].endswith("lacks ggt.") and "sex" in verdicts["panelage"]


def test_a_clock_of_many_markers_names_the_few_that_a_table_has():
    person = pd.DataFrame({"age": [50], "sex": ["F"], "albumin (g/L)": [44], "rdw (%)": [13]})
    with pytest.raises(BioageError, match=r"at least 3 of its markers.*has only albumin, rdw\.$"):
        bioage.predict("panelage", person)
