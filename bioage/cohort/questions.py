"""Reads everything that a study sets against biological age: exposures, endpoints and arms."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd

from bioage.cohort.endpoint import Endpoint
from bioage.cohort.exposure import Exposure
from bioage.cohort.read_endpoints import read_endpoints
from bioage.cohort.read_events import label_of
from bioage.cohort.read_exposures import read_arm, read_exposure
from bioage.reading.measurements import Measurement
from bioage.reading.people import Identity
from bioage.reading.table import Table, quoted
from bioage.study.settings import Study


@dataclass
class Questions:
    """A study's exposures, endpoints and arm, and the columns of `Cohort.people` they name."""

    exposures: list[Exposure] = field(default_factory=list)
    endpoints: list[Endpoint] = field(default_factory=list)
    arm: Exposure | None = None
    columns: dict[str, pd.Series] = field(default_factory=dict)


def read_questions(
    table: Table, study: Study, who: Identity, people: pd.DataFrame, markers: dict[str, Measurement]
) -> Questions:
    """Return those that could be read. The table collects the problems of the others."""
    questions = Questions()
    for exposure_settings in study.exposures:
        with table.collecting():
            exposure, columns = read_exposure(
                table, study, exposure_settings, people["id"], markers
            )
            questions.exposures.append(exposure)
            questions.columns |= columns
    for endpoint, columns in read_endpoints(table, study, who, people):
        questions.endpoints.append(endpoint)
        questions.columns |= columns
    if study.trial:
        with table.collecting():
            questions.arm, columns = read_arm(table, study.trial, people["id"])
            questions.columns |= columns
    table.problems.extend(_naming_problems(study))
    return questions


def _naming_problems(study: Study) -> Iterator[str]:
    labels = [label_of(settings, len(study.endpoints) == 1) for settings in study.endpoints]
    for label in {label for label in labels if labels.count(label) > 1}:
        yield f"`survival` has two endpoints called {quoted(label)}. Give each its own `label`."
    outcomes = [*labels, *(outcome.column for outcome in [*study.diseases, *study.outcomes])]
    for name in study.mediation:
        if name not in outcomes:
            choices = ", ".join(map(quoted, outcomes)) or "the study has none"
            yield (
                f"`mediation` names {quoted(name)}, which is no endpoint's label and no disease. "
                f"Add it to `survival` or `diseases`, or choose one of those there: {choices}."
            )
    if study.mediation and not (study.exposures or study.trial):
        yield "`mediation` needs an `exposure`. Add one to the study file."
    if not study.survey and any(exposure.weight for exposure in study.exposures):
        yield "An exposure's `weight` needs the `survey` that it is a subsample of. Add `survey`."
