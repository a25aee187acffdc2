"""CSV and its relatives."""

import codecs
import csv
import gzip
import io
from collections import Counter
from itertools import islice
from pathlib import Path

import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from bioage.errors import BioageError
from bioage.reading.layout import TOP_ROWS, find_header, name_columns, no_rows
from bioage.reading.table import Table, require_within_limits
from bioage.study.text_files import encoding_of

MAX_BYTES = 4_000_000_000


def read_delimited(path: Path, encoding: str | None) -> Table:
    """A text file's cells, as text. Without an `encoding`, it is detected."""
    content = _content(path)
    stated, encoding = encoding, encoding or encoding_of(content)
    with io.TextIOWrapper(io.BytesIO(content), encoding, newline="") as file:
        start = file.read(2_000_000).removeprefix("\ufeff").replace("\0", "")
    lines = list(islice(io.StringIO(start, newline=""), TOP_ROWS))
    dialect = clevercsv.Sniffer().sniff("".join(lines)[:20_000], delimiters=list(",;\t|"))
    delimiter = (dialect and dialect.delimiter) or ","
    try:
        top = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        require_within_limits(path.name, 0, max(map(len, top), default=0))
        at = find_header(top, path.name)
        if at == len(top) - 1:
            raise no_rows(path.name)
        header = _as_wide_as_the_rows(top[at], top[at + 1 :])
        reader = csv.reader(lines, delimiter=delimiter)
        list(islice(reader, at + 1))
        table = _read_rows(path.name, content, encoding, delimiter, len(header), reader.line_num)
    except (csv.Error, pa.ArrowInvalid) as error:
        raise BioageError(
            f"{path.name} can't be split into rows. Look for a quotation mark that is never closed."
        ) from error
    if codecs.lookup(encoding).name != "utf-8":
        table.detected_encoding = None if stated else encoding
        table.note("converted", "", f"text read as {encoding}, which `encoding` can overrule", 1)
    return name_columns(table, header, above=top[at - 1] if at else [])


def _content(path: Path) -> bytes:
    """The file's bytes, unpacked if it is gzipped."""
    content = io.BytesIO()
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        lines = 0
        while block := file.read(1 << 22):
            content.write(block)
            lines += block.count(b"\n")
            require_within_limits(path.name, lines - TOP_ROWS, 1)
            if max(content.tell(), path.stat().st_size) > MAX_BYTES:
                raise BioageError(f"{path.name} is over 4 GB, the limit for text. Use Parquet.")
    return content.getvalue()


def _as_wide_as_the_rows(header: list[str], rows: list[list[str]]) -> list[str]:
    """Some programs end the header with a separator, or every line but the header."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = widths.most_common(1)[0][0] if widths else len(header)
    beyond = [*header[width:], *(cell for row in rows for cell in row[len(header) :])]
    return header if "".join(beyond).strip() else (header + [""] * width)[:width]


def _read_rows(
    name: str, content: bytes, encoding: str, delimiter: str, width: int, skip: int
) -> Table:
    ragged: list[pyarrow.csv.InvalidRow] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged.append(row)
        return "skip"

    names = [str(position) for position in range(width)]
    cells = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        # Only a single thread knows the number of a ragged row.
        pyarrow.csv.ReadOptions(
            use_threads=False,
            block_size=1 << 24,
            skip_rows=skip,
            column_names=names,
            encoding=encoding,
        ),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    require_within_limits(name, cells.num_rows, width)
    numbers = np.arange(skip + 1, skip + 1 + cells.num_rows + len(ragged))
    numbers = numbers[~np.isin(numbers, [row.number for row in ragged])]
    frame = cells.to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow", np.nan))
    table = Table(name, frame.set_axis(numbers))
    _require_closed_quotes(table, cells, delimiter)
    _account_for_ragged(table, ragged, delimiter)
    return table


def _require_closed_quotes(table: Table, cells: pa.Table, delimiter: str) -> None:
    """An unclosed quote swallows the rows after it, and can leave the table looking whole."""
    for column in cells.columns:
        long = pc.greater(pc.binary_length(column), cells.num_columns)
        if not pc.any(long).as_py():
            continue
        for position in pc.indices_nonzero(pc.match_substring(column, "\n")).to_pylist():
            if column[position].as_py().count(delimiter) >= cells.num_columns - 1:
                raise BioageError(
                    f"{table.name}, row {table.cells.index[position]}: a quotation mark is not "
                    "closed, so later rows fall inside one cell. Close or remove it."
                )


def _account_for_ragged(table: Table, ragged: list, delimiter: str) -> None:
    broken = [
        row
        for row in ragged
        if delimiter in row.text.strip(delimiter + " ") and not row.text.startswith("# ")
    ]
    if broken:
        row, others = broken[0], len(broken) - 1
        more = f" (and {others:,} more rows don't fit)" if others else ""
        cause = (
            "The line may have been cut short"
            if row.actual_columns < row.expected_columns
            else f"A value may hold an unquoted {delimiter!r}"
        )
        raise BioageError(
            f"{table.name}, row {row.number}: it has {row.actual_columns} cells and the header has "
            f"{row.expected_columns}{more}. {cause}: mend it, or export the file again."
        )
    table.note("rows dropped", "", "lines of text that are not rows of the table", len(ragged))
