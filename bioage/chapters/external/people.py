"""Who in the second cohort counts as an external test of the clocks."""

from dataclasses import replace

import numpy as np

from bioage.chapters.transport import seen_before
from bioage.clocks.clock import Clock
from bioage.clocks.clock_set import headline_clock_of
from bioage.clocks.flags import outside_training
from bioage.clocks.participants import eligible_for
from bioage.clocks.registry import find_clock
from bioage.cohort.assembly import read_cohort
from bioage.cohort.eligibility import eligible
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.errors import BioageError
from bioage.reading.opening import open_study
from bioage.study.clocks import ClockColumn

FEWEST_PEOPLE = 30


def unmet_need(home: Cohort) -> str | None:
    """Return a message if the study has no second cohort that can be scored. Nothing is trained.

    A second table that can't be read is an error.
    """
    if home.study.external is None:
        return message("external", "no_cohort")
    table, clock = read_second_table(home), headline_clock_of(home)
    if clock.needs_training and not clock.markers:
        clock = replace(clock, markers=tuple(home.inputs))
    try:
        external = new_people(home, table, clock)
    except BioageError as nobody:
        return message("external", "nobody_scored", why=str(nobody))
    for each in [clock, *map(find_clock, home.study.clocks or [])]:
        if each.has_seen(external):
            return message("external", "trained_there", clock=each.label)
    if clock.needs_training:  # Its ages will be those of this cohort.
        youngest, oldest = int(home.people["age"].min()), int(home.people["age"].max())
        step = message("external", "step_ages", youngest=youngest, oldest=oldest)
        is_covered = external.people["age"].between(youngest, oldest + 1, inclusive="left")
        external = external.keep(is_covered, str(step))
    return too_few(external)


def read_second_table(home: Cohort) -> Cohort:
    """Return every row of the second cohort, with the column that is the headline, if one is."""
    assert home.study.external is not None
    study, headline = open_study(home.study.external), home.study.clock
    settings = {"smallest_group": max(study.smallest_group, home.study.smallest_group)}
    if not isinstance(headline, ClockColumn):
        return read_cohort(study.model_copy(update=settings))
    # Its own study file may have the clock under another header.
    theirs = study.clock if isinstance(study.clock, ClockColumn) else headline
    table = read_cohort(study.model_copy(update=settings | {"clock": theirs}))
    renamed = {headline.column: table.columns[theirs.column]}
    return replace(table, columns=table.columns.assign(**renamed))


def new_people(home: Cohort, table: Cohort, headline: Clock) -> Cohort:
    """Return the eligible rows that have the headline's markers, less people seen before."""
    if headline.imputes:
        cohort = eligible(table, frozen_inputs=headline.markers)
    else:
        cohort = eligible_for(table, replace(headline, train=None))
    return cohort.keep(~seen_before(home, cohort), shared_step())


def within_training(cohort: Cohort, headline: Clock) -> Cohort:
    """Return those whom the clock can score and, if bioage trained it, who are within its range."""
    if headline.training is None:
        return cohort.keep(
            headline.predict(cohort).notna(), str(message("external", "step_markers"))
        )
    (youngest, oldest), people = headline.ages, cohort.people
    values = headline.marker_values(cohort.measured)
    steps = {
        message("external", "step_ages", youngest=int(youngest), oldest=int(oldest)): (
            headline.covers_age(people["age"])
        ),
        message("external", "step_sex"): people["sex"].isin(headline.sexes),
        message("external", "step_markers"): headline.has_enough(values),
        message("external", "step_range"): ~outside_training(headline, values).any(axis="columns"),
    }
    remaining = np.ones(len(cohort), dtype=bool)
    for reason, passes in steps.items():
        cohort = cohort.keep(passes[remaining], str(reason))
        remaining &= passes.to_numpy(dtype=bool)
    return cohort


def too_few(external: Cohort) -> str | None:
    """Return a message if too few people are left to validate on."""
    fewest = max(FEWEST_PEOPLE, external.study.smallest_group)
    if external.people["id"].nunique() >= fewest:
        return None
    worst = max(external.flow, key=lambda step: step.excluded)
    return message("external", "too_few", fewest=fewest, reason=worst.excluded and worst.reason)


def shared_step() -> str:
    """Return the flow's words for people who are in both cohorts."""
    return str(message("external", "step_shared"))
