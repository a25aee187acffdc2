"""Splits each exposure's association with each outcome into a direct and an indirect part."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.clock_choice import ClockChoice
from bioage.chapters.mediation import tables
from bioage.chapters.mediation.pathway import FOLLOWED_BEYOND, LONGEST_HORIZON, Pathway
from bioage.chapters.per_sd import acceleration_sd
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.labels import WITHOUT
from bioage.clocks.scores import Scores
from bioage.cohort.frames import analysis_frame
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.stats.cox import fit_cox
from bioage.stats.describe import weighted_sd
from bioage.stats.fit import Fit
from bioage.stats.mediation import Risk, mediate
from bioage.stats.ranks import q_values
from bioage.stats.regression import fit_regression
from bioage.stats.terms import Interaction, Terms
from bioage.tables.shape import ResultTable

ACCELERATION = "acceleration"
_OF_ACCELERATION = {
    tables.RISK: "hazard_ratio",
    tables.PREVALENCE: "odds_ratio",
    tables.MEAN: tables.MEAN,
}


def analyse(cohort: Cohort, clocks: ClockSet) -> ChapterResult:
    """Return the effects under each clock, and the two paths under the clock that leads."""
    frame, paths = analysis_frame(cohort), []
    effects: list[pd.DataFrame] = []
    cautions: list[str] = []
    pathways: list[dict[str, Any]] = []
    for exposure, name in product(cohort.exposures, dict.fromkeys(cohort.study.mediation)):
        if name == exposure.name:
            continue
        pathway = Pathway.of(cohort, frame, exposure, name)
        choice = _clock_choice(clocks, pathway)
        # Clocks that the study didn't ask for are left out, as each costs several models.
        by_clock = {
            scores.name: _effects(pathway, scores, clocks.headline)
            for scores in (choice.all if cohort.study.clocks else choice.main)
        }
        effects += by_clock.values()
        paths.append(_paths(cohort, pathway, choice.leading, by_clock[choice.leading.name]))
        described = {"exposure": exposure.name, "outcome": name, "covariates": pathway.covariates}
        pathways.append(described | choice.facts)
        if choice.leading.name in choice.circular:
            names = {"exposure": exposure.label, "outcome": name}
            cautions.append(message("mediation", "circular", **names))
    if not pathways:
        return ChapterResult(needs={"mediation": message("mediation", "no_exposure")})
    found = {
        "mediation": _stacked(tables.MEDIATION, effects, family="effect"),
        "mediation_paths": _stacked(tables.PATHS, paths, family="path"),
    }
    facts = {
        "pathways": pathways,
        "longest_horizon": LONGEST_HORIZON,
        "followed_beyond": FOLLOWED_BEYOND,
    }
    return ChapterResult(found, facts, cautions=cautions)


def _clock_choice(clocks: ClockSet, pathway: Pathway) -> ClockChoice:
    subjects = [name for name, markers in pathway.ingredients.items() if markers]
    markers = frozenset[str]().union(*pathway.ingredients.values())
    return ClockChoice.of(clocks, markers, " and ".join(subjects))


def _effects(pathway: Pathway, scores: Scores, headline: Scores) -> pd.DataFrame:
    """An amount is doubled if it is on a log scale, and otherwise raised by one SD."""
    exposure, outcome, sd = pathway.exposure, pathway.outcome, np.nan
    is_per_sd = exposure.is_continuous and exposure.scale != "log2"
    if is_per_sd:
        sample = pathway.design.sample(_scored(pathway, headline), [exposure.term, ACCELERATION])
        sd = weighted_sd(sample.values(exposure.term), sample.weights)
    rows, size = _scored(pathway, scores), sd if is_per_sd else 1
    table = mediate(
        rows, exposure.term, ACCELERATION, outcome, pathway.adjust, pathway.design, size
    )
    return table.assign(
        exposure=exposure.name,
        clock=scores.name,
        outcome=pathway.name,
        term=table["level"].replace("", tables.SD if is_per_sd else tables.DOUBLING),
        measure=np.where(table["effect"].eq("proportion"), "proportion", pathway.measure),
        horizon=outcome.horizon if isinstance(outcome, Risk) else np.nan,
        sd=sd,
    )


def _paths(cohort: Cohort, pathway: Pathway, scores: Scores, effects: pd.DataFrame) -> pd.DataFrame:
    """The two regressions behind the indirect effect, and the test of their interaction."""
    rows, term = _scored(pathway, scores), pathway.exposure.term
    totals = effects[effects["effect"].eq("total")]
    first = fit_regression(rows, ACCELERATION, term, pathway.adjust, pathway.design)
    to_acceleration = first.contrasts(np.diag(totals["sd"].fillna(1))).assign(
        term=totals["term"].to_numpy(), path=tables.TO_ACCELERATION, measure="gap_years"
    )
    together = Interaction(ACCELERATION, term)
    second = _outcome_fit(pathway, rows, ACCELERATION)
    to_outcome = second.contrasts([acceleration_sd(cohort, scores)]).assign(
        term=tables.SD,
        path=tables.TO_OUTCOME,
        measure=_OF_ACCELERATION[pathway.measure],
        p_interaction=_outcome_fit(pathway, rows, [ACCELERATION, together]).joint_test(together).p,
    )
    shared = totals.filter(["exposure", "clock", "outcome", "n_people", "events"]).iloc[0]
    return pd.concat([to_acceleration, to_outcome]).assign(**shared)


def _outcome_fit(pathway: Pathway, rows: pd.DataFrame, terms: Terms) -> Fit:
    adjust, outcome = [*pathway.adjust, pathway.exposure.term], pathway.outcome
    if isinstance(outcome, Risk):
        return fit_cox(rows, outcome.follow_up, terms, adjust, pathway.design)
    if pathway.measure == tables.PREVALENCE:
        return fit_regression(rows, outcome, terms, adjust, pathway.design, "logistic")
    return fit_regression(rows, outcome, terms, adjust, pathway.design)


def _scored(pathway: Pathway, scores: Scores) -> pd.DataFrame:
    return pathway.rows.assign(**{ACCELERATION: scores.acceleration.loc[pathway.rows.index]})


def _stacked(shape: ResultTable, parts: list[pd.DataFrame], family: str) -> pd.DataFrame:
    """A family of tests is one effect or path under one clock, with or without any markers."""
    table = pd.concat(parts, ignore_index=True)
    clock = table["clock"].str.partition(WITHOUT)[0]
    table["q"] = table["p"].groupby([clock, table[family]]).transform(q_values)
    if "effect" in table:  # A proportion's test is that of the indirect effect above it.
        is_proportion = table["effect"].eq("proportion") & table["p"].notna()
        table["q"] = table["q"].mask(is_proportion, table["q"].shift())
    order = [*shape.keys, *shape.statistics, *shape.counts, *shape.shares, *shape.text]
    return table.reindex(columns=order)
