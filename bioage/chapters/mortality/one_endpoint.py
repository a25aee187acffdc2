"""Which analyses are run for an endpoint, and on which clocks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.mortality import curves, hazards, rates, risk_factors
from bioage.chapters.mortality.discrimination import Discrimination
from bioage.chapters.mortality.exposures import exposure_tables
from bioage.chapters.mortality.followed import Acceleration, Followed
from bioage.chapters.mortality.hazards import labelled
from bioage.chapters.mortality.subgroups import subgroup_ratios
from bioage.chapters.mortality.tables import Tables
from bioage.chapters.mortality.tasks import run_tasks
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.ingredients import ingredients_of
from bioage.clocks.published.formulas import PHENOAGE
from bioage.clocks.scores import Scores
from bioage.cohort.endpoint import Endpoint
from bioage.cohort.frames import subgroup_levels
from bioage.stats.terms import FEWEST_EVENTS
from bioage.study.questions import Outcome


@dataclass(frozen=True)
class ChapterClocks:
    """The clocks of this chapter.

    leading: the headline and those trained on death, which get every analysis.
    compared: those, and the clocks beside them.
    systems: the systems' ages, which get the last model alone.
    accelerations: those of them all, by name.
    """

    leading: list[Scores]
    compared: list[Scores]
    systems: list[Scores]
    accelerations: dict[str, Acceleration]


def endpoint_result(followed: Followed, chosen: ChapterClocks, clocks: ClockSet) -> ChapterResult:
    """Return one endpoint's rows of every table."""
    cohort = followed.cohort
    # Every clock is judged on the main endpoint and on death, and the leading ones on the rest.
    is_main = followed.endpoint in (cohort.endpoints[0], cohort.death)
    judged = chosen.compared if is_main else chosen.leading
    parts = [{"follow_up": rates.follow_up_summary(followed)}]
    parts += run_tasks(
        clocks, "Fitting hazard models", _model_tasks(followed, chosen, judged, clocks)
    )
    parts.append(_discrimination(followed, judged, clocks))
    if is_main and len((factors := risk_factors.risk_factors(followed)).columns):
        table = risk_factors.against_risk_factors(followed, clocks, factors, chosen.leading)
        parts.append({"against_risk_factors": table})
    filled = [{name: table for name, table in part.items() if len(table)} for part in parts]
    return ChapterResult.joined([ChapterResult(tables) for tables in filled])


def _model_tasks(
    followed: Followed, chosen: ChapterClocks, judged: list[Scores], clocks: ClockSet
) -> list[Callable[[], Tables]]:
    cohort, endpoint, people = followed.cohort, followed.endpoint, followed.portable()
    leading, compared, systems, tested = (
        [chosen.accelerations[each.name] for each in listed]
        for listed in (chosen.leading, chosen.compared, chosen.systems, judged)
    )
    tasks: list[Callable[[], Tables]] = []

    def add(table: str, analysis: Callable[..., pd.DataFrame], *arguments: Any) -> None:
        tasks.append(partial(_as_tables, table, analysis, people, *arguments))

    for acceleration in [*compared, *_without_ingredients(endpoint, clocks)]:
        add("hazard_ratios", hazards.nested_ratios, acceleration)
    for acceleration in systems:
        add("hazard_ratios", hazards.last_model_ratios, acceleration)
    for acceleration in tested:
        add("proportional_hazards", hazards.proportionality, acceleration)
    for acceleration in leading if followed.rows[endpoint.event].sum() >= FEWEST_EVENTS else []:
        tasks += [
            partial(each, people, acceleration) for each in (_by_quartile, hazards.spline_ratios)
        ]
    for name in cohort.study.subgroups:
        add("hazard_subgroups", subgroup_ratios, leading[0], name, subgroup_levels(cohort, name))
    for exposure in filter(None, [*cohort.exposures, cohort.arm]):
        exposed = Followed.of(cohort, endpoint, exposure).portable()
        tasks.append(partial(exposure_tables, exposed, exposure, leading[0]))
    return tasks


def _as_tables(table: str, analysis: Callable[..., pd.DataFrame], *arguments: Any) -> Tables:
    return {table: analysis(*arguments)}


def _without_ingredients(endpoint: Endpoint, clocks: ClockSet) -> list[Acceleration]:
    """The headline without the markers that diagnose the endpoint, if it uses any."""
    cohort, headline = clocks.cohort, clocks.headline
    markers = ingredients_of(Outcome(column=endpoint.label), list(cohort.measured))
    scores = clocks.without(headline, markers, endpoint.label)
    return [] if scores is None or scores is headline else [Acceleration.of(cohort, scores)]


def _by_quartile(followed: Followed, acceleration: Acceleration) -> Tables:
    in_quartiles = acceleration.in_quartiles(followed)
    if in_quartiles.rows.empty:
        return {}
    tables = {
        "hazard_ratios": hazards.quartile_ratios(in_quartiles, acceleration),
        "quartile_rates": rates.quartile_rates(in_quartiles),
        "survival_curves": curves.quartile_curves(in_quartiles),
        "restricted_means": curves.quartile_means(in_quartiles),
    }
    return {name: labelled(table, followed, acceleration) for name, table in tables.items()}


def _discrimination(followed: Followed, judged: list[Scores], clocks: ClockSet) -> Tables:
    found = Discrimination(followed, clocks, judged)
    tables = {
        "mortality": found.gains(),
        "clock_pairs": found.pairs(judged[0].name),
        "time_dependent_auc": found.aucs(),
    }
    # PhenoAge is the field's usual comparator, so every clock is set against it too.
    if PHENOAGE.name in found.risks and len(judged) > 1:
        table = found.pairs(PHENOAGE.name).drop(columns="against")
        tables["against_phenoage"] = table.assign(deaths=table["events"])
    return tables
