"""The paper's networks, against the simulator's truth."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score
from words import whole_report, words

from bioage.chapters.exposure.networks.analysis import train_networks
from bioage.clocks import paper_networks
from bioage.cohort.simulate import simulated_cohort
from bioage.documents.figures.registry import draw
from bioage.pipeline import clocks_of, run_study

pytestmark = pytest.mark.slow
SHIFT = 2.0


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def run(cache):
    def networks(cohort, effort="quick"):
        return cohort, train_networks(clocks_of(cohort, effort, cache, 1), cohort.exposures[0])

    return networks


@pytest.fixture(scope="module")
def planted(run):
    """Smoking moves the white cell count alone, and four markers are 30-60% missing."""
    options = {"moved_marker": "wbc", "moved_sd": SHIFT, "patchy_markers": 4, "missing": 0.0}
    return run(simulated_cohort(3000, seed=2, smoking_years=0, study={"clocks": []}, **options))


def levels(cohort):
    return cohort.people[cohort.exposures[0].column]


def test_reconstruction_restores_the_people_whom_patchy_markers_would_lose(planted):
    cohort, result = planted
    people = levels(cohort).isin(["never", "current"])
    large = result.tables["marker_sets"].iloc[-1]
    assert (large.markers, large.core_markers, large.n) == (25, 21, people.sum())
    assert large.n_before == len(cohort.features[people].dropna()) < large.n / 4
    r2 = result.tables["marker_reconstruction"].set_index(["marker_set", "marker"])["estimate"]
    assert r2["large", "ldl"] > 0.7  # Total cholesterol is computed from it.


def test_the_registered_clock_is_the_one_that_cross_validation_prefers(planted):
    cohort, result = planted
    assert result.facts["networks"]["trained"] == 45
    errors = result.tables["network_accuracy"].query(
        "network == 'age' and exposure == 'never' and split == 'cv' and measure == 'mae'"
    )
    people = cohort.people
    own = levels(cohort).eq("never") & people["split"].eq("train")
    mae = (result.scores[0].predicted - people["age"])[own].abs().mean()
    assert mae == pytest.approx(errors["estimate"].min())
    assert 5 < mae < 9  # Guessing the mean age would give 15.
    assert result.scores[0].predicted[levels(cohort).eq("former")].notna().all()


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
    cohort, result = planted
    sizes = levels(cohort).value_counts()[["never", "current"]].to_dict()
    calls = result.tables["exposure_confusion"]
    pooled = calls["age_band"] == "all"
    for table in (calls[pooled], calls[~pooled], result.tables["age_confusion"]):
        assert table.groupby("exposure")["n"].sum().to_dict() == sizes


def test_partial_dependence_reflects_a_younger_exposed_group_without_any_ageing(planted):
    row = planted[1].tables["network_dependence"].query("input == 'exposure'").iloc[0]
    assert row.estimate == pytest.approx(row.mean_at_1 - row.mean_at_0)
    assert -5 < row.estimate < 0


def test_a_classifier_is_set_beside_age_and_sex_alone(planted):
    """The exposed are younger, so age alone tells them apart a little."""
    cohort, result = planted
    rows = levels(cohort).isin(["never", "current"]) & cohort.people["split"].eq("train")
    by_age = roc_auc_score(levels(cohort)[rows].eq("current"), -cohort.people["age"][rows])
    query = "network == 'age_and_sex' and measure == 'auc' and split == 'cv'"
    auc = result.tables["network_accuracy"].query(query)["estimate"].item()
    assert by_age > 0.55 and auc == pytest.approx(by_age, abs=0.03)


def test_text_and_figures_follow_the_results(planted, cache):
    results = run_study(planted[0], ["exposure"], "quick", cache, jobs=1)
    text = whole_report(results)
    assert "a network distinguished the “current” group" in text and "the exposure ranked" in text
    assert "Age and sex alone, with no marker, gave an AUC of 0." in text
    assert "trained again on the reference group of smoking alone, in 3 folds" in text
    assert {"network", "reference"} <= set(results.ages)
    names = "marker_ranking network_importance age_confusion classifier_calibration"
    names += " networks_against_age network_dependence exposure_ratios exposure_risk_ratios"
    assert all(draw(results, name).axes for name in names.split())


@pytest.fixture(scope="module")
def women(run):
    """Two markers and few exposed people, which leaves the age network alone to be trained."""
    cohort = simulated_cohort(500, seed=3, study={"markers": ["hba1c", "sbp"]})
    people = cohort.people
    keep = people["sex"].eq("female") & (levels(cohort).ne("current") | (people.index < 25))
    return run(cohort.keep(keep, "test"))


def test_one_sex_and_few_exposed_people_leave_the_age_network(women, cache):
    cohort, result = women
    assert list(result.needs) == ["classifier"]
    assert "network_dependence" not in result.tables
    assert "only 2 distinct subsets" in words(
        run_study(cohort, ["exposure"], "quick", cache, 1), "exposure"
    )


def test_test_rows_change_no_choice(run, women):
    cohort, result = women
    people = cohort.people
    reversed_ages = people["age"].where(people["split"] == "train", 99 - people["age"])
    _, changed = run(replace(cohort, people=people.assign(age=reversed_ages)))
    assert changed.tables["marker_ranking"].equals(result.tables["marker_ranking"])
    assert changed.scores[0].predicted.equals(result.scores[0].predicted)


def test_a_small_reference_group_says_what_it_needs(run):
    cohort, result = run(simulated_cohort(100, seed=1))
    assert set(result.needs) == {"ranking", "networks", "classifier"}
    assert not result.tables
    assert not result.scores


def test_thorough_trains_with_the_winner_of_its_search(run, women, monkeypatch):
    assert 0.35 in paper_networks.GRID["dropout"]
    for name in ("hidden", "dropout"):  # Each further shape would have to be compiled.
        monkeypatch.setitem(paper_networks.GRID, name, (getattr(paper_networks.AGE_NETWORK, name),))
    cohort, result = run(women[0], "thorough")
    tried, used = result.tables["network_search"], result.facts["networks"]["settings"]["age"]
    best = tried.loc[tried["estimate"].idxmin()]
    assert set(tried["optimiser"]) == {"adam", "eve"}
    assert (used["optimiser"], used["decay"]) == (best.optimiser, best.decay)
