"""Refuses a question that the eligible participants can't answer, before anything is fitted."""

from collections.abc import Iterator

import pandas as pd

from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import nested_models, subgroup_levels
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.reading.table import quoted

MOST_SUBGROUP_LEVELS = 20
# A covariate is refused if it has more levels than this, and most of them have few people.
MANY_LEVELS = 20
FEW_PEOPLE = 10
COPY_CORRELATION = 0.999


def require_timed_events(cohort: Cohort) -> None:
    """Refuse an endpoint that a participant had at no known time. `people` needs `row`."""
    if problems := list(_untimed_events(cohort)):
        raise BioageError(*problems)


def require_answerable(cohort: Cohort) -> None:
    """Refuse each exposure, covariate, subgroup or survey design that no model could use."""
    if problems := [
        *_exposure_problems(cohort),
        *_column_problems(cohort),
        *_design_problems(cohort),
    ]:
        raise BioageError(*problems)


def _untimed_events(cohort: Cohort) -> Iterator[str]:
    for endpoint, settings in zip(cohort.endpoints, cohort.study.endpoints, strict=False):
        people = cohort.people
        untimed = people[people[endpoint.event].eq(1) & people[endpoint.time].isna()]
        if len(untimed):
            yield (
                f"{_where(cohort, settings.time)}, row {untimed['row'].min()}: there is an event "
                f"({endpoint.label}) without a time, in {untimed['id'].nunique():,} of the "
                "participants. Leaving out only those who had the event would bias its rate. Give "
                "the time, or leave them out with `exclude` so that the report counts them."
            )


def _exposure_problems(cohort: Cohort) -> Iterator[str]:
    exposures = [*cohort.exposures, *filter(None, [cohort.arm])]
    for exposure in exposures:
        if cohort.people[exposure.column].nunique() < 2:
            yield (
                f"{_where(cohort, exposure.name)}: it doesn't vary among the eligible "
                "participants, so there is nothing to compare. Check `exclude` and `ages`, or name "
                "another column."
            )
    for exposure in exposures:
        for name in nested_models(cohort, "exposure", exposure)[-1].names:
            if _copies(cohort.columns[name], cohort.people[exposure.column], exposure):
                yield (
                    f"{_where(cohort, name)}: it repeats the exposure {quoted(exposure.name)}, so "
                    "no model could tell the two apart. Remove it from `models` or `covariates`."
                )


def _column_problems(cohort: Cohort) -> Iterator[str]:
    study = cohort.study
    for name in dict.fromkeys(n for ns in [*study.models, *study.covariates.values()] for n in ns):
        if _has_many_tiny_levels(cohort.columns[name], cohort.people["id"]):
            yield (
                f"{_where(cohort, name)}: it has {cohort.columns[name].nunique():,} levels, most "
                f"with under {FEW_PEOPLE} participants, so it can't be adjusted for. Join its "
                "levels into larger ones (dates into years, say), or remove it from `models` or "
                "`covariates`."
            )
    for name in study.subgroups:
        count = subgroup_levels(cohort, name).nunique()
        if not 2 <= count <= MOST_SUBGROUP_LEVELS:
            yield (
                f"{_where(cohort, name)}: a subgroup needs 2 to {MOST_SUBGROUP_LEVELS} levels, and "
                f"the eligible participants have {count:,}. Remove it from `subgroups`."
            )
    for name in study.mixture:
        if cohort.columns[name].nunique() < 2:
            yield (
                f"{_where(cohort, name)}: it doesn't vary among the eligible participants. "
                "Remove it from `mixture`."
            )


def _design_problems(cohort: Cohort) -> Iterator[str]:
    survey, units = cohort.study.survey, cohort.sampling_units
    if survey is None or units is None or not (survey.psu or survey.stratum):
        return
    strata = units["stratum"].nunique() if survey.stratum else 1
    if (len(units) if survey.psu else cohort.people["id"].nunique()) <= strata:
        yield (
            f"{_where(cohort, survey.psu or survey.stratum or '')}: there is only one sampling "
            f"unit{' in each stratum' if survey.stratum else ''}, so no standard error can be "
            "estimated. Check that `survey.stratum` and `survey.psu` name the right columns, or "
            "remove one of them."
        )


def _where(cohort: Cohort, column: str) -> str:
    return f"{cohort.study.data.name}, column {quoted(column)}"


def _has_many_tiny_levels(values: pd.Series, ids: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(values) or values.nunique() <= MANY_LEVELS:
        return False
    return bool(ids.groupby(values, observed=True).nunique().median() < FEW_PEOPLE)


def _copies(covariate: pd.Series, values: pd.Series, exposure: Exposure) -> bool:
    """Whether one is the other under another name, unit or scale, or with its levels joined."""
    both = covariate.notna() & values.notna()
    covariate, values = covariate[both], values[both]
    covariate_levels, exposure_levels = covariate.nunique(), values.nunique()
    if min(covariate_levels, exposure_levels) < 2:
        return False
    is_amount = pd.api.types.is_numeric_dtype(covariate) and covariate_levels > 2
    if is_amount and exposure.is_continuous:
        return bool(abs(covariate.rank().corr(values.rank())) >= COPY_CORRELATION)
    if max(covariate_levels, exposure_levels) > both.sum() / 2:
        return False  # Values that hardly repeat determine anything.
    pairs = len(pd.DataFrame({"covariate": covariate, "exposure": values}).drop_duplicates())
    fixed_by_exposure = pairs == exposure_levels and not exposure.is_continuous
    return fixed_by_exposure or (pairs == covariate_levels and not is_amount)
