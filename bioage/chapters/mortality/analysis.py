"""Does age acceleration foretell each endpoint, and which clock foretells it best?"""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.headline import reported_clock
from bioage.chapters.mortality import curves, hazards, rates, risk_factors
from bioage.chapters.mortality.calibration import calibration
from bioage.chapters.mortality.discrimination import Discrimination
from bioage.chapters.mortality.exposures import exposure_tables
from bioage.chapters.mortality.followed import Acceleration, Followed, exposure_adjusted_for
from bioage.chapters.mortality.hazards import labelled, with_q_values
from bioage.chapters.mortality.risk_scores import SHAPES, risk_folds
from bioage.chapters.mortality.subgroups import subgroup_ratios
from bioage.clocks import mortality
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.ingredients import ingredients_of
from bioage.clocks.published.formulas import PHENOAGE
from bioage.clocks.scores import Scores
from bioage.cohort.endpoint import Endpoint
from bioage.cohort.frames import first_visits, nested_models
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.stats.ranks import q_values
from bioage.stats.terms import FEWEST_EVENTS
from bioage.study.questions import Outcome

FEW_EVENTS = 100
LEAST_SHARE_FOLLOWED, LEAST_SHARE_COMPLETE = 0.9, 0.75
type Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class ChapterClocks:
    """The clocks of this chapter.

    leading: the headline and those trained on death, which get every analysis.
    compared: those, and the clocks beside them.
    systems: the systems' ages, which get the last model alone.
    """

    leading: list[Acceleration]
    compared: list[Acceleration]
    systems: list[Acceleration]


def analyse(cohort: Cohort, clocks: ClockSet) -> ChapterResult:
    """Return every endpoint's results, with the first endpoint and the headline clock first."""
    trained = _mortality_clock(cohort, clocks)
    chosen = _chapter_clocks(cohort, clocks, trained.scores)
    followed = [Followed.of(cohort, endpoint) for endpoint in cohort.endpoints]
    parts = [trained, *(_endpoint_result(each, chosen, clocks) for each in followed)]
    result = ChapterResult.joined(parts)
    result.tables = {name: _with_q_values(table) for name, table in result.tables.items()}
    result.facts |= _facts(followed[0], chosen, clocks)
    result.cautions += _cautions(followed[0])

    if "survival_curves" not in result.tables:
        result.needs["curves"] = message("mortality", "too_few_for_curves")
    optional = {
        "subgroups": "hazard_subgroups",
        "exposures": "exposure_hazards",
        "risk_factors": "against_risk_factors",
    }
    result.skipped += [name for name, table in optional.items() if table not in result.tables]
    return result


def _mortality_clock(cohort: Cohort, clocks: ClockSet) -> ChapterResult:
    """The cohort's own clock and its calibration, where the study names it or trains others."""
    is_named = mortality.MORTALITY in [clocks.headline_clock, *clocks.clocks_beside]
    if cohort.death is None or not (is_named or clocks.headline_clock.needs_training):
        return ChapterResult(skipped=["clock", "calibration"])
    if obstacle := mortality.obstacle(cohort):
        need = message("mortality", f"clock_{obstacle}", fewest=mortality.FEWEST_TRAINING_DEATHS)
        return ChapterResult(needs={"clock": need}, skipped=["calibration"])
    scores = clocks.get(mortality.MORTALITY)
    result = ChapterResult(facts={"mortality_clock": reported_clock(scores)}, scores=[scores])
    risks = scores.by_products["risks"]
    table = calibration(Followed.of(cohort, cohort.death), risks)
    if table.empty:
        result.needs["calibration"] = message("mortality", "too_short", years=min(risks.columns))
    else:
        result.tables["mortality_calibration"] = table
    return result


def _chapter_clocks(cohort: Cohort, clocks: ClockSet, trained: list[Scores]) -> ChapterClocks:
    leading = [each for each in (clocks.headline, clocks.trained_on_death, *trained) if each]
    compared = {each.name: Acceleration.of(cohort, each) for each in [*leading, *clocks.beside]}
    return ChapterClocks(
        [compared[name] for name in dict.fromkeys(each.name for each in leading)],
        list(compared.values()),
        [Acceleration.of(cohort, each) for each in clocks.systems],
    )


