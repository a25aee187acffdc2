"""The scan, from a study's settings to its tables and words."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import fdrcorrection
from words import whole_report, words

from bioage import load_cohort, run_study
from bioage.cohort.simulate import simulate
from bioage.documents.figures.registry import drawings
from bioage.pipeline import chosen_chapters, clocks_of
from bioage.study.settings import Study

NOISE = [f"food_{number}" for number in range(12)]


def scanned(table, settings, chapters=("scan",), **changes):
    chosen = {"clock": "phenoage", "clocks": [], "scan": ["food_*"], "covariates": ["site"]}
    cohort = load_cohort(Study.model_validate(settings | chosen | changes), table)
    return cohort, run_study(cohort, list(chapters), jobs=1)


@pytest.fixture(scope="module")
def diet():
    """A survey in which `food_harmful` follows smoking, and so acceleration."""
    simulation, rng = (
        simulate(1500, smoking_years=15, missing=0, survey=True),
        np.random.default_rng(0),
    )
    table, rows = simulation.table, len(simulation.table)
    foods = {name: rng.normal(10, 2, rows) for name in NOISE} | {
        "food_harmful": 5 + table["smoking"].eq("current") * 3 + rng.normal(0, 0.5, rows),
        "food_nearly_whole": np.where(table.index < 2, np.nan, rng.normal(10, 2, rows)),
        "food_rare": (table.index < 8) * 2.5,
        "food_constant": 1,
        "food_name": rng.choice(["rye", "oats"], rows),
        "food_survey_weight": rng.uniform(1, 9, rows),
    }
    return table.assign(**foods), simulation.settings


@pytest.fixture(scope="module")
def found(diet):
    return scanned(*diet, chapters=["cohort", "scan"], scan=["food_*", "albumin", "bmi"])


def test_the_planted_exposure_is_found_and_replicated(found):
    rows = found[1].tables["scan"].query("not circular").set_index("exposure")
    assert rows["replication"]["food_harmful"] == "replicated"
    assert rows["replication"][NOISE].ne("replicated").all()
    tested = rows.dropna(subset="p")
    np.testing.assert_allclose(tested["q"], fdrcorrection(tested["p"])[1])
    halves = found[1].tables["scan_replication"]
    discovered = halves.query("half == 'discovery' and q < 0.05")["exposure"]
    assert list(halves.query("half == 'replication'")["exposure"]) == list(discovered)


def test_columns_that_are_no_exposures_are_left_out_with_a_reason(found):
    cohort, results = found
    reasons = {note.column: note.detail for note in cohort.notes if "`scan`" in note.detail}
    assert set(reasons) == {"food_constant", "food_name", "food_survey_weight"}
    assert not set(reasons) & set(results.tables["scan"]["exposure"])
    assert "no result for food rare (it is constant, or too few" in words(results, "scan")


def test_a_pattern_for_everything_spares_the_design_and_the_follow_up(diet):
    table, settings = diet
    cohort = load_cohort(Study.model_validate(settings | {"scan": ["*"]}), table)
    reserved = {"id", "age", "sex", *settings["survey"].values(), settings["survival"]["time"]}
    assert "food_0" in cohort.study.scan and not reserved & set(cohort.study.scan)


def test_a_marker_is_judged_by_the_clock_without_it(found):
    rows = found[1].tables["scan"].query("exposure == 'albumin'").set_index("clock")
    assert rows["circular"].to_dict() == {"phenoage": True, "phenoage_without_albumin": False}
    assert rows["estimate"]["phenoage"] < rows["estimate"]["phenoage_without_albumin"] - 0.5
    assert "shares markers with albumin" in whole_report(found[1])
    assert drawings(found[1])["scan_volcano"]().axes[0].texts


def test_the_halves_do_not_give_away_two_missing_values(found):
    results = found[1]
    assert results.tables["scan"].set_index("exposure")["n"].isna()["food_nearly_whole"]
    halves = results.tables["scan_replication"].query("half == 'discovery'").set_index("exposure")
    assert not 0 < halves["n"]["food_0"] - halves["n"]["food_nearly_whole"] < 5


def test_a_covariate_is_not_adjusted_for_itself_and_rows_may_come_in_any_order(diet):
    table, settings = diet
    adjusted = scanned(table, settings, covariates=["site", "food_harmful"])[1].tables["scan"]
    plain = scanned(table[::-1], settings)[1].tables["scan"]
    same = np.isclose(adjusted["estimate"], plain["estimate"])
    assert list(plain["exposure"][same]) == ["food_harmful"]


def test_a_study_without_the_settings_hears_nothing_of_them(diet):
    table, settings = diet
    plain = {key: value for key, value in settings.items() if key not in ("exposure", "survival")}
    cohort = load_cohort(Study.model_validate(plain | {"clock": "phenoage"}), table[:200])
    chosen = {
        chapter.name for chapter in chosen_chapters(None, cohort, clocks_of(cohort).headline_clock)
    }
    assert "cohort" in chosen and not {"scan", "mediation"} & chosen
    asked = run_study(cohort, ["scan", "mediation"], jobs=1).chapters
    assert "`scan`" in asked["scan"].needs["scan"]
    assert "`mediation`" in asked["mediation"].needs["mediation"]


def test_a_cohort_too_small_for_any_test_says_so(diet):
    results = scanned(diet[0][:20], diet[1] | {"survey": None, "exposure": []}, covariates=[])[1]
    assert pd.isna(results.tables["scan"]["estimate"]).all()
    assert "No exposure could be tested" in whole_report(results)
