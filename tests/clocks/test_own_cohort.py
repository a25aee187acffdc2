"""A saved clock never scores, in a report, the people whom it learned from."""

import pytest
import yaml

import bioage
from bioage.chapters.external import CHAPTER
from bioage.clocks.training_summary import describe_training
from bioage.cohort.simulate import simulate, simulated_cohort
from bioage.errors import BioageError

ROWS = 1500
DEATH = {"time": "followup_years", "event": "died", "unit": "years"}
MARKERS = ["sbp", "albumin", "creatinine", "alp", "mcv", "rdw", "crp"]


@pytest.fixture(scope="module")
def table():
    return simulate(ROWS, seed=4).table


@pytest.fixture(scope="module")
def saved(tmp_path_factory, table):
    folder = tmp_path_factory.mktemp("own")
    cohort = cohort_of(table)
    bioage.train(cohort, folder / "our.clock", "quick", folder / "cache", 1, "mortality")
    return folder / "our.clock"


def cohort_of(table, **settings):
    units = {name: simulate(20).settings["units"][name] for name in MARKERS}
    study = bioage.Study(data="frame", units=units, survival=DEATH, **settings)
    return bioage.load_cohort(
        study, table[["id", "age", "sex", "died", "followup_years", *MARKERS]]
    )


@pytest.mark.slow
def test_its_own_cohort_is_refused_in_any_order(clocks_of, saved, table):
    shuffled = table.sample(frac=1, random_state=0)
    for settings in ({"clock": saved}, {"clock": "panelage", "clocks": [saved]}):
        with pytest.raises(BioageError, match="trained on people in this table.*`mortality`"):
            clocks_of(cohort_of(shuffled, **settings)).require_usable()


@pytest.mark.slow
def test_strangers_of_the_same_number_ages_and_ids_are_scored(clocks_of, saved):
    strangers = cohort_of(simulate(ROWS, seed=5).table, clock=saved)
    assert clocks_of(strangers).headline.predicted.count() == len(strangers)


@pytest.mark.slow
def test_its_own_cohort_is_no_external_validation(saved, table, tmp_path):
    table.to_csv(tmp_path / "cohort.csv", index=False)
    (tmp_path / "second.yml").write_text(yaml.safe_dump(simulate(20).settings))
    home = cohort_of(simulate(200, seed=5).table, clock=saved, external=tmp_path / "second.yml")
    assert "was trained on participants of the second cohort" in " ".join(
        CHAPTER.needs(home).split()
    )


def test_a_cohort_is_told_from_its_like():
    cohort, *others = (simulated_cohort(120, seed=seed) for seed in range(4))
    learned = cohort.people["split"].eq("train").to_numpy()
    summary = describe_training(cohort, MARKERS, cohort.people["age"] + 1, learned, "quick")
    assert summary.has_seen(cohort)
    assert not any(summary.has_seen(other) for other in others)
