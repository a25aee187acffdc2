"""Ids, families, ages and visits."""

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from bioage.cohort.eligibility import eligible
from bioage.reading.visits import visits_as_given


@pytest.fixture
def faults(inputs):
    return inputs.parent / "faults"


@pytest.fixture
def visits(clean):
    """Twenty people with four visits each, a year apart."""
    first = clean.iloc[np.repeat(range(20), 4)].reset_index(drop=True)
    return clean.assign(id=first["id"], sex=first["sex"], age=first["age"] + [0, 1, 2, 3] * 20)


def test_merged_cells_belong_to_every_row(faults, read, visits, tmp_path):
    assert read(faults / "merged-id-cells.xlsx").people["id"].value_counts().tolist() == [3] * 40
    visits.to_excel(path := tmp_path / "c.xlsx", index=False, startrow=2, startcol=1)
    book = openpyxl.load_workbook(path)
    for row in range(4, 84, 4):
        for column in "BD":
            book.active.merge_cells(f"{column}{row}:{column}{row + 3}")
    book.save(path)
    pd.testing.assert_frame_equal(*(read(t).people.drop(columns="row") for t in (path, visits)))


def test_an_id_on_first_rows_alone_is_a_question(visits, clean, read, refusal):
    assert "60 rows have no id" in refusal(visits.assign(id=visits["id"].drop_duplicates()))
    some_lost = clean.assign(id=clean["id"].mask(clean.index % 4 == 1))
    assert read(some_lost).people["id"].is_unique


@pytest.mark.parametrize("header", ["sampleID", "Case No", "USUBJID", "환자번호"])
def test_ids_under_other_headers(visits, read, header):
    assert read(visits.rename(columns={"id": header})).people["id"].nunique() == 20


@pytest.mark.parametrize("header", ["BarcodeID", "Lfd"])
def test_a_column_that_groups_rows_like_people_is_a_question(visits, read, refusal, header):
    frame = visits.rename(columns={"id": header})
    assert f'`id: "{header}"`' in refusal(frame)
    assert read(frame, id=header).people["id"].nunique() == 20
    assert read(frame, ignore=header).people["id"].nunique() == 80


def test_a_row_number_does_not_hide_the_patients(visits, refusal):
    assert '`id: "PatientKeyNo"`' in refusal(visits.assign(PatientKeyNo=visits["id"], id=range(80)))


