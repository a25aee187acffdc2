"""Mediation, from a study's settings to its tables and words."""

import numpy as np
import pytest
from words import whole_report, words

from bioage import load_cohort, run_study
from bioage.cohort.simulate import simulate
from bioage.documents.figures.registry import drawings
from bioage.study.settings import Study


def mediated(rows, **changes):
    """Smoking ages people, and only their biological age brings disease and death."""
    simulation = simulate(rows, smoking_years=8, missing=0)
    noise = np.random.default_rng(0).lognormal(size=(2, rows))
    table = simulation.table.assign(dust=noise[0], soot=noise[1])
    exposures = [
        {"column": "smoking", "reference": "never", "exposed": ["current", "former"]},
        {"column": "dust", "scale": "log2"},
        {"column": "soot"},
    ]
    chosen = {"clock": "phenoage", "clocks": [], "exposure": exposures}
    settings = simulation.settings | chosen | {"mediation": ["death", "diabetes"]} | changes
    return run_study(load_cohort(Study.model_validate(settings), table), ["mediation"], jobs=1)


@pytest.fixture(scope="module")
def results():
    return mediated(3000)


def test_effects_add_up_and_only_a_clear_total_has_a_proportion(results):
    keys = ["exposure", "clock", "outcome", "term"]
    wide = results.tables["mediation"].set_index([*keys, "effect"]).unstack()
    estimates = wide["estimate"]
    assert set(wide.index.get_level_values("term")) == {"current", "former", "unit", "sd"}
    np.testing.assert_allclose(estimates["total"], estimates["direct"] + estimates["indirect"])
    assert estimates["proportion"].notna().equals(wide["p"]["total"].lt(0.05))


def test_smoking_has_an_indirect_effect_and_noise_has_none(results):
    rows = results.tables["mediation"].query("effect == 'indirect' and outcome == 'death'")
    rows = rows.query("clock == 'phenoage'").set_index("term")
    assert rows["ci_low"]["current"] > 0
    assert rows["p"][["unit", "sd"]].gt(0.05).all()
    text = words(results, "mediation")
    smoking, dust = text.split("Dust and death")[:2]
    assert "The indirect effect, by way of acceleration on PhenoAge, was" in smoking
    assert "no clear indirect effect" in dust and "No proportion is given" in dust
    assert "measured at the same visit" in text


def test_a_disease_that_the_clock_diagnoses_is_judged_without_those_markers(results):
    paths = results.tables["mediation_paths"].query("outcome == 'diabetes'")
    assert set(paths["clock"]) == {"phenoage_without_diabetes"}
    assert "which is partly circular" in whole_report(results)
    assert len(drawings(results)["mediated_effects"]().axes) == 8


def test_too_few_events_give_a_reason_in_place_of_a_number():
    results = mediated(60, exposure={"column": "soot"})
    assert results.tables["mediation"]["estimate"].isna().all()
    assert "not estimable" in whole_report(results)


def test_a_handful_of_deaths_leaves_no_gap_in_a_sentence():
    text = words(mediated(25, exposure={"column": "soot"}), "mediation")
    assert "The difference in the risk of death per standard deviation" in text
    assert "an indirect effect of not estimable" not in text
