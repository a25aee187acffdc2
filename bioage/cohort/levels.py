"""`by`: one table as several cohorts."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from bioage.cohort.checks import require_answerable
from bioage.cohort.eligibility import eligible
from bioage.cohort.frames import subgroup_levels
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.study.settings import Study

MOST_LEVELS = 50


def rows_by_level(table: Cohort) -> dict[str, np.ndarray]:
    """Return which rows are in each level of `study.by`. A row without a level is in none."""
    column = table.columns[table.study.by]
    codes, levels = pd.factorize(column, sort=True)
    if not 2 <= len(levels) <= MOST_LEVELS:
        raise BioageError(
            f'{table.study.data.name}, column "{table.study.by}": `by` needs 2 to {MOST_LEVELS} '
            f"levels, and it has {len(levels):,}. Name a column of sites or periods."
        )
    require_answerable(table)
    if pd.api.types.is_numeric_dtype(column):
        levels = [np.format_float_positional(level, trim="-") for level in levels]
    return {str(level): codes == code for code, level in enumerate(levels)}


def level_cohort(
    table: Cohort, level: str, rows: np.ndarray, select: Callable[[Cohort], Cohort] = eligible
) -> Cohort:
    """Return the eligible people of one level, with markers chosen from its own training rows.

    It keeps the whole table's sampling units, so that its errors are a subpopulation's.
    """
    whole = "counted in the whole table"
    part = replace(
        table.keep(rows, level),
        study=_study_of(table.study, level),
        notes=[replace(note, detail=f"{note.detail} ({whole})") for note in table.notes],
        flow=[],
    )
    cohort = select(part)
    varied = [name for name in part.study.subgroups if subgroup_levels(cohort, name).nunique() > 1]
    start, *steps = cohort.flow
    return replace(
        cohort,
        study=cohort.study.model_copy(update={"subgroups": varied}),
        measured=cohort.measured.dropna(axis="columns", how="all"),
        columns=cohort.columns.apply(_without_absent_levels),
        flow=[replace(start, reason=f"Rows where {table.study.by} is {level}"), *steps],
    )


def _study_of(study: Study, level: str) -> Study:
    """Within a level the column is constant, so nothing can be adjusted or grouped by it."""

    def others(names: list[str]) -> list[str]:
        return [name for name in names if name != study.by]

    changes = {
        "by": None,
        "title": f"{study.title}: {study.by} {level}",
        "groups": others(study.groups),
        "subgroups": others(study.subgroups),
    }
    return study.without_covariates(lambda name: name == study.by).model_copy(update=changes)


def _without_absent_levels(column: pd.Series) -> pd.Series:
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    return column.cat.remove_unused_categories() if is_categorical else column
