"""Everything that a result table may divide a cohort by, with levels as the tables spell them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from bioage.cohort.frames import age_bands, named_levels, subgroup_levels
from bioage.cohort.model import Cohort

NO, YES = "no", "yes"


@dataclass(frozen=True, eq=False)
class Grouping:
    """One variable's levels.

    names: what a table may call it. codes: each row's position in `levels`, or -1 if unknown.
    is_compared: whether it is an exposure or a trial's arm, whose first level is the reference.
    is_column: whether it is another of the study's columns.
    """

    names: tuple[str, ...]
    levels: tuple[str, ...] = field(repr=False)
    codes: np.ndarray = field(repr=False)
    is_compared: bool = False
    is_column: bool = False
    is_endpoint: bool = False

    @property
    def is_yes_or_no(self) -> bool:
        """Whether its levels are ours, so that naming a rare one tells nothing."""
        return set(self.levels) == {NO, YES}

    @property
    def is_in_users_words(self) -> bool:
        """Whether its levels come from the user's table."""
        return self.is_compared or self.is_column


def groupings_of(cohort: Cohort) -> list[Grouping]:
    """Returns sex, age band, split, categorical exposures and columns, and endpoints."""
    people, study = cohort.people, cohort.study
    found = [_grouping(people[name], name) for name in ("sex", "split") if name in people]
    found.append(_grouping(age_bands(people["age"], study.age_bands), "age_band"))

    roles = [
        (exposure, ["exposure"] * (rank == 0)) for rank, exposure in enumerate(cohort.exposures)
    ]
    for exposure, role in [*roles, *([(cohort.arm, ["arm"])] if cohort.arm else [])]:
        if not exposure.is_continuous:
            names = (exposure.name, exposure.label, exposure.column, *role)
            found.append(_grouping(people[exposure.column], *names, is_compared=True))

    for name in map(str, cohort.columns):
        values = cohort.columns[name]
        if name in study.subgroups:
            values = subgroup_levels(cohort, name)
        elif pd.api.types.is_numeric_dtype(values):
            if values.dropna().isin([0, 1]).all():
                values = yes_or_no(values)
            elif name not in study.groups:
                continue
        found.append(_grouping(values, name, cohort.variable(name).label or name, is_column=True))

    for endpoint in cohort.endpoints:
        found.append(_grouping(yes_or_no(people[endpoint.event]), endpoint.label, is_endpoint=True))
    return found


def yes_or_no(values: pd.Series) -> pd.Series:
    """Returns zeros and ones as the levels "no" and "yes"."""
    codes = values.fillna(-1).to_numpy(int)
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index([NO, YES])), values.index)


def _grouping(values: pd.Series, *names: str, **kind: bool) -> Grouping:
    # Declared levels that nobody has are kept, so that the reference stays first.
    is_named = (
        isinstance(values.dtype, pd.CategoricalDtype) and values.cat.categories.dtype == "str"
    )
    levels = values if is_named else named_levels(values)
    return Grouping(names, tuple(levels.cat.categories), levels.cat.codes.to_numpy(), **kind)
