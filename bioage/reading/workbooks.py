"""Excel workbooks."""

import re
import zipfile
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from bioage.errors import BioageError
from bioage.reading.layout import TOP_ROWS, find_header, name_columns, the_likely_sheet
from bioage.reading.table import Table, require_within_limits

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_SHEET_CELLS = 60_000_000
MAX_SPARSE_CELLS = 5_000_000  # For a sheet of which under a hundredth is filled.
# Cells that are only formatted close at once with "/>", and take no room.
CELL_ADDRESS = re.compile(rb"""r\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
PERCENT_STYLE = re.compile(rb"""numFmtId=["'](9|10)["']|formatCode=[^>]*%""")


def read_workbook(path: Path, sheet: str | None) -> Table:
    """The sheet of this name, or the one that looks like a cohort, with its cells as they show."""
    try:
        if is_zipped := zipfile.is_zipfile(path):
            _require_modest_size(path)
        with CalamineWorkbook.from_path(path) as book:
            names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            sheets = {name: book.get_sheet_by_name(name, load_merged_cells=True) for name in names}
        tops = {k: s.to_python(skip_empty_area=False, nrows=TOP_ROWS) for k, s in sheets.items()}
        chosen = the_likely_sheet(path, tops, sheet)
        rows = sheets[chosen].to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BioageError(
            f"{path.name} is damaged, protected by a password, or not a workbook. Save it again."
        ) from error
    at = find_header(rows[:TOP_ROWS], path.name)
    numbers = pd.RangeIndex(at + 2, len(rows) + 1)
    # A cell merged down several rows, such as the id of a person's visits, belongs to them all.
    for (top, left), (bottom, _) in sheets[chosen].merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1] if top > at and left < len(rows[at]) else []:
            row[left] = rows[top][left]
    cells = pd.DataFrame(rows[at + 1 :], numbers, range(len(rows[at])), dtype=object)
    table = Table(path.name, cells.mask(cells.eq("")))
    table = name_columns(table, rows[at], above=rows[at - 1] if at else [])
    if is_zipped and _has_percent_style(path):
        _show_percentages(table, path, chosen)
    for name in names:
        table.note("unused", name, "another sheet of the workbook", name != chosen)
    return table


def _has_percent_style(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        styles = [name for name in archive.namelist() if name.endswith("styles.xml")]
        return any(PERCENT_STYLE.search(archive.read(name)) for name in styles)


def _show_percentages(table: Table, path: Path, sheet: str) -> None:
    """Excel stores 30.5% as 0.305, and only the slower reader tells which cells those are."""
    import openpyxl

    shown: dict[str, dict[int, float]] = {name: {} for name in table.headers}
    with path.open("rb") as file:
        cells = openpyxl.load_workbook(file, read_only=True, data_only=True)[sheet]
        first, last = table.cells.index.start, table.cells.index.stop - 1
        for row in cells.iter_rows(first, last, max_col=len(shown)):
            for percentages, cell in zip(shown.values(), row, strict=False):
                # A sign in quotes or after a backslash is only decoration.
                is_number = type(cell.value) in (int, float)
                if is_number and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
                    percentages[cell.row] = round(100 * cell.value, 10)
    for name, percentages in shown.items():
        # Typing 30.5 and then choosing the format shows 3050%, and means 30.5.
        if percentages and pd.Series(percentages).median() <= 200:
            table.cells.loc[list(percentages), name] = list(percentages.values())
            table.note("converted", name, "to the percentage that Excel shows", len(percentages))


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
            rows, letters, filled = _extent(archive, name) if name.endswith(".xml") else (0, "", 0)
            columns = sum((ord(c) - 64) * 26**place for place, c in enumerate(letters[:5][::-1]))
            limit = MAX_SHEET_CELLS if rows * columns < 100 * filled else MAX_SPARSE_CELLS
            if rows * columns > limit:
                raise BioageError(
                    f"{path.name} has a sheet that reaches row {rows:,} and column {letters}, "
                    f"which is over {limit:,} cells, the limit. Delete stray cells far from the "
                    "table, or save it as CSV."
                )
            require_within_limits(path.name, rows, columns)


def _extent(archive: zipfile.ZipFile, name: str) -> tuple[int, str, int]:
    """A sheet's last filled row, the letters of its last filled column, and its filled cells."""
    rows, columns, filled, tail = 0, {b""}, 0, b""
    with archive.open(name) as part:
        while block := part.read(1 << 22):
            if addresses := CELL_ADDRESS.findall(tail + block):
                letters, numbers = map(set, zip(*addresses, strict=True))
                rows = max(rows, *(int(number[:12]) for number in numbers))
                columns, filled = columns | letters, filled + len(addresses)
            tail = block[-1024:]
    return rows, max(columns, key=lambda text: (len(text), text.upper())).upper().decode(), filled
