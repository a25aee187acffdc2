"""Several cohorts side by side: accuracy at home and away, and pooled associations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from bioage.chapters.accuracy import accuracy_table, among
from bioage.chapters.compare.estimates import estimates_of, with_pooled
from bioage.chapters.headline import age_limits
from bioage.chapters.transport import seen_before, transported_accuracy
from bioage.clocks.clock_set import Clocks
from bioage.clocks.clock import Clock
from bioage.cohort.model import Cohort
from bioage.results import Comparison, Results
from bioage.tables.disclosure import protect

FEWEST_TESTED = 20
MOST_SHARED = 0.05  # Pooling takes cohorts to be independent.


@dataclass(frozen=True)
class Compared:
    clocks: Clocks
    results: Results


def compare(
    compared: Mapping[str, Compared], failures: Sequence[tuple[str, str]], unplaced: pd.DataFrame
) -> Comparison:
    cohorts = {name: member.clocks.cohort for name, member in compared.items()}
    seen = {(a, b): seen_before(cohorts[a], cohorts[b]) for a, b in permutations(cohorts, 2)}
    frozen = {name: member.clocks.frozen() for name, member in compared.items()}
    accuracy = [_own_accuracy(name, member.clocks) for name, member in compared.items()]
    transport = [
        {"trained_on": home, "tested_on": away} | _away(frozen[home], cohorts[away], rows)
        for (home, away), rows in seen.items()
    ]
    tables = {
        "cohorts": pd.DataFrame(_described(name, cohort) for name, cohort in cohorts.items()),
        "accuracy": pd.concat(accuracy, ignore_index=True),
        "transport": pd.DataFrame(transport),
        "rows_without_level": unplaced,
    }
    smallest = max(cohort.study.smallest_group for cohort in cohorts.values())
    tables = {name: protect(table, smallest) for name, table in tables.items() if len(table)}
    # These come from protected tables, and a pooled row holds no count that they hide.
    estimates = estimates_of({name: member.results for name, member in compared.items()})
    if len(estimates):
        tables["estimates"] = with_pooled(estimates, _kept_apart(cohorts, seen))
    return Comparison({name: c.study for name, c in cohorts.items()}, tables, list(failures))


def _described(name: str, cohort: Cohort) -> dict[str, object]:
    age = cohort.people["age"]
    youngest, oldest = age_limits(cohort)
    return {
        "cohort": name,
        "n": cohort.people["id"].nunique(),
        "youngest": youngest,
        "oldest": oldest,
        "mean_age": age.mean(),
        "sd_age": age.std(),
        "markers": len(cohort.inputs),
    }


def _own_accuracy(name: str, clocks: Clocks) -> pd.DataFrame:
    splits = {"cv": clocks.folds.learnable, "test": clocks.folds.test}
    predictions: dict[tuple[str, ...], np.ndarray] = {
        (name, split): among(clocks.headline.predicted, rows) for split, rows in splits.items()
    }
    return accuracy_table(clocks.cohort, predictions, ["cohort", "split"])


def _away(clock: Clock, cohort: Cohort, seen: np.ndarray) -> dict:
    """The clock's errors on those of another cohort's people whom it has never seen."""
    unseen = cohort.keep(~seen, "Also in the clock's own cohort")
    lacking = int(cohort.measured.reindex(columns=clock.markers).count().eq(0).sum())
    about = {"markers_lacking": lacking, "shares_people": bool(seen.any())}
    untested = {"n": np.nan} | dict.fromkeys(["mae", "mae_low", "mae_high", "bias", "r"], np.nan)
    if len(unseen) < FEWEST_TESTED:
        return untested | about | {"note": "too few people who are new to the clock"}
    errors = transported_accuracy(clock, unseen)
    if errors["n"].sum() < FEWEST_TESTED:
        cause = "too many markers lacking" if lacking else "too few people within the clock's range"
        return untested | about | {"note": cause}
    return errors.to_dict("records")[0] | about


def _kept_apart(
    cohorts: Mapping[str, Cohort], seen: Mapping[tuple[str, str], np.ndarray]
) -> dict[str, str]:
    """Why each of these cohorts enters no pooled estimate. Of two that overlap, the larger does."""
    any_real = not all(cohort.study.simulated for cohort in cohorts.values())
    reasons: dict[str, str] = {}
    pooled: list[str] = []
    for name in sorted(cohorts, key=lambda name: -len(cohorts[name])):
        if any_real and cohorts[name].study.simulated:
            reasons[name] = "it is simulated"
        elif overlapping := [other for other in pooled if seen[other, name].mean() > MOST_SHARED]:
            reasons[name] = f"it shares people with {overlapping[0]}"
        else:
            pooled.append(name)
    return reasons
