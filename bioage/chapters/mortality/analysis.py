"""Does age acceleration foretell each endpoint, and which clock foretells it best?"""

from typing import Any

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.headline import reported_clock
from bioage.chapters.mortality import hazards, risk_factors
from bioage.chapters.mortality.calibration import calibration_table
from bioage.chapters.mortality.followed import Acceleration, Followed, exposure_adjusted_for
from bioage.chapters.mortality.hazards import with_hazard_q_values
from bioage.chapters.mortality.one_endpoint import ChapterClocks, endpoint_result
from bioage.chapters.mortality.rates import without_telling_sums
from bioage.chapters.mortality.risk_scores import SHAPES, risk_folds
from bioage.clocks import mortality
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.scores import Scores, each_once
from bioage.cohort.frames import first_visits, nested_models
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.stats.ranks import q_values

FEW_EVENTS = 100
LEAST_SHARE_FOLLOWED, LEAST_SHARE_COMPLETE = 0.9, 0.75


def analyse(cohort: Cohort, clocks: ClockSet) -> ChapterResult:
    """Return every endpoint's results, with the first endpoint and the headline clock first."""
    trained = _mortality_clock(cohort, clocks)
    chosen = _chapter_clocks(clocks, trained.scores)
    followed = [Followed.of(cohort, endpoint) for endpoint in cohort.endpoints]
    parts = [trained, *(endpoint_result(each, chosen, clocks) for each in followed)]
    result = ChapterResult.joined(parts)
    result.tables = {name: _with_q_values(table) for name, table in result.tables.items()}
    result.tables = without_telling_sums(result.tables, cohort)
    result.facts |= _facts(followed[0], chosen, clocks)
    result.facts["visit_timing"] = {each.endpoint.label: _visit_timing(each) for each in followed}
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
    table = calibration_table(Followed.of(cohort, cohort.death), risks)
    if table.empty:
        result.needs["calibration"] = message("mortality", "too_short", years=min(risks.columns))
    else:
        result.tables["mortality_calibration"] = table
    return result


def _chapter_clocks(clocks: ClockSet, trained: list[Scores]) -> ChapterClocks:
    leading = each_once([*clocks.leading, *trained])
    compared = each_once([*leading, *clocks.beside])
    systems = clocks.systems
    accelerations = {
        each.name: Acceleration.of(clocks.cohort, each) for each in [*compared, *systems]
    }
    return ChapterClocks(leading, compared, systems, accelerations)


def _with_q_values(table: pd.DataFrame) -> pd.DataFrame:
    """Each family of tests spans the endpoints."""
    for p, q in {"p": "q", "c_gain_p": "c_gain_q"}.items():
        table = with_hazard_q_values(table, p, q) if p in table else table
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
    names = {each.name: each.clock for each in [*chosen.compared, *chosen.systems]}
    return {
        "leading": [each.name for each in chosen.leading],
        "clocks": [each.name for each in chosen.compared],
        "systems": [each.name for each in chosen.systems],
        "trained_on_death": [name for name, clock in names.items() if clock.trained_on == "death"],
        "trained_here": [name for name, clock in names.items() if clock.needs_training],
        "in_years": [name for name, clock in names.items() if clock.in_years],
        "models": dict(zip(first.models, map(list, covariates), strict=True)),
        "risk_factors": list(risk_factors.risk_factors(first).columns),
        "early_years": hazards.EARLY_YEARS,
        "folds": risk_folds(clocks).count,
        "spline_df": SHAPES["spline"],
    }


def _visit_timing(followed: Followed) -> dict[str, bool]:
    """Whether any visit that is analysed came `before` the start of follow-up, or `after` it."""
    rows, endpoint = followed.rows, followed.endpoint
    waited = (rows[endpoint.age or endpoint.entry] - rows["age"]).round(6)
    return {"before": bool(waited.gt(0).any()), "after": bool(waited.lt(0).any())}


def _cautions(first: Followed) -> list[str]:
    cohort, endpoint = first.cohort, first.endpoint
    visits = first_visits(cohort.people)
    at_risk = len(visits) - (visits[endpoint.prevalent].sum() if endpoint.prevalent else 0)
    applies = {
        "many_not_followed": len(first.rows) < LEAST_SHARE_FOLLOWED * at_risk,
        "many_lack_covariates": len(first.complete().rows) < LEAST_SHARE_COMPLETE * len(first.rows),
        "few_events": first.rows[endpoint.event].sum() < FEW_EVENTS,
    }
    exposure, weight = exposure_adjusted_for(cohort), first.design.weight
    lacks_exposure = exposure is not None and first.rows[exposure.term].isna().any()
    details: dict[str, dict[str, Any]] = {
        "many_not_followed": {"or_weight": bool(weight and not visits[weight].gt(0).all())},
        "many_lack_covariates": {"exposure": exposure if lacks_exposure else None},
        "few_events": {"few": FEW_EVENTS},
    }
    return [
        message("mortality", name, endpoint=endpoint.label, **details[name])
        for name, holds in applies.items()
        if holds
    ]
