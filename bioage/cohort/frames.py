"""The frame, the design and the nested models that the chapters analyse."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from bioage.cohort.cells import MOST_NUMBERED_LEVELS
from bioage.cohort.exposure import Exposure
from bioage.cohort.model import Cohort, user_column, weight_column
from bioage.stats.design import Design
from bioage.study.questions import AdjustedChapter, Variable


@dataclass(frozen=True)
class Model:
    """One of the nested models. Each has age and sex, and Model 1 has nothing else.

    names: its further covariates, as the study spells them.
    """

    number: int
    names: tuple[str, ...]

    @property
    def covariates(self) -> list[str]:
        """Its covariates besides age and sex, as `analysis_frame` names them."""
        return [user_column(name) for name in self.names]


def analysis_frame(cohort: Cohort) -> pd.DataFrame:
    """Return `people`, with `age_band` and each of the user's columns under `user_column(name)`."""
    bands = age_bands(cohort.people["age"], cohort.study.age_bands)
    return cohort.people.assign(age_band=bands).join(cohort.columns.rename(columns=user_column))


def design_of(cohort: Cohort, exposure: Exposure | None = None) -> Design:
    """Return how the rows were sampled, with the exposure's own weight if it has one."""
    design = Design.of(
        cohort.people,
        cohort.sampling_units,
        person="id",
        family="family",
        weight="weight",
        stratum="stratum",
        psu="psu",
    )
    return replace(design, weight=exposure.weight) if exposure and exposure.weight else design


def design_for_columns(cohort: Cohort, names: Iterable[str]) -> Design:
    """Return the design for `mixture` or `scan` columns, with their smallest sample's weight."""
    stated = [cohort.study.variables.get(name, Variable()).weight for name in names]
    weights = cohort.people.filter(sorted({weight_column(name) for name in stated if name}))
    design = design_of(cohort)
    return design if weights.empty else replace(design, weight=str(weights.gt(0).sum().idxmin()))


def nested_models(
    cohort: Cohort,
    chapter: AdjustedChapter,
    exposure: Exposure | None = None,
    but: Iterable[str] = (),
) -> list[Model]:
    """Return Models 1, 2, ..., each adding to the one before. The last is the primary one.

    None adjusts for `exposure` itself, for its dose, or for the columns named in `but`.
    """
    study = cohort.study
    left_out = set(but)
    if exposure:
        doses = [entry.dose for entry in study.exposures if entry.column == exposure.name]
        left_out |= {exposure.name, *filter(None, doses)}
    models = [Model(1, ())]
    for added in study.additions_for(chapter):
        names = dict.fromkeys([*models[-1].names, *(n for n in added if n not in left_out)])
        models.append(Model(len(models) + 1, tuple(names)))
    return models


def covariates(cohort: Cohort, chapter: AdjustedChapter, but: Iterable[str] = ()) -> list[str]:
    """Return the last model's covariates besides age and sex, as `analysis_frame` names them."""
    return nested_models(cohort, chapter, but=but)[-1].covariates


def subgroup_levels(cohort: Cohort, name: str) -> pd.Series:
    """Return one of the study's `subgroups` as named levels.

    Yes and no are named so, and an amount is split at its median among first visits.
    """
    values = cohort.columns[name]
    if not pd.api.types.is_numeric_dtype(values):
        return named_levels(values)
    if set(values.dropna().unique()) <= {0, 1}:
        return named_levels(values.map({0: "no", 1: "yes"}))
    if values.nunique() <= MOST_NUMBERED_LEVELS:
        return named_levels(values)
    median = values[first_visits(cohort.people).index].median()
    # The label must be the very value that divides the groups, and neither may be empty.
    edge = max(float(f"{median:.3g}"), values[values > values.min()].min())
    edge = min(edge, values.max())
    return pd.cut(values, [-np.inf, edge, np.inf], right=False, labels=[f"<{edge:g}", f"≥{edge:g}"])


def age_bands(age: pd.Series, edges: list[float]) -> pd.Series:
    """Return ordered bands such as "<30", "30-39" and "70+". An edge opens the band above it."""
    if not edges:
        return pd.Series("any age", age.index, dtype="category")
    inner = [
        f"{low:g}-{high - 1:g}" if float(high).is_integer() else f"{low:g}-<{high:g}"
        for low, high in pairwise(edges)
    ]
    names = [f"<{edges[0]:g}", *inner, f"{edges[-1]:g}+"]
    return pd.cut(age, [-np.inf, *edges, np.inf], right=False, labels=names)


def first_visits(frame: pd.DataFrame) -> pd.DataFrame:
    """Return each person's earliest row in this frame."""
    return frame.sort_values("visit", kind="stable").drop_duplicates("id").sort_index()


def named_levels(values: pd.Series) -> pd.Series:
    """Return a grouping as a categorical of text, in its own order, without empty levels."""
    levels = values.astype("category").cat.remove_unused_categories()
    return levels.cat.rename_categories(
        lambda level: f"{level:.15g}" if isinstance(level, float) else str(level)
    )
