"""Who is analysed, and who is held out for testing."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bioage.cohort.checks import require_timed_events
from bioage.cohort.inputs import (
    FEWEST_TO_JUDGE,
    share_missing,
    with_chosen_inputs,
    with_even_presence,
    with_frozen_inputs,
)
from bioage.cohort.model import Cohort
from bioage.cohort.ordering import canonical_order
from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.study.population import Exclusion

ADULT_AGE = 18
TEST_SHARE = 0.2
OUTLIER_BAND_YEARS = 5
YES_NO = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


@dataclass(frozen=True)
class Requirement:
    """What a clock that needs no training asks of each row, and the flow's words for lacking it."""

    reason: str
    is_met: Callable[[Cohort], pd.Series]


def eligible(
    cohort: Cohort,
    frozen_inputs: Sequence[str] | None = None,
    requirement: Requirement | None = None,
) -> Cohort:
    """Return the rows to analyse, in an order of their own, split for training and testing.

    Only training rows decide about markers. `frozen_inputs` are those of a clock trained
    elsewhere: they become the inputs as they are, and each counts towards missingness.
    A `requirement` takes the place of the limit on missing markers.
    """
    population = _with_split(_population(cohort.take(canonical_order(cohort.people))))
    training = population.people["split"].eq("train").to_numpy(dtype=bool)
    if frozen_inputs is None:
        cohort = with_chosen_inputs(population, training, are_needed=requirement is None)
    else:
        cohort = with_frozen_inputs(population, list(frozen_inputs))
    if requirement:
        advice = "Add what is missing, or choose another `clock`."
        cohort = _keep(cohort, requirement.is_met(cohort), requirement.reason, advice)
    elif frozen_inputs is None:
        cohort = _complete_enough(cohort, share_missing(cohort, training))
    else:
        missing = cohort.measured[cohort.inputs].isna().to_numpy().mean(axis=1)
        cohort = _complete_enough(cohort, missing)
    if cohort.study.eligibility.outliers:
        cohort = _without_outliers(cohort)
    require_timed_events(cohort)
    if frozen_inputs is None:
        cohort = with_even_presence(cohort)

    analysed = pd.Index(cohort.people["id"].unique())
    left_out = np.flatnonzero(analysed.get_indexer(population.people["id"]) < 0)
    return replace(
        _without_row_numbers(cohort), excluded=_without_row_numbers(population.take(left_out))
    )


def _population(cohort: Cohort) -> Cohort:
    """The people whom the study is about, whatever markers they have."""
    cohort = _keep(cohort, np.ones(len(cohort), dtype=bool), "Rows in the table")
    if cohort.arm:
        arms = cohort.people.drop_duplicates("id")[cohort.arm.column]
        cohort = replace(cohort, randomised=arms.dropna())
    for exclusion in cohort.study.exclude:
        cohort = _keep(cohort, ~_matches(cohort, exclusion), exclusion.description)
    cohort = _keep(cohort, cohort.people[["age", "sex"]].notna().all(axis=1), "Age or sex missing")
    return _within_ages(cohort)


def _without_row_numbers(cohort: Cohort) -> Cohort:
    """Only messages may know where a row was in the table."""
    return replace(cohort, people=cohort.people.drop(columns="row", errors="ignore"))


def _keep(
    cohort: Cohort,
    rows: pd.Series | np.ndarray,
    reason: str,
    advice: str = "Check the table and the study file.",
) -> Cohort:
    if not rows.any():
        raise BioageError(f'{cohort.study.data.name}: nobody is left after "{reason}". {advice}')
    return cohort.keep(rows, reason)


def _matches(cohort: Cohort, exclusion: Exclusion) -> np.ndarray:
    column = cohort.columns[exclusion.column]
    held = column.dropna().unique()
    wanted = [value.strip().casefold() for value in exclusion.values]
    if pd.api.types.is_numeric_dtype(column):
        words = YES_NO if set(held) <= {0, 1} else {}
        codes = pd.to_numeric([words.get(value, value) for value in wanted], errors="coerce")
        levels, understood = list(codes), not np.isnan(codes).any()
    else:
        levels = [level for level in held if str(level).casefold() in wanted]
        understood = bool(levels) or not len(held)
    if not understood:
        raise BioageError(
            f'{cohort.study.data.name}, column "{exclusion.column}": `exclude` looks for '
            f"{' or '.join(exclusion.values)}, which is not how this column is coded. "
            "Set `values` to the codes to exclude."
        )
    return column.isin(levels).to_numpy(dtype=bool)


