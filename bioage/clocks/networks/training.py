"""Trains a Keras model with many steps in each compiled call.

`Model.fit` compiles again for every fold and returns to Python after each few steps, which costs
more than the arithmetic of networks this small.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from bioage.clocks.networks.backend import compiler, keras
from bioage.clocks.networks.layers import build_model, eve_feedback, mean_loss
from bioage.clocks.networks.shapes import Schedule, Shape

BATCH = 256
_STEPS_PER_CALL = 16
_SCORING_BLOCK = 1024
_WARM_UP = 0.05

Weights = list[np.ndarray]
Corruption = Callable[[np.ndarray, np.random.Generator], tuple[np.ndarray, np.ndarray]]


class _Compiled:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.model = build_model(shape)
        self.adam = keras.optimizers.Adam(beta_2=0.99)
        self.adam.build(self.model.trainable_variables)
        self.rate_slot = [v.name for v in self.adam.variables].index("learning_rate")
        self.decays = [v.name in ("kernel", "bias") for v in self.model.trainable_variables]
        self.steps = compiler.compiled(self._steps)
        self.outputs = compiler.compiled(self._outputs)

    def start(self, rng: np.random.Generator) -> tuple:
        weights = []
        for variable in self.model.trainable_variables:
            value = np.asarray(variable.value)
            if variable.name == "kernel":
                draws = np.asarray(rng.standard_normal(value.shape, "f4"))
                value = draws / np.float32(len(value) ** 0.5)
            weights.append(value)
        seeds = [
            rng.integers(2**31, size=2, dtype="u4").astype(variable.dtype)
            for variable in self.model.non_trainable_variables
        ]
        moments = [np.asarray(variable.value) for variable in self.adam.variables]
        return weights, seeds, moments, np.array(1, "f4"), np.array(np.nan, "f4")

    def _outputs(self, weights: Weights, inputs: Any) -> Any:
        seeds = [variable.value for variable in self.model.non_trainable_variables]
        return self.model.stateless_call(weights, seeds, inputs)[0]

    def _steps(self, state: tuple, batches: tuple, count: Any, decay: Any, eve: Any) -> tuple:
        def loss_of(weights: Weights, seeds: list, inputs: Any, target: Any) -> tuple:
            output, seeds = self.model.stateless_call(weights, seeds, inputs, training=True)
            return mean_loss(self.shape.loss, output, target), seeds

        def step(index: Any, state: tuple) -> tuple:
            weights, seeds, moments, feedback, previous = state
            inputs, target, rate = (part[index] for part in batches)
            (loss, seeds), slopes = compiler.with_slopes(loss_of, weights, seeds, inputs, target)
            updated = eve_feedback(feedback, previous, loss)
            feedback = keras.ops.where(eve & ~keras.ops.isnan(previous), updated, feedback)
            moments = [*moments]
            moments[self.rate_slot] = rate / feedback
            shrunk = [
                weight * (1 - rate * decay) if decays else weight
                for weight, decays in zip(weights, self.decays, strict=True)
            ]
            weights, moments = compiler.optimised(self.model, self.adam, moments, slopes, shrunk)
            return weights, seeds, moments, feedback, loss

        return keras.ops.fori_loop(0, count, step, state)  # type: ignore[no-any-return]


_compiled = cache(_Compiled)


def train_network(
    shape: Shape,
    schedule: Schedule,
    inputs: np.ndarray,
    target: np.ndarray,
    seed: int | None,
    corrupt: Corruption | None = None,
    validation_loss: Callable[[Weights], float] | None = None,
) -> Weights:
    """The last epoch's weights or, given `validation_loss`, the last that was as good as any."""
    network, rng = _compiled(shape), np.random.default_rng(seed)
    state = network.start(rng)
    steps = -(-len(inputs) // BATCH)
    progress = (np.arange(schedule.epochs * steps) + 0.5) / (schedule.epochs * steps)
    rates = schedule.rate * np.minimum(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
    decay, eve = np.array(schedule.decay, "f4"), np.array(schedule.optimiser == "eve")

    best, best_loss, best_epoch = state[0], np.inf, 0
    for epoch, epoch_rates in enumerate(rates.astype("f4").reshape(schedule.epochs, steps)):
        order = np.resize(rng.permutation(len(inputs)), (steps + _STEPS_PER_CALL, BATCH))
        for first in range(0, steps, _STEPS_PER_CALL):
            rows = order[first : first + _STEPS_PER_CALL]
            shown = inputs.take(rows, axis=0)
            shown, asked = corrupt(shown, rng) if corrupt else (shown, target.take(rows, axis=0))
            batches = (shown, asked, np.resize(epoch_rates[first:], _STEPS_PER_CALL))
            count = np.array(min(_STEPS_PER_CALL, steps - first), "i4")
            state = network.steps(state, batches, count, decay, eve)
        np.asarray(state[-1])  # Waits for the epoch, or queued batches would pile up in memory.
        loss = validation_loss(state[0]) if validation_loss else -epoch
        if loss < best_loss * (1 + schedule.tolerance):
            best, best_loss, best_epoch = state[0], min(loss, best_loss), epoch
        elif schedule.patience and epoch - best_epoch >= schedule.patience:
            break
    return [np.array(weight) for weight in best]


def outputs(shape: Shape, weights: Weights, inputs: np.ndarray) -> np.ndarray:
    """The last layer's values, scored in blocks of one size so that it compiles once."""
    network = _compiled(shape)
    blocks = np.pad(inputs, ((0, -len(inputs) % _SCORING_BLOCK), (0, 0)))
    scored = [
        network.outputs(weights, block)
        for block in blocks.reshape(-1, _SCORING_BLOCK, shape.inputs)
    ]
    return np.concatenate(scored)[: len(inputs)]
