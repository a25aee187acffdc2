"""The settings that say where the table is, and who each of its rows is."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, field_validator

from bioage.study.base import ColumnShorthand, Settings, Texts


class SexColumn(Settings):
    """The column of sex, with its codes where they are not words."""

    column: str
    female: str | None = None
    male: str | None = None


class ResultColumns(Settings):
    """The columns of a table that has a row for each result."""

    test: str | None = None
    result: str | None = None
    unit: str | None = None
    specimen: str | None = None


class TableFile(Settings):
    """A file that holds a table, and its column of ids."""

    data: Path
    sheet: str | None = None  # A workbook's sheet, or a data frame in an R workspace.
    encoding: str | None = None
    id: str | None = None

    @field_validator("encoding")
    @classmethod
    def _require_a_text_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, UnicodeError) as error:
            raise ValueError("it should be an encoding, such as utf-8 or cp1252") from error
        return name


def _as_file(value: Any) -> Any:
    return {"data": value} if isinstance(value, str | Path) else value


class TableSettings(TableFile):
    """The cohort's file, its layout, and its columns of id, age, sex and visit."""

    people: Annotated[TableFile, BeforeValidator(_as_file)] | None = None  # Joined by id.
    results: ResultColumns = ResultColumns()

    id_within: str | None = None  # The column, such as a site, within which ids are unique.
    family: str | None = None
    age: str | None = None
    age_at: Literal["visit", "baseline"] | None = None
    birth_date: str | None = None
    visit: str | None = None
    date: str | None = None  # The date of the sample, or the time since baseline.
    date_order: Literal["day-first", "month-first"] | None = None
    sex: Annotated[SexColumn, ColumnShorthand] | None = None
    ignore: Texts = []  # Columns to read as if they were not there.
