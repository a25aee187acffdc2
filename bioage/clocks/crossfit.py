"""The one cross-fitting routine: nobody is scored by a model that saw them."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier

from bioage.clocks.folds import Folds
from bioage.clocks.runner import Runner

# Looks at a fold's model with its held-out rows: (model, prepared inputs, target, seed).
Inspection = Callable[[Any, np.ndarray, np.ndarray, int], Any]


@dataclass
class CrossFit:
    """predicted: out of fold for training rows, and the mean of the folds' models for test rows.
    in_sample: if asked for, each row that was learned from, by one of the models that saw it.
    models: if kept, each fold's preparation (or None) and estimator.
    """

    predicted: np.ndarray
    in_sample: np.ndarray
    inspections: list[Any]
    models: list[tuple[Any, Any]]
    seconds: list[float]


@dataclass(frozen=True)
class _Job:
    estimators: Mapping[str, BaseEstimator]
    prepare: BaseEstimator | None
    inspect: Inspection | None
    keep_models: bool
    in_sample: bool


@dataclass
class _FoldFit:
    rows: np.ndarray
    scores: np.ndarray
    inspection: Any
    model: tuple[Any, Any] | None
    seconds: float


def cross_fit(
    runner: Runner,
    description: str,
    estimators: Mapping[str, BaseEstimator],
    inputs: pd.DataFrame | np.ndarray,
    target: pd.Series | np.ndarray,
    folds: Folds,
    *,
    prepare: BaseEstimator | None = None,
    inspect: Inspection | None = None,
    keep_models: bool = False,
    in_sample: bool = False,
) -> dict[str, CrossFit]:
    """Fits `prepare` once in each fold, and every estimator on what it gives.

    Classifiers give the probability of class 1. The target may have several columns.
    """
    # Blanked so that no estimator, and no cache key, can depend on a test row's target.
    known = np.array(target, dtype=float)
    known[folds.test] = np.nan
    job = _Job(dict(estimators), prepare, inspect, keep_models, in_sample)
    shared = (job, np.ascontiguousarray(inputs, dtype=float), known, folds)
    seeded_folds = [(fold, runner.seed_for("fold", fold)) for fold in range(folds.count)]
    fits = runner.each(description, _fit_fold, shared, seeded_folds)
    return {name: _assemble([fit[name] for fit in fits], folds) for name in estimators}


def seeded_clone(estimator: BaseEstimator, seed: int) -> Any:
    """A fresh copy that runs on one thread, with every seed in it set."""
    fixed = {"random_state": seed, "n_jobs": 1}
    settings = {
        name: fixed[setting]
        for name in estimator.get_params()
        if (setting := name.rpartition("__")[2]) in fixed
    }
    return clone(estimator).set_params(**settings)


def score(model: Any, inputs: np.ndarray) -> np.ndarray:
    """Return a regressor's predictions, or a classifier's probability of class 1."""
    return model.predict_proba(inputs)[:, 1] if is_classifier(model) else model.predict(inputs)


def _shown_again(folds: Folds, fold: int) -> np.ndarray:
    """Each model scores one of the folds that it learned from, which covers each row once."""
    return folds.learnable & (folds.fold == (fold + 1) % folds.count)


def _fit_fold(
    job: _Job, inputs: np.ndarray, target: np.ndarray, folds: Folds, seeded_fold: tuple[int, int]
) -> dict[str, _FoldFit]:
    fold, seed = seeded_fold
    learning = folds.training_rows(fold)
    shown_again = _shown_again(folds, fold) & job.in_sample
    scored = np.flatnonzero((folds.fold == fold) | folds.test | shown_again)
    to_learn, to_score, preparation = inputs[learning], inputs[scored], None
    if job.prepare is not None:
        preparation = seeded_clone(job.prepare, seed)
        to_learn = preparation.fit_transform(to_learn, target[learning])
        to_score = preparation.transform(to_score)
    held_out = (folds.learnable & (folds.fold == fold))[scored]

    fits = {}
    for name, estimator in job.estimators.items():
        start = time.perf_counter()
        model = seeded_clone(estimator, seed).fit(to_learn, target[learning])
        scores = np.asarray(score(model, to_score), dtype=float)
        seconds = time.perf_counter() - start
        inspection = None
        if job.inspect is not None and held_out.any():
            inspection = job.inspect(model, to_score[held_out], target[scored][held_out], seed)
        kept = (preparation, model) if job.keep_models else None
        fits[name] = _FoldFit(scored, scores, inspection, kept, seconds)
    return fits


def _assemble(fits: list[_FoldFit], folds: Folds) -> CrossFit:
    shape = (len(folds.fold), *fits[0].scores.shape[1:])
    predicted, in_sample = np.zeros(shape), np.full(shape, np.nan)
    for fold, fit in enumerate(fits):
        scores = np.full(shape, np.nan)
        scores[fit.rows] = fit.scores
        in_fold, seen = folds.fold == fold, _shown_again(folds, fold)
        predicted[in_fold] = scores[in_fold]
        predicted[folds.test] += scores[folds.test] / folds.count
        in_sample[seen] = scores[seen]
    return CrossFit(
        predicted,
        in_sample,
        inspections=[fit.inspection for fit in fits if fit.inspection is not None],
        models=[fit.model for fit in fits if fit.model is not None],
        seconds=[fit.seconds for fit in fits],
    )
