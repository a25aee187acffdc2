import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bioage.clocks.participants import participants
from bioage.cohort.assembly import read_cohort
from bioage.cohort.frames import first_visits
from bioage.errors import BioageError
from bioage.study.file import load_study

NAN = np.nan
YEAR = 365.25
DEATH = {"time": "followup", "event": "died", "unit": "days"}


def values(cohort, part, person=None, endpoint=0):
    rows = cohort.people if person is None else cohort.people.query(f"id == '{person}'")
    return rows[getattr(cohort.endpoints[endpoint], part)].to_numpy()


@pytest.fixture
def followed(table_of):
    table = table_of()
    return table.assign(followup=2000.0 + 11 * table["id"], died=(table["id"] % 3 == 0) * 1)


@pytest.fixture
def repeated(table_of):
    table = table_of(days=(0, 400, 800))
    return table.assign(followup=2000.0 + 11 * table["id"], died=(table["id"] % 3 == 0) * 1)


@pytest.mark.parametrize(
    ("event", "label", "called", "is_death"),
    [
        ("died", None, "death", True),
        ("status", None, "death", True),
        ("vital_status", None, "death", True),
        ("event_10y", None, "death", True),
        ("是否死亡", None, "death", True),
        ("fracture", None, "fracture", False),
        ("AF_status", None, "AF_status", False),
        ("ANYCHD", None, "ANYCHD", False),
        ("incident_chd", None, "incident_chd", False),
        ("cvd_death", None, "cvd_death", False),
        ("died", "All-cause mortality", "All-cause mortality", True),
        ("died", "cardiovascular death", "cardiovascular death", False),
        ("died", "death or transplant", "death or transplant", False),
    ],
)
def test_only_death_from_any_cause_is_taken_for_it(load, followed, event, label, called, is_death):
    table = followed.rename(columns={"died": event})
    cohort = load(table, survival=DEATH | {"event": event, "label": label})
    assert (cohort.endpoints[0].label, cohort.death is not None) == (called, is_death)


def test_other_causes_compete_and_empty_is_censored(load, followed):
    followed["cause"] = ["heart", "Stroke", "cancer", None] * 30
    settings = DEATH | {"label": "mortality", "event": "cause", "causes": ["heart", "stroke"]}
    cohort = load(followed, survival=[settings, DEATH])
    assert list(values(cohort, "event")[:4]) == [1, 1, 0, 0]
    assert list(values(cohort, "competing")[:4]) == [0, 0, 1, 0]
    assert cohort.death == cohort.endpoints[1]
    with pytest.raises(BioageError, match='no row is "haert"'):
        load(followed, survival=settings | {"causes": ["haert", "stroke"]})


def test_a_cause_that_some_rows_do_not_name_is_refused(load, followed):
    followed["cause"] = ["heart", "stroke", "neither heart nor cancer", None] * 30
    settings = DEATH | {"label": "cardiovascular death", "event": "cause"}
    with pytest.raises(BioageError, match='"stroke" would be undercounted.*2014'):
        load(followed, survival=settings | {"causes": ["heart", "stroke"]})
    cohort = load(followed, survival=settings | {"causes": ["heart"]})
    assert list(values(cohort, "competing")[:4]) == [0, 1, 1, 0]


def test_prevalent_cases_are_left_out_and_death_competes(load, followed):
    followed = followed.assign(dm=[1, 1, 1, 0, 0, 0] * 20, had=[1, 0, 0, 0, 0, 0] * 20)
    followed.loc[0, "followup"] = -300
    settings = {"label": "diabetes", "event": "dm", "prevalent": "had", "competing": "died"}
    cohort = load(followed, survival=DEATH | settings)
    assert_allclose(values(cohort, "event")[:6], [NAN, 1, 1, 0, 0, 0])
    assert_allclose(values(cohort, "competing")[:6], [NAN, 0, 0, 0, 0, 1])
    assert values(cohort, "prevalent").sum() == 20
    assert cohort.death is None


@pytest.mark.parametrize("layout", ["from entry", "from each visit", "event on the last row"])
def test_time_counts_from_each_rows_own_visit(load, repeated, layout):
    if layout == "from each visit":
        repeated["followup"] -= repeated["day"]
    if layout == "event on the last row":
        repeated["died"] *= repeated["day"].eq(800)
    cohort = load(repeated, survival=DEATH)
    assert_allclose(values(cohort, "time", 3) * YEAR, [2033, 1633, 1233])
    assert list(values(cohort, "event", 3)) == [1, 1, 1]


