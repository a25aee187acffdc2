"""What `bioage init` guesses, and what it asks."""

import numpy as np
import pandas as pd
import pytest

from bioage.cohort.assembly import read_cohort
from bioage.commands.init import init
from bioage.errors import BioageError
from bioage.reading.opening import open_study


@pytest.fixture
def draft(tmp_path):
    """Draft a study for a frame or a file, and return its text and its settings."""

    def draft(table, **options):
        if isinstance(table, pd.DataFrame):
            table.to_csv(tmp_path / "c.csv", index=False)
            table = tmp_path / "c.csv"
        (out := tmp_path / "study.yml").unlink(missing_ok=True)
        init(table, out, **options)
        return out.read_text("utf-8"), open_study(out)

    return draft


def test_columns_of_dates_and_times(inputs, clean, draft, tmp_path):
    assert 'Not used: "Discharged"' in draft(inputs.parent / "faults/init-date-column.xlsx")[0]
    waits = pd.to_timedelta(range(80), unit="h")
    clean.assign(wait=waits, left=pd.Timestamp("2020") + waits).to_parquet(tmp_path / "c.parquet")
    assert 'Not used: "wait", "left"' in draft(tmp_path / "c.parquet")[0]


def test_a_reused_id_is_a_question_and_no_guess(inputs, draft):
    text, study = draft(inputs.parent / "faults/id-reused.csv")
    assert "QUESTION" in text and "# id_within: COLUMN" in text and study.id is None


def test_a_time_that_starts_at_zero_is_no_follow_up(clean, draft):
    frame = pd.concat([clean.assign(time_months=months) for months in (0, 6, 12)])
    text, study = draft(frame.assign(died=[0, 1] * 120))
    assert study.endpoints == [] and "{time: COLUMN, event: died" in text


@pytest.mark.parametrize(
    ("event", "time"),
    [
        ("STROKE", "TIMESTRK"),
        ("diabetes", "diabetes_days"),
        ("Hypertension", "time to hypertension"),
    ],
)
def test_a_flag_with_its_own_time_is_an_event(clean, draft, tmp_path, event, time):
    frame = clean.assign(died=[0, 1] * 40, fu_days=range(900, 980))
    text, study = draft(frame.assign(**{event: [0, 0, 0, 1] * 20, time: range(100, 180)}))
    assert study.diseases == [] and [e.time for e in study.endpoints] == ["fu_days"]
    text = text.replace("# - {label", "- {label").replace("DAYS|MONTHS|YEARS", "days")
    (tmp_path / "study.yml").write_text(text, "utf-8")
    cohort = read_cohort(open_study(tmp_path / "study.yml"))
    assert [endpoint.label for endpoint in cohort.endpoints] == ["death", event]


def test_a_flag_with_its_own_date_is_asked_about(clean, draft):
    text, study = draft(clean.assign(stroke=[0, 1] * 40, stroke_date=[None, "2021-03-04"] * 40))
    assert study.diseases == [] and "time: stroke_date, event: stroke, end: LAST_DAY" in text


def test_the_years_that_someone_has_been_ill_are_no_follow_up(clean, draft):
    _, study = draft(clean.assign(diabetes=[0, 1] * 40, diabetes_years=[np.nan, 4] * 40))
    assert [disease.column for disease in study.diseases] == ["diabetes"]


def test_every_question_comes_at_once(clean, draft):
    frame = clean.rename(columns={"CRP (mg/L)": "CRP"}).assign(sex=[1, 2] * 40, CRP=[0.8, 1.4] * 40)
    frame = frame.assign(
        age=frame["age"] * 365, died=[0, 1] * 40, fu_months=[*range(1, 76), *[999] * 5]
    )
    text, study = draft(frame)
    with pytest.raises(BioageError) as raised:
        read_cohort(study)
    assert len(raised.value.problems) == text.count("# QUESTION: ") == 4


def test_the_drafts_examples_are_real_settings(clean, draft, tmp_path):
    text, _ = draft(clean)
    for key in ["models", "subgroups", "trial", "survey", "clock", "missing", "family", "exposure"]:
        text = text.replace(f"# {key}:", f"{key}:")
    (tmp_path / "study.yml").write_text(text, "utf-8")
    study = open_study(tmp_path / "study.yml")
    assert (study.clock, len(study.models), study.trial.arm) == ("panelage", 2, "COLUMN")


def test_a_second_table_and_one_persons_export(inputs, clean, draft, is_expected, tmp_path):
    clean[["id", "age", "sex"]].to_excel(tmp_path / "who.xlsx", index=False)
    _, study = draft(clean.drop(columns=["age", "sex"]), people=tmp_path / "who.xlsx")
    assert is_expected(read_cohort(study))
    assert len(read_cohort(draft(inputs.parent / "faults/consumer-long-no-id.csv")[1])) == 1


def test_an_encoding_is_named(inputs, draft):
    assert draft(inputs / "european-excel.csv")[1].encoding == "cp1252"
    assert "cp949 for Korean" in draft(inputs.parent / "faults/korean-cp949.csv")[0]
    text, study = draft(inputs.parent / "faults/korean-cp949.csv", encoding="cp949")
    assert (study.age, study.encoding) == ("나이", "cp949")
    assert draft(inputs / "clean.csv")[1].encoding is None
    with pytest.raises(BioageError, match="should be an encoding"):
        draft(inputs / "clean.csv", encoding="korean?!x")


def test_suggestions_wait_for_the_users_word(clean, draft, is_expected):
    near = {
        "Creatinine (µmol/L)": "lab_creatinin_v1",
        "Total cholesterol (mmol/L)": "HE_tot_cholest",
    }
    frame = clean.rename(columns=near, errors="raise")
    text, study = draft(frame)
    assert text.count("# SUGGESTED: its header is like") == 2
    assert "creatinine" not in read_cohort(study).measured
    cohort = read_cohort(draft(frame, accept_suggestions=True)[1])
    assert is_expected(cohort) and len(cohort.inputs) == 13


def test_two_columns_like_one_marker_get_no_suggestion(clean, draft):
    values = clean.pop("Creatinine (µmol/L)")
    assert "SUGGESTED" not in draft(clean.assign(creatinin_v1=values, creatinin_v2=values + 9))[0]


def test_a_column_of_yes_or_empty_is_offered_the_remedy_that_works(clean, draft):
    text, study = draft(clean.assign(died=[1, None] * 40, fu_days=range(900, 980)))
    assert study.endpoints == [] and "`empty: {died: '0'}`" in text and "alive: CODE" not in text


def test_every_near_miss_is_read_or_suggested(shared, draft):
    _, study = draft(shared / "inputs/faults/near-miss-headers.csv", accept_suggestions=True)
    assert len(read_cohort(study).measured.columns) == 11


def test_two_columns_like_one_marker_are_both_offered_and_neither_is_used(clean, draft):
    frame = clean.assign(**{"ALT.B": [*range(10, 50)] * 2})
    text, study = draft(frame.assign(**{"ALT.M": frame["ALT.B"] + 1}), accept_suggestions=True)
    assert text.count("marker: alt, unit: U/L}  # QUESTION") == 2
    assert "alt" not in read_cohort(study).measured


def test_a_column_of_lists_is_left_unused(clean, read, counted):
    assert counted(read(clean.assign(drugs=[["a", "b"]] * 80)), "unused", "drugs") == 80
