"""One exposure and one outcome, with the people and covariates on which they are analysed."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bioage.chapters.mediation.tables import MEAN, PREVALENCE, RISK
from bioage.clocks.ingredients import exposure_ingredients, ingredients_of, markers_equal_to
from bioage.cohort.age_terms import AGE_BY_SEX
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import design_of, first_visits, nested_models
from bioage.cohort.model import Cohort, user_column
from bioage.stats.design import Design
from bioage.stats.mediation import Risk, outcome_sample
from bioage.stats.terms import Adjusters
from bioage.study.questions import AdjustedChapter, Outcome

LONGEST_HORIZON = 10
# Risks are given at a time that at least this share of participants was followed beyond.
FOLLOWED_BEYOND = 0.25


@dataclass(frozen=True)
class Pathway:
    """The complete cases for one exposure and outcome, under the cohort's index.

    name: the outcome, as the study's `mediation` names it.
    covariates: those of the last model for the exposure and for the outcome, by the study's names.
    ingredients: the markers that the exposure and the outcome each come from, by their names.
    """

    exposure: Exposure
    name: str
    outcome: str | Risk
    measure: str
    rows: pd.DataFrame
    design: Design
    covariates: list[str]
    ingredients: dict[str, frozenset[str]]

    @classmethod
    def of(cls, cohort: Cohort, frame: pd.DataFrame, exposure: Exposure, name: str) -> "Pathway":
        """Return the pathway to an endpoint or disease. `frame` is the cohort's analysis frame.

        An endpoint is followed from first visits, since nobody has a later visit after dying.
        """
        study, measured = cohort.study, list(cohort.measured)
        endpoint = next((each for each in cohort.endpoints if each.label == name), None)
        outcome: str | Risk
        if endpoint:
            frame = first_visits(frame)
            outcome, measure = Risk(endpoint.since_visit, _horizon(frame[endpoint.time])), RISK
            of_outcome = ingredients_of(Outcome(column=name), measured)
        else:
            values, outcome = cohort.columns[name], user_column(name)
            measure = PREVALENCE if values.dropna().isin([0, 1]).all() else MEAN
            entry = next(each for each in [*study.diseases, *study.outcomes] if each.column == name)
            of_outcome = ingredients_of(entry, measured, markers_equal_to(values, cohort.measured))
        chapters: list[AdjustedChapter] = ["exposure", "mortality" if endpoint else "health"]
        models = [nested_models(cohort, each, exposure, but=[name])[-1] for each in chapters]
        covariates = list(dict.fromkeys(each for model in models for each in model.names))
        design = design_of(replace(cohort, people=frame), exposure)
        columns = [exposure.term, "age", "sex", *map(user_column, covariates)]
        rows = outcome_sample(frame, outcome, columns, design).rows.astype({"sex": "category"})
        ingredients = {exposure.name: exposure_ingredients(exposure, measured), name: of_outcome}
        return cls(exposure, name, outcome, measure, rows, design, covariates, ingredients)

    @property
    def adjust(self) -> Adjusters:
        """What the models of acceleration and of the outcome both adjust for."""
        return [AGE_BY_SEX, *map(user_column, self.covariates)]


def _horizon(years: pd.Series) -> float:
    """Whole years where follow-up allows, and otherwise a time of one significant figure."""
    reached = min(years[years > 0].quantile(1 - FOLLOWED_BEYOND), LONGEST_HORIZON)
    step = min(10 ** np.floor(np.log10(reached)), 1)
    return round(float(np.floor(reached / step) * step), 10)