def _within_ages(cohort: Cohort) -> Cohort:
    age, advice = cohort.people["age"], "Check `ages`, and that age is in years."
    if cohort.arm:  # A birthday must not take anyone out of a trial.
        age = age.groupby(cohort.people["id"]).transform("min")
    if cohort.study.ages is None:
        return _keep(cohort, age >= ADULT_AGE, f"Younger than {ADULT_AGE}", advice)
    youngest, oldest = cohort.study.ages
    # In completed years, so that someone of 79.5 is in "20 to 79".
    young_enough = age < oldest + 1 if float(oldest).is_integer() else age <= oldest
    reason = f"Outside ages {youngest:g} to {oldest:g}"
    return _keep(cohort, (age >= youngest) & young_enough, reason, advice)


def _with_split(cohort: Cohort) -> Cohort:
    if cohort.study.split is None:
        held_out = _held_out(cohort.clusters, cohort.study.seed)
        split = np.where(held_out, "test", "train")
        return replace(cohort, people=cohort.people.assign(split=split))
    column = cohort.study.split.column
    if cohort.people["split"].isna().any():
        cohort = _keep(cohort, cohort.people["split"].notna(), f"{column} is missing")
    on_both_sides = cohort.people["split"].groupby(cohort.clusters).nunique().gt(1).sum()
    if on_both_sides:
        cluster = "family" if "family" in cohort.people else "person"
        raise BioageError(
            f'{cohort.study.data.name}, column "{column}": rows of the same {cluster} are in both '
            f"training and test rows ({on_both_sides:,} affected), which flatters the test error. "
            f"Keep each {cluster} on one side, or remove `split` from the study file."
        )
    return cohort


def _held_out(clusters: pd.Series, seed: int) -> np.ndarray:
    """A fifth of people or families, drawn by a keyed hash so that row order plays no part."""
    cluster, distinct = pd.factorize(clusters)
    key = hashlib.sha256(f"split {seed}".encode()).hexdigest()[:16]
    draw = pd.util.hash_array(np.asarray(distinct, dtype=object), hash_key=key, categorize=False)
    return np.isin(cluster, np.argsort(draw)[: round(TEST_SHARE * len(distinct))])


def _complete_enough(cohort: Cohort, missing: np.ndarray) -> Cohort:
    limit = cohort.study.eligibility.person_missing
    advice = "Raise `eligibility.person_missing`, or name fewer `markers`."
    if empty := [name for name in cohort.inputs if not cohort.measured[name].count()]:
        advice = f"The table lacks {', '.join(empty)}. {advice}"
    reason = f"More than {limit:.0%} of markers missing" if limit < 1 else "No marker measured"
    return _keep(cohort, (missing <= limit) & (missing < 1), reason, advice)


def _without_outliers(cohort: Cohort) -> Cohort:
    """Yang et al.'s rule: a value far from those of people of the same age and sex."""
    limit, people = cohort.study.eligibility.outlier_sd, cohort.people
    dipsticks = [name for name, marker in catalogue().markers.items() if marker.kind == "dipstick"]
    values = cohort.measured[cohort.inputs].drop(columns=dipsticks, errors="ignore")
    peers = values.where(people["split"].eq("train"), axis=0).groupby(
        [people["sex"], people["age"] // OUTLIER_BAND_YEARS], observed=True
    )
    spread = peers.transform("std").where(peers.transform("count") >= FEWEST_TO_JUDGE)
    far = (values - peers.transform("mean")).abs() > limit * spread.where(spread > 0)
    reason = f"A marker more than {limit:g} SD from the mean for the same age and sex"
    return _keep(cohort, ~far.any(axis=1), reason, "Raise `eligibility.outlier_sd`.")
