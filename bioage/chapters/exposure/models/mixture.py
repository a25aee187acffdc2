"""A mixture of exposures, by Keil et al.'s quantile g-computation."""

import numpy as np
import pandas as pd

from bioage.chapters.exposure.models.participants import ACCELERATION, narrowest_design
from bioage.clocks.scores import Scores
from bioage.cohort.age_terms import AGE_BY_SEX
from bioage.cohort.frames import design_for_columns, design_of, nested_models
from bioage.cohort.model import Cohort, user_column
from bioage.stats.coding import AmountCoding
from bioage.stats.regression import fit_regression
from bioage.stats.terms import Adjusters, columns_of
from bioage.stats.tidy import Row


def mixture_estimates(cohort: Cohort, frame: pd.DataFrame, scores: Scores) -> list[Row]:
    """Return, for each model, the difference when every component is one quartile higher.

    That is the sum of the components' slopes in one linear model. Each component's row follows,
    with its `weight`: its share of the slopes that have its sign, given that sign.
    """
    names = cohort.study.mixture
    columns = [user_column(name) for name in names]
    members = [exposure for exposure in cohort.exposures if exposure.name in names]
    designs = [design_for_columns(cohort, names), *(design_of(cohort, each) for each in members)]
    design = narrowest_design(frame, designs)
    models = nested_models(cohort, "exposure", but=names)
    needed = [ACCELERATION, *columns, *columns_of([AGE_BY_SEX]), *models[-1].covariates]
    sample = design.sample(frame.assign(**{ACCELERATION: scores.acceleration}), needed)
    quartiles = {name: AmountCoding.of(sample, name).trend(sample.rows) for name in columns}
    quantised, rows = sample.rows.assign(**quartiles), []
    for model in models:
        adjust: Adjusters = [AGE_BY_SEX, *model.covariates]
        fit = fit_regression(quantised, ACCELERATION, columns, adjust, design)
        key = {"clock": scores.name, "model": model.number, "n_people": sample.people()}
        rows.append(key | {"term": "mixture", "component": ""} | fit.contrast(np.ones(len(names))))
        parts = [fit.contrast(weights) for weights in np.eye(len(names))]
        slopes = np.array([part["estimate"] for part in parts])
        for name, part, slope in zip(names, parts, slopes, strict=True):
            alike = np.abs(slopes[np.sign(slopes) == np.sign(slope)]).sum()
            weight = slope / alike if alike else np.nan
            rows.append(key | {"term": "component", "component": name, "weight": weight} | part)
    return rows
