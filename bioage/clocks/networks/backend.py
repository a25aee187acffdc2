"""Keras, on the backend that KERAS_BACKEND names. Each reads its settings when first imported."""

import os
from importlib.util import find_spec

from bioage.errors import BioageError
from bioage.running.environment import keras_backend

_NAME = os.environ["KERAS_BACKEND"] = keras_backend()
if _NAME not in ("jax", "tensorflow"):
    raise BioageError(f"KERAS_BACKEND is {_NAME}. Set it to jax or tensorflow, or unset it.")
if find_spec(_NAME) is None:
    raise BioageError(
        f"KERAS_BACKEND is {_NAME}, which is not installed. Install bioage with its `tensorflow` "
        "extra, or unset KERAS_BACKEND."
    )

# How to compile a function, take gradients and apply the optimiser. Nothing else differs.
if _NAME == "jax":
    from bioage.clocks.networks import on_jax as compiler
else:
    from bioage.clocks.networks import on_tensorflow as compiler  # type: ignore[no-redef]

import keras  # noqa: E402

if keras.backend.backend() != _NAME:
    raise BioageError(
        f"Keras already runs on {keras.backend.backend()} in this process, and bioage is set to "
        f"{_NAME}. Set KERAS_BACKEND before starting Python, or pass jobs=2 or more."
    )

__all__ = ["compiler", "keras"]
