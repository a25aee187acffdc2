"""What `bioage check` says of each column. Every count is of people, however many their visits."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from bioage.cohort.assembly import Reading
from bioage.cohort.folder import write_files
from bioage.cohort.model import Cohort
from bioage.cohort.variables import named_columns
from bioage.commands.printing import say, show
from bioage.reading.catalogue import marker_named
from bioage.reading.visits import visits_as_given
from bioage.running.spreadsheets import write_csv

MOST_LEVELS_SHOWN = 12


def show_columns(reading: Reading) -> None:
    """Print the range or the levels of every column that the study uses."""
    cohort = reading.cohort
    person = pd.Series(pd.factorize(cohort.people["id"])[0], cohort.people.index)
    say(f"{cohort.study.data.name}: {len(cohort):,} rows, {person.max() + 1:,} people\n")
    rows = [
        (role, column, _described(values, person), f"{values.isna().mean():.0%}")
        for role, column, values in _study_columns(reading)
    ]
    ids = (
        f"{person.max() + 1:,} people" if reading.identity.id else "Each row is a different person."
    )
    rows.insert(0, ("id", reading.identity.id or "None", ids, ""))
    show("People", ["Role", "Column", "Range, or people at each level", "Missing"], rows)
    markers = []
    for name, read in reading.markers.items():
        values, unit = cohort.measured[name].dropna(), marker_named(name).unit or read.unit
        origin = f"{read.unit} ({read.source})" if read.unit else ""
        median = f"{np.median(values):.4g} {unit}" if len(values) else ""
        missing = f"{1 - len(values) / len(cohort):.0%}"
        markers.append((read.column, name, origin, median, _range(values), missing))
    show("Markers", ["Column", "Marker", "Unit (from)", "Median", "Range", "Missing"], markers)


def export(cohort: Cohort, path: Path) -> None:
    """Write every row's id, age, sex and markers, apart from those computed from age."""
    people = cohort.people
    repeats = ["visit"] if "visit_label" in people or people["visit"].gt(1).any() else []
    people = people.assign(visit=visits_as_given(people))
    markers = [m for m in cohort.measured if "age" not in marker_named(str(m)).computed_from]
    # Rounding drops the noise that converting units leaves in the last digits.
    rows = people[["id", *repeats, "age", "sex"]].join(cohort.measured[markers].round(8))
    write_files(path.parent, {path.name: partial(write_csv, rows, private=True)}, ".bioage-exports")


def _study_columns(reading: Reading) -> Iterator[tuple[str, str, pd.Series]]:
    """Yield the role, the header and the values of each column that is not only a marker."""
    cohort = reading.cohort
    people, study = cohort.people, cohort.study
    headers = asdict(reading.identity) | (study.survey.model_dump() if study.survey else {})
    headers["split"] = study.split and study.split.column
    # With one row each, a date labels no visit.
    headers["visit"] = "visit_label" in people and (headers["visit"] or headers["date"])
    headers["age"] = headers["age"] or headers.pop("birth_date")
    held = {"visit": visits_as_given(people)}
    for role, header in headers.items():
        if header and role in people and role != "id":
            yield role, header, held.get(role, people[role])
    if (date := headers["date"]) and date != headers["visit"]:
        yield "date", date, reading.cells[date]
    for exposure in [*cohort.exposures, *filter(None, [cohort.arm])]:
        role = "trial arm" if exposure is cohort.arm else "exposure"
        role += "" if exposure.is_continuous else " (reference first)"
        yield role, exposure.name, people[exposure.column]
        for part, column in {"dose": exposure.dose, "weight": exposure.weight}.items():
            if column:
                yield f"{part} of {exposure.name}", "", people[column]
    for endpoint, settings in zip(cohort.endpoints, study.endpoints, strict=True):
        yield endpoint.label, settings.event or "", people[endpoint.event]
        yield "  years of follow-up", settings.time, people[endpoint.time]
        others = {"competing event": endpoint.competing, "at the visit": endpoint.prevalent}
        for part, column in others.items():
            if column:
                yield f"  {part}", "", people[column]
    for name, setting in named_columns(study).items():
        yield setting, name, cohort.columns[name]


def _described(values: pd.Series, person: pd.Series) -> str:
    """Return a range, or the people who have each level at any visit."""
    level, levels = pd.factorize(values, sort=isinstance(values.dtype, pd.CategoricalDtype))
    is_numeric = pd.api.types.is_numeric_dtype(values)
    if len(levels) > MOST_LEVELS_SHOWN:
        if is_numeric:
            return f"{_range(values)}, median {values.median():.4g}"
        return f"{len(levels):,} different values"
    pairs = pd.unique((person.to_numpy() * len(levels) + level)[level >= 0])
    counts = pd.Series(np.bincount(pairs % max(len(levels), 1)), list(levels))
    if is_numeric and set(levels) <= {0, 1}:
        return f"yes in {counts.get(1, 0):,} of {person[level >= 0].nunique():,}"
    if not isinstance(values.dtype, pd.CategoricalDtype):
        counts = counts.sort_index()
    return ", ".join(f"{name:{'g' if is_numeric else ''}}: {n:,}" for name, n in counts.items())


def _range(values: pd.Series) -> str:
    return f"{values.min():.5g} to {values.max():.5g}" if values.count() else ""
