"""Makes a chapter's tables fit to publish. docs/small-groups.md states the rules.

The census says which of the cohort's groups are hidden everywhere. Each table then hides its own
small counts. Last, counts of the same people are compared between the chapter's analyses, and
further counts are hidden until no sum or difference gives a few people away.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from bioage.cohort.model import Cohort
from bioage.tables.census import Census
from bioage.tables.counts import Count, Whom
from bioage.tables.draft import DraftTable
from bioage.tables.rare_levels import rare_names, without_names
from bioage.tables.shape import ResultTable
from bioage.tables.suppression import is_small

Cell = tuple[Count, int]  # A column of counts, and a row's position in it.


class Withholding:
    """Withholds groups of fewer than `smallest_group` people, and whatever would reveal them.

    Without a census it knows no cohort, and has only the tables' own counts to go by.
    """

    def __init__(
        self, smallest_group: int, census: Census | None = None, rare_names: Collection[str] = ()
    ) -> None:
        self.smallest_group = smallest_group
        self.census = census or Census([], pd.Series(), smallest_group)
        self._rare_names = rare_names

    @classmethod
    def of(cls, cohort: Cohort) -> "Withholding":
        """Returns the withholding for tables about this cohort."""
        census = Census.of(cohort)
        return cls(cohort.study.smallest_group, census, rare_names(cohort, census))

    def apply(
        self, declared: Iterable[ResultTable], frames: Mapping[str, pd.DataFrame]
    ) -> dict[str, pd.DataFrame]:
        """Returns one chapter's frames, by name, as they may be published.

        Where two analyses differ by a few people, the one declared first keeps its count.
        """
        shapes = {shape.name: shape for shape in declared if shape.name in frames}
        if undeclared := [name for name in frames if name not in shapes]:
            raise ValueError(f"The tables {undeclared} are not declared.")
        for name, shape in shapes.items():
            shape.check(frames[name])
        drafts = {
            name: DraftTable(shape, frames[name], self.census)
            for name, shape in shapes.items()
            if self.smallest_group > 1 and len(frames[name])
        }
        counts = [count for draft in drafts.values() for count in draft.counts.values()]
        families = _families(counts)
        for cells in families:
            self._hide_near_misses(cells)
        hidden_so_far = -1
        while hidden_so_far != (hidden_so_far := sum(count.hidden.sum() for count in counts)):
            for draft in drafts.values():
                draft.cover()
            for cells in families:
                _hide_repeats(cells)
        return dict(frames) | {name: draft.published() for name, draft in drafts.items()}

    def without_rare_levels(self, settings: Any) -> Any:
        """Returns the study's settings, as plain values, with no rare level's name in them."""
        return without_names(settings, self._rare_names)

    def _hide_near_misses(self, cells: list[Cell]) -> None:
        """Hides each count that is a few people from one already shown, or from the cohort's."""
        first, row = cells[0]
        shown: list[float] = []
        values = [count.values[row] for count, row in cells if not count.hidden[row]]
        for value in dict.fromkeys([*self._cohort_sizes(first.whom[row]), *values]):
            if not is_small(np.abs(np.subtract(shown, value)), self.smallest_group).any():
                shown.append(value)
        for count, row in cells:
            if count.values[row] not in shown:
                count.keep_secret(row)

    def _cohort_sizes(self, whom: Whom) -> list[int]:
        """The count's people and visits if nobody dropped out, then in each shared sample."""
        sizes: list[int] = []
        for sample in [None, *range(len(self.census.samples))]:
            each = [self.census.size(group, sample) for group in whom.cases]
            sizes += list(np.ravel(each) if len(whom.events) > 1 else np.sum(each, axis=0))
        return [size for size in sizes if not is_small(size, self.smallest_group)]


def _families(counts: list[Count]) -> list[list[Cell]]:
    families: dict[Hashable, list[Cell]] = defaultdict(list)
    for count in counts:
        for row, whom in enumerate(count.whom):
            if whom.family is not None:
                families[whom.family].append((count, row))
    return list(families.values())


def _hide_repeats(cells: list[Cell]) -> None:
    """A count that is hidden in one row is hidden wherever else it is printed."""
    hidden = {count.values[row] for count, row in cells if count.hidden[row]}
    for count, row in cells:
        if count.values[row] in hidden and not count.hidden[row]:
            count.keep_secret(row)
