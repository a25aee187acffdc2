"""A saved clock never scores, in a report, the people whom it learned from."""

from dataclasses import replace

import numpy as np
import pytest
import yaml

import bioage
from bioage.chapters.external import CHAPTER
from bioage.clocks.tally import overlaps, row_hashes, tally_of
from bioage.clocks.training_summary import describe_training
from bioage.cohort.simulate import simulate, simulated_cohort
from bioage.errors import BioageError

ROWS = 2500
MARKERS = ["sbp", "albumin", "creatinine", "alp", "mcv", "rdw", "crp"]


@pytest.fixture(scope="module")
def table():
    return simulate(ROWS, seed=4).table


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    cohort = simulated_cohort(ROWS, seed=4, study={"markers": MARKERS})
    bioage.train(cohort, folder / "our.clock", "quick", folder / "cache", 1, "mortality")
    return folder / "our.clock"


def cohort_of(table, **settings):
    units = {name: simulate(20).settings["units"][name] for name in MARKERS}
    study = bioage.Study(data="frame", units=units, **settings)
    return bioage.load_cohort(study, table[["id", "age", "sex", *MARKERS]])


@pytest.mark.slow
def test_its_own_cohort_is_refused_even_in_part_and_under_other_ids(clocks_of, saved, table):
    women = table[table["sex"].eq("female")].sample(frac=1, random_state=0)
    renumbered = women.assign(id=np.arange(len(women)))
    for settings in ({"clock": saved}, {"clock": "panelage", "clocks": [saved]}):
        for rows in (table, renumbered):
            with pytest.raises(BioageError, match="trained on people in this table.*`mortality`"):
                clocks_of(cohort_of(rows, **settings)).require_usable()
    assert "trained on people in this table" in " ".join(
        bioage.predict(saved, table).attrs["notes"]
    )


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


def test_without_a_tally_the_whole_cohort_is_still_told_from_its_like():
    cohort, *others = (simulated_cohort(120, seed=seed) for seed in range(4))
    learned = cohort.people["split"].eq("train").to_numpy()
    summary = describe_training(cohort, MARKERS, cohort.people["age"] + 1, learned, "quick")
    summary = summary.model_copy(update={"tally": []})
    assert summary.has_seen(cohort)
    assert not any(summary.has_seen(other) for other in others)


def test_a_tally_knows_a_group_but_no_one_person():
    rng = np.random.default_rng(0)
    members, strangers = rng.integers(0, 2**64, (2, 20_000), dtype=np.uint64)
    tally = tally_of(members)
    assert all(overlaps(tally, group) for group in np.split(members, 40))
    assert not any(overlaps(tally, group) for group in np.split(strangers, 200))
    assert not any(overlaps(tally, members[[row]]) for row in range(50))
    assert overlaps(tally, np.r_[members[:2000], strangers])


def test_rows_that_strangers_often_share_are_not_tallied():
    cohort = simulated_cohort(2000)
    coarse = replace(cohort, measured=cohort.measured.round())
    assert tally_of(row_hashes(coarse, ["rdw"])) == []
