from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from bioage.clocks.crossfit import cross_fit
from bioage.clocks.folds import Folds
from bioage.clocks.importance import PermutationImportance
from bioage.cohort.simulate import simulated_cohort


class Recogniser(RegressorMixin, BaseEstimator):
    """Predicts 1 for a person whom it was trained on."""

    def fit(self, inputs, target):
        self.seen_ = inputs[:, 0]
        return self

    def predict(self, inputs):
        return np.isin(inputs[:, 0], self.seen_) * 1.0


def visits(seed, people=60):
    person = np.random.default_rng(seed).integers(people, size=3 * people)
    split = np.where(person % 5 == 0, "test", "train")
    return pd.DataFrame({"id": person.astype(str), "split": split}), person[:, None] * 1.0


@pytest.mark.parametrize("seed", range(5))
def test_nobody_is_scored_by_a_model_that_saw_any_of_their_visits(runner, seed):
    people, person = visits(seed)
    folds = Folds.of(people, 4, seed).learning_from(person[:, 0] % 3 > 0)
    fit = cross_fit(runner, "", {"m": Recogniser()}, person, person[:, 0], folds, in_sample=True)
    assert not fit["m"].predicted.any()
    assert (fit["m"].in_sample[folds.learnable] == 1).all()
    assert np.isnan(fit["m"].in_sample[~folds.learnable]).all()


def test_folds_do_not_depend_on_the_order_of_rows():
    people, _ = visits(0)
    shuffled = people.sample(frac=1, random_state=1)
    assert (Folds.of(shuffled, 4, 7).fold == Folds.of(people, 4, 7).fold[shuffled.index]).all()


def test_predictions_equal_scikit_learns_and_test_rows_get_the_folds_mean(runner):
    people, _ = visits(1)
    rng = np.random.default_rng(0)
    inputs, target = rng.normal(size=(len(people), 3)), rng.normal(size=len(people))
    folds = Folds.of(people, 3, 0)
    predicted = cross_fit(runner, "", {"m": Ridge()}, inputs, target, folds)["m"].predicted

    x, y, fold = inputs[~folds.test], target[~folds.test], folds.fold[~folds.test]
    expected = cross_val_predict(Ridge(), x, y, cv=PredefinedSplit(fold))
    assert predicted[~folds.test] == pytest.approx(expected)
    each = [Ridge().fit(x[fold != k], y[fold != k]).predict(inputs[folds.test]) for k in range(3)]
    assert predicted[folds.test] == pytest.approx(np.mean(each, axis=0))


def test_permutation_importance_equals_its_expectation_for_a_linear_model():
    inputs = np.random.default_rng(0).normal(size=(20_000, 3))
    target = inputs @ [2.0, 1.0, 0.0]
    model = LinearRegression().fit(inputs, target)
    found = PermutationImportance(20_000)(model, inputs, target, 0)
    # The mean absolute difference of two standard normals is 2 / sqrt(pi).
    assert found == pytest.approx(np.array([2, 1, 0]) * 2 / np.sqrt(np.pi), abs=0.05)


@pytest.mark.slow
def test_the_test_rows_ages_change_no_prediction_selection_or_member(clocks_of):
    cohort = simulated_cohort(500, seed=3)
    people = cohort.people
    reversed_ages = people["age"].mask(people["split"] == "test", 99 - people["age"])
    first = clocks_of(cohort)
    second = clocks_of(replace(cohort, people=people.assign(age=reversed_ages)))

    assert (first.stack.predicted == second.stack.predicted).all()
    assert (first.paper.selection.kept_ == second.paper.selection.kept_).all()
    assert first.paper.members == second.paper.members
    for name, scores in first.paper.scores.items():
        assert scores.predicted.equals(second.paper.scores[name].predicted)


@pytest.mark.slow
def test_no_clock_predicts_shuffled_ages_through_missing_values(clocks_of):
    eligibility = {"eligibility": {"person_missing": 0.6}}
    cohort = simulated_cohort(1500, seed=4, missing=0.2, patchy_markers=6, study=eligibility)
    shuffled = np.random.default_rng(0).permutation(cohort.people["age"])
    clocks = clocks_of(replace(cohort, people=cohort.people.assign(age=shuffled)))

    never_smoked = cohort.people[cohort.exposures[0].column].eq("never")
    fits = {"stack": clocks.stack, "reference": clocks.reference_stack(never_smoked)}
    for name, fit in (fits | clocks.paper.learners | {"stk": clocks.paper.stacks["gam"]}).items():
        for rows in (clocks.folds.learnable, clocks.folds.test):
            error = fit.predicted[rows] - shuffled[rows]
            assert 1 - np.mean(error**2) / shuffled[rows].var() < 0.01, name
