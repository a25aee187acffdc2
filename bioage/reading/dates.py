"""Dates, without guessing which of day and month comes first."""

import re
from collections.abc import Sequence

import pandas as pd

from bioage.reading.codes import as_text, each_distinct
from bioage.reading.numbers import MISSING, tidy
from bioage.reading.table import Table, quoted

EXCEL_EPOCH = pd.Timestamp("1899-12-30")
# Stata, SAS and R count days from 1960 or 1970, and won't reach this number before 2042.
ONLY_EXCEL_COUNTS_SO_FAR = 30_000
TIME = re.compile(r"[t ,]+\d{1,2}:\d\d.*$")
YEAR = re.compile(r"(19|20)\d\d")
DAY_NUMBER = re.compile(r"-?\d{1,5}(\.\d+)?")
YEAR_FIRST = re.compile(r"(\d{4})\D{1,2}(\d\d?)\D{1,2}(\d\d?)[日일.]?|(\d{4})(\d\d)(\d\d)")
YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4})")
WRITTEN = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}|\d{4}[年년].+|(19|20)\d\d[01]\d[0-3]\d"
    r"|\d\d?\W?[a-z]{3,9}\W?\d{2,4}|[a-z]{3,9} \d\d?,? \d{4}"
)
MONTH_NAMES = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def read_dates(table: Table, columns: Sequence[str], order: str | None) -> list[pd.Series]:
    """These columns as days. A day above 12 in any of them settles the order for all."""
    texts = {name: each_distinct(table.cells[name], _without_time) for name in columns}
    order = order or _order(table, texts)
    dates = []
    for name, text in texts.items():
        if all(map(YEAR.fullmatch, text.dropna().unique())):
            table.note("converted", name, "from a year to 1 July of that year", text.count())
            text = each_distinct(text, "{}-07-01".format)
        iso = each_distinct(text, lambda cell: _iso(cell, order))
        days = pd.to_datetime(iso, format="%Y-%m-%d", errors="coerce")
        days = days.fillna(_counted_days(table, name, texts, text[days.isna()]))
        bad = days.isna() & text.notna()
        if bad.sum() > 0.05 * text.count():
            raise table.fault(
                name,
                f"{quoted(text[bad.idxmax()])} is not a date with a four-digit year"
                f"{f', {order}' if order else ''}. Write dates as 2024-03-18.",
                bad.idxmax(),
            )
        table.note("blanked", name, "not a date", bad.sum())
        dates.append(days)
    return dates


def _counted_days(
    table: Table, name: str, texts: dict[str, pd.Series], unread: pd.Series
) -> pd.Series:
    """The dates of cells that count days from an epoch, as spreadsheets and packages store them."""
    counts = each_distinct(unread, lambda c: float(c) if DAY_NUMBER.fullmatch(c) else None, float)
    # Among written dates, a short number is a code or a slip.
    if counts.count() < texts[name].count() / 2:
        counts = counts.where(counts.ge(10_000))
    if counts.count() and table.epoch is None and counts.max() < ONLY_EXCEL_COUNTS_SO_FAR:
        # Without a written date to compare them with, the epoch cancels out.
        others = (cell for text in texts.values() for cell in text.dropna().unique())
        if not all(map(DAY_NUMBER.fullmatch, others)):
            raise table.fault(
                name,
                "it counts days, and programs count from 1900, 1960 or 1970. "
                "Write dates as 2024-03-18.",
                counts.first_valid_index(),
            )
    return (table.epoch or EXCEL_EPOCH) + pd.to_timedelta(counts // 1, unit="D")


def holds_dates(column: pd.Series) -> bool:
    """Whether most values are written as dates. A bare number could be anything, so is none."""
    texts = [_without_time(cell) or "" for cell in column.dropna().head(200)]
    return sum(bool(WRITTEN.fullmatch(text)) for text in texts) > len(texts) / 2


def _without_time(cell: object) -> str | None:
    text = TIME.sub("", tidy(as_text(cell)))
    return None if text in MISSING else text


def _order(table: Table, texts: dict[str, pd.Series]) -> str | None:
    found = [
        (name, text, int(parts[1]), int(parts[2]))
        for name, column in texts.items()
        for text in column.dropna().unique()
        if (parts := YEAR_LAST.fullmatch(text)) and int(parts[1]) != int(parts[2])
    ]
    if not found:
        return None
    day_first = any(first > 12 for _, _, first, _ in found)
    if day_first != any(second > 12 for *_, second in found):
        return "day-first" if day_first else "month-first"
    name, text, *_ = found[0]
    advice = (
        "The file has dates in both orders: write them all as 2024-03-18."
        if day_first
        else "Set `date_order: day-first` or `date_order: month-first` in the study file."
    )
    problem = f"does {quoted(text)} have the day or the month first? {advice}"
    raise table.fault(name, problem, texts[name].eq(text).idxmax())


def _iso(text: str, order: str | None) -> str | None:
    if parts := YEAR_FIRST.fullmatch(text):
        return "-".join(filter(None, parts.groups()))
    if parts := YEAR_LAST.fullmatch(text):
        month, day = (parts[1], parts[2]) if order == "month-first" else (parts[2], parts[1])
        return f"{parts[3]}-{month}-{day}"
    months = [number for number, name in enumerate(MONTH_NAMES, 1) if name in text]
    numbers = sorted(re.findall(r"\d+", text), key=len)
    if len(months) == 1 and len(numbers) == 2 and len(numbers[1]) == 4:
        return f"{numbers[1]}-{months[0]}-{numbers[0]}"
    return None
