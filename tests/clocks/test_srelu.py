"""SReLU and Eve against their formulas, and early stopping."""

import numpy as np
import pytest

from bioage.clocks.networks.layers import SReLU, eve_feedback
from bioage.clocks.networks.shapes import Schedule, Shape
from bioage.clocks.networks.training import BATCH, train_network

LINE = Shape("plain", inputs=1, hidden=(), outputs=1, loss="mae")
ONES = np.ones((BATCH, 1), "f4")


def test_srelu_is_the_identity_between_its_thresholds_and_has_a_slope_beyond_each():
    layer = SReLU()
    layer.build((None, 2))
    layer.left.assign([-1.0, 0.5])
    layer.left_slope.assign([0.2, -1.0])
    layer.right.assign([2.0, 1.0])
    layer.right_slope.assign([3.0, 0.5])
    x = np.repeat(np.array([-3, -1, 0.75, 2, 4], "f4")[:, None], 2, axis=1)
    # threshold + slope * (x - threshold)
    expected = [[-1.4, 4.0], [-1.0, 2.0], [0.75, 0.75], [2.0, 1.5], [8.0, 2.5]]
    np.testing.assert_allclose(layer(x), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("previous", "loss", "change"), [(3.0, 2.0, 0.5), (2.0, 3.0, 0.5), (2, 2.01, 0.1), (1, 50, 10)]
)
def test_eve_averages_the_clipped_relative_change_in_loss(previous, loss, change):
    found = eve_feedback(np.float32(2), np.float32(previous), np.float32(loss))
    assert float(found) == pytest.approx(0.999 * 2 + 0.001 * change, rel=1e-6)


def line_by_formula(slope, steps, rate, eve, target):
    """Adam, or Eve, on |slope + intercept - target|, with one step in each epoch."""
    weights, first, second = np.array([slope, 0.0]), 0.0, 0.0
    feedback, previous = 1.0, None
    for step in range(1, steps + 1):
        error = weights.sum() - target
        if eve and previous is not None:
            change = abs(abs(error) - previous) / min(abs(error), previous)
            feedback = 0.999 * feedback + 0.001 * np.clip(change, 0.1, 10)
        previous = abs(error)
        first, second = 0.9 * first + 0.1 * np.sign(error), 0.99 * second + 0.01
        progress = (step - 0.5) / steps
        size = rate * min(progress / 0.05, (1 - progress) / 0.95) / feedback
        weights -= size * first / (1 - 0.9**step) / np.sqrt(second / (1 - 0.99**step))
    return weights


@pytest.mark.parametrize("optimiser", ["adam", "eve"])
def test_training_follows_the_optimisers_formula(optimiser):
    start = train_network(LINE, Schedule(1, rate=0.0, decay=0.0), ONES, 20 * ONES, seed=1)[0].item()
    found = train_network(LINE, Schedule(200, 0.09, 0.0, optimiser), ONES, 20 * ONES, seed=1)
    own, other = (
        line_by_formula(start, 200, 0.09, eve, 20)
        for eve in (optimiser == "eve", optimiser != "eve")
    )
    np.testing.assert_allclose([weight.item() for weight in found], own, atol=1e-3)
    assert np.abs(own - other).min() > 0.1


def test_early_stopping_keeps_the_last_epoch_within_tolerance_of_the_best():
    losses, seen = iter([3.0, 2.0, 2.03, 2.06, 2.5, 1.0]), []

    def validation_loss(weights):
        seen.append(np.array(weights[1]))
        return next(losses)

    schedule = Schedule(6, 0.1, 0.0, patience=2, tolerance=0.02)
    kept = train_network(LINE, schedule, ONES, 20 * ONES, 1, validation_loss=validation_loss)
    assert len(seen) == 5
    assert [bias == kept[1] for bias in seen] == [False, False, True, False, False]
