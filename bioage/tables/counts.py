"""Whom each count in a table is of, and which counts add up, as its declaration tells."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from bioage.tables.census import EVERYONE, Census, Group, group_of
from bioage.tables.groupings import YES, Grouping
from bioage.tables.shape import POOLED, Contrast, Levels, ResultTable
from bioage.tables.suppression import Sum

# Accuracy by cross-validation is measured on the people of the training split.
_SYNONYMS = {"cv": "train"}


@dataclass(frozen=True)
class Whom:
    """The people that one count is of.

    groups: the cohort's groups that it counts people in. A contrast may add two together.
    events: the yes/no variables of which it counts the cases, if it is such a count.
    family: the same for counts that differ only by who dropped out of an analysis. It is None
        for a grouping of a table's own, such as a risk group, which no other analysis shares.
    """

    groups: tuple[Group, ...]
    events: tuple[Grouping, ...] = ()
    family: Hashable = None

    @property
    def cases(self) -> list[Group]:
        """Its groups, narrowed to their cases if it counts cases."""
        yes = [group_of(grouping, YES) for grouping in self.events] or [EVERYONE]
        return [group | each for group in self.groups for each in yes]

    @property
    def endpoint(self) -> Grouping | None:
        """The endpoint whose events it counts, if there is one."""
        levels = (pair for group in self.cases for pair in group)
        return next((each for each, level in levels if each.is_endpoint and level == YES), None)


@dataclass
class Count:
    """One column of counts while it is being withheld.

    sums: the rows that add up. secret: the hidden counts that no arithmetic may recover.
    """

    name: str
    values: np.ndarray
    whom: list[Whom]
    sums: list[Sum]
    hidden: np.ndarray = field(init=False)
    secret: np.ndarray = field(init=False)

    def __post_init__(self) -> None:
        self.hidden = np.zeros(len(self.values), dtype=bool)
        self.secret = self.hidden.copy()

    def keep_secret(self, rows: np.ndarray | int) -> None:
        """Hides these rows, and asks that others be hidden to cover for them."""
        is_new = np.zeros_like(self.hidden)
        is_new[rows] = True
        is_new &= ~self.hidden & ~np.isnan(self.values)
        self.secret |= is_new
        self.hidden |= is_new


@dataclass(frozen=True)
class Place:
    """Where one row stands in the cohort.

    group: the levels that its keys name. sides: a contrast's level, and then its reference.
    terms: what its contrasts' keys say, which may be no level of the cohort's, such as `Q2`.
    """

    group: Group
    sides: tuple[Group, ...]
    is_own_grouping: bool
    about: tuple[Any, ...]
    terms: tuple[str, ...]

    @property
    def groups(self) -> list[Group]:
        """The groups that its statistics rest on."""
        return [self.group | side for side in self.sides] or [self.group]


def places_of(shape: ResultTable, frame: pd.DataFrame, census: Census) -> list[Place]:
    """Returns each row's place in the cohort."""
    own_keys = [key for keys in shape.total_keys for key in keys]
    places = []
    for row in frame[list(shape.keys)].to_dict("records") or [{}] * len(frame):
        group, sides = EVERYONE, tuple[Group, ...]()
        is_own = any(row[key] != POOLED for key in own_keys)
        unnamed = {each.key for each in shape.groups if not isinstance(each, Contrast)}
        for levels in shape.groups:
            found = _level_named(levels, row, census)
            if found and isinstance(levels, Contrast):
                grouping, level = found
                sides = (group_of(grouping, level), group_of(grouping, grouping.levels[0]))
            elif found:
                group |= group_of(*found)
                unnamed.discard(levels.key)
        is_own |= any(pd.notna(row[key]) and row[key] != POOLED for key in unnamed)
        about = tuple(str(row[key]) for key in shape.about)
        terms = tuple(str(row[each.key]) for each in shape.groups if isinstance(each, Contrast))
        places.append(Place(group, sides, is_own, about, terms))
    return places


def counts_of(
    shape: ResultTable, frame: pd.DataFrame, places: list[Place], census: Census
) -> dict[str, Count]:
    """Returns the table's columns of counts, with nothing hidden yet."""
    counts = {}
    for name in (name for name in shape.all_counts if name in frame):
        whom = {place: _whom(shape, name, place, census) for place in set(places)}
        values = frame[name].to_numpy(float, na_value=np.nan)
        sums = list(_sums(shape, frame, name))
        counts[name] = Count(name, values, [whom[place] for place in places], sums)
    return counts


def lines(frame: pd.DataFrame, keys: list[str]) -> list[np.ndarray]:
    """Returns the positions of each set of rows that agree in these keys."""
    if not keys:
        return [np.arange(len(frame))]
    numbers = frame[keys].astype(str).groupby(keys, dropna=False, sort=False).ngroup()
    return [np.asarray(rows) for rows in numbers.groupby(numbers.to_numpy()).indices.values()]


def _level_named(
    levels: Levels, row: Mapping[Any, Any], census: Census
) -> tuple[Grouping, str] | None:
    name = row[levels.named_in] if levels.named_in else levels.of or levels.key
    spelt = str(row[levels.key])
    for level in (spelt, _SYNONYMS.get(spelt)):
        for grouping in census.named(name):
            if level is not None and level in grouping.levels:
                return grouping, level
    return None


def _whom(shape: ResultTable, name: str, place: Place, census: Census) -> Whom:
    groups: tuple[Group, ...] = (place.group,)
    is_size = [name] == list(shape.counts[:1])
    terms: tuple[str, ...] = ()
    for contrast in (each for each in shape.groups if isinstance(each, Contrast)):
        sides = {
            contrast.level_count: place.sides[:1],
            contrast.reference_count: place.sides[1:],
            contrast.pair_count: place.sides,
        }
        if name in sides:
            groups, is_size = tuple(place.group | side for side in sides[name]) or groups, True
            if not place.sides and name != contrast.pair_count:
                terms = (name, *place.terms)
    events: tuple[Grouping, ...] = ()
    if name in shape.parts or name in shape.incidental_counts:
        named = [grouping for subject in place.about for grouping in census.named(subject)]
        events = tuple(each for each in named if each.is_yes_or_no and not each.is_compared)
    if place.is_own_grouping or name in shape.incidental_counts:
        return Whom(groups, events)
    return Whom(groups, events, (groups, place.about, terms, None if is_size else name))


def _sums(shape: ResultTable, frame: pd.DataFrame, count: str) -> Iterator[Sum]:
    dividers = dict.fromkeys(
        (levels.key,)
        for levels in shape.groups
        if not isinstance(levels, Contrast) or count == levels.level_count
    )
    for varying in [*dividers, *shape.total_keys]:
        is_pooled = frame[varying[0]].astype(str).eq(POOLED).to_numpy()
        for rows in lines(frame, [key for key in shape.keys if key not in varying]):
            parts, totals = rows[~is_pooled[rows]], rows[is_pooled[rows]]
            if len(parts) and len(totals):
                yield Sum(parts, total=int(totals[0]))
            if len(parts) > 1:
                yield Sum(parts)  # Their total may be printed in another table.
