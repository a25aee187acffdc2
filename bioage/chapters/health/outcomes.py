"""What biological age is compared with: body shape, diseases, their count and other outcomes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from bioage.clocks.ingredients import ingredients_of
from bioage.cohort.frames import analysis_frame, covariates, own
from bioage.cohort.model import Cohort
from bioage.stats.groups import quantile_groups
from bioage.stats.terms import AGE, Spline
from bioage.study.questions import Outcome

BODY_SHAPES = ("absi", "whtr")
COUNT = "disease_count"
COUNT_GROUPS = ["0", "1", "2+"]
Kind = Literal["body shape", "count", "disease", "binary", "continuous"]


@dataclass(frozen=True)
class Target:
    """name: the key in tables. column: in `health_frame`. adjust: the adjusted model.
    ingredients: the markers that compute or diagnose it, and those that give them away.
    """

    name: str
    kind: Kind
    column: str
    adjust: tuple[str | Spline, ...]
    ingredients: frozenset[str]


def health_frame(cohort: Cohort) -> pd.DataFrame:
    """`analysis_frame` with BMI, body shape, the disease count, and their groups."""
    frame = analysis_frame(cohort).join(body_shape(cohort.measured))
    for shape in BODY_SHAPES:
        known = frame[shape].dropna()
        fifth = pd.Series(quantile_groups(known.to_numpy(), 5), known.index, dtype=float)
        frame[f"{shape} rank"] = fifth
        frame[f"{shape} group"] = fifth.astype("category").cat.rename_categories("Q{:.0f}".format)
    # One unknown status makes the count unknown: it is not a "no".
    statuses = cohort.columns[list(dict.fromkeys(d.column for d in cohort.study.diseases))]
    frame[COUNT] = statuses.sum(axis="columns", skipna=False).astype(float)
    frame[f"{COUNT} group"] = pd.cut(frame[COUNT], [-1, 0, 1, np.inf], labels=COUNT_GROUPS)
    return frame


def body_shape(measured: pd.DataFrame) -> pd.DataFrame:
    """BMI, ABSI and waist-to-height ratio: computed where they can be, otherwise as recorded."""
    body = measured.reindex(columns=["waist", "height", "weight", "bmi", *BODY_SHAPES])
    waist, height = body["waist"] / 100, body["height"] / 100
    bmi = (body["weight"] / height**2).fillna(body["bmi"])
    absi = waist / (bmi ** (2 / 3) * height**0.5)
    shapes = {"absi": absi.fillna(body["absi"]), "whtr": (waist / height).fillna(body["whtr"])}
    return pd.DataFrame({"bmi": bmi} | shapes)


def targets_of(cohort: Cohort) -> list[Target]:
    study, measured = cohort.study, set(cohort.measured)

    def adjusters(*but: str) -> tuple[str | Spline, ...]:
        return (AGE, "sex", *covariates(cohort, "health", but))

    def named(outcome: Outcome, kind: Kind) -> Target:
        column = outcome.column
        name = f"{column} (as recorded)" if column in (*BODY_SHAPES, COUNT) else column
        values = cohort.columns[column]
        same_as = [marker for marker in measured if cohort.measured[marker].equals(values)]
        ingredients = ingredients_of(outcome, measured, same_as if values.count() else ())
        return Target(name, kind, own(column), adjusters(column), ingredients)

    body = body_shape(cohort.measured)
    for_shape = (*adjusters(), *(["bmi"] if body["bmi"].count() else []))
    targets = [
        Target(name, "body shape", name, for_shape, ingredients_of(Outcome(column=name), measured))
        for name in BODY_SHAPES
        if body[name].count()
    ]
    diseases = {disease.column: named(disease, "disease") for disease in study.diseases}
    if len(diseases) > 1:
        union = frozenset().union(*(disease.ingredients for disease in diseases.values()))
        targets.append(Target(COUNT, "count", COUNT, adjusters(*diseases), union))
    others = {
        outcome.column: named(outcome, _kind(cohort.columns[outcome.column]))
        for outcome in study.outcomes
        if outcome.column not in diseases
    }
    return [*targets, *diseases.values(), *others.values()]


def _kind(values: pd.Series) -> Kind:
    return "binary" if values.dropna().isin([0, 1]).all() else "continuous"
