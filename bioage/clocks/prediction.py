"""Scores for new people, as `bioage predict` writes them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock, log2_ratio
from bioage.clocks.flags import flags
from bioage.cohort.assembly import Reading
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.reading.visits import visits_as_given

_LEADING = ["biological_age", "acceleration", "log2_ratio"]
_DETAILS = [
    "biological_age",
    "acceleration",
    "percentile",
    "ci_low",
    "ci_high",
    "information",
    "risk_10_years",
]


def predictions(clocks: Sequence[Clock], reading: Reading) -> pd.DataFrame:
    """Return who each row is, and its scores. With several clocks, columns begin with their names.

    `attrs["notes"]` says what was converted, blanked or lacking in the table, and the other
    `attrs` name the columns that hold scores and each clock's flags.
    """
    cohort = reading.cohort
    if problems := [problem for clock in clocks if (problem := _lacking(clock, cohort))]:
        raise BioageError(*(f"{cohort.study.data.name}: {problem}" for problem in problems))
    tables = [scores_of_new_people(clock, reading) for clock in clocks]
    if len(clocks) > 1:
        tables = [_prefixed(clock, table) for clock, table in zip(clocks, tables, strict=True)]
    who = cohort.people[["id", "visit", "age", "sex"]].assign(visit=visits_as_given(cohort.people))
    scores = pd.concat([who, *tables], axis="columns")
    scores.attrs["notes"] = [note for clock in clocks for note in _notes(clock, cohort)] + [
        f"{note.column or 'Table'}: {note.count:,} {note.kind} ({note.detail.rstrip('.')})"
        for note in cohort.notes
        if note.kind != "unused"
    ]
    scores.attrs["score_columns"] = ["age", *(name for table in tables for name in table)]
    scores.attrs["flag_columns"] = {
        clock.name: f"{clock.name}_flag" if len(clocks) > 1 else "flag" for clock in clocks
    }
    return scores


def scores_of_new_people(clock: Clock, reading: Reading) -> pd.DataFrame:
    """Return one clock's columns. A flagged row has no score, and at most a `flagged_age`."""
    cohort = reading.cohort
    found = _unchecked(clock, cohort)
    predicted, age = found["biological_age"], cohort.people["age"]
    flag = flags(clock, cohort, predicted, reading.markers)
    trusted = found.where(flag.eq(""), axis="index")
    scores = trusted.assign(log2_ratio=log2_ratio(trusted["biological_age"], age))
    scores = scores[[*_LEADING, *scores.columns.difference(_LEADING, sort=False)]]
    if clock.training is None:
        scores[clock.name] = trusted["biological_age"]
        scores["age_gap"] = trusted["biological_age"] - age
    if clock.fewest_markers is not None:
        scores["markers_missing"] = clock.marker_values(cohort.measured).isna().sum(axis="columns")
    scores = scores.assign(flag=flag, flagged_age=predicted.where(flag.ne("")))
    return scores if clock.in_years else scores[[clock.name, "flag"]]


def with_other_columns(scores: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """Return the scores followed by the table's own columns, renamed where a name is taken."""
    taken, names = set(scores.columns), []
    for name in others.columns:
        while name in taken:
            name = f"{name}_in_table"
        taken.add(name)
        names.append(name)
    joined = scores.join(others.set_axis(names, axis="columns").set_axis(scores.index))
    joined.attrs = scores.attrs
    return joined


def _unchecked(clock: Clock, cohort: Cohort) -> pd.DataFrame:
    """Return the ages, with acceleration and percentile if the clock has a reference population."""
    if clock.details is None:
        found = pd.DataFrame({"biological_age": clock.predict(cohort), "acceleration": np.nan})
    else:
        found = clock.details(clock.inputs(cohort)).filter(_DETAILS)
    if clock.curve is not None:
        age, sex = cohort.people["age"], cohort.people["sex"]
        found["acceleration"] = clock.curve.acceleration(found["biological_age"], age, sex)
        if "percentile" not in found:
            found["percentile"] = clock.curve.percentile(found["acceleration"], age, sex)
    measured = [system for system in clock.systems if system.markers_in(cohort.measured)]
    return found.assign(**{system.name: system.predict(cohort) for system in measured})


def _prefixed(clock: Clock, scores: pd.DataFrame) -> pd.DataFrame:
    unused = ["log2_ratio", *(["acceleration"] if not (clock.curve or clock.details) else [])]
    value = scores["biological_age" if clock.in_years else clock.name].rename(clock.name)
    rest = scores.drop(columns=["biological_age", clock.name, *unused], errors="ignore")
    systems = {system.name for system in clock.systems}
    rest = rest.rename(columns=lambda name: name if name in systems else f"{clock.name}_{name}")
    return pd.concat([value, rest], axis="columns")


def _columns_of(clock: Clock, cohort: Cohort) -> list[str]:
    """Return its markers that the table has a column for, even an empty one."""
    return list(clock.markers_among(list(cohort.measured)))


def _lacking(clock: Clock, cohort: Cohort) -> str:
    return clock.lacking(_columns_of(clock, cohort))


def _notes(clock: Clock, cohort: Cohort) -> list[str]:
    present, notes = _columns_of(clock, cohort), []
    if absent := [marker for marker in clock.markers if marker not in present]:
        treatment = "imputed" if clock.imputes else f"left out of {clock.label}"
        lacked = f"Not in the table, so {treatment}: {', '.join(absent)}"
        used = f"{clock.label} used {', '.join(present)}"
        notes.append(lacked if clock.imputes or len(absent) < len(present) else used)
    if clock.training and clock.training.simulated:
        notes.append(f"{clock.label} was trained on simulated people")
    return notes
