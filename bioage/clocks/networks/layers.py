"""The Keras layers, models and losses."""

from typing import Any

import numpy as np

from bioage.clocks.networks.backend import keras
from bioage.clocks.networks.shapes import Loss, Shape

ops = keras.ops
_BENDS = 4


def _constant(layer: Any, name: str, value: np.ndarray) -> Any:
    return layer.add_weight(shape=value.shape, initializer=lambda *_, **__: value, name=name)


class SReLU(keras.layers.Layer):
    """S-shaped ReLU: the identity between two learned thresholds, a learned slope beyond each."""

    def build(self, shape: tuple[int, ...]) -> None:
        """Create each unit's two thresholds and two slopes."""
        starts = {"left": 0.0, "left_slope": 0.1, "right": 2.0, "right_slope": 1.0}
        self.left, self.left_slope, self.right, self.right_slope = (
            _constant(self, name, np.full(shape[-1], start, "f4")) for name, start in starts.items()
        )

    def call(self, x: Any) -> Any:
        """Return the activations."""
        below, above = ops.relu(self.left - x), ops.relu(x - self.right)
        return x - (self.left_slope - 1) * below + (self.right_slope - 1) * above


class NumericEmbedding(keras.layers.Layer):
    """Sets beside each input a learned smooth function of it, a sum of a few tanh steps."""

    def build(self, shape: tuple[int, ...]) -> None:
        """Create each step's slope, position and height. The heights start at zero."""
        across = np.ones((_BENDS, shape[-1]), "f4")
        self.slope = _constant(self, "slope", 2 * across)
        self.shift = _constant(
            self, "shift", np.linspace(-3, 3, _BENDS, dtype="f4")[:, None] * across
        )
        self.kernel = _constant(self, "kernel", 0 * across)

    def call(self, x: Any) -> Any:
        """Return the inputs, followed by their learned functions."""
        bent = sum(
            self.kernel[step] * ops.tanh(x * self.slope[step] + self.shift[step])
            for step in range(_BENDS)
        )
        return ops.concatenate([x, bent], axis=1)


class Windows(keras.layers.Layer):
    """Each run of three neighbouring inputs. A dense layer on these is a 1-D convolution,
    and on a CPU a much quicker one than Conv1D."""

    def call(self, x: Any) -> Any:
        """Return the runs, along a new last axis."""
        return ops.stack([x[:, :-2], x[:, 1:-1], x[:, 2:]], axis=-1)


def _dense(units: int, activation: str | None = None) -> Any:
    # Training draws the kernels itself, from the fold's seed.
    return keras.layers.Dense(units, activation, kernel_initializer="zeros")


def build_model(shape: Shape) -> Any:
    """Return an untrained Keras model of this shape."""
    layers = []
    hidden = shape.hidden
    if shape.kind in ("embedded", "srelu"):
        layers.append(NumericEmbedding())
    elif shape.kind == "convolutional":
        filters, hidden = hidden[0], hidden[1:]
        layers += [Windows(), _dense(filters, "silu"), keras.layers.Flatten()]
    for units in hidden:
        layers += [_dense(units), SReLU()] if shape.kind == "srelu" else [_dense(units, "silu")]
        if shape.dropout:
            layers.append(keras.layers.Dropout(shape.dropout))
    return keras.Sequential([keras.Input((shape.inputs,)), *layers, _dense(shape.outputs)])


def mean_loss(loss: Loss, output: Any, target: Any) -> Any:
    """Return a batch's mean loss. Reconstruction counts only the targets that are not missing."""
    if loss == "histogram":
        return -ops.mean(ops.sum(target * ops.log_softmax(output), axis=1))
    if loss == "mae":
        return ops.mean(ops.abs(output - target))
    if loss == "cross-entropy":
        return ops.mean(ops.binary_crossentropy(target, output, from_logits=True))
    asked = ~ops.isnan(target)
    error = ops.where(asked, output - ops.nan_to_num(target), 0.0)
    return ops.sum(error**2) / ops.maximum(ops.sum(asked), 1)


def eve_feedback(feedback: Any, previous_loss: Any, loss: Any) -> Any:
    """Eve divides Adam's step by this running measure of how much the loss jumps."""
    change = ops.abs(loss - previous_loss) / ops.maximum(ops.minimum(loss, previous_loss), 1e-12)
    return 0.999 * feedback + 0.001 * ops.clip(change, 0.1, 10.0)
