"""Each cohort's clock at home and on the others, and the cohorts' estimates side by side."""

from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np
import pandas as pd

from bioage.chapters.accuracy import accuracy_table, among
from bioage.chapters.compare.estimates import AnalysedCohort, estimates_of, with_pooled
from bioage.chapters.compare.tables import ESTIMATES, MOST_SHARED, TABLES, CohortComparison
from bioage.chapters.headline import age_limits
from bioage.chapters.transport import seen_before, trusted_scores
from bioage.clocks.clock import Clock
from bioage.clocks.clock_set import ClockSet
from bioage.cohort.model import Cohort
from bioage.documents.labels import Labels
from bioage.documents.templates import message
from bioage.tables.withholding import Withholding

FEWEST_TESTED = 20
type SeenBefore = Mapping[tuple[str, str], np.ndarray]


def compare(
    members: Mapping[str, AnalysedCohort],
    failures: Sequence[tuple[str, str]],
    unplaced: pd.DataFrame,
) -> CohortComparison:
    """Return the comparison, with small groups withheld. `unplaced` counts rows without a level."""
    cohorts = {name: member.clocks.cohort for name, member in members.items()}
    seen = {(a, b): seen_before(cohorts[a], cohorts[b]) for a, b in permutations(cohorts, 2)}
    # Only a clock that is trained on age, and isn't told it, is judged by its error.
    judged = {
        name: member.clocks
        for name, member in members.items()
        if member.clocks.headline_clock.learns_age
    }
    tables = {
        "cohorts": pd.DataFrame(_described(name, each.clocks) for name, each in members.items()),
        "accuracy": pd.DataFrame(row for each in judged.items() for row in _at_home(*each)),
        "transport": pd.DataFrame(
            {"trained_on": home, "tested_on": away}
            | _away(judged[home].headline.clock, cohorts[away], rows)
            for (home, away), rows in seen.items()
            if home in judged
        ),
        "rows_without_level": unplaced,
    }
    withholding = Withholding(max(cohort.study.smallest_group for cohort in cohorts.values()))
    tables = withholding.apply(TABLES, {name: rows for name, rows in tables.items() if len(rows)})
    # These come from published tables, and a pooled row holds no count that they hide.
    if len(estimates := estimates_of(members)):
        tables["estimates"] = with_pooled(estimates, _kept_apart(cohorts, seen))
        ESTIMATES.check(tables["estimates"])
    studies = {name: cohort.study for name, cohort in cohorts.items()}
    return CohortComparison(studies, tables, list(failures), _labels(members))


def _labels(members: Mapping[str, AnalysedCohort]) -> Labels:
    every = [Labels.of(member.results) for member in members.values()]
    return Labels(
        {key: label for labels in every for key, label in labels.names.items()},
        {key: label for labels in every for key, label in labels.clocks.items()},
        {key: variable for labels in every for key, variable in labels.variables.items()},
    )


def _described(name: str, clocks: ClockSet) -> dict[str, object]:
    cohort, clock = clocks.cohort, clocks.headline.clock
    youngest, oldest = age_limits(cohort)
    return {
        "cohort": name,
        "n": cohort.people["id"].nunique(),
        "youngest": youngest,
        "oldest": oldest,
        "mean_age": cohort.people["age"].mean(),
        "sd_age": cohort.people["age"].std(),
        "markers": len(clock.markers),
        "clock": clock.name,
    }


def _at_home(name: str, clocks: ClockSet) -> list[dict]:
    splits = {"cv": clocks.folds.learnable, "test": clocks.folds.test}
    predictions: dict[tuple[str, ...], np.ndarray] = {
        (name, split): among(clocks.headline.predicted, rows) for split, rows in splits.items()
    }
    return accuracy_table(clocks.cohort, predictions, ["cohort", "split"]).to_dict("records")


def _away(clock: Clock, cohort: Cohort, seen: np.ndarray) -> dict:
    """Return the clock's errors on those of another cohort's people whom it has never seen."""
    lacking = len(clock.markers) - len(clock.markers_in(cohort.measured))
    about = {"markers_lacking": lacking, "shares_people": bool(seen.any())}
    errors = accuracy_table(cohort, {(): among(trusted_scores(clock, cohort), ~seen)}, keys=())
    if errors["n"].sum() >= FEWEST_TESTED:
        return errors.to_dict("records")[0] | about
    if (~seen).sum() < FEWEST_TESTED:
        cause = "too_few_new"
    else:
        cause = "too_many_lacking" if lacking else "too_few_in_range"
    untested = dict.fromkeys(["n", "mae", "mae_low", "mae_high", "bias", "r"], np.nan)
    return untested | about | {"note": str(message("compare", cause))}


def _kept_apart(cohorts: Mapping[str, Cohort], seen: SeenBefore) -> dict[str, str]:
    """Return why each of these cohorts is not pooled. Of two that overlap, the larger is."""
    any_real = not all(cohort.study.simulated for cohort in cohorts.values())
    reasons: dict[str, str] = {}
    pooled: list[str] = []
    for name in sorted(cohorts, key=lambda name: -len(cohorts[name])):
        if any_real and cohorts[name].study.simulated:
            reasons[name] = str(message("compare", "simulated"))
        elif overlapping := [other for other in pooled if seen[other, name].mean() > MOST_SHARED]:
            reasons[name] = str(message("compare", "shares_people", other=overlapping[0]))
        else:
            pooled.append(name)
    return reasons
