"""Biological age against body shape, disease and the study's other outcomes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.health import overfitting
from bioage.chapters.health.associations import associations, joined_with_q_values
from bioage.chapters.health.circularity import Omission, omissions
from bioage.chapters.health.outcomes import HealthOutcome, health_frame, outcomes_of
from bioage.chapters.health.tables import ADJUSTED, AGE_AND_SEX, AMONG, COUNT, CRUDE, UNLIMITED
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.scores import LIMIT_IN_SDS, Scores
from bioage.cohort.frames import design_of, nested_models
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.tables.census import Census

MANY_UNKNOWN = 0.2  # A share of participants.
# A clock, the outcomes that it is set against, and the models to fit.
Task = tuple[Scores, Sequence[HealthOutcome], Sequence[str]]


def analyse(cohort: Cohort, clocks: ClockSet) -> ChapterResult:
    """Returns every clock's associations, with checks of circularity for those concluded from."""
    frame, outcomes = health_frame(cohort), outcomes_of(cohort)
    headline, on_death, leading = clocks.headline, clocks.trained_on_death, clocks.leading
    omitted = {scores.name: omissions(clocks, scores, outcomes) for scores in leading}
    others = [scores for scores in clocks.beside if scores.name not in omitted]
    # Yang et al.'s clocks cost as much again as the stack, so they come only with it.
    has_yang = any(s.clock.needs_training and not s.clock.takes_age for s in clocks.all)
    yang = list(clocks.paper.scores.values()) if has_yang else []

    tasks = [
        *(task for scores in leading for task in _in_full(scores, outcomes, omitted[scores.name])),
        *((scores, outcomes, [CRUDE, AGE_AND_SEX, ADJUSTED]) for scores in yang),
        *((scores, outcomes, [AGE_AND_SEX, ADJUSTED]) for scores in others),
        *(
            (scores, outcomes, [ADJUSTED])
            for scores in _in_pairs(headline, [*leading[1:], *others])
        ),
    ]
    fitted = clocks.runner.workers.map(
        associations,
        [(cohort, _light(scores), *rest) for scores, *rest in tasks],
        "Fitting the health regressions",
    )
    limited = {"clock": headline.name, "n_people": frame["id"][headline.limited].nunique()}
    tables = {
        "associations": joined_with_q_values(fitted),
        "health_limited": pd.DataFrame([limited]),
    }
    grouped = [outcome for outcome in outcomes if outcome.has_groups]
    if described := _describable(cohort, grouped):
        scored = frame.assign(predicted=headline.predicted).dropna(subset="predicted")
        tables["health_groups"] = _groups(scored, described)
    if grouped and yang:
        tables["overfitting_errors"] = overfitting.errors_by_split(clocks)
        tables["overfitting_change"] = overfitting.change_from_stk_ba(clocks, grouped)

    facts = _facts(cohort, outcomes, omitted) | {
        "headline": headline.name,
        "trained_on_death": on_death and on_death.name,
        "beside": [scores.name for scores in [*leading[1:], *others]],
        "markers_unknown": not headline.clock.markers,
    }
    cautions: list[str] = []
    if omitted[headline.name]:
        cautions.append(message("health", "circular"))
    if (
        any(outcome.name == COUNT for outcome in outcomes)
        and frame[COUNT].isna().mean() > MANY_UNKNOWN
    ):
        cautions.append(message("health", "many_unknown", share=MANY_UNKNOWN))
    return ChapterResult(tables, facts, skipped=_left_out(outcomes, has_yang), cautions=cautions)


def _in_full(
    scores: Scores, outcomes: list[HealthOutcome], omitted: list[Omission]
) -> Iterator[Task]:
    """Every model, for a clock and for each version of it that lacks an outcome's markers."""
    versions = [(each.scores, each.outcomes) for each in omitted if each.scores]
    for version, its_outcomes in [(scores, outcomes), *versions]:
        sensitivity = [UNLIMITED] if version.limited.any() else []
        yield version, its_outcomes, [*outcomes[0].models, *sensitivity]


def _in_pairs(headline: Scores, others: list[Scores]) -> Iterator[Scores]:
    """Each clock of a pair among the people whom both score, where that is not all of its own."""
    for other in others:
        for scores, partner in ((headline, other), (other, headline)):
            both = scores.predicted.where(partner.predicted.notna())
            if both.count() < scores.predicted.count():
                clock = replace(scores.clock, name=scores.name + AMONG + partner.name)
                yield replace(scores, clock=clock, predicted=both)


def _light(scores: Scores) -> Scores:
    """The scores without the fitted models, which a worker does not need."""
    clock = replace(scores.clock, score=None, train=None, systems=())
    return replace(scores, clock=clock, by_products={})


def _describable(cohort: Cohort, grouped: list[HealthOutcome]) -> list[HealthOutcome]:
    """The sizes of the groups add up to every disease's cases, and so would reveal a rare one's."""
    census = Census.of(cohort)
    diseases = [each for entry in cohort.study.diseases for each in census.named(entry.column)]
    has_rare = any(census.levels_in(census.small, disease) for disease in diseases)
    return [outcome for outcome in grouped if not (has_rare and outcome.name == COUNT)]


def _groups(frame: pd.DataFrame, outcomes: list[HealthOutcome]) -> pd.DataFrame:
    """The size and unweighted means of each quintile, and of each number of diseases."""
    tables = {
        outcome.name: frame.groupby(frame[outcome.group_column].astype("str").rename("level")).agg(
            n=("id", "size"),
            n_people=("id", "nunique"),
            mean=(outcome.column, "mean"),
            mean_age=("age", "mean"),
            mean_biological_age=("predicted", "mean"),
        )
        for outcome in outcomes
    }
    return pd.concat(tables, names=["outcome"]).reset_index()


def _facts(
    cohort: Cohort, outcomes: list[HealthOutcome], omitted: dict[str, list[Omission]]
) -> dict[str, Any]:
    design, nested = design_of(cohort), nested_models(cohort, "health")
    return {
        "outcomes": {each.name: each.kind for each in outcomes},
        "columns": {each.name: each.study_column for each in outcomes if each.study_column},
        "omitted": {
            clock: {
                outcome.name: {"markers": list(each.markers), "possible": each.scores is not None}
                for each in its_omissions
                for outcome in each.outcomes
            }
            for clock, its_omissions in omitted.items()
        },
        "no_known_ingredients": [each.name for each in outcomes if not each.ingredients],
        "models": [list(model.names) for model in nested],
        "adjusted_for_bmi": any("bmi" in each.models[ADJUSTED] for each in outcomes),
        "survey": design.is_survey or bool(design.weight),
        "clustered": bool(design.cluster),
        "limit_in_sds": LIMIT_IN_SDS,
    }


def _left_out(outcomes: list[HealthOutcome], has_yang: bool) -> list[str]:
    kinds = {outcome.kind for outcome in outcomes}
    has_run = {
        "body_shape": "body shape" in kinds,
        "count": "count" in kinds,
        "diseases": bool(kinds & {"disease", "binary", "continuous"}),
        "overfitting": has_yang and bool(kinds & {"body shape", "count"}),
    }
    return [name for name, ran in has_run.items() if not ran]
