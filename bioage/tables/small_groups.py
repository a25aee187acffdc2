"""Withholds a cohort's small groups alike in every table.

`disclosure.protect` sees one table, so a count that it hides could follow from another. Here the
small groups, and those that cover for them, are chosen once from the cohort itself. No table then
gives a count within any of them, so the report reads the same if a person moves between them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from bioage.chapter import ChapterResult
from bioage.cohort.frames import age_bands, named_levels, own
from bioage.cohort.model import Cohort
from bioage.tables.disclosure import PROTECTIVE, WITHHELD, is_count, protect, statistics

Group = frozenset[tuple[str, str]]  # The people who have each of these variables at its level.

_CROSSED_WITH_EXPOSURE = ("sex", "age_band", "split")
_KEYS = {
    "sex": "sex",
    "age_band": "age_band",
    "true_band": "age_band",
    "split": "split",
    "exposure": "exposure",
}
_DISEASE_COUNT = "disease_count"
_MOST_LEVELS = 200  # A column with more is a measurement or a name, and no table splits by it.
# With a row's other numbers, each of these gives its count.
_REVEALING = ("percent", "within_", "statistic")


@dataclass(frozen=True)
class SmallGroups:
    """small: groups of too few people. hidden: those, and the groups that cover for them."""

    small: set[Group]
    hidden: set[Group]
    exposure_levels: list[str]
    limit: int

    @classmethod
    def of(cls, cohort: Cohort) -> "SmallGroups":
        variables, limit = _variables(cohort), cohort.study.smallest_group
        crossings = [[name] for name in variables]
        levels = []
        if "exposure" in variables:
            crossings += [["exposure", name] for name in _CROSSED_WITH_EXPOSURE]
            levels = [str(level) for level in cohort.people["exposure"].cat.categories]
        small: set[Group] = set()
        hidden: set[Group] = set()
        for names in crossings:
            groups, table = _census(cohort.people["id"], {name: variables[name] for name in names})
            spare = [row for row, group in enumerate(groups) if any(h <= group for h in hidden)]
            withheld = protect(table, limit, spare)["n"].isna()
            small |= {groups[row] for row in np.flatnonzero(table["n"].between(1, limit - 1))}
            hidden |= {groups[row] for row in np.flatnonzero(withheld) if groups[row]}
        diseases = {own(disease.column) for disease in cohort.study.diseases}
        if any(name in diseases for group in small for name, _ in group):
            # People with one or two diseases add up to the cases of each.
            hidden.add(frozenset({(own(_DISEASE_COUNT), "any")}))
        return cls(small - {frozenset()}, hidden, levels, limit)

    def withhold(self, chapter: str, result: ChapterResult) -> ChapterResult:
        """The chapter as it may be published."""
        tables = {
            name: self._withhold(protect(table, self.limit), chapter)
            for name, table in result.tables.items()
        }
        return replace(result, tables=tables)

    def _withhold(self, table: pd.DataFrame, chapter: str) -> pd.DataFrame:
        numbers = statistics(table)
        counts = [name for name in numbers if is_count(name)]
        if not (self.hidden and counts):
            return table
        counted = list(self._counted(table, chapter))
        small, hidden = (
            np.array([any(group <= row for group in groups) for row in counted], dtype=bool)
            for groups in (self.small, self.hidden)
        )
        if not hidden.any():
            return table
        revealing = {*counts, *(name for name in numbers if name.startswith(_REVEALING))}
        if "estimate" not in table:
            revealing.add("share")
        blanked = {
            name: table[name].astype(float).mask(hidden if name in revealing else small)
            for name in numbers
        }
        reasons = table.get(WITHHELD, pd.Series("", table.index)).fillna("")
        return table.assign(
            **blanked, **{WITHHELD: reasons.mask(hidden & reasons.eq(""), PROTECTIVE)}
        )

    def _counted(self, table: pd.DataFrame, chapter: str) -> Iterator[Group]:
        """For each row, every level of which it counts people."""
        reference = self.exposure_levels[:1]
        is_contrast = "level" in table and not table["level"].isin(reference).any()
        for row in table.to_dict("records"):
            named = set(_named(row))
            exposures = {level for name, level in named if name == "exposure"}
            if exposures and is_contrast and "variable" not in row:
                named |= {("exposure", level) for level in reference}
            elif chapter == "exposure" and not exposures:  # The networks take the first two.
                named |= {("exposure", level) for level in self.exposure_levels[:2]}
                named |= set() if "split" in row else {("split", "train")}
            yield frozenset() if row.get("cohort") == "external" else frozenset(named)


def _named(row: Mapping[Any, Any]) -> Iterator[tuple[str, str]]:
    for column, variable in _KEYS.items():
        if isinstance(level := row.get(column), str):
            yield variable, "train" if (column, level) == ("split", "cv") else level
    divider = row.get("variable") or row.get("grouping") or row.get("outcome") or ""
    if "variable" in row and "group" in row:  # Table 1's columns are exposure levels, or sexes.
        yield from (("exposure", row["group"]), ("sex", row["group"]))
    if "level" in row and not divider:
        yield "exposure", str(row["level"])
    elif "level" in row:
        names = (divider, own(divider)) if divider != "exposure" else (own(divider),)
        yield from product(names, [str(row["level"]), "any"])
    elif divider and "cases" in row:
        yield from product([own(divider)], ["no", "yes"])


def _variables(cohort: Cohort) -> dict[str, pd.Series]:
    """Everything that a table divides people by, with levels as the tables spell them."""
    people = cohort.people
    found = {name: people[name] for name in ("sex", "split", "exposure") if name in people}
    found["age_band"] = age_bands(people["age"], cohort.study.age_bands)
    for name, values in cohort.columns.items():
        is_number = pd.api.types.is_numeric_dtype(values)
        if name in cohort.study.groups or not is_number:
            found[own(str(name))] = values
        elif values.dropna().isin([0, 1]).all():
            found[own(str(name))] = values.map({0: "no", 1: "yes"})
    return {
        name: named_levels(values)
        for name, values in found.items()
        if 0 < values.nunique() <= _MOST_LEVELS
    }


def _census(ids: pd.Series, variables: dict[str, pd.Series]) -> tuple[list[Group], pd.DataFrame]:
    """People, not visits, in each combination of levels and in its margins."""
    frame = pd.DataFrame({name: values.cat.codes for name, values in variables.items()})
    frame = frame.assign(person=pd.factorize(ids)[0])[frame.ge(0).all(axis=1)]
    sizes: dict[tuple[Any, ...], int] = {}
    for kept in product([True, False], repeat=len(variables)):
        pooled = frame.assign(
            **{n: -1 for n, keep in zip(variables, kept, strict=True) if not keep}
        )
        sizes |= pooled.drop_duplicates().value_counts(list(variables)).sort_index().to_dict()
    groups = [
        frozenset(
            (name, values.cat.categories[code])
            for (name, values), code in zip(variables.items(), codes, strict=True)
            if code >= 0
        )
        for codes in sizes
    ]
    keys = pd.DataFrame(list(sizes), columns=["level", "group"][: len(variables)])
    table = keys.astype(str).replace("-1", "all").assign(n=list(sizes.values()))
    return groups, table
