"""What a clock says about one person: the numbers of `bioage explain`."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bioage.clocks.attribution import marker_parts, typical_values
from bioage.clocks.clock import Clock
from bioage.clocks.prediction import scores_of_new_people
from bioage.cohort.assembly import Reading
from bioage.errors import BioageError
from bioage.reading.catalogue import Unit, marker_named
from bioage.reading.visits import visits_as_given

_SCORE_COLUMNS = ["score", "ci_low", "ci_high", "acceleration", "percentile", "information", "flag"]
_CHECK_VALUES = (
    "Check their values. If one is unusual but right, list its column under `confirmed` in a "
    "study file, and give that file in place of the table."
)


@dataclass(frozen=True)
class Explanation:
    """One person's results at their latest visit that has a score, and over all their visits.

    Attributes:
        clock: The clock's description, without the means to score.
        id: The person's id, if the table has ids.
        visits: `visit`, `age`, `sex`, `score`, `ci_low`, `ci_high`, `acceleration`, `percentile`,
            `information` and `flag`. What the clock doesn't give is missing.
        shown: The place in `visits` of the one that is explained.
        markers: `marker`, and its `value` and `typical` value in the table's `unit`, and `part`.
        typical_score: The score from which the parts count.
        systems: `label`, `score`, `acceleration`, `percentile`, and the number of `markers`.
        course: `visits`, scored again on the markers that they share. Empty without two scores.
        shared_markers: The number of those markers.
    """

    clock: Clock
    id: str | None
    visits: pd.DataFrame
    shown: int
    markers: pd.DataFrame
    typical_score: float
    systems: pd.DataFrame
    course: pd.DataFrame
    shared_markers: int


def explain_person(clock: Clock, reading: Reading, person_id: str | None) -> Explanation:
    """Return the explanation for the person with this id, or for the table's only person."""
    reading = _visits_of(reading, person_id)
    visits = _scored_visits(clock, reading)
    scored = visits["flag"].eq("")
    if not scored.any():
        reasons = "; ".join(visits["flag"].str.split("; ").explode().unique())
        raise BioageError(
            f"{reading.cohort.study.data.name}: {clock.label} can't score this person ({reasons}). "
            + (clock.lacking(clock.markers_in(reading.cohort.measured)) or _CHECK_VALUES)
            + " `bioage clocks TABLE` shows which clocks a table allows."
        )
    shown = int(np.flatnonzero(scored)[-1])
    inputs = clock.inputs(reading.cohort)
    markers = _markers(clock, reading, inputs.iloc[[shown]])
    shared = [name for name in clock.markers if inputs.loc[scored, name].notna().all()]
    return Explanation(
        replace(clock, score=None, train=None, details=None, parts=None, systems=()),
        visits["id"].iloc[0] if reading.identity.id else None,
        visits.drop(columns="id"),
        shown,
        markers,
        visits["score"].iloc[shown] - markers["part"].sum(),
        _systems(clock, inputs.iloc[[shown]]),
        _course(clock, reading, shared, scored),
        len(shared),
    )


def _visits_of(reading: Reading, person_id: str | None) -> Reading:
    """Return the reading of one person's rows, from their first visit to their last."""
    people, table = reading.cohort.people, reading.cohort.study.data.name
    if person_id is None and (count := people["id"].nunique()) != 1:
        how = "their id" if reading.identity.id else "the number of their row, as it has no ids"
        raise BioageError(f"{table} has {count:,} people. Choose one with --id and {how}.")
    theirs = people if person_id is None else people[people["id"].eq(person_id.strip())]
    if theirs.empty:
        where = f'column "{reading.identity.id}"' if reading.identity.id else "its row numbers"
        raise BioageError(
            f'{table}: nobody has the id "{person_id}" in {where}. Give --id as the table has it, '
            "with any leading zeros."
        )
    rows = theirs.sort_values("visit").index.to_numpy()

    def of_rows(flags: dict[str, pd.Series]) -> dict[str, pd.Series]:
        return {why: raised.iloc[rows].reset_index(drop=True) for why, raised in flags.items()}

    markers = {name: replace(m, flags=of_rows(m.flags)) for name, m in reading.markers.items()}
    return replace(reading, cohort=reading.cohort.take(rows), markers=markers)


def _scored_visits(clock: Clock, reading: Reading) -> pd.DataFrame:
    scores, people = scores_of_new_people(clock, reading), reading.cohort.people
    scores["score"] = scores["biological_age" if clock.in_years else clock.name]
    who = people[["id", "age", "sex"]].assign(visit=visits_as_given(people).astype(str))
    return who.join(scores.reindex(columns=_SCORE_COLUMNS))


def _markers(clock: Clock, reading: Reading, person: pd.DataFrame) -> pd.DataFrame:
    values = person[list(clock.markers)].iloc[0].dropna().astype(float)
    typical = typical_values(list(values.index), person["age"].item(), person["sex"].item())
    rows = []
    for name, part in marker_parts(clock, person, typical).items():
        is_stand_in = name not in reading.markers or (
            name in clock.stand_ins and pd.isna(reading.cohort.measured.at[person.index[0], name])
        )
        marker = clock.stand_ins.get(name, name) if is_stand_in else name
        known, unit = marker_named(marker), getattr(reading.markers.get(marker), "unit", "")
        unit = unit if unit in known.other_units else known.unit
        scale = known.other_units.get(unit, Unit())
        value, usual = (np.array([values[name], typical[name]]) - scale.offset) / scale.factor
        rows.append(
            {"marker": marker, "value": value, "typical": usual, "unit": unit, "part": part}
        )
    return pd.DataFrame(rows).sort_values("part", ascending=False, ignore_index=True)


def _systems(clock: Clock, person: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {"label": system.label, "markers": len(markers), **system.details(person).iloc[0]}
        for system in clock.systems
        if system.details and (markers := system.markers_in(person))
    ]
    systems = pd.DataFrame(rows).rename(columns={"biological_age": "score"})
    return systems.reindex(columns=["label", "score", "acceleration", "percentile", "markers"])


def _course(clock: Clock, reading: Reading, shared: list[str], scored: pd.Series) -> pd.DataFrame:
    """Score the visits on the same markers, so that a change of panel isn't taken for ageing."""
    values = clock.marker_values(reading.cohort.measured)[shared]
    on_shared = replace(reading, cohort=replace(reading.cohort, measured=values))
    course = _scored_visits(clock, on_shared)
    course = course[scored & course["flag"].eq("")].drop(columns="id")
    return course if len(course) > 1 else course.iloc[:0]
