"""The compiled training step's three primitives on TensorFlow, on one thread."""

import os
from collections.abc import Callable
from typing import Any

os.environ["PJRT_NPROC"] = "1"
os.environ["TF_NUM_INTRAOP_THREADS"] = os.environ["TF_NUM_INTEROP_THREADS"] = "1"
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")

import tensorflow as tf


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the function compiled by XLA."""
    return tf.function(function, jit_compile=True, autograph=False)  # type: ignore[no-any-return]


def with_slopes(loss_of: Callable[..., tuple], weights: list, *others: Any) -> tuple[tuple, list]:
    """Return `loss_of(weights, *others)`, and the gradient of its first part."""
    with tf.GradientTape() as tape:
        tape.watch(weights)
        found = loss_of(weights, *others)
    return found, tape.gradient(found[0], weights)


def optimised(model: Any, optimiser: Any, moments: list, slopes: list, weights: list) -> Any:
    """Return the weights and the optimiser's state after one step."""
    # On TensorFlow, Keras's optimisers work only through their variables.
    groups = (model.trainable_variables, optimiser.variables)
    for variables, values in zip(groups, (weights, moments), strict=True):
        for variable, value in zip(variables, values, strict=True):
            variable.assign(value)
    optimiser.apply(slopes)
    return tuple([tf.identity(variable.value) for variable in variables] for variables in groups)
