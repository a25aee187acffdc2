"""Every clock, frozen, in a second cohort."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.cohort.analysis import data_notes
from bioage.chapters.cohort.flow import participant_flow
from bioage.chapters.external import agreement, people, replication
from bioage.chapters.external.carried import Side, TwoCohorts, every_clock, in_each
from bioage.chapters.external.tables import EXTERNAL, HOME, TABLES
from bioage.chapters.health.outcomes import outcomes_of
from bioage.chapters.health.rows import outcome_label
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.scores import each_persons_ages
from bioage.clocks.training import Training
from bioage.cohort.model import Cohort
from bioage.documents.labels import Labels
from bioage.documents.templates import message
from bioage.reading.headers import key
from bioage.tables.withholding import Withholding


def analyse(cohort: Cohort, clocks: ClockSet) -> ChapterResult:
    """Return each clock's performance and associations in both cohorts, and the second's scores."""
    headline = clocks.headline.clock
    new = people.new_people(cohort, people.read_second_table(cohort), headline)
    external = people.within_training(new, headline)
    if need := people.too_few(external):
        return ChapterResult(needs={"external": need}, cautions=[message("external", "unused")])

    both, wanted = TwoCohorts(clocks, external), every_clock(clocks)
    home, abroad = sides = both.sides(wanted)
    tables = {"external_flow": participant_flow(external), "external_notes": data_notes(external)}
    tables |= _performance(both, sides)
    exposures = replication.shared_exposures(cohort, external)
    if outcomes_of(external):
        tables["external_associations"] = replication.health(both, sides)
    if exposures:
        tables["external_gaps"] = replication.gaps(both, home.scores)
    if labels := [endpoint.label for endpoint in external.endpoints]:
        tables["external_hazards"] = in_each(sides, partial(replication.hazards, labels=labels))

    repeated = {"health": "associations", "exposure": "gaps", "mortality": "hazards"}
    skipped = [name for name, table in repeated.items() if f"external_{table}" not in tables]
    nothing_repeated = len(skipped) == len(repeated)
    facts = _facts(clocks, abroad) | {
        "not_carried": [scores.name for scores in wanted if scores not in home.scores],
        "exposures": [
            {HOME: ours.name, EXTERNAL: theirs.name, "scale": ours.scale, "unit": ours.unit}
            | {"is_continuous": ours.is_continuous}
            for ours, theirs in exposures
        ],
    }
    return ChapterResult(
        _with_second_cohort_withheld(tables, external),
        facts,
        needs={"associations": message("external", "no_associations")} if nothing_repeated else {},
        skipped=skipped,
        cautions=_cautions(facts, cohort),
        private={"external_ages": each_persons_ages(external, abroad.scores).drop(columns="split")},
    )


def _performance(both: TwoCohorts, sides: tuple[Side, Side]) -> dict[str, pd.DataFrame]:
    clocks, external, headline = both.clocks, both.external, both.clocks.headline.clock
    trainings = {HOME: clocks, EXTERNAL: Training(external, clocks.runner, clocks.effort)}
    first = external.death or next(iter(external.endpoints), None)

    def performance(side: Side) -> pd.DataFrame:
        alike = (
            each for each in side.cohort.endpoints if first and key(each.label) == key(first.label)
        )
        return agreement.performance(side, next(alike, None), trainings[side.name])

    def headline_errors(side: Side) -> pd.DataFrame:
        return pd.DataFrame([agreement.errors_and_offset(side, side.scores[0])])

    tables = {
        "external_accuracy": in_each(sides, headline_errors),
        "external_clocks": in_each(sides, performance),
    }
    if headline.predicts_age:
        tables["external_calibration"] = in_each(sides, agreement.headline_calibration)
    if headline.markers:
        tables["external_shifts"] = agreement.marker_shifts(
            clocks.cohort, external, headline.markers
        )
    return tables


def _with_second_cohort_withheld(
    tables: Mapping[str, pd.DataFrame], external: Cohort
) -> dict[str, pd.DataFrame]:
    """The pipeline knows the first cohort's small groups, so the second's are withheld here."""
    is_home = {
        name: table["cohort"].eq(HOME) if "cohort" in table else pd.Series(False, table.index)
        for name, table in tables.items()
    }
    theirs = {name: table[~is_home[name]].reset_index(drop=True) for name, table in tables.items()}
    withheld = Withholding.of(external).apply(TABLES, theirs)
    return {
        name: pd.concat([table[is_home[name]], withheld[name]], ignore_index=True)
        for name, table in tables.items()
    }


def _facts(clocks: ClockSet, abroad: Side) -> dict[str, Any]:
    home, external, headline = clocks.cohort, abroad.cohort, clocks.headline.clock
    present, on_death = headline.markers_in(external.measured), clocks.trained_on_death
    return {
        "title": external.study.title if "title" in external.study.model_fields_set else None,
        "simulated": external.study.simulated,
        "same_file": external.data_hash == home.data_hash,
        "shared_people": any(s.excluded for s in external.flow if s.reason == people.shared_step()),
        "absent_markers": [
            name for name in headline.markers_in(home.measured) if name not in present
        ],
        "imputes": headline.imputes,
        "has_training_range": headline.training is not None,
        "predicts_age": headline.predicts_age,
        "clocks": [scores.name for scores in abroad.scores],
        "trained_on_death": on_death and on_death.name,
        "outcomes": {HOME: _outcome_labels(home), EXTERNAL: _outcome_labels(external)},
        "covariates": external.study.covariates,
        "survey": external.study.survey is not None,
        "data_hash": external.data_hash,
    }


def _outcome_labels(cohort: Cohort) -> dict[str, str]:
    """Two cohorts' outcomes are set side by side if they have the same label."""
    columns = {each.name: each.study_column for each in outcomes_of(cohort)}
    labels = Labels(variables=cohort.variables)
    return {name: outcome_label(name, {"columns": columns}, labels) for name in columns}


def _cautions(facts: Mapping[str, Any], home: Cohort) -> list[str]:
    applies = {name: facts[name] for name in ("shared_people", "same_file", "absent_markers")}
    applies["simulated"] = facts["simulated"] and not home.study.simulated
    return [message("external", name) for name in applies if applies[name]]
