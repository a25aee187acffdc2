"""Excel workbooks."""

import re
import zipfile
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from bioage.errors import BioageError
from bioage.reading.layout import TOP_ROWS, find_header, known_names, name_columns
from bioage.reading.table import Table, quoted, require_within_limits

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_SHEET_CELLS = 60_000_000
# Cells that are only formatted close at once with "/>", and take no room.
CELL_ADDRESS = re.compile(rb"""r\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")


def read_workbook(path: Path, sheet: str | None) -> Table:
    try:
        if zipfile.is_zipfile(path):
            _require_modest_size(path)
        with CalamineWorkbook.from_path(path) as book:
            names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            if sheet is not None and sheet not in names:
                raise BioageError(
                    f"{path.name} has no sheet {quoted(sheet)}. Set `sheet` to one of "
                    f"{', '.join(map(quoted, names))}."
                )
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                for name in (names if sheet is None else [sheet])
            }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BioageError(
            f"{path.name} is damaged, protected by a password, or not a workbook. Save it again."
        ) from error
    chosen = _sheet_with_the_cohort(path, sheets)
    table = _as_table(path.name, sheets[chosen])
    for name in names:
        if name != chosen:
            table.note("unused", name, "another sheet of the workbook", 1)
    return table


def _require_modest_size(path: Path) -> None:
    """The reader holds a sheet as a full rectangle, so one far cell can exhaust memory."""
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES or any(
            part.file_size > max(50_000_000, 200 * part.compress_size)
            for part in archive.infolist()
        ):
            raise BioageError(
                f"{path.name} unpacks to over 2 GB or 200 times its size, the limits for a "
                "workbook. Save the sheet as CSV."
            )
        for name in archive.namelist():
            if name.endswith(".xml"):
                rows, columns = _extent(archive, name)
                require_within_limits(path.name, rows, columns)
                if rows * columns > MAX_SHEET_CELLS:
                    raise BioageError(
                        f"{path.name} has a sheet that spans over {MAX_SHEET_CELLS:,} cells, the "
                        "limit. Delete stray cells far from the table, or save it as CSV."
                    )


def _extent(archive: zipfile.ZipFile, name: str) -> tuple[int, int]:
    rows, columns, tail = 0, 0, b""
    with archive.open(name) as part:
        while block := part.read(1 << 22):
            if addresses := CELL_ADDRESS.findall(tail + block):
                letters, numbers = map(set, zip(*addresses, strict=True))
                rows = max(rows, *(int(number[:12]) for number in numbers))
                columns = max(columns, *map(_column_number, letters))
            tail = block[-1024:]
    return rows, columns


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters[:5].upper()[::-1]))


def _sheet_with_the_cohort(path: Path, sheets: dict[str, list[list]]) -> str:
    filled = [name for name, rows in sheets.items() if rows]
    if not filled:
        raise BioageError(f"{path.name} is empty. Export the table again.")
    likely = [name for name in filled if max(map(known_names, sheets[name][:TOP_ROWS])) >= 3]
    choices = likely or filled
    if len(choices) > 1:
        raise BioageError(
            f"{path.name}: the cohort could be on sheet {' or '.join(map(quoted, choices))}. "
            "Set `sheet` in the study file, as `bioage init --sheet NAME` does."
        )
    return choices[0]


def _as_table(name: str, rows: list[list]) -> Table:
    at = find_header(rows[:TOP_ROWS], name)
    numbers = pd.RangeIndex(at + 2, len(rows) + 1)
    cells = pd.DataFrame(rows[at + 1 :], numbers, range(len(rows[at])), dtype=object)
    table = Table(name, cells.mask(cells.eq("")))
    return name_columns(table, rows[at], above=rows[at - 1] if at else [])
