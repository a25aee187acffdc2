import numpy as np
import pytest
from sklearn.linear_model import BayesianRidge

from bioage.clocks.crossfit import seeded_clone
from bioage.clocks.folds import Folds
from bioage.clocks.learners import LEARNERS, Size
from bioage.clocks.meta import AdditiveBlend
from bioage.clocks.networks.estimators import HistogramNetwork
from bioage.clocks.networks.forward import embedded_layers
from bioage.clocks.networks.training import outputs
from bioage.clocks.selection import LassoThenPearson
from bioage.clocks.tuning import tuned
from bioage.cohort.simulate import simulated_cohort


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(1500, 26)).astype("f4")
    age = 50 + 10 * inputs[:, 0] - 6 * inputs[:, 1] + rng.normal(0, 3, 1500)
    return inputs[:1000], age[:1000], inputs[1000:], age[1000:]


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_learns_repeats_itself_and_scores_rows_alone(problem, name):
    inputs, age, new_inputs, new_age = problem
    estimator = LEARNERS[name].build(Size(*inputs.shape))
    model, again = (seeded_clone(estimator, 1).fit(inputs, age) for _ in range(2))
    predicted = model.predict(new_inputs)

    assert 1 - np.mean((predicted - new_age) ** 2) / new_age.var() > 0.7
    assert (again.predict(new_inputs) == predicted).all()
    assert model.predict(new_inputs[:1]) == pytest.approx(predicted[:1], abs=1e-3)
    for setting in LEARNERS[name].tunable:
        assert estimator.get_params()[setting] > 0


def test_numpy_scores_the_network_as_keras_does(problem):
    inputs, age, new_inputs, _ = problem
    network = HistogramNetwork(random_state=0).fit(inputs, age)
    padded, (weights,) = np.pad(new_inputs, ((0, 0), (0, 6))), network.weights_
    from_keras = outputs(network._shape(inputs), weights, padded)
    assert embedded_layers(padded, weights) == pytest.approx(from_keras, abs=1e-4)


def test_the_blends_tables_equal_pygam():
    from pygam import LinearGAM

    rng = np.random.default_rng(0)
    members = rng.uniform(25, 75, (2000, 2))
    age = 0.01 * members[:, 0] ** 2 + 0.3 * members[:, 1] + rng.normal(size=2000)
    expected = LinearGAM(n_splines=7, lam=50).fit(members, age).predict(members)
    with_constant = np.column_stack([members, np.full(2000, 50.0)])
    found = AdditiveBlend().fit(with_constant, age).predict(with_constant)
    assert found == pytest.approx(expected, abs=0.01)


def test_selection_keeps_linear_signals_and_loses_a_u_shaped_one(problem):
    inputs, age, _, _ = problem
    mirrored = np.vstack([inputs, inputs * np.where(np.arange(26) == 2, -1, 1)])
    kept = LassoThenPearson().fit(mirrored, np.tile(age + 5 * inputs[:, 2] ** 2, 2)).kept_
    assert kept[:3].tolist() == [True, True, False]


def test_tuning_repairs_a_bad_setting(runner, clocks_of):
    clocks = clocks_of(simulated_cohort(600, seed=2))
    slow = LEARNERS["lightgbm"].build(Size(400, 26)).set_params(n_estimators=10)
    inputs, folds = clocks.features.to_numpy(), Folds.of(clocks.cohort.people, 5, 0)
    found = tuned(runner, {"lightgbm": slow}, clocks.preparation, inputs, clocks.age, folds, 8)
    settings = found["lightgbm"].get_params()
    assert settings["n_estimators"] * settings["learning_rate"] > 1.5 * 10 * slow.learning_rate


@pytest.mark.slow
def test_a_users_learner_competes_for_the_papers_stack(clocks_of):
    clocks = clocks_of(simulated_cohort(400, seed=2), user_learners={"bayes": BayesianRidge()})
    errors = {
        name: np.mean((fit.predicted - clocks.age)[clocks.folds.learnable] ** 2)
        for name, fit in clocks.paper.learners.items()
    }
    assert len(errors) == 12
    assert "bayes" in clocks.paper.members
    assert max(errors[name] for name in clocks.paper.members) == sorted(errors.values())[4]
