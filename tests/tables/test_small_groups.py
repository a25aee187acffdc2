import numpy as np
import pandas as pd
import pytest

from bioage.chapters.cohort.analysis import describe
from bioage.chapters.headline import age_limits
from bioage.cohort.model import Cohort, FlowStep
from bioage.results import ChapterResult
from bioage.study.settings import Study
from bioage.tables.disclosure import printable, protect
from bioage.tables.small_groups import SmallGroups

LEVELS = ["never", "current", "former", "pipe"]


def cohort_with(pipe=3, island=2, cancer=3, visits=1, **settings):
    """300 people, whose three rare groups take their people from the next smallest."""
    row = np.arange(300)
    people = pd.DataFrame(
        {
            "id": row.astype(str),
            "visit": 1,
            "age": 20.0 + row * 7 % 60,
            "sex": "female",
            "split": "train",
            "exposure": pd.Categorical(
                np.repeat(LEVELS, [150, 90, 60 - pipe, pipe]), categories=LEVELS
            ),
        }
    )
    site = pd.Categorical(np.repeat(["island", "b", "a"], [island, 100 - island, 200]))
    columns = pd.DataFrame({"site": site, "cancer": (row < cancer) * 1.0})
    measured = pd.DataFrame({"hba1c": 30.0 + row % 11})
    frames = [pd.concat([f] * visits, ignore_index=True) for f in (people, measured, columns)]
    study = Study(data="a.csv", groups=["site"], diseases=["cancer"], age_bands=[], **settings)
    return Cohort(study, *frames, ["hba1c"], "", flow=[FlowStep("Rows", 0, 300 * visits)])


def analyses(cohort):
    """Tables with no small count of their own, as chapters leave small levels out or pool them."""
    exposure, site = cohort.people["exposure"].value_counts(), cohort.columns["site"].value_counts()
    with_reference = exposure[LEVELS[1:]].to_numpy() + exposure["never"]
    cases = cohort.columns["cancer"].sum()
    tables = {
        "trend": {"level": LEVELS[1:], "estimate": 1.5, "n": with_reference},
        "jumps": {"grouping": "site", "level": ["a", "b"], "estimate": 1.5, "n": site[["a", "b"]]},
        "diseases": {
            "outcome": "disease_count",
            "level": ["0", "1"],
            "n": [250 - cases, 50 + cases],
        },
    }
    return ChapterResult({name: pd.DataFrame(table) for name, table in tables.items()})


def published(cohort):
    groups = SmallGroups.of(cohort)
    tables = groups.withhold("cohort", describe(cohort)).tables
    return tables | groups.withhold("health", analyses(cohort)).tables


def counts(tables):
    return {
        name: printable(table).filter(regex="^n$|^percent$").astype(str).fillna("").values.tolist()
        for name, table in tables.items()
    }


@pytest.mark.parametrize("changed", ["pipe", "island", "cancer"])
def test_cohorts_that_differ_in_a_small_group_have_the_same_counts(changed):
    pair = cohort_with(**{changed: 2}), cohort_with(**{changed: 3})
    one_by_one = [{n: protect(t, 5) for n, t in analyses(c).tables.items()} for c in pair]
    assert counts(one_by_one[0]) != counts(one_by_one[1])
    assert counts(published(pair[0])) == counts(published(pair[1]))


def test_other_groups_keep_their_counts_and_covering_groups_their_estimates():
    trend = printable(published(cohort_with())["trend"])
    assert list(trend["n"]) == [240, "withheld", "withheld"]
    assert list(trend["estimate"].notna()) == [True, True, False]


def test_a_few_people_with_many_visits_are_a_small_group():
    ages = published(cohort_with(visits=3))["table_one"].query("variable == 'age'")
    ages = ages.set_index("group")
    assert ages.loc["pipe", ["n", "mean", "median"]].isna().all()
    assert ages.loc["never", "n"] == 450


def test_a_limit_of_one_withholds_nothing():
    assert not any(
        "withheld" in table for table in published(cohort_with(smallest_group=1)).values()
    )


def test_one_persons_age_is_not_given_as_the_oldest():
    cohort = cohort_with()
    assert age_limits(cohort) == (20, 79)
    cohort.people.loc[[0, 1], "age"] = [18.2, 101.5]
    assert age_limits(cohort) == (15, 104)
