"""Numbers as laboratories and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

MISSING = {"", ".", "-", "--", "—", "–", "/", "?", "na", "n/a", "n.a.", "#n/a", "nan", "null"}
MISSING |= {"<na>", "nat", "missing", "\\n", "未查", "未检"}
FLAG = r"[(\[]?(?:hh?|ll?|high|low|[*!↑↓]+|偏?[高低])[)\]]?"
RESULT = re.compile(
    rf"'?(?P<before>{FLAG})?\s*(?P<limit>[<>]=?|[≤≥])?\s*"
    r"(?P<number>[+-]?(?:\d{1,3}(?:[ '’]\d{3})+(?!\d)[\d.,]*|[.,]?\d[\d.,]*)(?:e[+-]?\d+)?)"
    rf"\s*(?P<unit>.*?)\s*(?P<after>(?<![a-zμ/]){FLAG})?"
)
EITHER_MARK = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # 1,234: about one, or a thousand?
FRACTION = re.compile(r"[<>+-]?\d*([.,])\d+")
PLAIN = r"-?[0-9]+(?:\.[0-9]+)?"


class Cell(NamedTuple):
    """A number, and whatever else its cell said."""

    value: float = math.nan
    limit: int = 0  # -1 for "<", 1 for ">".
    flagged: bool = False
    unit: str | None = None  # Whatever follows the number, if it is no flag.
    unreadable: bool = False
    ambiguous: bool = False


def tidy(text: str) -> str:
    """Return the text in lower case, with plain digits and signs."""
    return (
        unicodedata.normalize("NFKC", text).replace("−", "-").replace("\0", "").strip().casefold()
    )


def decimal_mark(cells: Iterable[object]) -> str | None:
    """Return the mark that nearly all of these cells' unmistakable fractions use."""
    texts = (cell.strip() for cell in cells if isinstance(cell, str))
    fractions = (FRACTION.fullmatch(text) for text in texts if not EITHER_MARK.fullmatch(text))
    marks = [fraction[1] for fraction in fractions if fraction]
    return next((mark for mark in ".," if marks.count(mark) > 0.9 * len(marks)), None)


def parse_numbers(column: pd.Series, decimal: str | None) -> pd.DataFrame:
    """Return a row of `Cell` fields for each cell. `decimal` is the whole table's mark."""
    if pd.api.types.is_numeric_dtype(column):
        return _plain(column.to_numpy(dtype=float, na_value=np.nan), column.index)
    is_text = isinstance(column.dtype, pd.StringDtype)
    if is_text and decimal != ",":
        with suppress(pa.ArrowInvalid):
            return _plain(np.asarray(pa.array(column).cast(pa.float64())), column.index)
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    cells = pd.Series(distinct, dtype=None if is_text else object)
    decimal = decimal_mark(cells.head(1000)) or decimal
    simple = pd.Series(False, index=cells.index)
    if is_text and decimal != ",":
        simple = cells.str.fullmatch(PLAIN, na=False)
    parsed = _plain(cells[simple].astype(float).to_numpy(), cells.index[simple])
    others = pd.DataFrame(
        [_cell(cell, decimal) for cell in cells[~simple]],
        index=cells.index[~simple],
        columns=Cell._fields,
    ).astype(parsed.dtypes)
    return pd.concat([parsed, others]).sort_index().take(codes).set_axis(column.index)


def _plain(values: np.ndarray, index: pd.Index) -> pd.DataFrame:
    fields = Cell()._asdict() | {"value": values, "limit": np.int8(0)}
    return pd.DataFrame(fields, index=index)


def _cell(cell: object, decimal: str | None) -> Cell:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return Cell(float(cell))
    text = tidy(str(cell))
    if cell is None or text in MISSING:
        return Cell()
    result = RESULT.fullmatch(text) if len(text) < 80 else None
    if not result:
        return Cell(unreadable=True)
    number = re.sub(r"[ '’]", "", result["number"])
    if decimal is None and "," in number and EITHER_MARK.fullmatch(number):
        return Cell(ambiguous=True)
    try:
        value = float(_with_point(number, decimal))
    except ValueError:
        return Cell(unreadable=True)
    limit = 0 if not result["limit"] else -1 if result["limit"][0] in "<≤" else 1
    return Cell(value, limit, bool(result["before"] or result["after"]), result["unit"] or None)


def _with_point(number: str, decimal: str | None) -> str:
    either = EITHER_MARK.fullmatch(number)
    if either and either[1] == (decimal or "."):
        return number.replace(",", ".")
    for thousands, point in (",.", ".,"):
        if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}([{thousands}]\d{{3}})+([{point}]\d*)?", number):
            return number.replace(thousands, "").replace(point, ".")
    return number.replace(",", ".")
