from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import BayesianRidge
from words import whole_report, words

from bioage.clocks.learners import LEARNERS
from bioage.cohort.simulate import simulate
from bioage.documents.figures.registry import draw, drawings
from bioage.errors import BioageError
from bioage.pipeline import load_cohort, run_study
from bioage.study.settings import Study

pytestmark = pytest.mark.slow
MARKERS = ["albumin", "creatinine", "hba1c", "sbp", "rdw", "sodium"]
STUDY = Study(data=Path("a.csv"), split="split", groups=["site"])
OWN = {"bayes": BayesianRidge(), "guess": DummyRegressor()}


@pytest.fixture(scope="module")
def table():
    rows = simulate(300, seed=5).table[["id", "age", "sex", "site", *MARKERS]]
    return rows.assign(split=np.where(rows.index % 4, "train", "test"))


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def run(cache):
    return lambda rows, learners=OWN: run_study(
        load_cohort(STUDY, rows), ["clocks"], "quick", cache, jobs=1, learners=learners
    )


@pytest.fixture(scope="module")
def results(run, table):
    return run(table)


def with_table(results, name, table):
    chapter = results.chapters["clocks"]
    changed = replace(chapter, tables=chapter.tables | {name: table})
    return replace(results, chapters={"clocks": changed})


@pytest.mark.parametrize(
    ("clock", "column", "split", "rows"),
    [
        ("stack", "biological_age", "cv", "train"),
        ("stack", "biological_age", "test", "test"),
        ("stk_ba", "stk_ba", "cv", "train"),
        ("xgb_ba2", "xgb_ba2", "train", "train"),
    ],
)
def test_accuracy_is_that_of_the_exported_ages(results, clock, column, split, rows):
    people = results.ages[results.ages["split"] == rows]
    pair = people["age"], people[column]
    found = results.tables["accuracy"].set_index(["clock", "split"]).loc[clock, split]
    assert list(found[["n", "mae", "rmse", "r2", "r"]]) == pytest.approx(
        [
            len(people),
            metrics.mean_absolute_error(*pair),
            metrics.root_mean_squared_error(*pair),
            metrics.r2_score(*pair),
            np.corrcoef(*pair)[0, 1],
        ]
    )


def test_a_users_regressors_are_scored_and_compete_for_the_papers_stack(results):
    rows = results.tables["accuracy"].query("kind == 'learner'")
    rmse = rows.pivot(index="clock", columns="split", values="rmse")
    assert set(rmse.dropna().index) == {*LEARNERS, *OWN}
    assert rmse.loc["guess", "cv"] == pytest.approx(results.ages["age"].std(), rel=0.05)
    members = results.chapters["clocks"].facts["members"]["stk_ba"]
    assert members == list(rmse["cv"].nsmallest(5).index)
    assert "bayes" in members
    assert "own BayesianRidge" in words(results, "clocks", "methods")


@pytest.mark.parametrize("name", ["lightgbm", "stack", "meta_gam"])
def test_a_users_learner_cannot_pass_for_one_of_ours(run, table, name):
    with pytest.raises(BioageError, match=f'"{name}" is taken'):
        run(table, {name: DummyRegressor()})


def test_the_test_rows_ages_change_only_what_is_measured_on_them(run, table, results):
    other = run(table.assign(age=table["age"].mask(table["split"] == "test", 99 - table["age"])))
    predictions = ["biological_age", "stk_ba", "xgb_ba1", "xgb_ba2"]
    pd.testing.assert_frame_equal(other.ages[predictions], results.ages[predictions])
    assert other.chapters["clocks"].facts == results.chapters["clocks"].facts
    for name in ("marker_selection", "lasso_path", "member_importance", "marker_correlations"):
        pd.testing.assert_frame_equal(other.tables[name], results.tables[name])
    assert "worse than guessing" in words(other, "clocks", "summary")
    assert "guessing" not in whole_report(results)


def test_accuracy_and_calibration_by_group(results, table):
    site = table.set_index(table["id"].astype(str))["site"]
    people = results.ages[results.ages["id"].map(site) == "B"]
    error = people["biological_age"] - people["age"]
    slope = np.polyfit(people["biological_age"], people["age"], 1)[0]
    found = results.tables["accuracy_by_group"].set_index(["grouping", "level"])
    assert list(found.loc[("site", "B"), ["n", "mae", "bias", "slope"]]) == pytest.approx(
        [len(people), error.abs().mean(), error.mean(), slope]
    )
    assert found.loc["age_band", "slope"].isna().all()


def test_biological_age_by_sex(results):
    men = results.ages.query("sex == 'male'")
    found = results.tables["biological_age_by_sex"].set_index(["clock", "sex"])
    assert list(found.loc[("stk_ba", "male"), ["estimate", "sd", "r"]]) == pytest.approx(
        [men["stk_ba"].mean(), men["stk_ba"].std(), men["stk_ba"].corr(men["age"])]
    )
    assert found.loc[("xgb_ba2", "all"), "r_low"] > found.loc[("stk_ba", "all"), "r_high"]


def test_a_marker_without_a_link_to_age_is_dropped_and_unimportant(results):
    kept = results.tables["marker_selection"].set_index("marker")["kept"]
    assert kept["sbp"]
    assert not kept["sodium"]
    rows = results.tables["member_importance"].query("clock == 'stack' and member == 'all'")
    rise = rows.set_index("marker")["estimate"]
    assert abs(rise["sodium"]) < 0.3 < rise["sbp"]


@pytest.mark.parametrize(
    ("gap", "ending"),
    [
        ((0.02, -0.1, 0.14), "or 0.2%."),
        ((0.5, -0.1, 1.1), "could be chance."),
        ((-0.5, -0.8, -0.2), "more than overfitting."),
    ],
)
def test_the_text_admits_an_unmatched_overfitted_pair(results, gap, ending):
    differences = results.tables["error_differences"].assign(
        estimate=gap[0], ci_low=gap[1], ci_high=gap[2], relative=gap[0] / 10
    )
    said = words(with_table(results, "error_differences", differences), "clocks")
    assert f"{ending} A clock that follows" in said


def test_without_test_rows_or_men_the_chapter_says_what_it_lacks(cache, table):
    cohort = load_cohort(STUDY, table.assign(sex="female"))
    cohort.people["split"] = "train"
    results = run_study(cohort, ["clocks"], "quick", cache, jobs=1)
    text = whole_report(results)
    assert not results.ran("clocks.sexes")
    assert "rests on cross-validation" in results.chapters["clocks"].cautions[-1]
    assert "in cross-validation" in text
    assert "too few participants in the test set" in text
    assert len([draw(results, name) for name, can in drawings(results).items() if can]) == 7
