"""Who is analysed, who is held out for testing, and which markers the clocks get."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from bioage.cohort.guards import age_leaks
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.reading.notes import Note
from bioage.study.population import Exclusion

ADULT_AGE = 18
TEST_SHARE = 0.2
OUTLIER_BAND_YEARS = 5
FEWEST_TO_JUDGE = 20  # Rows needed to call a value an outlier, or a marker absent from a group.
YES_NO = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


def eligible(cohort: Cohort, frozen_inputs: Sequence[str] | None = None) -> Cohort:
    """The rows to analyse, split for training and testing, with the markers that clocks may use.

    Only training rows decide about markers. `frozen_inputs` are those of a clock trained
    elsewhere: they become the inputs as they are, and each counts towards missingness.
    """
    cohort = _keep(cohort, np.ones(len(cohort), dtype=bool), "Rows in the table")
    for exclusion in cohort.study.exclude:
        reason = exclusion.reason or f"{exclusion.column} is {' or '.join(exclusion.values)}"
        cohort = _keep(cohort, ~_matches(cohort, exclusion), reason)
    cohort = _keep(cohort, cohort.people[["age", "sex"]].notna().all(axis=1), "Age or sex missing")
    cohort = _with_split(_within_ages(cohort))

    if frozen_inputs is None:
        training = cohort.people["split"].eq("train").to_numpy(dtype=bool)
        cohort = _with_chosen_inputs(cohort, training)
        missing = _share_missing(cohort, training)
    else:
        cohort = _with_frozen_inputs(cohort, list(frozen_inputs))
        missing = cohort.measured[cohort.inputs].isna().to_numpy().mean(axis=1)
    cohort = _complete_enough(cohort, missing)
    return _without_outliers(cohort) if cohort.study.eligibility.outliers else cohort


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
    if cohort.study.ages is None:
        return _keep(cohort, age >= ADULT_AGE, f"Younger than {ADULT_AGE}", advice)
    youngest, oldest = cohort.study.ages
    # In completed years, so that someone of 79.5 is in "20 to 79".
    young_enough = age < oldest + 1 if float(oldest).is_integer() else age <= oldest
    reason = f"Outside ages {youngest:g} to {oldest:g}"
    return _keep(cohort, (age >= youngest) & young_enough, reason, advice)


def _with_split(cohort: Cohort) -> Cohort:
    if cohort.study.split is None:
        held_out = _held_out(cohort.people["id"], cohort.study.seed)
        split = np.where(held_out, "test", "train")
        return replace(cohort, people=cohort.people.assign(split=split))
    column = cohort.study.split.column
    if cohort.people["split"].isna().any():
        cohort = _keep(cohort, cohort.people["split"].notna(), f"{column} is missing")
    on_both_sides = cohort.people[["id", "split"]].drop_duplicates()["id"].duplicated().sum()
    if on_both_sides:
        raise BioageError(
            f'{cohort.study.data.name}, column "{column}": visits of the same person are in both '
            f"training and test rows ({on_both_sides:,} affected), which flatters the test error. "
            "Keep each person on one side, or remove `split` from the study file."
        )
    return cohort


def _held_out(ids: pd.Series, seed: int) -> np.ndarray:
    """A fifth of people, drawn by a keyed hash of the id so that row order plays no part."""
    person, distinct = pd.factorize(ids)
    key = hashlib.sha256(f"split {seed}".encode()).hexdigest()[:16]
    draw = pd.util.hash_array(np.asarray(distinct, dtype=object), hash_key=key, categorize=False)
    return np.isin(person, np.argsort(draw)[: round(TEST_SHARE * len(distinct))])


def _with_chosen_inputs(cohort: Cohort, training: np.ndarray) -> Cohort:
    table = cohort.study.data.name
    if not training.any():
        raise BioageError(f"{table}: every row is a test row. Check `split` in the study file.")
    markers = cohort.measured.loc[training, cohort.inputs]
    leaks = age_leaks(markers, cohort.people[training])
    if leaks and cohort.study.markers is not None:
        raise BioageError(
            *(
                f'{table}, marker "{name}": it {reason}. Remove it from `markers`.'
                for name, reason in leaks.items()
            )
        )
    reasons = _uninformative(markers, cohort.study.eligibility.marker_missing) | leaks
    reasons |= dict.fromkeys(_exposure_markers(cohort), "measures an exposure, not ageing")
    notes = [
        Note("left out", name, f"It {reasons[name]}.", int(cohort.measured[name].count()))
        for name in cohort.inputs
        if name in reasons
    ]
    inputs = [name for name in cohort.inputs if name not in reasons]
    if not inputs:
        raise BioageError(
            f"{table}: no marker is left for a clock to use. Add markers to the table.",
            *(f'Marker "{note.column}": {note.detail}' for note in notes),
        )
    return replace(cohort, inputs=inputs, notes=[*cohort.notes, *notes])


def _uninformative(markers: pd.DataFrame, limit: float) -> dict[str, str]:
    missing = markers.isna().mean()
    constant = markers.columns[markers.min() == markers.max()]
    return dict.fromkeys(constant, "has the same value in every training row") | {
        str(name): f"is missing in {share:.0%} of training rows (the limit is {limit:.0%})"
        for name, share in missing[(missing >= limit) & (missing > 0)].items()
    }


def _exposure_markers(cohort: Cohort) -> list[str]:
    study, known = cohort.study, catalogue().markers
    renamed = {named.column: named.marker for named in study.markers or [] if named.marker}
    own = [renamed.get(name, name) for name in study.exposure.own_markers] if study.exposure else []
    if unknown := [name for name in own if name not in known and name not in cohort.measured]:
        raise BioageError(
            *(
                f'`exposure.own_markers`: "{name}" is not a marker. '
                "Use the marker's name as `bioage check` shows it."
                for name in unknown
            )
        )
    return own + [name for name, marker in known.items() if marker.measures_exposure]


def _with_frozen_inputs(cohort: Cohort, inputs: list[str]) -> Cohort:
    absent = [name for name in inputs if name not in cohort.measured]
    measured = cohort.measured.assign(**dict.fromkeys(absent, np.nan))
    detail = "The clock uses it, but this table lacks it, so it is imputed for everyone."
    notes = [Note("left out", name, detail, len(cohort)) for name in absent]
    return replace(cohort, measured=measured, inputs=inputs, notes=[*cohort.notes, *notes])


def _share_missing(cohort: Cohort, training: np.ndarray) -> np.ndarray:
    """Each row's share missing of the markers that such a row can be expected to have."""
    present = cohort.measured[cohort.inputs].notna().to_numpy()
    common = present[training].mean(axis=0) >= 0.5
    if not common.any():
        return np.where(present.any(axis=1), 0.0, 1.0)
    present = present[:, common]
    expected = np.ones_like(present)
    for column in cohort.study.groups:
        level = pd.factorize(cohort.columns[column], use_na_sentinel=False)[0]
        by_level = pd.DataFrame(present[training]).groupby(level[training])
        measured = by_level.any()[by_level.size() >= FEWEST_TO_JUDGE]
        # A site or cycle is excused a few markers that it never measured, but not most of them.
        measured = measured[measured.mean(axis=1) >= 0.5]
        expected &= measured.reindex(level, fill_value=True).to_numpy(dtype=bool)
    missing = (expected & ~present).sum(axis=1) / expected.sum(axis=1).clip(min=1)
    return np.where(present.any(axis=1), missing, 1.0)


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
