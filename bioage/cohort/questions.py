"""Reads everything that a study sets against biological age: exposures, endpoints and arms."""

from dataclasses import dataclass, field

import pandas as pd

from bioage.cohort.endpoint import Endpoint
from bioage.cohort.exposure import Exposure
from bioage.cohort.read_endpoints import read_endpoint
from bioage.cohort.read_exposures import read_arm, read_exposure
from bioage.reading.measurements import Measurement
from bioage.reading.table import Table
from bioage.study.settings import Study


@dataclass
class Questions:
    """A study's exposures, endpoints and arm, and the columns of `Cohort.people` they name."""

    exposures: list[Exposure] = field(default_factory=list)
    endpoints: list[Endpoint] = field(default_factory=list)
    arm: Exposure | None = None
    columns: dict[str, pd.Series] = field(default_factory=dict)


def read_questions(
    table: Table, study: Study, people: pd.DataFrame, markers: dict[str, Measurement]
) -> Questions:
    """Return those that could be read. The table collects the problems of the others."""
    questions = Questions()
    for exposure_settings in study.exposures:
        with table.collecting():
            exposure, columns = read_exposure(table, study, exposure_settings, markers)
            questions.exposures.append(exposure)
            questions.columns |= columns
    for endpoint_settings in study.endpoints:
        with table.collecting():
            endpoint, columns = read_endpoint(table, study, endpoint_settings, people)
            questions.endpoints.append(endpoint)
            questions.columns |= columns
    if study.trial:
        with table.collecting():
            questions.arm, columns = read_arm(table, study.trial, people["id"])
            questions.columns |= columns
    questions.columns |= _first_of_each(questions)  # TRANSITIONAL
    return questions


def _first_of_each(questions: Questions) -> dict[str, pd.Series]:  # TRANSITIONAL
    names: dict[str, str | None] = {}
    for exposure in questions.exposures[:1]:
        names |= {"exposure": exposure.column, "dose": exposure.dose}
    for endpoint in questions.endpoints[:1]:
        names |= {"time": endpoint.time, "event": endpoint.event}
    return {old: questions.columns[new] for old, new in names.items() if new}