def test_sites_and_households_are_not_taken_for_people(clean, read):
    frame = clean.drop(columns="id").assign(site_id=[1, 2] * 40, sample=np.arange(80) // 2)
    assert read(frame).people["id"].is_unique


@pytest.mark.parametrize("corrected", [False, True])
def test_copies_under_new_ids_share_a_split(clean, read, counted, corrected):
    first = clean.assign(ALT=range(10, 90), Sodium=140, Potassium=4.1, Platelets=250)
    copies = first.assign(id="x" + first["id"], ALT=first["ALT"] + corrected)
    cohort = eligible(read(pd.concat([first, copies])))
    people = cohort.people
    assert people.groupby(people["id"].str.lstrip("x"))["split"].nunique().eq(1).all()
    assert cohort.clusters.nunique() == len(people) / 2
    assert counted(cohort, "substituted", "id") == 160
    assert "family" not in read(first).people


@pytest.mark.parametrize("markers", [6, 13])
def test_copies_are_found_in_a_short_panel_and_despite_a_correction(clean, read, markers):
    first = clean.iloc[:, : 3 + markers]
    copies = first.assign(id="x" + first["id"])
    if markers == 13:
        copies.iloc[:, 3] += 1
    assert read(pd.concat([first, copies])).people["family"].nunique() == len(first)
    assert "family" not in read(first).people


def test_families(visits, read):
    homes = pd.Series(["a", None, None, None] * 2 + [None] * 72)
    people = read(visits.assign(home=homes), family="home").people
    assert people["family"].value_counts().tolist() == [8] + [4] * 18


def test_reused_ids_have_remedies_that_work(faults, clean, read, refusal):
    assert "`id_within: COLUMN`" in refusal(faults / "id-reused.csv")
    assert read(faults / "id-reused.csv", ignore="id").people["id"].nunique() == 24
    frame = clean.assign(id=[*range(40)] * 2, site=["A"] * 40 + ["B"] * 40)
    assert "the other sex" in refusal(frame)
    assert read(frame, id_within="site").people["id"][[0, 40]].tolist() == ["A/0", "B/0"]


@pytest.mark.parametrize(
    ("labels", "years"),
    [
        (["0", "6", "12", "24"], None),
        (["Screening", "Baseline", "V2", "V10"], None),
        (["Baseline", "Week 26", "Month 12", "Year 2"], [0, 0.5, 1, 2]),
        (["2020-01-01", "2020-07-01", "2021-01-01", "2021-02-06"], [0, 0.5, 1, 1.1]),
    ],
)
def test_visits_keep_their_values_and_get_an_order(visits, read, labels, years):
    frame = visits.assign(visit=labels * 20, age=visits["age"] - [0, 1, 2, 3] * 20)
    frame = frame.sample(frac=1, random_state=0)
    people = read(frame, age_at="visit").people
    assert visits_as_given(people).tolist() == frame["visit"].tolist()
    assert people["visit"].tolist() == [labels.index(label) + 1 for label in frame["visit"]]
    if years:
        found = people.groupby("visit")["visit_years"].mean()
        np.testing.assert_allclose(found, years, atol=0.01)


def test_the_order_of_rows_never_decides_the_first_visit(visits, read):
    def by_visit(frame):
        cohort = read(frame.assign(age=50))
        return (
            cohort.people[["id", "visit"]]
            .join(cohort.measured)
            .set_index(["id", "visit"])
            .sort_index()
        )

    pd.testing.assert_frame_equal(by_visit(visits), by_visit(visits[::-1]))


def test_age_at_baseline_grows_with_the_visits(visits, read, refusal):
    frame = visits.assign(age=visits["age"] - [0, 1, 2, 3] * 20)
    in_days = frame.assign(day=[0, 365, 730, 1096] * 20)
    np.testing.assert_allclose(read(in_days).people["age"], visits["age"], atol=0.01)
    dated = frame.assign(date=[f"{year}-05-01" for year in range(2020, 2024)] * 20)
    assert "`age_at: baseline`" in refusal(dated)
    ages = read(dated, age_at="baseline").people["age"]
    np.testing.assert_allclose(ages, visits["age"], atol=0.01)


def test_age_in_days_or_months(faults, clean, read, refusal):
    assert '`"age": days`' in refusal(faults / "age-days.csv")
    ages = read(faults / "age-days.csv", units={"age": "days"}).people["age"]
    assert ages[:2].tolist() == pytest.approx([71, 60], abs=0.01)
    in_months = clean.assign(age=clean["age"] * 12)
    assert '`"age": months`' in refusal(in_months)
    cohort = read(in_months.rename(columns={"age": "Age (months)"}))
    assert cohort.people["age"].tolist() == clean["age"].tolist()


def test_age_in_bands(clean, read, refusal):
    frame = clean.drop(columns="age")
    bands = ["40-49", "50 to 54 years", "60s", "80+"] * 20
    ages = read(frame.assign(age_group=bands)).people["age"][:4].to_numpy()
    np.testing.assert_equal(ages, [44.5, 52, 64.5, np.nan])
    assert "codes for bands" in refusal(frame.assign(age_group=[9, 10] * 40))


def test_days_are_counted_from_each_formats_own_epoch(faults, read, refusal, expected, tmp_path):
    # Born on 23 September 1956, and seen on day 20,233, which is 25 May 2015.
    assert read(faults / "stata-dates.dta").people["age"][0] == pytest.approx(58.67, abs=0.01)
    frame = expected[["sex", "mcv"]].assign(dob="1950-01-01", date=18_263)  # 1 January 2010.
    pyreadstat.write_xport(frame, tmp_path / "c.xpt")
    assert read(tmp_path / "c.xpt").people["age"][0] == pytest.approx(60)
    assert "1900, 1960 or 1970" in refusal(frame)
    assert read(frame.assign(date=40_179)).people["age"][0] == pytest.approx(60)


def test_a_visit_in_ages_header_is_not_its_unit(clean, read):
    cohort = read(clean.rename(columns={"age": "age_month0"}), age="age_month0")
    assert cohort.people["age"].tolist() == clean["age"].tolist()


def test_follow_up_does_not_date_the_visits(visits, read):
    frame = visits.assign(days=[4000, 3635, 3270, 2905] * 20, died=np.repeat([0, 1], 40))
    people = read(frame, survival={"time": "days", "event": "died", "unit": "days"}).people
    assert people["visit"].tolist() == [1, 2, 3, 4] * 20
    assert "visit_years" not in read(visits.assign(days=4000)).people