@pytest.mark.parametrize("first_visit", ["lacks markers", "is not in the table"])
def test_late_entry_gives_no_immortal_time(load, repeated, first_visit):
    repeated.loc[0, repeated.columns[3:7]] = NAN
    cohort = load(repeated if first_visit == "lacks markers" else repeated[1:], survival=DEATH)
    found = [values(cohort, part, 1)[0] * YEAR for part in ("entry", "exit", "time")]
    assert_allclose(found, [400, 2011, 1611])


def test_single_visits_after_baseline_need_the_origin_stated(load, repeated):
    table = repeated[repeated["day"] == 400 * (repeated["id"] % 3)]
    with pytest.raises(BioageError, match="from the visit or from baseline"):
        load(table, survival=DEATH)
    cohort = load(table, survival=DEATH | {"counts_from": "entry"})
    assert_allclose(values(cohort, "time") * YEAR, table["followup"] - table["day"])


def test_a_diagnosis_between_visits_is_prevalent_at_the_later_one(load, repeated):
    repeated.loc[repeated["id"] == 3, "followup"] = 500
    cohort = load(repeated, survival=DEATH | {"label": "gout"})
    assert_allclose(values(cohort, "time", 3) * YEAR, [500, 100, NAN])
    assert list(values(cohort, "prevalent", 3)) == [0, 0, 1]
    with pytest.raises(BioageError, match="ends before it starts"):
        load(repeated, survival=DEATH)


def test_age_can_be_the_time_scale(load, followed):
    cohort = load(followed, survival=DEATH, time_scale="age")
    assert_allclose(values(cohort, "entry"), followed["age"])
    assert_allclose(values(cohort, "exit"), followed["age"] + followed["followup"] / YEAR)


def test_dates_give_the_same_follow_up_as_durations(load, followed):
    seen = pd.Timestamp("2005-01-01") + pd.to_timedelta(followed["id"] * 9, "D")
    left = seen + pd.to_timedelta(followed["followup"], "D")
    dated = followed.assign(seen=seen, left=left, death_date=left.where(followed["died"] == 1))
    expected = load(followed, survival=DEATH)
    for settings in ({"time": "left", "event": "died"}, {"time": "death_date", "end": "left"}):
        cohort = load(dated, visit="seen", survival=settings)
        for part in ("time", "event"):
            assert_allclose(values(cohort, part), values(expected, part))


def test_one_closing_date_censors_later_events_and_earlier_ones_are_prevalent(load, table_of):
    table = table_of().assign(seen="2010-01-01")
    table["diagnosed"] = ["2009-05-01", "2011-01-01", "2014-01-01", None] * 30
    settings = {"label": "gout", "time": "diagnosed", "end": "2012-01-01"}
    cohort = load(table, visit="seen", survival=settings)
    assert_allclose(values(cohort, "time")[:4] * YEAR, [NAN, 365, 730, 730])
    assert_allclose(values(cohort, "event")[:4], [NAN, 1, 0, 0])


def test_follow_up_that_cannot_be_right_is_refused(load, followed, repeated):
    backwards = followed.assign(followup=followed["followup"].mask(followed["id"] == 5, -30.5))
    with pytest.raises(BioageError, match="ends before it starts"):
        load(backwards, survival=DEATH)
    untimed = followed.assign(followup=followed["followup"].mask(followed["id"] == 3))
    with pytest.raises(BioageError, match=r"an event \(death\) without a time"):
        load(untimed, survival=DEATH)
    untimed["unseen"] = untimed["id"].eq(3)
    assert len(load(untimed, survival=DEATH, exclude=["unseen"])) == 119
    with pytest.raises(BioageError, match="grows from visit to visit"):
        load(repeated.assign(followup=repeated["day"]), survival=DEATH)
    with pytest.raises(BioageError, match="Give its `unit`"):
        load(followed, survival=DEATH | {"unit": None})
    with pytest.raises(BioageError, match="two endpoints"):
        load(followed, survival=[DEATH, DEATH])


def test_the_biliary_cirrhosis_trial_is_read_as_it_is(shared, tmp_path):
    table = pd.read_csv(shared / "data/follow-up/pbcseq.csv.gz")
    table.to_csv(tmp_path / "pbcseq.csv", index=False)
    study = shutil.copy(Path(__file__).parents[2] / "analysis/biliary-cirrhosis.yml", tmp_path)
    cohort = participants(read_cohort(load_study(study)))
    assert len(cohort) == 1945
    assert_allclose(cohort.people["age"], table["age"] + table["day"] / YEAR)
    assert_allclose(values(cohort, "time") * YEAR, table["futime"] - table["day"], atol=1e-6)
    people, death = first_visits(cohort.people), cohort.death
    assert (people[death.event].sum(), people[death.competing].sum()) == (140, 29)
    arms = people[cohort.arm.column].value_counts().to_dict()
    assert arms == {"D-penicillamine": 158, "placebo": 154}
