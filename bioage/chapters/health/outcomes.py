"""What biological age is compared with: body shape, diseases, their count and other outcomes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from bioage.chapters.health.tables import ADJUSTED, AGE_AND_SEX, BODY_SHAPES, COUNT, CRUDE
from bioage.clocks.ingredients import ingredients_of, markers_equal_to
from bioage.cohort.age_terms import AGE
from bioage.cohort.body import body_shape
from bioage.cohort.frames import analysis_frame, nested_models
from bioage.cohort.model import Cohort, user_column
from bioage.stats.groups import quantile_groups
from bioage.stats.terms import Spline
from bioage.study.questions import Outcome
from bioage.tables.suppression import is_small

Kind = Literal["body shape", "count", "disease", "binary", "continuous"]
Models = Mapping[str, tuple[str | Spline, ...]]


@dataclass(frozen=True, eq=False)
class HealthOutcome:
    """One outcome, with its regressions.

    name: its key in tables. column: its values in `health_frame`.
    models: what each model adjusts for, from the crude one to the adjusted one.
    ingredients: the markers that compute or diagnose it, and those that give them away.
    study_column: what the study file calls it, unless it is derived here.
    """

    name: str
    kind: Kind
    column: str
    models: Models
    ingredients: frozenset[str]
    study_column: str | None = None

    @property
    def group_column(self) -> str:
        """The column of its quintiles or its groups, for body shape and the number of diseases."""
        return f"{self.column} group"

    @property
    def has_groups(self) -> bool:
        """Whether biological age is compared between groups of it."""
        return self.kind in ("body shape", "count")


def health_frame(cohort: Cohort) -> pd.DataFrame:
    """Returns `analysis_frame` with BMI, body shape, the number of diseases, and their groups."""
    frame = analysis_frame(cohort).join(body_shape(cohort.measured))
    for shape in BODY_SHAPES:
        known = frame[shape].dropna()
        fifth = pd.Series(quantile_groups(known.to_numpy(), 5), known.index, dtype=float)
        frame[f"{shape} rank"] = fifth
        frame[f"{shape} group"] = fifth.astype("category").cat.rename_categories("Q{:.0f}".format)
    # One unknown status makes the count unknown: it is not a "no".
    statuses = cohort.columns[list(dict.fromkeys(d.column for d in cohort.study.diseases))]
    frame[COUNT] = statuses.sum(axis="columns", skipna=False).astype(float)
    groups = pd.cut(frame[COUNT], [-1, 0, 1, np.inf], labels=["0", "1", "2+"])
    people = frame["id"].groupby(groups, observed=False).nunique()
    if is_small(people[["1", "2+"]], cohort.study.smallest_group).any():
        groups = pd.cut(frame[COUNT], [-1, 0, np.inf], labels=["0", "1+"])
    return frame.assign(**{f"{COUNT} group": groups})


def outcomes_of(cohort: Cohort) -> list[HealthOutcome]:
    """Returns body shape, the number of diseases, each disease, and then the other outcomes."""
    study, measured = cohort.study, set(cohort.measured)
    body = body_shape(cohort.measured)
    for_shape = _models(cohort, also=("bmi",) if body["bmi"].count() else ())
    outcomes = [
        HealthOutcome(
            name, "body shape", name, for_shape, ingredients_of(Outcome(column=name), measured)
        )
        for name in BODY_SHAPES
        if body[name].count()
    ]
    diseases = {entry.column: _from_study(cohort, entry, "disease") for entry in study.diseases}
    if len(diseases) > 1:
        union = frozenset().union(*(disease.ingredients for disease in diseases.values()))
        models = _models(cohort, but=tuple(diseases))
        outcomes.append(HealthOutcome(COUNT, "count", COUNT, models, union))
    others = {
        entry.column: _from_study(cohort, entry, _kind(cohort.columns[entry.column]))
        for entry in study.outcomes
        if entry.column not in diseases
    }
    return [*outcomes, *diseases.values(), *others.values()]


def _from_study(cohort: Cohort, entry: Outcome, kind: Kind) -> HealthOutcome:
    column = entry.column
    name = f"{column} (as recorded)" if column in (*BODY_SHAPES, COUNT) else column
    same_as = markers_equal_to(cohort.columns[column], cohort.measured)
    ingredients = ingredients_of(entry, set(cohort.measured), same_as)
    models = _models(cohort, but=(column,))
    return HealthOutcome(name, kind, user_column(column), models, ingredients, column)


def _models(cohort: Cohort, but: tuple[str, ...] = (), also: tuple[str, ...] = ()) -> Models:
    """`also` joins the last model alone."""
    nested = nested_models(cohort, "health", but=but)
    between: Models = {
        f"model_{model.number}": (AGE, "sex", *model.covariates) for model in nested[1:-1]
    }
    last: tuple[str | Spline, ...] = (AGE, "sex", *nested[-1].covariates, *also)
    return {CRUDE: (), AGE_AND_SEX: (AGE, "sex"), **between, ADJUSTED: last}


def _kind(values: pd.Series) -> Kind:
    return "binary" if values.dropna().isin([0, 1]).all() else "continuous"
