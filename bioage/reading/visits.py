"""The order and the times of each person's visits."""

import re

import pandas as pd

from bioage.reading.codes import code, each_distinct
from bioage.reading.dates import holds_dates, read_dates
from bioage.reading.durations import IN_A_YEAR, time_unit, time_unit_of
from bioage.reading.headers import TERMS, key
from bioage.reading.roles import role
from bioage.reading.table import Table
from bioage.study.settings import Study

CLOSING = ["post", "follow_up", "final"]  # These come after any numbered visit, in this order.
_AFTER_ANY_NUMBER = 1e12
LONGEST_WAIT = 40  # Years. Times that all exceed it count from a calendar's start, not baseline.


def read_visit_years(table: Table, study: Study, column: str, ids: pd.Series) -> pd.Series | None:
    """Each row's years since baseline, or None if the column tells no times.

    Baseline is time 0 of a column of days or months, and a person's first visit in one of dates.
    """
    cells = table.cells[column]
    if is_dated(table, column):
        dates = read_dates(table, [column], study.date_order)[0]
        return (dates - dates.groupby(ids).transform("min")).dt.days / IN_A_YEAR["days"]
    if unit := time_unit_of(table, column, study.units):
        years = table.numbers(column) / IN_A_YEAR[unit]
        if years.count() > cells.count() / 2:
            is_calendar = years.min() > LONGEST_WAIT
            return years - years.groupby(ids).transform("min") if is_calendar else years
    years = each_distinct(cells, _years_in_label, float)
    return years if years.count() == cells.count() and years.max() > 0 else None


def is_dated(table: Table, column: str) -> bool:
    """Whether a column of visits holds dates, by its header or its cells."""
    return role(column) == "date" or holds_dates(table.cells[column])


def _years_in_label(label: object) -> float | None:
    """The years since baseline that a label such as "Month 6" gives."""
    if key(str(label)) in TERMS["baseline"]:
        return 0.0
    numbers, unit = re.findall(r"\d+\.?\d*", str(label)), time_unit(str(label))
    sign = -1 if re.search(r"\s-\d", str(label)) else 1
    return sign * float(numbers[0]) / IN_A_YEAR[unit] if unit and len(numbers) == 1 else None


def number_visits(table: Table, people: pd.DataFrame) -> pd.Series:
    """1, 2, ... within a person: by time, then the visit's label, then age."""
    if people["id"].is_unique:
        return pd.Series(1, people.index)
    order = people.filter(["id", "visit_years"])
    if "visit_label" in people:
        order["label"] = people["visit_label"].map(
            label_ranks(people["visit_label"].dropna().unique())
        )
    order["age"] = people["age"]
    # Where nothing tells which came first, the cells decide, so that the order of rows doesn't.
    tied = table.cells.loc[order.index[order.duplicated(keep=False)]]
    order["cells"] = pd.util.hash_pandas_object(tied.astype("str"), index=False).rank()
    order = order.sort_values(list(order.columns[1:]))
    return order.groupby("id", sort=False).cumcount().reindex(people.index) + 1


def label_ranks(labels: list[str]) -> dict[str, float]:
    """Screening, baseline, then "V2" and "V10" by their number. Empty if labels tell no order."""
    ranks: dict[str, float] = {}
    series = set()
    for label in labels:
        number = re.search(r"(?:^-)?\d+\.?\d*", label)
        if key(label) in TERMS["screening"] | TERMS["baseline"]:
            ranks[label] = -1.0 if key(label) in TERMS["screening"] else 0.0
        elif closing := [at for at, term in enumerate(CLOSING) if key(label) in TERMS[term]]:
            ranks[label] = _AFTER_ANY_NUMBER + closing[0]
        elif (years := _years_in_label(label)) is not None:
            ranks[label] = years
            series.add("a time")
        elif number:
            ranks[label] = float(number[0])
            series.add(re.sub(r"[-\d.\s]+", "", code(label)))
        else:
            return {}
    return ranks if len(series) <= 1 else {}


def visits_as_given(people: pd.DataFrame) -> pd.Series:
    """The table's own visit values, for outputs that users merge on. Without any, 1, 2, ..."""
    return people["visit_label" if "visit_label" in people else "visit"].rename("visit")
