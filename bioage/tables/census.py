"""A cohort's small groups, and the groups that cover for them.

They are chosen once, from the cohort itself, so that every table of every chapter hides the same
ones whichever chapters run. Their sizes are in people, however many visits each person has.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd

from bioage.cohort.model import Cohort
from bioage.tables.groupings import NO, YES, Grouping, groupings_of
from bioage.tables.samples import shared_samples
from bioage.tables.suppression import Sum, hide_more, is_small

Group = frozenset[tuple[Grouping, str]]  # The people who have each of these levels.
EVERYONE: Group = frozenset()
_CROSSED_WITH_EXPOSURES = ("sex", "age_band", "split")


class Census:
    """The sizes of a cohort's groups.

    small: the groups of too few people.
    hidden: the small groups, and the others whose sizes would reveal theirs by subtraction.
    samples: the rows of each sample that several chapters analyse.
    """

    def __init__(
        self,
        groupings: Sequence[Grouping],
        ids: pd.Series,
        smallest_group: int,
        samples: Sequence[np.ndarray] = (),
    ) -> None:
        self.groupings, self.smallest_group, self.samples = groupings, smallest_group, samples
        self._person = pd.factorize(ids)[0]
        self._sizes: dict[tuple[Group, int | None], tuple[int, int]] = {}
        self.small: set[Group] = set()
        self.hidden: set[Group] = set()
        self._causes = self._endpoints_within_endpoints()
        if smallest_group == 1:
            return
        for grouping in groupings:
            self._hide_levels(grouping)
        for compared in (grouping for grouping in groupings if grouping.is_compared):
            for name in _CROSSED_WITH_EXPOSURES:
                for other in self.named(name)[:1]:
                    self._hide_cells(compared, other)
        events = {g: group_of(g, YES) for g in groupings if g.is_endpoint}
        shown = {g: self.size(yes)[0] for g, yes in events.items() if yes not in self.hidden}
        for cause in self.revealing_causes(shown):
            self.hidden |= {group_of(cause, level) for level in cause.levels}

    @classmethod
    def of(cls, cohort: Cohort) -> "Census":
        """Returns the census of a cohort, under its study's `smallest_group`."""
        ids, smallest_group = cohort.people["id"], cohort.study.smallest_group
        return cls(groupings_of(cohort), ids, smallest_group, shared_samples(cohort))

    def named(self, name: object) -> list[Grouping]:
        """Returns the groupings that a table may mean by this name."""
        return [grouping for grouping in self.groupings if name in grouping.names]

    def size(self, group: Group, sample: int | None = None) -> tuple[int, int]:
        """Returns a group's numbers of people and of visits, in all or in one of `samples`."""
        if (group, sample) not in self._sizes:
            rows = np.ones(len(self._person), bool) if sample is None else self.samples[sample]
            for grouping, level in group:
                rows = rows & (grouping.codes == grouping.levels.index(level))
            self._sizes[group, sample] = (self._people(rows), int(rows.sum()))
        return self._sizes[group, sample]

    def is_hidden(self, group: Group) -> bool:
        """Returns whether the group is all or part of a hidden one."""
        return any(part in self.hidden for part in _enclosing(group))

    def small_groups_around(self, group: Group) -> list[Group]:
        """Returns the small groups of which this group is all or part."""
        return [part for part in _enclosing(group) if part in self.small]

    def levels_in(self, groups: set[Group], grouping: Grouping) -> list[str]:
        """Returns the grouping's levels that are among `small` or `hidden`."""
        return [level for level in grouping.levels if group_of(grouping, level) in groups]

    def revealing_causes(self, events: Mapping[Grouping, float]) -> list[Grouping]:
        """Returns the causes to hide, so that all deaths less some causes never leaves a few."""
        shown = dict(events)
        for whole, causes in self._causes:
            if all(endpoint in shown for endpoint in (whole, *causes)):
                others = shown[whole] - sum(shown[cause] for cause in causes)
                if is_small(others, self.smallest_group):
                    del shown[min(causes, key=shown.__getitem__)]
        return [endpoint for endpoint in events if endpoint not in shown]

    def _people(self, rows: np.ndarray) -> int:
        return int(np.count_nonzero(np.bincount(self._person[rows])))

    def _hide_levels(self, grouping: Grouping) -> None:
        pairs = pd.DataFrame({"code": grouping.codes, "person": self._person}).drop_duplicates()
        sizes = pairs["code"].value_counts().sort_index()
        rare = sizes[sizes < self.smallest_group]
        small = {group_of(grouping, grouping.levels[code]) for code in rare.index if code >= 0}
        self.small |= small
        self.hidden |= small
        # Several rare levels, having no names, can cover for one another. So can those unknown,
        # but their number is published if it is large.
        common = sizes.drop(rare.index).drop(-1, errors="ignore")
        needs_cover = is_small(rare.sum(), self.smallest_group) or (
            len(rare) > 0 and grouping.is_yes_or_no
        )
        if needs_cover and len(common):
            cover = grouping.levels[int(common.idxmin())]
            if grouping.is_yes_or_no and len(common) == 2:
                cover = NO  # A reader needs the number of cases more.
            self.hidden.add(group_of(grouping, cover))

    def _hide_cells(self, first: Grouping, second: Grouping) -> None:
        """Hides the small cells of a two-way table with its margins, and enough others."""
        sides = [
            [EVERYONE, *(group_of(grouping, level) for level in grouping.levels)]
            for grouping in (first, second)
        ]
        cells = [one | other for one, other in product(*sides)]
        sizes = np.array([self.size(cell)[0] for cell in cells], dtype=float)
        hidden = np.array([self.is_hidden(cell) for cell in cells])
        small = is_small(sizes, self.smallest_group)
        grid = np.arange(len(cells)).reshape(len(sides[0]), len(sides[1]))
        sums = [Sum(line[1:], total=line[0]) for line in (*grid, *grid.T)]
        margins = np.array([len(cell) < 2 for cell in cells])
        covered = hide_more(
            hidden | small, small & ~hidden, sums, sizes, self.smallest_group
        ).hidden
        self.small |= {cells[row] for row in np.flatnonzero(small & ~margins)}
        self.hidden |= {cells[row] for row in np.flatnonzero(covered) if cells[row]}

    def _endpoints_within_endpoints(self) -> list[tuple[Grouping, tuple[Grouping, ...]]]:
        """Each endpoint, with each set of others that are separate parts of it."""
        events = {g: g.codes == g.levels.index(YES) for g in self.groupings if g.is_endpoint}
        found = []
        for whole, in_whole in events.items():
            parts = [g for g, rows in events.items() if g is not whole and in_whole[rows].all()]
            overlaps = {
                pair for pair in combinations(parts, 2) if events[pair[0]][events[pair[1]]].any()
            }
            found += [
                (whole, causes)
                for count in range(1, len(parts) + 1)
                for causes in combinations(parts, count)
                if overlaps.isdisjoint(combinations(causes, 2))
            ]
        return found


def group_of(grouping: Grouping, level: str) -> Group:
    """Returns the group of the people at one level."""
    return frozenset({(grouping, level)})


def _enclosing(group: Group) -> Iterator[Group]:
    """The census has groups of one level or two, so these are all that can hold a group."""
    for count in (1, 2):
        yield from map(frozenset, combinations(group, count))
