"""The ranking of markers, the sets made from it, and their reconstruction."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin

from bioage.clocks.folds import Folds
from bioage.clocks.marker_sets import MarkerSet, Reconstruction, nested_sets, reconstruction_trial
from bioage.clocks.paper_networks import paper_tasks
from bioage.clocks.ranking import balanced_subsets, rank_markers
from bioage.clocks.runner import Runner
from bioage.cohort.simulate import simulated_cohort
from bioage.running.workers import Workers

RUNNER = Runner(Workers(1))


def five_folds(rows):
    return Folds(np.arange(rows) % 5, np.ones(rows, bool), 5)


@pytest.mark.parametrize("markers", [2, 3, 8, 9, 10, 11, 12, 23, 27, 50, 66, 131])
def test_subsets_are_distinct_and_hold_every_marker_equally_often(markers):
    subsets = balanced_subsets(markers, 320, seed=markers)
    assert len(set(subsets)) == len(subsets) == min(320, 2**markers - 2)
    assert len(set(np.bincount(np.concatenate(subsets), minlength=markers))) == 1


@pytest.mark.slow
def test_markers_without_an_age_signal_rank_last():
    cohort = simulated_cohort(5000, seed=1, smoking_years=0)
    folds, age = Folds.of(cohort.people, 5, seed=1), cohort.people["age"].to_numpy(float)
    ranked = list(rank_markers(RUNNER, cohort.features, age, folds, 120).markers["marker"])
    assert set(ranked[-3:]) == {"wbc", "bilirubin", "sodium"}
    assert "dbp" in ranked[:15]  # An inverted U, which a correlation would miss.


class FirstInput(RegressorMixin, BaseEstimator):
    def fit(self, inputs, age):
        return self

    def predict(self, inputs):
        return inputs[:, 0]


def test_importance_is_the_rise_in_error_over_the_error():
    age = np.random.default_rng(1).uniform(20, 80, 1000)
    features = pd.DataFrame({"close": age + 2, "flat": 50.0, "male": 0.0})
    ranking = rank_markers(RUNNER, features, age, five_folds(1000), forest=FirstInput())
    # Two uniform ages differ by a third of their range, so the error rises from 2 to about 20.
    assert ranking.markers["importance"].tolist() == pytest.approx([(20 - 2) / 2, 0], abs=1.5)
    assert ranking.planned == ranking.fitted == 2


def test_markers_that_nobody_has_together_lose_forests_but_are_still_ranked():
    rng = np.random.default_rng(1)
    age = rng.uniform(20, 80, 600)
    features = pd.DataFrame(age[:, None] + rng.normal(0, [2, 20, 20], (600, 3)), columns=[*"abc"])
    features.loc[:299, "a"] = features.loc[300:, "b"] = np.nan
    ranking = rank_markers(RUNNER, features.assign(male=0.0), age, five_folds(600))
    assert (ranking.planned, ranking.fitted) == (6, 5)
    assert ranking.markers["marker"][0] == "a"


@pytest.mark.parametrize("seed", range(20))
def test_sets_are_nested_and_their_cores_keep_most_people(seed):
    rng = np.random.default_rng(seed)
    missing = rng.choice([0, 0.02, 0.1, 0.5, 0.8], rng.integers(2, 30))
    measured = pd.DataFrame(np.where(rng.random((500, len(missing))) < missing, np.nan, 1.0))
    sets = list(nested_sets(list(measured), measured).values())
    for smaller, larger in zip(sets, sets[1:], strict=False):
        assert set() < set(smaller.core) <= set(larger.core)
        assert set(smaller.markers) < set(larger.markers)
    assert set(sets[-1].markers) >= set(np.flatnonzero(missing < 0.7))
    assert sets[-1].has_core(measured).mean() >= 0.85 * measured.notna().mean().max()


def test_reconstruction_is_least_squares_and_leaves_measured_values_alone():
    inputs = np.random.default_rng(1).normal(size=(200, 4))
    inputs[:80, 3] = np.nan
    core = np.column_stack([np.ones(200), inputs[:, :2]])
    expected = inputs.copy()
    expected[:80, 3] = core[:80] @ np.linalg.lstsq(core[80:], inputs[80:, 3])[0]
    np.testing.assert_allclose(Reconstruction(2).fit_transform(inputs), expected)


def test_reconstruction_is_judged_on_held_out_rows():
    noise = pd.DataFrame(np.random.default_rng(1).normal(100, 5, (100, 31))).add_prefix("m")
    marker_set = MarkerSet(tuple(noise)[:30], ("m30",))
    measured, estimated = reconstruction_trial(
        RUNNER, marker_set, noise.assign(male=0.0), five_folds(100)
    )
    # In sample, thirty useless predictors would explain about 30%.
    assert ((measured - estimated)["m30"] ** 2).mean() > measured["m30"].var()


def test_the_network_with_the_exposure_learns_from_as_many_rows_of_both_groups():
    exposed = np.random.default_rng(1).choice([0, 0, 1, np.nan], 1000)
    tasks = paper_tasks(np.zeros(1000), exposed, five_folds(1000), seed=1)
    for fold in range(5):
        alone, both = (tasks[k].folds.training_rows(fold) for k in ("age", "age_with_exposure"))
        assert alone.sum() == both.sum()
        assert (set(exposed[alone]), set(exposed[both])) == ({0}, {0, 1})
