"""Yang et al.'s demonstration: clocks that fit their training data closely lose associations."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from bioage.chapters.accuracy import accuracy_table, among
from bioage.chapters.health.associations import associations, joined_with_q_values, limited_age
from bioage.chapters.health.outcomes import HealthOutcome
from bioage.chapters.health.rows import difference_rows, summary_rows
from bioage.chapters.health.tables import ADJUSTED, STK_BA
from bioage.clocks.clock_set import ClockSet


def errors_by_split(clocks: ClockSet) -> pd.DataFrame:
    """Returns the errors of the very ages that enter the regressions, in each split."""
    test = clocks.cohort.people["split"].eq("test")
    predictions: dict[tuple[str, ...], pd.Series] = {}
    for name, scores in clocks.paper.scores.items():
        training = "train" if scores.clock.in_sample else "cv"
        predictions[name, training] = among(scores.predicted, ~test)
        predictions[name, "test"] = among(scores.predicted, test)
    return accuracy_table(clocks.cohort, predictions)


def change_from_stk_ba(clocks: ClockSet, outcomes: Sequence[HealthOutcome]) -> pd.DataFrame:
    """Returns each in-sample clock's adjusted difference in years, less STK-BA's.

    The models are linear, so regressing the difference between two clocks gives the difference
    between their coefficients, with an interval that allows for their sharing the same people.
    """
    cross_fitted, tables = clocks.paper.scores[STK_BA], []
    for scores in (each for each in clocks.paper.scores.values() if each.clock.in_sample):
        gap = limited_age(scores) - limited_age(cross_fitted)
        # Both are limited already, so their difference is given nothing further to limit.
        difference = replace(scores, predicted=gap, unlimited=0 * gap)
        table = associations(clocks.cohort, difference, outcomes, [ADJUSTED])
        tables.append(difference_rows(summary_rows(table)).assign(whole_clock=""))
    shown = ["clock", "outcome", "term", "estimate", "ci_low", "ci_high", "se", "p", "q", "n"]
    return joined_with_q_values(tables)[[*shown, "note"]]
