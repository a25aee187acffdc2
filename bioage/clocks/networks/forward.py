"""Scores the embedded and plain networks from their weights, with NumPy alone."""

import numpy as np


def dense_layers(inputs: np.ndarray, weights: list[np.ndarray]) -> np.ndarray:
    """`weights` alternate kernel and bias. Every layer but the last has SiLU."""
    *hidden, (kernel, bias) = zip(weights[::2], weights[1::2], strict=True)
    for hidden_kernel, hidden_bias in hidden:
        half = inputs @ (hidden_kernel / 2)
        half += hidden_bias / 2
        inputs = np.tanh(half)  # SiLU(x) = x/2 (1 + tanh(x/2)), which can't overflow.
        inputs += 1
        inputs *= half
    return inputs @ kernel + bias


def embedded_layers(inputs: np.ndarray, weights: list[np.ndarray]) -> np.ndarray:
    """Return the last layer's values of a network that embeds each input."""
    slopes, shifts, heights, *dense = weights
    bent = sum(
        height * np.tanh(inputs * slope + shift)
        for slope, shift, height in zip(slopes, shifts, heights, strict=True)
    )
    return dense_layers(np.hstack([inputs, bent]), dense)
