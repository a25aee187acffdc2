"""The record of what was done to a table's values, for the report."""

from dataclasses import dataclass
from typing import Literal

NoteKind = Literal[
    "converted",  # values changed unit
    "blanked",  # impossible or unreadable values made missing
    "substituted",  # values at a detection limit, or stripped of a flag
    "rows dropped",  # empty, duplicated or stray rows that are nobody's panel
    "unused",  # a column that nothing reads
    "left out",  # a recognised marker that the clocks don't get
]


@dataclass(frozen=True)
class Note:
    """Something done to the data, for the report. It never holds an id or a cell's value."""

    kind: NoteKind
    column: str
    detail: str
    count: int = 0
