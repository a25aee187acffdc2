"""From a study and its table to a Cohort that holds every row."""

from collections.abc import Collection
from dataclasses import astuple, dataclass, replace

import pandas as pd

from bioage.cohort.computed_from import markers_behind
from bioage.cohort.exposure import Exposure
from bioage.cohort.model import Cohort
from bioage.cohort.ordering import with_keys
from bioage.cohort.questions import Questions, read_questions
from bioage.cohort.variables import (
    age_or_sex_column,
    read_columns,
    read_design,
    reserved_names,
    scanned_columns,
)
from bioage.reading.candidates import find_marker
from bioage.reading.catalogue import catalogue
from bioage.reading.formats import data_hash, load_table
from bioage.reading.ids import exact_copies, with_copies_as_family
from bioage.reading.markers import read_markers
from bioage.reading.measurements import Measurement
from bioage.reading.notes import Note
from bioage.reading.panels import as_panels
from bioage.reading.people import Identity, identify, question_ids, read_people
from bioage.reading.table import Table, quoted
from bioage.reading.visits import number_visits
from bioage.study.clocks import ClockColumn
from bioage.study.questions import ExposureSettings, Outcome, Variable
from bioage.study.settings import Study


@dataclass(frozen=True)
class Reading:
    """A cohort, and the columns that it came from."""

    cohort: Cohort
    identity: Identity
    markers: dict[str, Measurement]
    cells: pd.DataFrame  # The table as it was read, with a row for each visit.


def read_cohort(
    study: Study, frame: pd.DataFrame | None = None, *, scoring: bool = False
) -> Cohort:
    """Read `study.data`, or `frame` in its place. A BioageError lists every problem found.

    `scoring` reads only id, age, sex and markers, keeps every row in order, and takes a stated
    unit unless the values are impossible in it.
    """
    return read_in_detail(study, frame, scoring=scoring).cohort


def read_in_detail(
    study: Study,
    frame: pd.DataFrame | None = None,
    *,
    scoring: bool = False,
    wanted: Collection[str] | None = None,
    needs_sex: bool = True,
) -> Reading:
    """Return `read_cohort`'s cohort with its sources. Given `wanted`, no other marker is read."""
    table = as_panels(load_table(study, frame), study)
    who = identify(table, study, needs_sex)
    # Every model has age and sex already, and twice would be collinear.
    study = study.without_covariates(lambda name: bool(age_or_sex_column(table, who, name)))
    people = read_people(table, study, who)
    people["split"] = pd.Series(index=people.index, dtype="str")
    reserved = {*astuple(who), *map(table.lookup, reserved_names(study))}
    markers, inputs = read_markers(table, study, set(filter(None, reserved)), scoring, wanted)
    needs_any_marker = wanted is None and not isinstance(study.clock, ClockColumn)
    if needs_any_marker and not markers and not table.problems:
        table.problems.append(
            f"{table.name} has no column that bioage recognises as a marker. Use the names in "
            "docs/markers.md as headers, or map yours under `markers` in a study file. If it has "
            "a row for each result, name its columns under `results`."
        )
    measured = pd.DataFrame({name: m.values for name, m in markers.items()}, index=people.index)
    columns = pd.DataFrame(index=people.index)
    variables: dict[str, Variable] = {}
    if not scoring:
        study = study.model_copy(update={"scan": scanned_columns(table, study, who)})
        people = people.assign(**read_design(table, study))
        columns, variables = read_columns(table, study, who, people, markers)
        study = _with_known_ingredients(table, study, markers)
        copies = exact_copies(table, who.id, people, measured)
        table.drop_rows(copies, "exact copies of an earlier row")
        people, measured, columns = people[~copies], measured[~copies], columns[~copies]
        people = with_copies_as_family(table, people, measured)
    people = people.assign(visit=number_visits(table, people))
    questions = Questions() if scoring else read_questions(table, study, who, people, markers)
    people = people.assign(**questions.columns)
    if not scoring:
        question_ids(table, who, people)
    table.raise_problems()
    if not scoring:
        people = with_keys(table, who, people, measured)

    design = people.filter(["stratum", "psu"])
    cohort = Cohort(
        study=study,
        people=people.reset_index(drop=True),
        measured=measured.reset_index(drop=True),
        columns=columns.reset_index(drop=True),
        inputs=inputs if scoring else _without_outcomes(table, study, markers, inputs),
        data_hash=data_hash(study, frame),
        notes=[*table.notes, *_unused(table)],
        sampling_units=None if design.empty else design.dropna().drop_duplicates(ignore_index=True),
        exposures=[_traced(each, people, measured) for each in questions.exposures],
        endpoints=questions.endpoints,
        arm=questions.arm,
        variables=variables,
    )
    return Reading(cohort, who, markers, table.cells)


def _traced(exposure: Exposure, people: pd.DataFrame, measured: pd.DataFrame) -> Exposure:
    if exposure.marker or exposure.ingredients is not None:
        return exposure
    return replace(exposure, computed_from=markers_behind(people[exposure.column], measured))


def _without_outcomes(
    table: Table, study: Study, markers: dict[str, Measurement], inputs: list[str]
) -> list[str]:
    outcomes = {
        find_marker(table, outcome.column, "outcomes")
        for outcome in study.outcomes
        if not age_or_sex_column(table, Identity(), outcome.column)
    }
    for name, marker in markers.items():
        if marker.column in outcomes and name in inputs:
            table.note(
                "left out", name, "Listed among the study's outcomes.", marker.values.count()
            )
        elif name not in inputs:
            table.note(
                "left out", name, "Not listed among the study's markers.", marker.values.count()
            )
    return [name for name in inputs if markers[name].column not in outcomes]


def _with_known_ingredients(table: Table, study: Study, markers: dict[str, Measurement]) -> Study:
    """Ingredients by catalogue name. A misspelt one would leave a circular result unmarked."""
    names = {m.column: m.marker for m in markers.values()} | {n: n for n in catalogue().markers}

    def renamed[Entry: (Outcome, ExposureSettings)](outcome: Entry) -> Entry:
        ingredients: list[str] = outcome.ingredients or []
        if not ingredients:
            return outcome
        table.problems.extend(
            f"`ingredients` of {quoted(outcome.column)}: there is no marker {quoted(name)}. "
            "Use a name from docs/markers.md."
            for name in ingredients
            if name not in names
        )
        return outcome.model_copy(update={"ingredients": [*map(names.get, ingredients)]})

    changes = {
        "diseases": [renamed(disease) for disease in study.diseases],
        "outcomes": [renamed(outcome) for outcome in study.outcomes],
        "exposures": [renamed(exposure) for exposure in study.exposures],
    }
    return study.model_copy(update=changes)


def _unused(table: Table) -> list[Note]:
    detail = "Not used. To use a column, name it in a study file; `bioage init` writes one."
    unused = [name for name in table.headers if name not in table.used]
    return [Note("unused", name, detail, int(table.cells[name].count())) for name in unused]
