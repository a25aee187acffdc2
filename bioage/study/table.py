"""The settings that say where the table is, and who each of its rows is."""

from pathlib import Path
from typing import Annotated, Literal

from bioage.study.base import ColumnShorthand, Settings, Texts


class SexColumn(Settings):
    """The column of sex, with its codes where they are not words."""

    column: str
    female: str | None = None
    male: str | None = None


class TableSettings(Settings):
    """The file, and its columns of id, age, sex and visit."""

    data: Path
    sheet: str | None = None
    encoding: str | None = None

    id: str | None = None
    family: str | None = None
    age: str | None = None
    birth_date: str | None = None
    visit: str | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    sex: Annotated[SexColumn, ColumnShorthand] | None = None
    ignore: Texts = []  # Columns to read as if they were not there.
