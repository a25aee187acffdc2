"""Makes a chapter's tables fit to publish."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from bioage.cohort.model import Cohort
from bioage.tables.marks import record
from bioage.tables.shape import WITHHELD, ResultTable


@dataclass(frozen=True)
class Withholding:
    """Withholds groups of fewer than `smallest_group` people."""

    smallest_group: int

    @classmethod
    def of(cls, cohort: Cohort) -> "Withholding":
        """Returns the withholding for tables about this cohort."""
        return cls(cohort.study.smallest_group)

    def apply(
        self, declared: Iterable[ResultTable], frames: Mapping[str, pd.DataFrame]
    ) -> dict[str, pd.DataFrame]:
        """Returns one chapter's frames, by name, as they may be published."""
        shapes = {shape.name: shape for shape in declared}
        if undeclared := [name for name in frames if name not in shapes]:
            raise ValueError(f"The tables {undeclared} are not declared.")
        return {name: self._withhold(shapes[name], frame) for name, frame in frames.items()}

    def _withhold(self, shape: ResultTable, frame: pd.DataFrame) -> pd.DataFrame:
        shape.check(frame)
        counts = frame.filter(items=shape.all_counts).astype(float)
        small = counts.gt(0) & counts.lt(self.smallest_group)
        if not small.any(axis=None):
            return frame
        rows = small.filter(items=shape.counts).any(axis=1)
        numbers = frame.filter(items=[*shape.statistics, *shape.shares]).astype(float)
        marked = small.map(lambda is_small: f"<{self.smallest_group}" if is_small else "")
        entries = [record(row) for row in marked.to_dict("records")]
        return frame.assign(
            **counts.mask(small), **numbers.mask(rows, axis=0), **{WITHHELD: entries}
        )
