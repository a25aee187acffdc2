"""Writing tables that a spreadsheet can open without running anything in them."""

import uuid
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from bioage.errors import BioageError

# A spreadsheet takes these for the start of a formula, unless the whole cell is a number.
FORMULA = r"\s*[=+\-@]|[\t\r]"
NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"


def write_csv(frame: pd.DataFrame, path: Path | str, private: bool = False) -> None:
    """Write UTF-8 without the index, whole or not at all. Only its owner reads a private file."""
    path = Path(path)
    names = _defused(pd.Series(frame.columns)).to_pylist()
    table = pa.table([_cells(column) for _, column in frame.items()], names=names)
    # Given an empty first batch, Arrow writes stale memory, which may hold participants' data.
    # pd.concat leaves such batches. See https://github.com/apache/arrow/issues/36889.
    batches = [batch for batch in table.to_batches() if batch.num_rows]
    table = pa.Table.from_batches(batches, table.schema)
    header = pd.DataFrame(columns=names).to_csv(index=False, lineterminator="\n")
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(0o600 if private else 0o666)
            with draft.open("wb") as file:
                file.write(header.encode())
                pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BioageError(
            f"Can't write {path}: {error.strerror}. Close it if it is open, or choose another path."
        ) from error


def _cells(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column, from_pandas=True)
    return _defused(column)


def _defused(column: pd.Series) -> pa.Array:
    text = column.astype("string[pyarrow]")
    if (risky := text.str.match(FORMULA, na=False)).any():
        text = text.mask(risky & ~text.str.fullmatch(NUMBER, na=False), "'" + text)
    return pa.array(text, from_pandas=True)
