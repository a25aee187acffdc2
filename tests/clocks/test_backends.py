"""A network on each of Keras's backends. Keras chooses once, so each needs its own process."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

pytestmark = pytest.mark.slow

PROGRAM = """
import json
import numpy as np
from bioage.clocks.networks.estimators import HistogramNetwork

inputs = np.random.default_rng(0).standard_normal((1000, 4)).astype("f4")
age = 50 + 10 * inputs[:, 0] + 5 * np.sin(2 * inputs[:, 1])
network = HistogramNetwork(hidden=(16,), random_state=0).fit(inputs[:800], age[:800])
import keras
print(json.dumps([keras.backend.backend(), (network.predict(inputs) - age)[800:].tolist()]))
"""


def run_on(backend):
    environment = os.environ | {"KERAS_BACKEND": backend}
    return subprocess.run(
        [sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True
    )


def test_both_backends_learn_the_same_network():
    errors = {}
    for backend in ("jax", "tensorflow"):
        used, errors[backend] = json.loads(run_on(backend).stdout)
        assert used == backend
        assert np.abs(errors[backend]).mean() < 8.5 / 2  # Guessing the mean gives 8.5.
    np.testing.assert_allclose(errors["jax"], errors["tensorflow"], atol=0.05)


def test_another_backend_is_refused():
    assert "Set it to jax or tensorflow" in run_on("torch").stderr
