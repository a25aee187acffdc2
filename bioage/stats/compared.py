"""The columns by which exposed groups are compared with a reference group at equal age and sex."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bioage.stats.design import Design
from bioage.stats.terms import Spline, as_list, levels_of


class Compared(NamedTuple):
    """Three column names. `exposure` is categorical, and its first level is the reference."""

    exposure: str
    age: str
    sex: str

    @property
    def age_by_sex(self) -> Spline:
        """The adjuster that gives each sex its own curve of age."""
        return Spline(self.age, by=self.sex)

    def is_exposed(self, frame: pd.DataFrame) -> np.ndarray:
        """Return which rows are in any level but the reference."""
        return levels_of(frame[self.exposure])[0] > 0

    def pairs(
        self, frame: pd.DataFrame, columns: list[str], design: Design, by: str | Sequence[str] = ()
    ) -> Iterator[tuple[Any, pd.DataFrame]]:
        """Yield each exposed level, with its rows and the reference's.

        The rows are complete in `columns`, though not in `by`, and indexed by position in `frame`.
        """
        groupings = dict.fromkeys([self.exposure, *as_list(by)], "category")
        frame = frame.astype(groupings).reset_index(drop=True)
        rows = design.sample(frame, [*self, *columns]).rows
        rows = rows.join(frame[[name for name in as_list(by) if name not in rows]])
        reference, *levels = rows[self.exposure].cat.categories
        for level in levels:
            exposure = rows[self.exposure].cat.set_categories([reference, level])
            yield level, rows.assign(**{self.exposure: exposure})[exposure.notna()]
