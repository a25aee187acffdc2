"""Who in the second cohort counts as an external test of the clock."""

import pandas as pd

from bioage.chapters.transport import seen_before
from bioage.clocks.clock import Clock
from bioage.cohort.eligibility import eligible
from bioage.cohort.model import Cohort

SHARED = "Also in the development cohort"


def new_and_scorable(home: Cohort, table: Cohort, clock: Clock) -> Cohort:
    """The table's eligible rows, less people seen before and those whom the clock flags."""
    cohort = eligible(table, frozen_inputs=clock.markers)
    cohort = cohort.keep(~seen_before(home, cohort), SHARED)
    youngest, oldest = clock.training.ages
    reasons = {
        "age outside": f"Outside the training ages, {youngest:g} to {oldest:g}",
        "sex missing": "Of a sex that the clock was not trained on",
        "too few markers": "Too few of the clock's markers",
        "outside the training range": "A marker far outside the training range",
    }
    for flag, reason in reasons.items():
        if len(cohort):
            flags = clock.flags(cohort)
            cohort = cohort.keep(~flags.str.contains(rf"\b{flag}"), reason)
    return cohort


def flow(cohort: Cohort) -> pd.DataFrame:
    """The first step, and each that excluded someone."""
    first, *later = cohort.flow
    return pd.DataFrame([first, *(step for step in later if step.excluded)])


def notes(cohort: Cohort) -> pd.DataFrame:
    rows = [(note.kind, note.column, note.detail, note.count) for note in cohort.notes]
    return pd.DataFrame(rows, columns=["kind", "column", "detail", "values"])
