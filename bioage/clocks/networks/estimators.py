"""The networks as scikit-learn estimators. They expect standardised inputs."""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin

from bioage.clocks.folds import sample_rows
from bioage.clocks.networks.forward import dense_layers, embedded_layers
from bioage.clocks.networks.shapes import Kind, Shape, padded, padded_width, schedule_for

_AGE_BINS = 16


class HistogramNetwork(RegressorMixin, BaseEstimator):
    """Learns each person's distribution over age bins, and predicts its mean.

    Cross-entropy against a blurred age overfits much less than squared error does.
    """

    def __init__(
        self,
        kind: Kind = "embedded",
        hidden: tuple[int, ...] = (64, 64, 64),
        epochs: int = 24,
        rate: float = 0.01,
        decay: float = 0.33,
        copies: int = 1,
        random_state: int | None = None,
    ) -> None:
        self.kind = kind
        self.hidden = hidden
        self.epochs = epochs
        self.rate = rate
        self.decay = decay
        self.copies = copies
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, age: np.ndarray) -> "HistogramNetwork":
        """Train on ages blurred over their neighbouring bins, and return self."""
        from bioage.clocks.networks.training import train_network

        youngest, oldest = np.floor(age.min()) - 2, np.ceil(age.max()) + 2
        self.ages_ = np.linspace(youngest, oldest, _AGE_BINS)
        blur = 0.75 * (self.ages_[1] - self.ages_[0])
        blurred = softmax(-0.5 * ((age[:, None] - self.ages_) / blur) ** 2, axis=1).astype("f4")
        shape = self._shape(inputs)
        decay = self.decay * (inputs.shape[1] / 40) ** 0.4
        schedule = schedule_for(len(inputs), self.epochs, self.rate, decay)
        seeds = np.random.default_rng(self.random_state).integers(2**31, size=self.copies)
        filled = padded(inputs, shape.inputs)
        self.weights_ = [
            train_network(shape, schedule, filled, blurred, int(seed)) for seed in seeds
        ]
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return each row's predicted age."""
        shape = self._shape(inputs)
        blocks = np.array_split(padded(inputs, shape.inputs), 1 + len(inputs) // 1024)
        return np.concatenate([self._mean_age(shape, block) for block in blocks])

    def _mean_age(self, shape: Shape, inputs: np.ndarray) -> np.ndarray:
        if self.kind == "embedded":
            logits = [embedded_layers(inputs, weights) for weights in self.weights_]
        else:
            from bioage.clocks.networks.training import outputs

            logits = [outputs(shape, weights, inputs) for weights in self.weights_]
        return softmax(logits, axis=-1).mean(axis=0) @ self.ages_

    def _shape(self, inputs: np.ndarray) -> Shape:
        return Shape(self.kind, padded_width(inputs.shape[1]), self.hidden, _AGE_BINS, "histogram")


class AutoencoderImputer(TransformerMixin, BaseEstimator):
    """A denoising autoencoder: it learns to restore values that are hidden from it."""

    def __init__(
        self,
        hidden: tuple[int, ...] = (64, 16, 64),
        steps: int = 500,
        random_state: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.steps = steps
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, target: Any = None) -> "AutoencoderImputer":
        """Train the autoencoder, and return self."""
        from bioage.clocks.networks.training import BATCH, train_network

        inputs = inputs[sample_rows(len(inputs), self.steps * BATCH, self.random_state)]
        inputs = inputs.astype("f4")
        width = inputs.shape[1]
        shape = Shape("plain", 2 * width, self.hidden, width, "reconstruction")
        epochs = min(60, max(1, self.steps * BATCH // len(inputs)))
        schedule = schedule_for(len(inputs), epochs, rate=0.02, decay=0.02)
        self.weights_ = train_network(
            shape, schedule, inputs, inputs, self.random_state, _hide_some
        )
        return self

    def transform(self, inputs: np.ndarray) -> np.ndarray:
        """Return the inputs with their gaps filled."""
        restored = dense_layers(_with_gaps_marked(inputs, np.isnan(inputs)), self.weights_)
        return np.where(np.isnan(inputs), restored, inputs)


def _with_gaps_marked(inputs: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    return np.concatenate([np.where(gaps, 0, inputs), gaps], axis=-1, dtype="f4")


def _hide_some(batches: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    hidden = rng.random(batches.shape, "f4") < 0.2
    return _with_gaps_marked(batches, hidden | np.isnan(batches)), np.where(hidden, batches, np.nan)
