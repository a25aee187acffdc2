"""The frames and groupings that several chapters analyse."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd

from bioage.cohort.model import Cohort
from bioage.stats.design import Design
from bioage.study.questions import AdjustedChapter


def design_of(cohort: Cohort) -> Design:
    return Design.of(cohort.people, cohort.sampling_units)


def own(column: str) -> str:
    """A user's column in an analysis frame, named so that it can't collide with one of ours."""
    return f"column: {column}"


def analysis_frame(cohort: Cohort) -> pd.DataFrame:
    """`people`, with `age_band` and each of the user's columns under `own(name)`."""
    bands = age_bands(cohort.people["age"], cohort.study.age_bands)
    return cohort.people.assign(age_band=bands).join(cohort.columns.rename(columns=own))


def covariates(cohort: Cohort, chapter: AdjustedChapter, but: Iterable[str] = ()) -> list[str]:
    """The chapter's covariates as `analysis_frame` names them."""
    return [own(name) for name in cohort.study.covariates_for(chapter) if name not in set(but)]


def age_bands(age: pd.Series, edges: list[float]) -> pd.Series:
    """Ordered bands such as "<30", "30-40" and "70+". An edge opens the band above it."""
    if not edges:
        return pd.Series("any age", age.index, dtype="category")
    inner = [f"{low:g}-{high:g}" for low, high in pairwise(edges)]
    names = [f"<{edges[0]:g}", *inner, f"{edges[-1]:g}+"]
    return pd.cut(age, [-np.inf, *edges, np.inf], right=False, labels=names)


def first_visits(frame: pd.DataFrame) -> pd.DataFrame:
    """Each person's earliest row in this frame."""
    return frame.sort_values("visit", kind="stable").drop_duplicates("id").sort_index()


def named_levels(values: pd.Series) -> pd.Series:
    """A grouping as a categorical of text, in its own order, without levels that nobody has."""
    levels = values.astype("category").cat.remove_unused_categories()
    return levels.cat.rename_categories(
        lambda level: f"{level:.15g}" if isinstance(level, float) else str(level)
    )
