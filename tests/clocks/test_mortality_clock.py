from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from words import whole_report

import bioage
from bioage.clocks.mortality import HORIZONS, mortality_folds, obstacle
from bioage.cohort.assembly import read_cohort
from bioage.cohort.eligibility import eligible
from bioage.cohort.simulate import simulate, simulated_cohort
from bioage.errors import BioageError
from bioage.study.settings import Study


@pytest.fixture(scope="module")
def cohort():
    return simulated_cohort(1_500)


def with_deaths(cohort, died):
    return replace(cohort, people=cohort.people.assign(**{cohort.death.event: died}))


def test_nobody_is_scored_by_a_model_that_saw_their_death(cohort, clocks_of):
    fold, died = mortality_folds(clocks_of(cohort)).fold, cohort.people[cohort.death.event]

    def scored(cohort):
        scores = clocks_of(cohort).get("mortality")
        return scores.by_products["risks"].assign(age=scores.predicted)

    changed = (fold <= 0) & (cohort.people["age"] > 60)
    before, after = scored(cohort), scored(with_deaths(cohort, died.mask(changed, 1 - died)))
    assert list(before) == [*HORIZONS, "age"]
    pd.testing.assert_frame_equal(before[fold == 0], after[fold == 0])
    assert (before[fold == 1] != after[fold == 1]).all(axis=None)


def test_it_says_why_it_cannot_be_trained(cohort, clocks_of):
    rng, died = np.random.default_rng(0), cohort.people[cohort.death.event]
    at_random = {cohort.death.time: rng.uniform(1, 10, len(died))}
    flat = with_deaths(cohort, rng.permutation(died))
    cases = {
        "no_deaths": (replace(cohort, endpoints=[]), "follow-up for death"),
        "few_deaths": (with_deaths(cohort, died * (died.cumsum() < 90)), "100 deaths"),
        "flat": (replace(flat, people=flat.people.assign(**at_random)), "rise with age"),
    }
    assert obstacle(cohort) == ""
    for why, (lacking, words) in cases.items():
        assert obstacle(lacking) == why
        with pytest.raises(BioageError, match=words):
            clocks_of(lacking).get("mortality")


def test_it_is_saved_with_a_column_outside_the_catalogue_and_scores_as_it_did(clocks_of, tmp_path):
    simulation, rng = simulate(1_500, 1), np.random.default_rng(0)
    died = simulation.table[simulation.settings["survival"]["event"]]
    table = simulation.table.assign(protein_x=rng.normal(10 + died.astype(float)))
    markers = ["albumin", "crp", "protein_x"]
    study = Study.model_validate(simulation.settings | {"markers": markers})
    cohort = eligible(read_cohort(study, table))
    bioage.train(cohort, tmp_path / "ours.clock", "quick", tmp_path, jobs=1, clock="mortality")

    saved, test = bioage.load_clock(tmp_path / "ours.clock"), cohort.people["split"].eq("test")
    assert sorted(saved.markers) == markers and saved.trained_on == "death"
    expected = clocks_of(cohort).get("mortality").predicted
    np.testing.assert_allclose(saved.predict(cohort)[test], expected[test], atol=1e-9)
    assert saved.parts(saved.inputs(cohort)).std().idxmax() == "protein_x"


@pytest.mark.parametrize(
    ("clock", "words"),
    [("mortality", "in 3 folds"), ("panelage", "without anyone of their sex and year of age")],
)
@pytest.mark.slow
def test_the_methods_describe_the_clock(clock, words, tmp_path):
    cohort = simulated_cohort(1_500, study={"clock": clock, "clocks": []})
    results = bioage.run_study(cohort, ["cohort"], effort="quick", cache=tmp_path, jobs=1)
    text = " ".join(whole_report(results).split())
    assert words in text and "projected by least squares" in text
