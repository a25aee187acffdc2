"""The mortality clock: the age at which a typical person has the same hazard of death."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import lsq_linear
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer

from bioage.clocks.clock_set import Clocks
from bioage.clocks.crossfit import cross_fit, seeded_clone
from bioage.clocks.folds import Folds
from bioage.clocks.hazard_models import AdditiveHazard, AgeSexAndClock
from bioage.stats.age_curve import FEWEST_ROWS
from bioage.stats.risk_sets import onwards
from bioage.stats.splines import choose_knots
from bioage.stats.terms import FEWEST_EVENTS

HORIZONS = (5, 10)
MOST_FOLDS = 5
# Degrees of freedom. A few extreme values flatten a line, which undersells a skewed clock.
SHAPES = {"line": 1, "spline": 3}
# Log hazard a year. In adults it is about 0.08; far below that, a hazard has no age to match.
FLATTEST_SLOPE = 0.02


class MortalityClock(BaseEstimator):
    """Inputs end with `male` and age; the target's columns are time in years and event.

    Predictions have a column of ages, then one of the risk of dying by each of HORIZONS.
    Ages are missing if the hazard hardly rises with age, and risks beyond the longest follow-up.
    """

    def __init__(self, hazard: BaseEstimator | None = None, random_state: int = 0) -> None:
        self.hazard = hazard
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, follow_up: np.ndarray) -> "MortalityClock":
        hazard = seeded_clone(self.hazard or AdditiveHazard(), self.random_state)
        self.hazard_ = hazard.fit(inputs, follow_up)
        log_hazard, male, age = self.hazard_.predict(inputs), inputs[:, -2], inputs[:, -1]
        self.baseline_ = _baseline_hazard(log_hazard, follow_up)
        centred = age - pd.Series(age).groupby(male).transform("mean").to_numpy()
        self.slope_ = centred @ log_hazard / (centred @ centred) if centred.any() else 0.0
        self.typical_ = {}
        if self.slope_ >= FLATTEST_SLOPE:
            for sex in (0, 1):
                rows = (male == sex) | (np.count_nonzero(male == sex) < FEWEST_ROWS)
                self.typical_[sex] = TypicalHazard.fit(log_hazard[rows], age[rows], self.slope_)
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        log_hazard, ages = self.hazard_.predict(inputs), np.full(len(inputs), np.nan)
        for sex, typical in self.typical_.items():
            rows = inputs[:, -2] == sex
            ages[rows] = typical.age_with(log_hazard[rows])
        return np.column_stack([ages, -np.expm1(-np.outer(np.exp(log_hazard), self.baseline_))])


@dataclass(frozen=True)
class TypicalHazard:
    """Mean log hazard against age: a rising broken line that goes on at `slope` past its ends."""

    ages: np.ndarray
    log_hazards: np.ndarray
    slope: float

    @classmethod
    def fit(cls, log_hazard: np.ndarray, age: np.ndarray, slope: float) -> "TypicalHazard":
        ages = choose_knots(age, 3)
        years_in_piece = np.clip(age[:, None] - ages[:-1], 0, np.diff(ages))
        # On a flat piece a trifling difference in hazard would become decades.
        least = np.r_[-np.inf, np.full(len(ages) - 1, slope / 2)]
        basis = np.column_stack([np.ones(len(age)), years_in_piece])
        solved = lsq_linear(basis, log_hazard, (least, np.inf), method="bvls").x
        return cls(ages, np.cumsum(solved * np.r_[1, np.diff(ages)]), slope)

    def age_with(self, log_hazard: np.ndarray) -> np.ndarray:
        beyond = log_hazard - np.clip(log_hazard, self.log_hazards[0], self.log_hazards[-1])
        return np.interp(log_hazard, self.log_hazards, self.ages) + beyond / self.slope


def _baseline_hazard(log_hazard: np.ndarray, follow_up: np.ndarray) -> np.ndarray:
    """Breslow's cumulative hazard at each horizon, for a log hazard of zero."""
    times, slot = np.unique(follow_up[:, 0], return_inverse=True)
    steps = np.bincount(slot, follow_up[:, 1]) / onwards(np.bincount(slot, np.exp(log_hazard)))
    return np.array([steps[times <= h].sum() if h <= times[-1] else np.nan for h in HORIZONS])


def survival_folds(clocks: Clocks, people: pd.DataFrame) -> Folds:
    """Folds that learn only from these rows of the cohort, which must have follow-up."""
    folds = clocks.folds_of(min(clocks.workload.folds, MOST_FOLDS))
    return folds.learning_from(clocks.cohort.people.index.isin(people.index))


def mortality_clock(clocks: Clocks, people: pd.DataFrame) -> pd.DataFrame:
    """Every row's out-of-fold `age`, and risk under each horizon, as learned from `people`."""
    inputs = np.column_stack([clocks.features, clocks.features["male"], clocks.age])
    # Age is passed round the imputer, so that no filled value carries it.
    markers_alone = ColumnTransformer(
        [("markers", clocks.preparation, slice(0, -2))], remainder="passthrough"
    )
    fits = cross_fit(
        clocks.runner,
        "Training the mortality clock",
        {"clock": MortalityClock()},
        inputs,
        clocks.cohort.people[["time", "event"]].to_numpy(float),
        survival_folds(clocks, people),
        prepare=markers_alone,
    )
    return pd.DataFrame(fits["clock"].predicted, columns=["age", *HORIZONS])


def risk_scores(
    clocks: Clocks, people: pd.DataFrame, accelerations: pd.DataFrame, shape: str = "line"
) -> pd.DataFrame:
    """The out-of-fold log hazards of `people` from `age_sex`, and from those plus each clock.

    shape: one of SHAPES. All are missing if a fold has too few deaths to learn from.
    """
    models = {"age_sex": AgeSexAndClock()}
    for column, name in enumerate(accelerations):
        models[name] = AgeSexAndClock(column, SHAPES[shape])
    folds = survival_folds(clocks, people).among(clocks.cohort.people.index.isin(people.index))
    follow_up = people[["time", "event"]].to_numpy(float)
    deaths = [follow_up[folds.training_rows(fold), 1].sum() for fold in range(folds.count)]
    if min(deaths) < FEWEST_EVENTS:
        return pd.DataFrame(np.nan, people.index, list(models))
    inputs = np.column_stack(
        [accelerations.loc[people.index], people["sex"].eq("male"), people["age"]]
    )
    fits = cross_fit(
        clocks.runner, "Adding clocks to age and sex", models, inputs, follow_up, folds
    )
    return pd.DataFrame({name: fit.predicted for name, fit in fits.items()}, people.index)
