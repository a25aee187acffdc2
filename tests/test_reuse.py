from dataclasses import replace

import pandas as pd
import pytest

from bioage import reuse
from bioage.cohort.simulate import simulated_cohort
from bioage.pipeline import run_study
from bioage.running import environment
from bioage.running.cache import Cache


@pytest.fixture(scope="module")
def cohort():
    return simulated_cohort(200, study={"clock": "phenoage", "clocks": []})


def changed(cohort, **settings):
    return replace(cohort, study=cohort.study.model_copy(update=settings))


def key(cohort, chapters=None, effort="standard"):
    return reuse.results_key(Cache(), cohort, chapters, effort)


def test_a_new_title_reuses_the_tables_and_a_new_threshold_does_not(cohort, tmp_path):
    first, retitled, stricter = (
        run_study(each, ["cohort"], cache=tmp_path, jobs=1)
        for each in (cohort, changed(cohort, title="Another"), changed(cohort, smallest_group=30))
    )
    assert "Chapter: cohort" not in retitled.run["seconds"]
    assert retitled.study.title == retitled.run["settings"]["title"] == "Another"
    assert first.study.title == cohort.study.title
    for name, table in first.tables.items():
        pd.testing.assert_frame_equal(retitled.tables[name], table)
    assert "Chapter: cohort" in stricter.run["seconds"]


def test_the_key_follows_the_values_and_the_settings(cohort):
    measured = cohort.measured.copy()
    measured.iloc[7, 0] += 1e-9
    keys = [
        key(cohort),
        key(replace(cohort, measured=measured)),
        key(changed(cohort, seed=2)),
        key(changed(cohort, simulated=not cohort.study.simulated)),
        key(cohort, ["cohort"]),
        key(cohort, effort="quick"),
    ]
    assert len(set(keys)) == len(keys)


def test_the_key_follows_the_files_that_a_study_names(cohort, tmp_path):
    clock, second = tmp_path / "saved.clock", tmp_path / "second.csv"
    named, keys = changed(cohort, clocks=[str(clock)], external=second), []
    for saved, age in [(b"one", 50), (b"two", 50), (b"two", 51)]:
        clock.write_bytes(saved)
        second.write_text(f"age,sex,albumin (g/L)\n{age},female,44\n60,male,41\n")
        keys.append(key(named))
    assert len(set(keys)) == 3


def test_the_key_follows_the_messages_and_no_other_words(cohort, tmp_path, monkeypatch):
    monkeypatch.setattr(reuse, "BUILT_IN", tmp_path)
    folder = tmp_path / "reports/chapters/cohort"
    folder.mkdir(parents=True)
    before = key(cohort)
    (folder / "results.md").write_text("Other words.")
    assert key(cohort) == before
    (folder / "messages.md").write_text("Other words.")
    assert key(cohort) != before


@pytest.mark.parametrize("name", ["parameters.npz", "nhanes3.json"])
def test_a_clocks_parameters_count_as_code(tmp_path, name):
    hashes = set()
    for content in ("one", "two"):
        (tmp_path / content).mkdir()
        (tmp_path / content / name).write_text(content)
        hashes.add(environment.source_hash(tmp_path / content))
    assert len(hashes) == 2
