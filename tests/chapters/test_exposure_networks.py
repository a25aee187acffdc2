"""The paper's networks, against the simulator's truth."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from bioage.chapters.exposure import networks
from bioage.chapters.exposure.networks import text
from bioage.chapters.exposure.networks.text import findings, printed
from bioage.clocks import paper_networks
from bioage.clocks.clock_set import Clocks
from bioage.clocks.runner import Runner
from bioage.cohort.simulate import simulated_cohort
from bioage.documents.document import Document
from bioage.documents.figures.registry import available, draw
from bioage.results import Results
from bioage.running.workers import Workers
from bioage.tables.disclosure import protect

SHIFT = 2.0


def run(cohort, effort="quick"):
    clocks = Clocks(cohort, Runner(Workers(1)), effort)
    return clocks, networks.run(clocks)


@pytest.fixture(scope="module")
def planted():
    """Smoking moves the white cell count alone, and four markers are 30-60% missing."""
    options = {"moved_marker": "wbc", "moved_sd": SHIFT, "patchy_markers": 4, "missing": 0.0}
    return run(simulated_cohort(3000, seed=2, smoking_years=0, **options))


def as_document(clocks, result):
    tables = {name: protect(table, 5) for name, table in result.tables.items()}
    chapters = {"exposure": replace(result, tables=tables)}
    return Document(Results(clocks.cohort.study, chapters, None, {}), [])


def written(doc, capsys):
    said = [text.summary(doc), text.methods(doc), *text.departures(doc)]
    parts = {
        "ranking": [findings.ranking, findings.marker_sets, printed.marker_sets],
        "networks": [findings.age_networks, findings.importance, printed.age_accuracy],
        "classifier": [
            findings.classifier,
            findings.dependence,
            printed.dependence,
            printed.classifier_accuracy,
            printed.exposure_confusion,
        ],
    }
    for part, writers in parts.items():
        if doc.ran(f"exposure.{part}"):
            said += [write(doc) or "" for write in writers]
    return " ".join([*said, capsys.readouterr().out])


def test_reconstruction_restores_the_people_whom_patchy_markers_would_lose(planted):
    clocks, result = planted
    people = clocks.cohort.people["exposure"].isin(["never", "current"])
    large = result.tables["marker_sets"].iloc[-1]
    assert (large.markers, large.core_markers, large.n) == (25, 21, people.sum())
    assert large.n_before == len(clocks.features[people].dropna()) < large.n / 4
    r2 = result.tables["marker_reconstruction"].set_index(["marker_set", "marker"])["estimate"]
    assert r2["large", "ldl"] > 0.7  # Total cholesterol is computed from it.


def test_the_registered_clock_is_the_one_that_cross_validation_prefers(planted):
    clocks, result = planted
    assert result.facts["networks"]["trained"] == 45
    errors = result.tables["network_accuracy"].query(
        "network == 'age' and exposure == 'never' and split == 'cv' and measure == 'mae'"
    )
    people = clocks.cohort.people
    own = people["exposure"].eq("never") & people["split"].eq("train")
    mae = (clocks.used["network"].predicted - people["age"])[own].abs().mean()
    assert mae == pytest.approx(errors["estimate"].min())
    assert 5 < mae < 9  # Guessing the mean age would give 15.
    assert clocks.used["network"].predicted[people["exposure"].eq("former")].notna().all()


def test_the_classifier_finds_the_moved_marker(planted):
    _, result = planted
    auc = result.tables["network_accuracy"].query("measure == 'auc' and split == 'cv'")
    assert auc["estimate"].max() == pytest.approx(norm.cdf(SHIFT / 2**0.5), abs=0.04)
    assert (
        result.tables["network_importance"].query("network == 'classifier'").input.iloc[0] == "wbc"
    )
    bins = result.tables["classifier_calibration"]
    np.testing.assert_allclose(bins["share"], bins["predicted"], atol=0.1)


def test_confusion_matrices_count_everyone_once(planted):
    clocks, result = planted
    sizes = clocks.cohort.people["exposure"].value_counts()[["never", "current"]].to_dict()
    calls = result.tables["exposure_confusion"]
    pooled = calls["age_band"] == "all"
    for table in (calls[pooled], calls[~pooled], result.tables["age_confusion"]):
        assert table.groupby("exposure")["n"].sum().to_dict() == sizes


def test_partial_dependence_reflects_a_younger_exposed_group_without_any_ageing(planted):
    row = planted[1].tables["network_dependence"].query("input == 'exposure'").iloc[0]
    assert row.estimate == pytest.approx(row.mean_at_1 - row.mean_at_0)
    assert -5 < row.estimate < 0


def test_text_and_figures_follow_the_results(planted, capsys):
    doc = as_document(*planted)
    words = written(doc, capsys)
    assert "better than chance," in words and "the exposure came number" in words
    assert "smok" not in words.lower()
    assert " nan" not in words
    names = {"marker_ranking", "network_importance", "age_confusion", "classifier_calibration"}
    assert names <= set(available(doc.results))
    assert all(draw(doc.results, name).axes for name in names)


@pytest.fixture(scope="module")
def women():
    """Two markers and few exposed people, which leaves the age network alone to be trained."""
    cohort = simulated_cohort(500, seed=3, study={"markers": ["hba1c", "sbp"]})
    people = cohort.people
    keep = people["sex"].eq("female") & (people["exposure"].ne("current") | (people.index < 25))
    return run(cohort.keep(keep, "test"))


def test_one_sex_and_few_exposed_people_leave_the_age_network(women, capsys):
    clocks, result = women
    assert list(result.needs) == ["classifier"]
    assert "network_dependence" not in result.tables
    assert "only 2 distinct subsets" in written(as_document(clocks, result), capsys)


def test_test_rows_change_no_choice(women):
    clocks, result = women
    people = clocks.cohort.people
    reversed_ages = people["age"].where(people["split"] == "train", 99 - people["age"])
    again, changed = run(replace(clocks.cohort, people=people.assign(age=reversed_ages)))
    assert changed.tables["marker_ranking"].equals(result.tables["marker_ranking"])
    assert again.used["network"].predicted.equals(clocks.used["network"].predicted)


def test_one_marker_cannot_be_ranked():
    _, result = run(simulated_cohort(500, study={"markers": ["hba1c"]}))
    assert "two markers" in result.needs["ranking"]


def test_a_small_reference_group_says_what_it_needs():
    clocks, result = run(simulated_cohort(100, seed=1))
    assert set(result.needs) == {"ranking", "networks", "classifier"}
    assert not result.tables
    assert "network" not in clocks.used


def test_thorough_trains_with_the_winner_of_its_search(women, monkeypatch, capsys):
    assert 0.35 in paper_networks.GRID["dropout"]
    for name in ("hidden", "dropout"):  # Each further shape would have to be compiled.
        monkeypatch.setitem(paper_networks.GRID, name, (getattr(paper_networks.AGE_NETWORK, name),))
    clocks, result = run(women[0].cohort, "thorough")
    tried, used = result.tables["network_search"], result.facts["networks"]["settings"]["age"]
    best = tried.loc[tried["estimate"].idxmin()]
    assert set(tried["optimiser"]) == {"adam", "eve"}
    assert (used["optimiser"], used["decay"]) == (best.optimiser, best.decay)
    doc = as_document(clocks, result)
    printed.search(doc)
    doc.appendix()
    assert "| Eve |" in capsys.readouterr().out
