"""KDM and homeostatic dysregulation, fitted to the cohort itself within its folds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock, Trained
from bioage.clocks.published.models import Dysregulation
from bioage.clocks.published.nhanes3 import TWELVE_MARKERS
from bioage.clocks.published.scales import log
from bioage.clocks.training import Training
from bioage.errors import BioageError

LOGGED = ("crp", "creatinine")
REFERENCE_AGES = (20, 30)
REFERENCE_BMI = 30
_FEWEST_MARKERS = 4
_LEAST_COVERAGE = 0.7
_FEWEST_IN_A_CELL = 20


@dataclass(frozen=True)
class _FoldAverage:
    """Scores other people as test rows are scored, by the mean of the folds' models."""

    clock: Clock
    models: list[Any]

    def __call__(self, people: pd.DataFrame) -> np.ndarray:
        inputs = _model_inputs(self.clock, people)
        return np.mean([model.predict(inputs) for model in self.models], axis=0)


def is_young_and_lean(measured: pd.DataFrame, age: pd.Series) -> pd.Series:
    """Return dysregulation's reference group. Age alone decides in a cohort without BMI."""
    young = age.between(*REFERENCE_AGES)
    return young & measured["bmi"].lt(REFERENCE_BMI) if "bmi" in measured else young


def _train_kdm(training: Training, clock: Clock) -> Trained:
    from bioage.clocks.published.estimators import fit_kdm

    return _train_by_sex(training, clock, fit_kdm, training.cohort.people["age"])


def _train_dysregulation(training: Training, clock: Clock) -> Trained:
    in_reference = is_young_and_lean(training.cohort.measured, training.cohort.people["age"])
    return _train_by_sex(training, clock, Dysregulation.fit, in_reference)


def _train_by_sex(training: Training, clock: Clock, fit_one: Any, target: pd.Series) -> Trained:
    from bioage.clocks.crossfit import cross_fit
    from bioage.clocks.published.estimators import BySex

    cohort, folds = training.cohort, training.folds
    values = clock.marker_values(cohort.measured)[folds.learnable]
    usable = values.notna().mean().ge(_LEAST_COVERAGE) & values.std().gt(0)
    if usable.sum() < _FEWEST_MARKERS:
        raise BioageError(
            f"{clock.label} needs at least {_FEWEST_MARKERS} of {', '.join(TWELVE_MARKERS)}, each "
            f"in {_LEAST_COVERAGE:.0%} of participants. Choose another clock."
        )
    clock = replace(clock, markers=tuple(values.columns[usable]))
    inputs = _model_inputs(clock, clock.inputs(cohort))
    fit = cross_fit(
        training.runner,
        "Fitting published clocks",
        {"clock": BySex(fit_one)},
        inputs,
        target,
        folds,
        keep_models=True,
    )["clock"]
    # A sex's model that failed in some folds would leave an arbitrary subset of people.
    scored = pd.Series(np.isfinite(fit.predicted))[folds.learnable]
    cells = scored.groupby([folds.fold[folds.learnable], inputs[folds.learnable, -1]])
    if not (cells.any() | (cells.size() < _FEWEST_IN_A_CELL)).all():
        raise BioageError(
            f"{clock.label} could not be fitted for each sex in every fold. Choose another clock."
        )
    scorer = _FoldAverage(clock, [fitted for _, fitted in fit.models])
    details = {
        "logged": [marker for marker in clock.markers if marker in LOGGED],
        "reference_ages": list(REFERENCE_AGES),
        "reference_bmi": REFERENCE_BMI if "bmi" in cohort.measured else None,
    }
    return Trained(replace(clock, score=scorer), fit.predicted, by_products={"details": details})


def _model_inputs(clock: Clock, people: pd.DataFrame) -> np.ndarray:
    """Return the markers, then age if the clock takes it, then `male`."""
    columns = [log(people[name]) if name in LOGGED else people[name] for name in clock.markers]
    ages = [people["age"]] if clock.takes_age else []
    return np.column_stack([*columns, *ages, people["sex"].eq("male")]).astype(float)


COHORT_KDM = Clock(
    name="kdm_cohort",
    label="KDM (fitted to this cohort)",
    markers=TWELVE_MARKERS,
    train=_train_kdm,
    takes_sex=True,
    trained_on="age",
    citation="klemera2006",
    fewest_markers=_FEWEST_MARKERS,
)
COHORT_DYSREGULATION = Clock(
    name="dysregulation_cohort",
    label="Dysregulation (fitted to this cohort)",
    markers=TWELVE_MARKERS,
    train=_train_dysregulation,
    unit="SD",
    takes_age=False,
    takes_sex=True,
    trained_on="health",
    citation="cohen2013",
    fewest_markers=_FEWEST_MARKERS,
    possible=(-np.inf, np.inf),
)
