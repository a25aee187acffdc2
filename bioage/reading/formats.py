"""Each file format's cells, as a Table."""

import hashlib
import re
from pathlib import Path

import pandas as pd

from bioage.errors import BioageError
from bioage.reading.biobank import CODES, plain_name
from bioage.reading.codes import as_text, each_distinct
from bioage.reading.delimited import read_delimited
from bioage.reading.layout import name_columns, tidy_layout
from bioage.reading.table import Table, require_within_limits
from bioage.reading.workbooks import read_workbook
from bioage.study.settings import Study

WORKBOOKS = {".xlsx", ".xlsm", ".xls"}
DELIMITED = {".csv", ".tsv", ".txt", ".tab", ".dat", ""}
STATISTICAL = {
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".dta": "read_dta",
}


def load_table(study: Study, frame: pd.DataFrame | None = None) -> Table:
    table = _read(study, frame)
    for name in table.headers:
        if labels := CODES.get(plain_name(name)):
            _apply_labels(table, name, table.value_labels.get(name, labels))
    return table


def _apply_labels(table: Table, name: str, labels: dict) -> None:
    """Replace codes by their labels, which often repeat the code, as in "1. Yes"."""
    bare = {
        value: re.sub(
            rf"^{re.escape(as_text(value))}(\s*[.=:)]\s*(?=[^\W\d])| (?=[A-Z]))", "", text
        )
        for value, text in labels.items()
    }
    labels = bare if len(set(bare.values())) == len(set(labels.values())) else labels
    by_text = {as_text(value): label for value, label in labels.items()}
    table.cells[name] = each_distinct(table.cells[name], lambda c: by_text.get(as_text(c), c))
    table.value_labels[name] = labels


def _read(study: Study, frame: pd.DataFrame | None) -> Table:
    if frame is not None:
        return tidy_layout(_from_frame("The frame", frame))
    path, suffix = study.data, study.data.suffix.lower()
    if not path.is_file():
        raise BioageError(f"There is no file {path}. Correct `data` in the study file.")
    if path.stat().st_size == 0:
        raise BioageError(f"{path.name} is empty. Export the table again.")
    try:
        if suffix in WORKBOOKS:
            return tidy_layout(read_workbook(path, study.sheet))
        if study.sheet:
            raise BioageError(f"{path.name} is not a workbook, so has no sheets. Remove `sheet`.")
        if suffix in STATISTICAL:
            return tidy_layout(_read_statistical(path))
        if suffix in {".parquet", ".pq"}:
            return tidy_layout(_read_parquet(path))
        if suffix in DELIMITED:
            return tidy_layout(read_delimited(path))
    except UnicodeError as error:
        raise BioageError(f"{path.name} mixes text encodings. Save it as UTF-8.") from error
    except OSError as error:
        raise BioageError(f"Can't read {path}: {error.strerror or 'it is damaged'}.") from error
    raise BioageError(
        f"{path.name}: bioage doesn't read {suffix} files. "
        "Save the table as CSV, Excel (.xlsx), Parquet, SAS, SPSS or Stata."
    )


def data_hash(study: Study, frame: pd.DataFrame | None) -> str:
    if frame is None:
        with study.data.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    rows = pd.util.hash_pandas_object(frame, index=any(frame.index.names)).to_numpy()
    return hashlib.sha256(repr(list(frame.columns)).encode() + rows.tobytes()).hexdigest()


def _from_frame(name: str, frame: pd.DataFrame) -> Table:
    require_within_limits(name, *frame.shape)
    # A named index is a column, usually the id.
    in_index = [level for level in frame.index.names if level and level not in frame]
    cells = frame.reset_index(in_index) if in_index else frame
    cells = cells.set_axis(pd.RangeIndex(1, len(cells) + 1))
    return name_columns(Table(name, cells), list(cells.columns))


def _read_parquet(path: Path) -> Table:
    import pyarrow.parquet

    try:
        size = pyarrow.parquet.read_metadata(path)
        require_within_limits(path.name, size.num_rows, size.num_columns)
        cells = pyarrow.parquet.ParquetFile(path).read()
    except pyarrow.ArrowException as error:
        raise BioageError(f"{path.name} is damaged, or not Parquet. Export it again.") from error
    nested = [field.name for field in cells.schema if pyarrow.types.is_nested(field.type)]
    table = _from_frame(path.name, cells.drop_columns(nested).to_pandas())
    for name in nested:
        table.note("unused", name, "holds lists or records", cells.num_rows)
    return table


def _read_statistical(path: Path) -> Table:
    import pyreadstat

    read = getattr(pyreadstat, STATISTICAL[path.suffix.lower()])
    try:
        _, about = read(path, metadataonly=True)
        require_within_limits(path.name, about.number_rows or 0, about.number_columns)
        frame, about = read(path)  # Declared missing values arrive as missing.
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise BioageError(f"Can't read {path.name}: {error}. Export it again.") from error
    table = _from_frame(path.name, frame)
    for name, labels in about.variable_value_labels.items():
        _apply_labels(table, name, labels)
    table.descriptions = {name: text for name, text in about.column_names_to_labels.items() if text}
    return table
