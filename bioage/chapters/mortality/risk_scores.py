"""Predicted hazards from age, sex and further predictors, by models that never saw the person."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from bioage.chapters.mortality.followed import Followed
from bioage.clocks.folds import Folds
from bioage.clocks.training import Training
from bioage.cohort.age_terms import AGE
from bioage.stats.terms import FEWEST_EVENTS

MOST_FOLDS = 5
# Degrees of freedom. Extreme values flatten a line, which undersells a skewed clock.
SHAPES = {"line": 1, "spline": 3}
# The predictors that a model adds to age and sex, each with its degrees of freedom.
type Additions = Mapping[str, int]


def risk_folds(training: Training) -> Folds:
    """Return the folds of the whole cohort in which these models are cross-fitted."""
    return training.folds_of(min(training.workload.folds, MOST_FOLDS))


def risk_scores(
    followed: Followed,
    training: Training,
    predictors: pd.DataFrame,
    models: Mapping[str, Additions],
) -> pd.DataFrame:
    """Return a column of log hazards for each model, for the people in `predictors`.

    All are missing if any fold has too few events to learn from.
    """
    from bioage.clocks.crossfit import cross_fit
    from bioage.clocks.hazard_models import SplineRisk

    rows, endpoint = followed.rows.loc[predictors.index], followed.endpoint
    folds = risk_folds(training).among(followed.cohort.people.index.isin(rows.index))
    follow_up = rows[[endpoint.time, endpoint.event]].to_numpy(float)
    events = [follow_up[folds.training_rows(fold), 1].sum() for fold in range(folds.count)]
    if min(events) < FEWEST_EVENTS:
        return pd.DataFrame(np.nan, rows.index, list(models))
    inputs = np.column_stack([rows["sex"].eq("male"), rows["age"], predictors])
    position = {name: column for column, name in enumerate(predictors, start=2)}
    estimators = {
        name: SplineRisk(((0, 1), (1, AGE.df), *((position[p], df) for p, df in added.items())))
        for name, added in models.items()
    }
    fits = cross_fit(
        training.runner, "Adding clocks to age and sex", estimators, inputs, follow_up, folds
    )
    return pd.DataFrame({name: fit.predicted for name, fit in fits.items()}, rows.index)
