"""Mamoshina's networks as scikit-learn estimators. They expect standardised inputs."""

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from bioage.clocks.folds import sample_rows
from bioage.clocks.networks.shapes import (
    Loss,
    Optimiser,
    Shape,
    padded,
    padded_width,
    schedule_for,
)

# The loss on a few hundred rows is noisy, and would often stop a network that is still improving.
TOLERANCE = 0.02


class _SReLUNetwork(BaseEstimator):
    """Mamoshina's design: S-shaped ReLU and dropout after each layer, and early stopping.

    Ours adds a learned embedding of each input before the first layer.
    """

    _loss: Loss

    def __init__(
        self,
        hidden: tuple[int, ...] = (64, 48, 32, 32),
        dropout: float = 0.1,
        optimiser: Optimiser = "adam",
        epochs: int = 24,
        rate: float = 0.01,
        decay: float = 2.0,
        random_state: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.dropout = dropout
        self.optimiser = optimiser
        self.epochs = epochs
        self.rate = rate
        self.decay = decay
        self.random_state = random_state

    def _train(self, inputs: np.ndarray, target: np.ndarray) -> None:
        from bioage.clocks.networks.training import outputs, train_network

        self.shape_ = Shape(
            "srelu", padded_width(inputs.shape[1], 32), self.hidden, 1, self._loss, self.dropout
        )
        inputs = padded(inputs, self.shape_.inputs)
        watched = np.zeros(len(inputs), bool)
        watched[sample_rows(len(inputs), min(512, len(inputs) // 10), self.random_state)] = True

        def validation_loss(weights: list[np.ndarray]) -> float:
            output = outputs(self.shape_, weights, inputs[watched])[:, 0]
            return self._error(output, target[watched])

        schedule = schedule_for(
            len(inputs), self.epochs, self.rate, self.decay,
            optimiser=self.optimiser, patience=max(5, self.epochs // 2), tolerance=TOLERANCE,
        )  # fmt: skip
        learning = inputs[~watched], target[~watched, None].astype("f4")
        self.weights_ = train_network(
            self.shape_, schedule, *learning, self.random_state, validation_loss=validation_loss
        )

    def _error(self, output: np.ndarray, target: np.ndarray) -> float:
        if self._loss == "mae":
            return float(np.abs(output - target).mean())
        return float((np.logaddexp(0, output) - target * output).mean())

    def _output(self, inputs: np.ndarray) -> np.ndarray:
        from bioage.clocks.networks.training import outputs

        return outputs(self.shape_, self.weights_, padded(inputs, self.shape_.inputs))[:, 0]


class SReLURegressor(RegressorMixin, _SReLUNetwork):
    """Predicts age, by least absolute error."""

    _loss = "mae"

    def fit(self, inputs: np.ndarray, age: np.ndarray) -> "SReLURegressor":
        """Train on standardised age, and return self."""
        self.centre_, self.spread_ = age.mean(), age.std() or 1.0
        self._train(inputs, (age - self.centre_) / self.spread_)
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return each row's predicted age."""
        return self._output(inputs) * self.spread_ + self.centre_


class SReLUClassifier(ClassifierMixin, _SReLUNetwork):
    """Predicts the probability of being exposed."""

    _loss = "cross-entropy"

    def fit(self, inputs: np.ndarray, exposed: np.ndarray) -> "SReLUClassifier":
        """Train on an exposure coded 0 or 1, and return self."""
        self.classes_ = np.array([0, 1])
        self._train(inputs, exposed)
        return self

    def predict_proba(self, inputs: np.ndarray) -> np.ndarray:
        """Return each row's probabilities of being unexposed and exposed."""
        probability = expit(self._output(inputs))
        return np.column_stack([1 - probability, probability])

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return 1 for a row that is more likely exposed than not, and otherwise 0."""
        return (self._output(inputs) > 0).astype(int)