def _endpoint_result(followed: Followed, chosen: ChapterClocks, clocks: ClockSet) -> ChapterResult:
    cohort, endpoint, headline = followed.cohort, followed.endpoint, chosen.leading[0]
    parts: list[Tables] = [{"follow_up": rates.follow_up_summary(followed)}]
    for acceleration in [*chosen.compared, *_without_ingredients(endpoint, chosen, clocks)]:
        parts.append({"hazard_ratios": hazards.nested_ratios(followed, acceleration)})
        if acceleration in chosen.leading:
            parts += _by_level_of_acceleration(followed, acceleration)
    for acceleration in chosen.systems:
        parts.append({"hazard_ratios": hazards.last_model_ratios(followed, acceleration)})

    # Every clock is judged on the main endpoint and on death, and the leading ones on the rest.
    is_main = endpoint in (cohort.endpoints[0], cohort.death)
    judged = chosen.compared if is_main else chosen.leading
    parts += [{"proportional_hazards": hazards.proportionality(followed, each)} for each in judged]
    parts.append(_discrimination(followed, [each.scores for each in judged], clocks))
    if is_main and len((factors := risk_factors.risk_factors(followed)).columns):
        leading = [each.scores for each in chosen.leading]
        table = risk_factors.against_risk_factors(followed, clocks, factors, leading)
        parts.append({"against_risk_factors": table})

    for name in cohort.study.subgroups:
        parts.append({"hazard_subgroups": subgroup_ratios(followed, headline, name)})
    for exposure in filter(None, [*cohort.exposures, cohort.arm]):
        parts.append(exposure_tables(Followed.of(cohort, endpoint, exposure), exposure, headline))
    filled = [{name: table for name, table in part.items() if len(table)} for part in parts]
    return ChapterResult.joined([ChapterResult(tables) for tables in filled])


def _without_ingredients(
    endpoint: Endpoint, chosen: ChapterClocks, clocks: ClockSet
) -> list[Acceleration]:
    """The headline without the markers that diagnose the endpoint, if it uses any."""
    cohort, headline = clocks.cohort, chosen.leading[0].scores
    markers = ingredients_of(Outcome(column=endpoint.label), list(cohort.measured))
    scores = clocks.without(headline, markers, endpoint.label)
    return [] if scores is None or scores is headline else [Acceleration.of(cohort, scores)]


def _by_level_of_acceleration(followed: Followed, acceleration: Acceleration) -> list[Tables]:
    if followed.rows[followed.endpoint.event].sum() < FEWEST_EVENTS:
        return []
    in_quartiles = acceleration.in_quartiles(followed)
    if in_quartiles.rows.empty:
        return []
    described = {
        "quartile_rates": rates.quartile_rates(in_quartiles),
        "survival_curves": curves.quartile_curves(in_quartiles),
        "restricted_means": curves.quartile_means(in_quartiles),
    }
    return [
        {"hazard_ratios": hazards.quartile_ratios(in_quartiles, acceleration)},
        hazards.spline_ratios(followed, acceleration),
        {name: labelled(table, followed, acceleration) for name, table in described.items()},
    ]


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


def _with_q_values(table: pd.DataFrame) -> pd.DataFrame:
    """Each family of tests spans the endpoints."""
    for p, q in {"p": "q", "c_gain_p": "c_gain_q"}.items():
        table = with_q_values(table, p, q) if p in table else table
    if "subgroup" in table:
        tests = table.drop_duplicates(["endpoint", "subgroup"])["p_interaction"]
        first_rows = pd.Series(q_values(tests), tests.index).reindex(table.index)
        by_test = first_rows.groupby([table["endpoint"], table["subgroup"]])
        table = table.assign(q_interaction=by_test.transform("first"))
    return table


def _facts(first: Followed, chosen: ChapterClocks, clocks: ClockSet) -> dict[str, Any]:
    cohort, exposure = first.cohort, exposure_adjusted_for(first.cohort)
    covariates = [model.names for model in nested_models(cohort, "mortality", exposure)]
    if exposure:
        covariates = [(), (exposure.name, *covariates[-1])]
    names = {each.scores.name: each.scores.clock for each in [*chosen.compared, *chosen.systems]}
    return {
        "leading": [each.scores.name for each in chosen.leading],
        "clocks": [each.scores.name for each in chosen.compared],
        "systems": [each.scores.name for each in chosen.systems],
        "trained_on_death": [name for name, clock in names.items() if clock.trained_on == "death"],
        "trained_here": [name for name, clock in names.items() if clock.needs_training],
        "in_years": [name for name, clock in names.items() if clock.in_years],
        "models": dict(zip(first.models, map(list, covariates), strict=True)),
        "risk_factors": list(risk_factors.risk_factors(first).columns),
        "early_years": hazards.EARLY_YEARS,
        "folds": risk_folds(clocks).count,
        "spline_df": SHAPES["spline"],
    }


def _cautions(first: Followed) -> list[str]:
    cohort, endpoint = first.cohort, first.endpoint
    visits = first_visits(cohort.people)
    at_risk = len(visits) - (visits[endpoint.prevalent].sum() if endpoint.prevalent else 0)
    applies = {
        "many_not_followed": len(first.rows) < LEAST_SHARE_FOLLOWED * at_risk,
        "many_lack_covariates": len(first.complete().rows) < LEAST_SHARE_COMPLETE * len(first.rows),
        "few_events": first.rows[endpoint.event].sum() < FEW_EVENTS,
    }
    values = {"endpoint": endpoint.label, "few": FEW_EVENTS}
    return [message("mortality", name, **values) for name, holds in applies.items() if holds]
