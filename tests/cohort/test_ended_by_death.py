import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bioage.errors import BioageError

START, LAST_DAY = pd.Timestamp("2010-01-01"), 3651
DEATH = {"label": "death", "time": "followup", "event": "died", "unit": "days"}
GOUT = {"label": "gout", "time": "gout_days", "event": "gout", "unit": "days", "competing": "died"}
DATED_GOUT = {"label": "gout", "time": "gout_date", "end": "2019-12-31", "competing": "died"}


@pytest.fixture
def table(table_of):
    """In turn: gout then death, death alone, gout alone, and neither."""
    table = table_of().assign(date=START, died=[1, 1, 0, 0] * 30, gout=[1, 0, 1, 0] * 30)
    table["followup"] = np.where(table["died"], 1500 + 17 * table["id"], LAST_DAY)
    table["gout_days"] = np.where(table["gout"], 500 + table["id"], table["followup"])
    dates = START + pd.to_timedelta(table["gout_days"], "D")
    return table.assign(gout_date=dates.where(table["gout"].eq(1)))


def gout_of(cohort, part):
    (gout,) = (each for each in cohort.endpoints if each.label == "gout")
    return cohort.people[getattr(gout, part)] if getattr(gout, part) else pd.Series([0])


@pytest.mark.parametrize("survival", [[DEATH, DATED_GOUT], [DATED_GOUT, DEATH], [DEATH, GOUT]])
def test_nobody_is_at_risk_after_dying(load, table, survival):
    overrunning = table.assign(gout_days=table["gout_days"].where(table["gout"].eq(1), LAST_DAY))
    cohort = load(overrunning, survival=survival)
    assert_allclose(gout_of(cohort, "time") * 365.25, table["gout_days"])
    assert gout_of(cohort, "competing").sum() == 30
    assert [n.count for n in cohort.notes if "ended at death" in n.detail] == [30]


def test_a_difference_of_rounding_changes_nothing(load, table):
    table["followup"] = np.floor(table["followup"] / 30.4375)
    cohort = load(table, survival=[DEATH | {"unit": "months"}, GOUT])
    assert_allclose(gout_of(cohort, "time") * 365.25, table["gout_days"])
    assert gout_of(cohort, "competing").sum() == 30


def test_a_death_long_after_a_register_closed_does_not_compete(load, table):
    table["gout_days"] = table["gout_days"].clip(upper=700 + 3 * table["id"])
    assert gout_of(load(table, survival=[DEATH, GOUT]), "competing").sum() == 0


def test_what_would_give_a_wrong_rate_is_refused(load, table):
    with pytest.raises(BioageError, match="`end` is one date for everyone"):
        load(table, survival=[DATED_GOUT])
    with pytest.raises(BioageError, match="over a year after the participant's death"):
        load(table.assign(gout_days=table["gout_days"] + 1700), survival=[DEATH, GOUT])
    with pytest.raises(BioageError, match="those without the event have no time"):
        load(table, survival={"label": "gout", "time": "gout_date", "event": "gout"})
    with pytest.raises(BioageError, match="those without the event have no time"):
        load(table.assign(followup=table["followup"].where(table["died"].eq(1))), survival=DEATH)


def test_a_diagnosis_before_a_late_first_visit_is_prevalent(load, table):
    late = {"entry": "seen"}
    cohort = load(table.assign(seen=510), survival=[DEATH | late, GOUT | late])
    assert gout_of(cohort, "prevalent").sum() == 5
    assert gout_of(cohort, "event").sum() == 55
