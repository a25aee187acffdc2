"""What distinguishes one compiled network from another."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Kind = Literal["embedded", "srelu", "convolutional", "plain"]
Loss = Literal["histogram", "mae", "cross-entropy", "reconstruction"]
Optimiser = Literal["adam", "eve"]

# Inputs are padded with zeros to a multiple of this, so that marker sets share compiled code.
INPUT_STEP = 8
# Weight decay was tuned at this many rows, and falls with the square root of the rows.
_TUNED_ROWS = 22_000
_MOST_ROWS_SHOWN = 4_000_000


@dataclass(frozen=True)
class Shape:
    """A network's layers and loss. Networks of one shape share their compiled code."""

    kind: Kind
    inputs: int
    hidden: tuple[int, ...]
    outputs: int
    loss: Loss
    dropout: float = 0.0


@dataclass(frozen=True)
class Schedule:
    """The rate warms up, then falls to zero at the last epoch. `patience` turns on early stops."""

    epochs: int
    rate: float
    decay: float
    optimiser: Optimiser = "adam"
    patience: int | None = None
    tolerance: float = 0.0  # A validation loss within this share of the lowest counts as no worse.


def padded_width(inputs: int, step: int = INPUT_STEP) -> int:
    """Return the number of inputs rounded up, so that similar panels share one shape."""
    return -(-inputs // step) * step


def padded(inputs: np.ndarray, width: int) -> np.ndarray:
    """Return the inputs with columns of zeros added, up to this width."""
    return np.pad(np.asarray(inputs, "f4"), ((0, 0), (0, width - inputs.shape[1])))


def schedule_for(rows: int, epochs: int, rate: float, decay: float, **rest: Any) -> Schedule:
    """Return the schedule for this many rows: with more, fewer epochs and less decay."""
    epochs = min(epochs, max(4, _MOST_ROWS_SHOWN // rows))
    return Schedule(epochs, rate, decay * (_TUNED_ROWS / rows) ** 0.5, **rest)
