import html
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bioage.chapters.imputation import analysis as imputation
from bioage.chapters.imputation import text
from bioage.clocks.imputers import IMPUTERS
from bioage.cohort.simulate import simulated_cohort
from bioage.documents.document import Document
from bioage.documents.figures.registry import draw
from bioage.pipeline import clocks_of, run_study
from bioage.results import Results

MARKERS = ["height", "weight", "bmi", "waist", "urine_protein", "ldl"]


@pytest.fixture(scope="module")
def clocks(tmp_path_factory):
    """LDL is too rare to leave a hundred complete training rows."""
    cohort = simulated_cohort(300, study={"markers": MARKERS, "imputer": "auto"})
    cohort.measured.loc[cohort.measured.index % 3 > 0, "ldl"] = np.nan
    return clocks_of(cohort, "quick", tmp_path_factory.mktemp("cache"), jobs=1)


@pytest.fixture(scope="module")
def doc(clocks):
    chapters = {"imputation": imputation.run(clocks)}
    return Document(Results(clocks.cohort.study, chapters, pd.DataFrame(), {}), [])


def test_errors_are_ratios_over_the_hidden_values(clocks, doc):
    table = doc.tables["imputation_accuracy"].set_index(["scenario", "imputer"])
    sums = clocks.imputation_trial.scores.groupby(["scenario", "imputer"]).sum()
    assert len(sums) == 6 * len(IMPUTERS)
    mse = sums["squared_error"] / sums["hidden"]
    r2 = 1 - sums["squared_error"] / sums["squared_deviation"]
    assert table.loc[sums.index, "mse"].to_numpy() == pytest.approx(mse.to_numpy())
    assert table.loc[sums.index, "r2"].to_numpy() == pytest.approx(r2.to_numpy(), abs=1e-9)
    assert table.loc["all"]["mse"].to_dict() == pytest.approx(
        mse.groupby("imputer").mean().to_dict()
    )


def test_the_mean_explains_nothing_and_regression_recovers_body_size(doc):
    rows = doc.tables["imputation_accuracy"].query("scenario == 'random_20'").set_index("imputer")
    assert rows.loc["mean", "mse_low"] < 1 < rows.loc["mean", "mse_high"]
    assert rows.loc["mean", "r2"] == pytest.approx(0, abs=1e-5)
    assert doc.tables["imputation_accuracy"]["mse_low"].min() > 0
    assert rows.loc["regression", "r2_low"] > 0.5  # BMI is computed from height and weight.


def test_auto_gives_the_clocks_the_winner(clocks, doc):
    averages = doc.tables["imputation_accuracy"].query("scenario == 'all'").set_index("imputer")
    assert clocks.imputer == averages["mse"].idxmin()
    assert f"use {text.name(clocks.imputer)}, as it won" in html.unescape(text.finding(doc))


def test_the_summary_says_when_the_imputer_in_use_lost(doc):
    chapter = doc.results.chapters["imputation"]
    beaten = replace(chapter, facts=chapter.facts | {"in_use": "mean"})
    other = Document(replace(doc.results, chapters={"imputation": beaten}), [])
    assert "although" not in text.summary(doc)
    assert "filled by the mean, although" in text.summary(other)


def test_giving_up_a_marker_is_reported(doc):
    assert "narrowed to 5 markers by giving up LDL cholesterol" in text.narrowing(doc)
    assert text.narrowing(doc) in text.methods(doc)
    assert len(draw(doc.results, "imputation_errors").legends[0].texts) == len(IMPUTERS)


def test_with_too_few_complete_cases_the_chapter_says_so_and_the_study_goes_on(tmp_path):
    settings = {"markers": MARKERS, "imputer": "auto", "eligibility": {"person_missing": 0.9}}
    cohort = simulated_cohort(300, missing=0.4, study=settings)
    results = run_study(cohort, ["cohort", "imputation"], "quick", tmp_path, jobs=1)
    assert "needs 100 training rows" in results.chapters["imputation"].needs["imputation"]
    assert not results.chapters["imputation"].tables
    assert results.run["headline"]["imputer"] == "regression"
    assert results.ages["biological_age"].notna().all()
