"""The settings that a stack was trained with, as plain values for its methods."""

import math
from typing import Any

from bioage.clocks.imputers import IMPUTERS
from bioage.clocks.scaling import SCALED_ROWS
from bioage.clocks.stack import Stack
from bioage.clocks.training import Training


def stack_details(training: Training, stack: Stack) -> dict[str, Any]:
    """Return what reports/clocks/stack.md prints."""
    limits = {
        "scaling": SCALED_ROWS,
        "imputer": getattr(IMPUTERS[training.imputer], "max_rows", math.inf),
        "blend": stack.meta.max_rows,
    }
    rows = training.folds.training_rows(0).sum()
    return {
        "imputer": training.imputer,
        "members": {name: _settings(fit.models[0][1]) for name, fit in stack.members.items()},
        "folds": training.workload.folds,
        "folds_without_markers": training.folds_without_markers.count,
        "network_copies": training.workload.network_copies,
        "tuning_trials": training.workload.tuning_trials,
        # The steps that learned from a sample of each fold's rows, and the sample's size.
        "samples": {step: int(limit) for step, limit in limits.items() if limit < rows},
    }


def _settings(model: Any) -> dict[str, Any]:
    return {
        name: value
        for name, value in model.get_params().items()
        if isinstance(value, int | tuple) or (isinstance(value, float) and math.isfinite(value))
    }
