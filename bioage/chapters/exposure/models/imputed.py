"""The last model again with imputed covariates, when complete cases would cost many people."""

import numpy as np
import pandas as pd

from bioage.chapters.exposure.models.estimates import codings, term_rows
from bioage.chapters.exposure.models.participants import ACCELERATION, QUARTILE, ExposureData
from bioage.clocks.runner import Runner
from bioage.cohort.age_terms import AGE_BY_SEX
from bioage.stats.design import Sample
from bioage.stats.fit import Fit
from bioage.stats.imputed import impute, rubins_rules
from bioage.stats.terms import Spline
from bioage.stats.tidy import Row

MOST_LOST = 0.05
FEWEST_COMPLETE = 30
IMPUTATIONS = 20
LOG_WEIGHT = "log weight"


def people_lacking_covariates(data: ExposureData) -> int:
    """Return how many people the last model loses for want of a covariate."""
    return Sample(data.candidates, data.design).people() - data.sample.people()


def needs_imputation(data: ExposureData) -> bool:
    """Return whether covariates cost over 5% of people, and leave enough to learn from."""
    lost, kept = people_lacking_covariates(data), data.sample.people()
    return kept >= FEWEST_COMPLETE and lost > MOST_LOST * (lost + kept)


def imputed_estimates(data: ExposureData, runner: Runner) -> list[Row]:
    """Return the last model's terms, pooled over the imputations by Rubin's rules."""
    tasks = [(data, seed) for seed in imputation_seeds(data, runner)]
    fits = runner.workers.map(_fits_to_one_imputation, tasks, "Imputing covariates")
    everyone = data.without_covariates(data.models[-1].names)  # For its counts.
    rows = term_rows(everyone, lambda column: rubins_rules([each[column] for each in fits]))
    return [data.key | {"model": data.models[-1].number} | row for row in rows]


def imputation_seeds(data: ExposureData, runner: Runner) -> list[int]:
    """Return a seed for each imputation, the same wherever and whenever it runs."""
    return [runner.seed_for("covariates", data.exposure.name, draw) for draw in range(IMPUTATIONS)]


def imputed_covariates(data: ExposureData, seed: int) -> pd.DataFrame:
    """Return one imputation of the last model's incomplete covariates."""
    rows, covariates, design = data.candidates, data.models[-1].covariates, data.design
    incomplete = [name for name in covariates if rows[name].isna().any()]
    predictors: list[str | Spline] = [AGE_BY_SEX, ACCELERATION, data.exposure.term]
    predictors += [QUARTILE] if data.coding else []
    predictors += [name for name in covariates if name not in incomplete]
    if design.weight:
        rows = rows.assign(**{LOG_WEIGHT: np.log(rows[design.weight])})
        predictors.append(LOG_WEIGHT)
    return impute(rows, incomplete, predictors, seed, design.cluster)


def _fits_to_one_imputation(data: ExposureData, seed: int) -> dict[str, Fit]:
    completed = data.with_columns(dict(imputed_covariates(data, seed).items()))
    return {column: completed.fit(column) for column in codings(data)}
