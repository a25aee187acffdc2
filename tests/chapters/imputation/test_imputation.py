from dataclasses import replace

import numpy as np
import pytest
from words import whole_report, words

from bioage.clocks.imputers import IMPUTERS
from bioage.cohort.simulate import simulated_cohort
from bioage.documents.figures.registry import draw
from bioage.pipeline import clocks_of, run_study

pytestmark = pytest.mark.slow
MARKERS = ["height", "weight", "bmi", "waist", "urine_protein", "ldl"]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def clocks(cache):
    """LDL is too rare to leave a hundred complete training rows."""
    cohort = simulated_cohort(300, study={"markers": MARKERS, "imputer": "auto"})
    cohort.measured.loc[cohort.measured.index % 3 > 0, "ldl"] = np.nan
    return clocks_of(cohort, "quick", cache, jobs=1)


@pytest.fixture(scope="module")
def results(clocks, cache):
    return run_study(clocks.cohort, ["imputation"], "quick", cache, jobs=1)


def test_errors_are_ratios_over_the_hidden_values(clocks, results):
    table = results.tables["imputation_accuracy"].set_index(["scenario", "imputer"])
    sums = clocks.imputation_trial.scores.groupby(["scenario", "imputer"]).sum()
    assert len(sums) == 6 * len(IMPUTERS)
    mse = sums["squared_error"] / sums["hidden"]
    r2 = 1 - sums["squared_error"] / sums["squared_deviation"]
    assert table.loc[sums.index, "mse"].to_numpy() == pytest.approx(mse.to_numpy())
    assert table.loc[sums.index, "r2"].to_numpy() == pytest.approx(r2.to_numpy(), abs=1e-9)
    assert table.loc["all"]["mse"].to_dict() == pytest.approx(
        mse.groupby("imputer").mean().to_dict()
    )


def test_the_mean_explains_nothing_and_regression_recovers_body_size(results):
    rows = (
        results.tables["imputation_accuracy"].query("scenario == 'random_20'").set_index("imputer")
    )
    assert rows.loc["mean", "mse_low"] < 1 < rows.loc["mean", "mse_high"]
    assert rows.loc["mean", "r2"] == pytest.approx(0, abs=1e-5)
    assert results.tables["imputation_accuracy"]["mse_low"].min() > 0
    assert rows.loc["regression", "r2_low"] > 0.5  # BMI is computed from height and weight.


def test_auto_gives_the_clocks_the_winner(clocks, results):
    averages = results.tables["imputation_accuracy"].query("scenario == 'all'").set_index("imputer")
    assert clocks.imputer == averages["mse"].idxmin()
    assert "because it performed best" in words(results, "imputation")


def test_the_text_names_the_imputer_in_use_when_it_lost(results):
    chapter = results.chapters["imputation"]
    beaten = replace(chapter, facts=chapter.facts | {"in_use": "mean"})
    assert "here used the mean" not in words(results, "imputation")
    assert "here used the mean" in words(
        replace(results, chapters={"imputation": beaten}), "imputation"
    )


def test_giving_up_a_marker_is_reported(results):
    assert whole_report(results).count("narrowed to 5 markers by giving up LDL cholesterol") == 2
    assert len(draw(results, "imputation_errors").legends[0].texts) == len(IMPUTERS)


def test_with_too_few_complete_cases_the_chapter_says_so_and_the_study_goes_on(tmp_path):
    settings = {"markers": MARKERS, "imputer": "auto", "eligibility": {"person_missing": 0.9}}
    cohort = simulated_cohort(300, missing=0.4, study=settings)
    results = run_study(cohort, ["imputation"], "quick", tmp_path, jobs=1)
    assert "needs 100 training records" in results.chapters["imputation"].needs["imputation"]
    assert not results.chapters["imputation"].tables
    assert results.run["headline"]["imputer"] == "regression"
    assert results.ages["biological_age"].notna().all()
