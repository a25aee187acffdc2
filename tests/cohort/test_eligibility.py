from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bioage.cohort.eligibility import eligible
from bioage.cohort.guards import age_leaks
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.study.settings import Study

MARKERS = ["albumin", "glucose", "crp", "mcv"]


def cohort_of(rows=1000, visits=1, seed=0, extra=(), **settings):
    rng = np.random.default_rng(seed)
    person = np.arange(rows) // visits
    people = pd.DataFrame(
        {
            "id": person.astype(str),
            "visit": np.arange(rows) % visits + 1,
            "age": rng.integers(20, 80, rows)[person].astype(float),
            "sex": rng.choice(["female", "male"], rows)[person],
            "split": None,
        }
    )
    names = [*MARKERS, *extra]
    measured = pd.DataFrame(rng.uniform(40, 50, (rows, len(names))), columns=names)
    study = Study(data="table.csv", **settings)
    return Cohort(study, people, measured, pd.DataFrame(index=people.index), names, "hash")


def left_out(cohort):
    return {note.column: note.detail for note in cohort.notes if note.kind == "left out"}


def held_out(cohort):
    return set(cohort.people.query("split == 'test'")["id"])


def test_the_flow_counts_every_exclusion_once():
    cohort = cohort_of(exclude=["pregnant"])
    cohort.columns["pregnant"] = [1.0] * 3 + [np.nan] * 7 + [0.0] * 990
    cohort.people.loc[2:4, "age"] = np.nan
    cohort.people.loc[5, "sex"] = None
    cohort.people.loc[6:9, "age"] = 17.9
    cohort.measured.loc[9:14, "crp"] = np.nan
    assert [(step.reason, step.excluded, step.remaining) for step in eligible(cohort).flow] == [
        ("Rows in the table", 0, 1000),
        ("pregnant is yes", 3, 997),
        ("Age or sex missing", 3, 994),
        ("Younger than 18", 4, 990),
        ("More than 20% of markers missing", 5, 985),
    ]


def test_the_age_range_is_in_completed_years():
    cohort = cohort_of(ages=(20, 79))
    cohort.people.loc[:3, "age"] = [19.9, 20, 79.9, 80]
    assert list(eligible(cohort).people["id"][:3]) == ["1", "2", "4"]


@pytest.mark.parametrize("codes", [pd.Categorical(["A", "B"] * 500), [1.0, 2.0] * 500])
def test_an_exclusion_must_match_the_columns_coding(codes):
    def exclude(values):
        cohort = cohort_of(exclude=[{"column": "ward", "values": values}])
        cohort.columns["ward"] = codes
        return eligible(cohort)

    assert len(exclude(str(codes[0]).lower())) == 500
    with pytest.raises(BioageError, match="ward.*Set `values`"):
        exclude("yes")


def test_the_split_is_by_person_and_ignores_age_and_row_order():
    cohort = cohort_of(visits=2)
    result = eligible(cohort)
    assert len(held_out(result)) == 100
    assert result.people.groupby("id")["split"].nunique().eq(1).all()
    reordered = cohort.people[::-1].reset_index(drop=True).assign(age=cohort.people["age"])
    assert held_out(eligible(replace(cohort, people=reordered))) == held_out(result)
    reseeded = replace(cohort, study=Study(data="table.csv", seed=2))
    assert len(held_out(eligible(reseeded)) & held_out(result)) < 40


def test_a_given_split_is_kept_unless_it_divides_a_person():
    cohort = cohort_of(visits=2, split="split")
    cohort.people["split"] = ["test"] * 4 + ["train"] * 996
    assert held_out(eligible(cohort)) == {"0", "1"}
    cohort.people.loc[0, "split"] = "train"
    with pytest.raises(BioageError, match="both training and test"):
        eligible(cohort)


def leaky_cohort(**settings):
    extra = ["egfr", "ferritin", "iron", "ldh", "cotinine", "ggt", "sodium", "ldl"]
    cohort = cohort_of(extra=extra, **settings)
    age, markers = cohort.people["age"], cohort.measured
    markers.loc[(age >= 50) | cohort.people["sex"].eq("male"), "ferritin"] = np.nan
    markers.loc[np.random.default_rng(1).random(1000) < (age - 20) / 100, "iron"] = np.nan
    markers["ldh"] = np.exp(-(age + markers["ldh"]) / 10)
    markers["sodium"] = 140.0
    markers.loc[150:, "ldl"] = np.nan
    return cohort


