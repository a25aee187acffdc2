"""A file of any format, or a data frame, as a Table."""

import hashlib
import zlib
from pathlib import Path

import pandas as pd

from bioage.errors import BioageError
from bioage.reading.biobank import plain_name
from bioage.reading.catalogue import VOCABULARY
from bioage.reading.dates import EXCEL_EPOCH
from bioage.reading.delimited import read_delimited
from bioage.reading.headers import key
from bioage.reading.layout import from_frame, tidy_layout
from bioage.reading.packages import READERS, apply_labels, read_r, read_statistical
from bioage.reading.table import HOW_TO_SET_ENCODING, Table, require_within_limits
from bioage.reading.workbooks import read_workbook
from bioage.study.table import TableFile, TableSettings

WORKBOOKS = {".xlsx", ".xlsm", ".xls"}
R_FILES = {".rds", ".rda", ".rdata"}
DELIMITED = {".csv", ".tsv", ".txt", ".tab", ".dat", ""}
# The day that each format counts dates from.
EPOCHS = {
    **dict.fromkeys(WORKBOOKS, EXCEL_EPOCH),
    **dict.fromkeys([".dta", ".sas7bdat", ".xpt"], pd.Timestamp("1960-01-01")),
    **dict.fromkeys(R_FILES, pd.Timestamp("1970-01-01")),
}
VALUE_LABELS = {key(header): labels for header, labels in VOCABULARY["value_labels"].items()}


def load_table(file: TableFile, frame: pd.DataFrame | None = None) -> Table:
    """The table in this file, or `frame` in its place, without titles, totals and gaps."""
    table = tidy_layout(_read(file) if frame is None else from_frame("The frame", frame))
    table.epoch = EPOCHS.get(file.data.suffix.lower()) if frame is None else None
    for name in table.headers:
        if labels := VALUE_LABELS.get(key(plain_name(name))):
            apply_labels(table, name, table.value_labels.get(name, labels))
    return table


def _read(file: TableFile) -> Table:
    path, suffix = file.data, file.data.suffix.lower()
    if not path.is_file():
        raise BioageError(f"There is no file {path}. Correct its path in the study file.")
    if path.stat().st_size == 0:
        raise BioageError(f"{path.name} is empty. Export the table again.")
    try:
        if suffix in WORKBOOKS:
            return read_workbook(path, file.sheet)
        if suffix in R_FILES:
            return read_r(path, file.sheet, file.encoding)
        if file.sheet:
            raise BioageError(f"{path.name} is not a workbook, so has no sheets. Remove `sheet`.")
        if suffix in READERS:
            return read_statistical(path, file.encoding)
        if suffix in {".parquet", ".pq"}:
            return _read_parquet(path)
        if Path(path.name.lower().removesuffix(".gz")).suffix in DELIMITED:
            return read_delimited(path, file.encoding)
    except UnicodeError as error:
        raise BioageError(
            f"{path.name} is not all in {file.encoding or 'one known encoding'}. "
            f"Save it as UTF-8, or {HOW_TO_SET_ENCODING}"
        ) from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged"
        raise BioageError(f"Can't read {path}: {cause}.") from error
    raise BioageError(
        f"{path.name}: bioage doesn't read {suffix} files. "
        "Save the table as CSV, Excel (.xlsx), Parquet, R, SAS, SPSS or Stata."
    )


def data_hash(study: TableSettings, frame: pd.DataFrame | None) -> str:
    """The SHA-256 of the study's file or of `frame`, combined with that of any table of people."""
    if frame is None:
        digest = _file_hash(study.data)
    else:
        # A cell that holds a list can be hashed only as text.
        cells = frame.apply(lambda cells: cells.astype("str") if cells.dtype == object else cells)
        rows = pd.util.hash_pandas_object(cells, index=any(frame.index.names)).to_numpy()
        digest = hashlib.sha256(repr(list(frame.columns)).encode() + rows.tobytes()).hexdigest()
    if study.people:
        return hashlib.sha256((digest + _file_hash(study.people.data)).encode()).hexdigest()
    return digest


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_parquet(path: Path) -> Table:
    import pyarrow.parquet

    try:
        size = pyarrow.parquet.read_metadata(path)
        require_within_limits(path.name, size.num_rows, size.num_columns)
        cells = pyarrow.parquet.ParquetFile(path).read()
    except pyarrow.ArrowException as error:
        raise BioageError(f"{path.name} is damaged, or not Parquet. Export it again.") from error
    return from_frame(path.name, cells.to_pandas())
