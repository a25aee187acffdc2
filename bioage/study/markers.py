"""The settings that say which columns are markers, and how to read measured values."""

from typing import Annotated

from bioage.study.base import ColumnShorthand, Settings, Texts


class MarkerColumn(Settings):
    """A column that a clock may use, with its catalogue name and unit where those are unclear."""

    column: str
    marker: str | None = None
    unit: str | None = None


class MarkerSettings(Settings):
    """The clocks' inputs, and the units and codes of any column."""

    markers: list[Annotated[MarkerColumn, ColumnShorthand]] | None = None
    units: dict[str, str] = {}  # By column, for measurements whether or not the clock uses them.
    missing: dict[str, Texts] = {}  # By column, the codes that mean no answer.
    empty: dict[str, str] = {}  # By column, the value that an empty cell stands for.
    confirmed: Texts = []  # Columns whose unusual values are real.
