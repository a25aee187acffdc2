"""XGB-BA1 and XGB-BA2: equally good on new people, and scored in sample on purpose."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone

from bioage.clocks.crossfit import seeded_clone
from bioage.clocks.folds import Folds
from bioage.clocks.runner import Runner

JUDGED_ROWS = 8_000  # Enough to match two errors to about half a percent.
_DEEP_TREES = {
    "max_depth": 10,
    "min_child_weight": 1,
    "reg_lambda": 3.0,
    "learning_rate": 0.05,
    "n_estimators": 200,
    "subsample": 0.6,
    "colsample_bytree": 0.5,
    "max_bin": 32,
}


@dataclass(frozen=True)
class Overfitted:
    """One booster's in-sample predictions, and the settings that it was fitted with."""

    predicted: np.ndarray
    settings: dict[str, Any]


def overfitted_pair(
    runner: Runner,
    booster: BaseEstimator,
    prepare: BaseEstimator,
    inputs: np.ndarray,
    age: np.ndarray,
    folds: Folds,
) -> dict[str, Overfitted]:
    """The stack's XGBoost, and a much deeper one, each fitted once and applied to everyone.

    The better of the two is stopped where their cross-validated errors agree.
    """
    description, seed = "Overfitting XGBoost on purpose", runner.seed_for("overfitting")
    boosters = [booster, clone(booster).set_params(**_DEEP_TREES)]
    judged = min(folds.count, math.ceil(JUDGED_ROWS * folds.count / folds.learnable.sum()))
    trials = [(model, fold) for model in boosters for fold in range(judged)]
    known = np.where(folds.learnable, age, np.nan)
    curves = runner.each(
        description, _error_by_round, (prepare, inputs, known, folds, seed), trials
    )
    errors = [np.mean(curves[:judged], axis=0), np.mean(curves[judged:], axis=0)]

    shared_error = max(curve[-1] for curve in errors)
    matched = [
        clone(model).set_params(n_estimators=_rounds_to_reach(curve, shared_error))
        for model, curve in zip(boosters, errors, strict=True)
    ]
    everyone = (prepare, inputs, age[folds.learnable], folds.learnable, seed)
    predictions = runner.each(description, _score_everyone, everyone, matched)
    return {
        name: Overfitted(predicted, {key: model.get_params()[key] for key in _DEEP_TREES})
        for name, predicted, model in zip(("xgb_ba1", "xgb_ba2"), predictions, matched, strict=True)
    }


def _rounds_to_reach(errors: np.ndarray, wanted: float) -> int:
    if errors[-1] == wanted:
        return len(errors)
    return int(np.argmax(errors <= wanted)) + 1


def _error_by_round(
    prepare: BaseEstimator,
    inputs: np.ndarray,
    age: np.ndarray,
    folds: Folds,
    seed: int,
    trial: tuple[BaseEstimator, int],
) -> np.ndarray:
    booster, fold = trial
    learn, judge = folds.training_rows(fold), folds.fold == fold
    preparation = seeded_clone(prepare, seed)
    prepared = preparation.fit_transform(inputs[learn], age[learn])
    judged = [(preparation.transform(inputs[judge]), age[judge])]
    model = seeded_clone(booster, seed).set_params(eval_metric=["mae", "rmse"])
    history = model.fit(prepared, age[learn], eval_set=judged, verbose=False).evals_result()
    # Matching the two errors' product keeps each of them close.
    return np.multiply(*history["validation_0"].values())


def _score_everyone(
    prepare: BaseEstimator,
    inputs: np.ndarray,
    age: np.ndarray,
    learnable: np.ndarray,
    seed: int,
    booster: BaseEstimator,
) -> np.ndarray:
    prepared = seeded_clone(prepare, seed).fit(inputs[learnable], age).transform(inputs)
    return seeded_clone(booster, seed).fit(prepared[learnable], age).predict(prepared).astype(float)
