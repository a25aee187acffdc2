import numpy as np
import pandas as pd
import pytest

from bioage.cohort.frames import design_of
from bioage.errors import BioageError
from bioage.pipeline import clocks_of

CHEMISTRY = {"albumin (g/L)": "albumin", "glucose (mmol/L)": "glucose"}


def folds_of(cohort):
    return clocks_of(cohort).folds.fold


@pytest.mark.parametrize("layout", ["ids", "visits", "no ids", "some ids", "no ids but families"])
def test_shuffling_the_rows_changes_nothing(load, table_of, layout):
    table = table_of(150, days=(0, 300) if layout == "visits" else (0,))
    table["home"] = table["id"] // 3
    if layout == "some ids":
        table["id"] = table["id"].where(table["id"] % 4 > 0)
    if layout.startswith("no ids"):
        table = table.drop(columns="id")
    settings = {"family": "home"} if "families" in layout else {}
    first, second = (
        load(rows.reset_index(drop=True), **settings)
        for rows in (table, table.sample(frac=1, random_state=1))
    )
    pd.testing.assert_frame_equal(first.features, second.features)
    pd.testing.assert_frame_equal(first.people.drop(columns="id"), second.people.drop(columns="id"))
    assert list(folds_of(first)) == list(folds_of(second))


def test_relatives_share_a_split_a_fold_and_a_cluster(load, table_of):
    table = table_of(300, days=(0, 300))
    table["home"] = (table["id"] - 1) // 3
    table.loc[1, "home"] = 50  # The first person moves, which joins two households.
    cohort = load(table, family="home")
    people = cohort.people.assign(fold=folds_of(cohort))
    shared = people.groupby(table["home"].replace(50, 0))[["split", "fold"]].nunique()
    assert shared.eq(1).all(axis=None)
    assert people[design_of(cohort).cluster].nunique() == 99
    table["side"] = np.where(table["id"] == 5, "test", "train")
    with pytest.raises(BioageError, match="same family"):
        load(table, family="home", split="side")


def with_chemistry_in(table, share):
    skipped = np.random.default_rng(3).random(len(table)) > share
    table.loc[skipped, list(CHEMISTRY)] = np.nan
    return table


def test_a_panel_that_the_young_often_skip_is_kept_and_no_longer_tells_age(load, table_of):
    table = table_of(6000)
    young = table["age"] < 45
    cohort = load(with_chemistry_in(table, np.where(young, 0.76, 0.97)))
    assert len(cohort) == 6000
    present = cohort.features[list(CHEMISTRY.values())].notna()
    assert present["albumin"].equals(present["glucose"])
    assert list(present["albumin"].groupby(young).mean()) == pytest.approx([0.76, 0.76], abs=0.03)
    assert cohort.measured["albumin"][~young].notna().mean() > 0.95


@pytest.mark.parametrize("absent", [(25, 35), (72, 76)])
def test_a_panel_that_a_range_of_ages_lacks_is_left_out(load, table_of, absent):
    table = table_of(3000)
    cohort = load(with_chemistry_in(table, np.where(table["age"].between(*absent), 0, 0.9)))
    assert set(cohort.inputs) == {"mcv", "bmi"}


def test_a_column_as_the_clock_needs_no_markers(load, table_of):
    table = table_of(25)[["id", "age", "sex"]]
    table["grim_age"] = (table["age"] + np.sin(table["id"])).mask(table["id"] <= 3)
    cohort = load(table, clock={"column": "grim_age"})
    assert (len(cohort), cohort.flow[-1].reason) == (22, "grim_age missing")
    assert list(cohort.excluded.people["id"]) == ["1", "2", "3"]


def test_a_ready_made_clock_asks_only_for_its_own_markers(load, table_of):
    table = table_of(200)
    table.loc[:49, "BMI"] = np.nan
    table.loc[:4, "MCV (fL)"] = np.nan
    assert len(load(table, clock="panelage")) == 195
    trained = load(table)
    assert (len(trained), len(trained.excluded)) == (150, 50)
    with pytest.raises(BioageError, match="PhenoAge needs all"):
        load(table, clock="phenoage")