def test_unusable_markers_are_left_out_with_their_reasons():
    exposure = {"column": "drinks", "reference": "no", "own_markers": "ggt"}
    result = eligible(leaky_cohort(exposure=exposure))
    assert result.inputs == [*MARKERS, "iron"]
    assert len(result) == 1000
    for name, words in {
        "egfr": "computed from age",
        "ferritin": "presence gives age away",
        "ldh": "copy of age",
        "cotinine": "exposure",
        "ggt": "exposure",
        "sodium": "same value",
        "ldl": "missing in 8",
    }.items():
        assert words in left_out(result)[name]


def test_named_markers_that_give_age_away_are_refused():
    with pytest.raises(BioageError) as refusal:
        eligible(leaky_cohort(markers=leaky_cohort().inputs))
    refused = {problem.split('"')[1] for problem in refusal.value.problems}
    assert refused == {"egfr", "ferritin", "ldh"}


def test_a_misspelt_exposure_marker_is_refused():
    with pytest.raises(BioageError, match="gtt"):
        eligible(cohort_of(exposure={"column": "drinks", "reference": "no", "own_markers": "gtt"}))


@pytest.mark.parametrize(("rows", "visits"), [(30, 1), (100, 1), (400, 1), (400, 8)])
def test_markers_missing_at_random_survive(rows, visits):
    for seed in range(25):
        cohort = cohort_of(rows, visits, seed, extra=[f"x{i}" for i in range(30)])
        gaps = np.random.default_rng(seed + 99).random((rows, 34)) < np.linspace(0.02, 0.75, 34)
        markers = cohort.measured.mask(gaps[np.arange(rows) // visits])
        assert age_leaks(markers, cohort.people) == {}


def test_test_rows_decide_nothing_about_markers():
    cohort = cohort_of(split="split")
    cohort.people["split"] = ["train"] * 100 + ["test"] * 900
    cohort.people.loc[100:, "age"] = cohort.measured["albumin"] * 6 - 220
    cohort.measured.loc[100:, "crp"] = np.nan
    assert eligible(cohort).inputs == MARKERS


def test_rare_markers_and_a_groups_absent_marker_cost_nobody_their_place():
    cohort = cohort_of(extra=["ldl", "iron"], groups="cycle")
    cohort.columns["cycle"] = pd.Categorical(np.repeat(list("abcde"), 200))
    cohort.measured.loc[400:, ["ldl", "iron"]] = np.nan
    cohort.measured.loc[:199, "crp"] = np.nan
    cohort.measured.loc[[0, 500], "mcv"] = np.nan
    cohort.measured.loc[800:, MARKERS[1:]] = np.nan
    result = eligible(cohort)
    assert result.inputs == cohort.inputs
    assert set(result.people["id"].astype(int)) == set(range(800)) - {0, 500}


def test_outliers_are_judged_within_sex_and_only_when_asked():
    cohort = cohort_of(2000, eligibility={"outliers": True})
    cohort.measured["mcv"] += 100 * cohort.people["sex"].eq("male")
    woman = cohort.people.query("sex == 'female'").index[0]
    cohort.measured.loc[woman, "mcv"] = 145
    assert set(cohort.people["id"]) - set(eligible(cohort).people["id"]) == {str(woman)}
    assert len(eligible(replace(cohort, study=Study(data="table.csv")))) == 2000


def test_frozen_inputs_are_taken_as_they_are():
    inputs = ["albumin", "glucose", "sodium", "ferritin", "rdw"]
    cohort = leaky_cohort()
    result = eligible(cohort, frozen_inputs=inputs)
    assert list(result.features) == [*inputs, "male"]
    assert len(result) == cohort.measured["ferritin"].count()
    with pytest.raises(BioageError, match="lacks rdw, alp"):
        eligible(cohort, frozen_inputs=["albumin", "rdw", "alp"])
