"""The compiled training step's three primitives on JAX, on one thread."""

import os
from collections.abc import Callable
from typing import Any

os.environ["PJRT_NPROC"] = "1"
os.environ.setdefault("JAX_PLATFORMS", "cpu")
os.environ.setdefault("XLA_FLAGS", "--xla_cpu_prefer_vector_width=512")

import jax


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the function compiled by XLA."""
    return jax.jit(function)


def with_slopes(loss_of: Callable[..., tuple], weights: list, *others: Any) -> tuple[tuple, list]:
    """Return `loss_of(weights, *others)`, and the gradient of its first part."""
    return jax.value_and_grad(loss_of, has_aux=True)(weights, *others)


def optimised(model: Any, optimiser: Any, moments: list, slopes: list, weights: list) -> Any:
    """Return the weights and the optimiser's state after one step."""
    return optimiser.stateless_apply(moments, slopes, weights)
