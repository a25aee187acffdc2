"""Those whom missing data kept out of the primary model, beside those who were analysed."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from bioage.chapters.exposure.models.participants import ExposureData
from bioage.cohort.frames import analysis_frame, first_visits
from bioage.cohort.model import Cohort, user_column
from bioage.stats.terms import is_numeric
from bioage.stats.tidy import Row
from bioage.tables.suppression import is_small


def excluded_comparison(cohort: Cohort, frame: pd.DataFrame, data: ExposureData) -> list[Row]:
    """Return unweighted means and shares in both groups, at each person's first visit.

    `difference` is standardised, excluded less analysed. Without anyone excluded there are no rows.
    """
    in_model = frame.loc[data.sample.rows.index]
    analysed = first_visits(in_model)
    lacking = first_visits(frame[~frame["id"].isin(in_model["id"])])
    earlier = [first_visits(analysis_frame(cohort.excluded))] if cohort.excluded else []
    excluded = _sampled(pd.concat([lacking, *earlier], ignore_index=True), data)
    if excluded.empty or analysed.empty:
        return []
    rows = []
    for kind, name, column in _variables(cohort, frame, data):
        groups = {"analysed": analysed, "excluded": excluded}
        values = {group: _numbers(people[column]) for group, people in groups.items()}
        is_yes_or_no = all(each.isin([0, 1]).all() for each in values.values())
        # Other chapters count the whole cohort, from which these two groups could be subtracted.
        gaps = []
        for between in (_numbers(lacking[column]), _numbers(_sampled(lacking, data)[column])):
            gaps += (
                [between.sum(), len(between) - between.sum()] if is_yes_or_no else [len(between)]
            )
        if not is_small(np.array(gaps), cohort.study.smallest_group).any():
            rows += [
                {"kind": kind, "variable": name} | row for row in _described(values, is_yes_or_no)
            ]
    return rows


def _sampled(people: pd.DataFrame, data: ExposureData) -> pd.DataFrame:
    """Those without a weight were left out by the survey's design, and not for missing data."""
    return people[people[data.design.weight] > 0] if data.design.weight else people


def _variables(
    cohort: Cohort, frame: pd.DataFrame, data: ExposureData
) -> Iterator[tuple[str, str, str]]:
    """The kind, name and column of each amount and yes/no variable that the study is about."""
    yield "age", "age", "age"
    yield "sex", "female", "sex"
    if data.exposure.is_continuous:
        yield "variable", data.exposure.name, data.exposure.column
    diseases = [disease.column for disease in cohort.study.diseases]
    for name in dict.fromkeys([*data.models[-1].names, *diseases]):
        if is_numeric(frame[user_column(name)]) and name != data.exposure.name:
            yield "variable", name, user_column(name)
    for endpoint in cohort.endpoints:
        yield "endpoint", endpoint.label, endpoint.event


def _numbers(values: pd.Series) -> pd.Series:
    known = values.dropna()
    return (known.eq("female") if values.name == "sex" else known).astype(float)


def _described(values: dict[str, pd.Series], is_yes_or_no: bool) -> list[Row]:
    analysed, excluded = values["analysed"], values["excluded"]
    spread = np.sqrt((analysed.var() + excluded.var()) / 2)
    difference = (excluded.mean() - analysed.mean()) / spread if spread > 0 else np.nan
    rows = []
    for group, known in values.items():
        row = {"group": group, "n_people": len(known)}
        if is_yes_or_no:
            row |= {"cases": known.sum(), "share": known.mean()}
        else:
            row |= {"mean": known.mean(), "sd": known.std()}
        rows.append(row | {"difference": difference if group == "excluded" else np.nan})
    return rows
