"""Hazard ratios of acceleration, for any cohort and any clock's predictions."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioage.cohort.frames import analysis_frame, covariates, design_of, first_visits
from bioage.cohort.model import Cohort
from bioage.stats.cox import fit_cox, proportional_hazards
from bioage.stats.design import Design
from bioage.stats.follow_up import FollowUp
from bioage.stats.ranks import q_values
from bioage.stats.terms import AGE, Adjusters

AGE_AND_SEX: Adjusters = ("sex", AGE)
DEATH = FollowUp("time", "event")
EARLY_YEARS = 2
NOT_IN_YEARS = {"dysregulation"}
_COLUMNS = ["estimate", "ci_low", "ci_high", "se", "p", "q", "n", "deaths", "sd", "note"]


@dataclass(frozen=True)
class Model:
    """after: only people followed for longer than this many years."""

    adjust: Adjusters = AGE_AND_SEX
    after: float = -np.inf


def followed(cohort: Cohort) -> pd.DataFrame:
    """Each person's first visit, if it has follow-up and a weight, under the cohort's own index.

    Nobody can have died before a later visit, so counting it too would add immortal time.
    """
    first = first_visits(analysis_frame(cohort))
    return first.loc[design_of(cohort).sample(first, DEATH.columns).rows.index]


def follow_up_design(cohort: Cohort) -> Design:
    """The design of one row a person."""
    return Design.of(first_visits(cohort.people), cohort.sampling_units)


def models_of(cohort: Cohort) -> dict[str, Model]:
    """`age_sex`; `adjusted`, if the study has more to adjust for; and the fuller one, `late`."""
    further = [*(["exposure"] if cohort.study.exposure else []), *covariates(cohort, "mortality")]
    fullest = [*AGE_AND_SEX, *further]
    adjusted = {"adjusted": Model(fullest)} if further else {}
    return {"age_sex": Model()} | adjusted | {"late": Model(fullest, after=EARLY_YEARS)}


def hazard_ratios(
    cohort: Cohort, accelerations: Mapping[str, pd.Series], people: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Each clock's hazard ratio for death under each of the cohort's models.

    accelerations: by clock, with the cohort's index. people: some rows of `followed(cohort)`.
    Key: `clock, model, per`. `per` is `year` or `sd`, and a clock has one SD in all models.
    """
    people = followed(cohort) if people is None else people
    design, models = follow_up_design(cohort), models_of(cohort)
    table = pd.concat(
        [
            hazard_ratio(people.assign(acceleration=values), design, model).assign(
                clock=clock, model=name
            )
            for clock, values in accelerations.items()
            for name, model in models.items()
        ],
        ignore_index=True,
    )
    table["q"] = table.groupby("per")["p"].transform(q_values)
    meaningless = table["clock"].isin(NOT_IN_YEARS) & table["per"].eq("year")
    return table.loc[~meaningless, ["clock", "model", "per", *_COLUMNS]].reset_index(drop=True)


def hazard_ratio(people: pd.DataFrame, design: Design, model: Model) -> pd.DataFrame:
    """One Cox model of the column `acceleration`: a row per `year`, then one per `sd`."""
    sd = _standard_deviation(people, design)
    fit = fit_cox(people[people["time"] > model.after], DEATH, "acceleration", model.adjust, design)
    rows = fit.contrasts([[1.0], [sd]])
    return rows.assign(per=["year", "sd"], deaths=fit.extras["events"], sd=sd)


def proportionality(
    people: pd.DataFrame, accelerations: Mapping[str, pd.Series], design: Design
) -> pd.DataFrame:
    """Whether each clock's hazard ratio, at equal age and sex, changes during follow-up."""
    tests = [
        proportional_hazards(
            people.assign(acceleration=values), DEATH, "acceleration", AGE_AND_SEX, design
        ).assign(clock=clock)
        for clock, values in accelerations.items()
    ]
    table = pd.concat(tests, ignore_index=True)
    return table.assign(q=q_values(table["p"]))[["clock", "n", "statistic", "p", "q", "note"]]


def _standard_deviation(people: pd.DataFrame, design: Design) -> float:
    sample = design.sample(people, ["acceleration"])
    if sample.n < 2:
        return np.nan
    return float(np.sqrt(np.cov(sample.values("acceleration"), aweights=sample.weights)))
