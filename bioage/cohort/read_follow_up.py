"""When each row's follow-up starts and ends, whether a table gives durations or dates."""

import pandas as pd

from bioage.cohort.cells import read_amounts, read_numbers, require_no_codes_among
from bioage.cohort.timeline import timeline_of
from bioage.errors import BioageError
from bioage.reading.ages import OLDEST
from bioage.reading.dates import holds_dates, read_dates
from bioage.reading.durations import IN_A_YEAR
from bioage.reading.people import Identity
from bioage.reading.roles import columns_for
from bioage.reading.table import Table, quoted
from bioage.study.questions import EndpointSettings
from bioage.study.settings import Study

PLAIN_MAJORITY = 0.8  # The share of consecutive visits that settles what a time counts from.


def follow_up_from_durations(
    table: Table,
    study: Study,
    settings: EndpointSettings,
    who: Identity,
    people: pd.DataFrame,
) -> pd.DataFrame:
    """Return `visited` and `ended` in years since follow-up began, and their `precision`.

    `people` needs `event`. `is_shared` says whether a person's visits all have one follow-up.
    """
    column, unit = table.find(settings.time, "survival.time"), settings.unit or "years"
    if holds_dates(table.cells[column]):
        raise table.fault(column, "it holds dates, so remove its `unit` from the study file.")
    numbers = read_numbers(table, column)
    # A negative time is judged later, since a prevalent case may have one.
    require_no_codes_among(people["id"], table, column, numbers.where(numbers >= 0))
    ended = numbers / IN_A_YEAR[unit]
    if (too_long := ended > OLDEST).any():
        problem = f"follow-up comes to over {OLDEST} years. Check it, and `survival.unit`."
        raise table.fault(column, problem, too_long.idxmax())
    if unit != "years":
        table.note("converted", column, f"from {unit} to years", ended.count())

    precision = 1 / IN_A_YEAR[unit] if numbers.dropna().mod(1).eq(0).all() else 0.01
    is_shared = True
    if settings.entry:
        visited = read_amounts(table, settings.entry, "survival.entry") / IN_A_YEAR[unit]
    elif settings.start:
        start = table.find(settings.start, "survival.start")
        began, seen = read_dates(table, [start, _visit_dates(table, who)], study.date_order)
        visited = _years(seen - began)
    elif (settings.counts_from or _origin(table, column, ended, people)) == "entry":
        timeline = timeline_of(people)
        visited, precision = timeline.years, precision + timeline.precision
    else:
        visited, is_shared = pd.Series(0.0, people.index), False
    return pd.DataFrame(
        {"visited": visited, "ended": ended, "precision": precision, "is_shared": is_shared}
    )


def follow_up_from_dates(
    table: Table, study: Study, settings: EndpointSettings, who: Identity
) -> pd.DataFrame:
    """Return what `follow_up_from_durations` does, and how the dates ended follow-up.

    `is_dated` says that `time` did, `is_cut_short` that `end` came before it, and `has_one_end`
    that `end` is one date for everyone.
    """
    column = table.find(settings.time, "survival.time")
    cells = table.cells[column]
    if pd.api.types.is_numeric_dtype(cells) and not holds_dates(cells):
        raise table.fault(
            column, "is it in days, months or years? Give its `unit` beside it in the study file."
        )
    visit = _visit_dates(table, who)
    start = table.find(settings.start, "survival.start") if settings.start else visit
    last_day = _as_date(table, settings.end)
    end = table.find(settings.end, "survival.end") if settings.end and not last_day else column
    names = list(dict.fromkeys([column, visit, start, end]))
    dates = dict(zip(names, read_dates(table, names, study.date_order), strict=True))
    closed = pd.Series(last_day, cells.index) if last_day else dates[end]
    is_dated = dates[column].notna() & ~(dates[column] > closed)
    ended = dates[column].where(is_dated, closed)
    table.note("converted", column, "from dates to years of follow-up", ended.count())
    return pd.DataFrame(
        {
            "visited": _years(dates[visit] - dates[start]),
            "ended": _years(ended - dates[start]),
            "precision": 0.0,
            "is_shared": False,
            "is_dated": is_dated,
            "has_one_end": last_day is not None,
            "is_cut_short": dates[column].notna() & ~is_dated,
        }
    )


def _years(span: pd.Series) -> pd.Series:
    return span.dt.days / IN_A_YEAR["days"]


def _as_date(table: Table, name: str | None) -> pd.Timestamp | None:
    """`end` is a column, or one date for everyone."""
    if name is None or table.lookup(name):
        return None
    day = pd.to_datetime(name, format="%Y-%m-%d", errors="coerce")
    return None if pd.isna(day) else day


def _visit_dates(table: Table, who: Identity) -> str:
    for column in (who.date, who.visit):
        if column and holds_dates(table.cells[column]):
            return column
    if len(dated := columns_for(table, "date")) == 1:
        return table.find(dated[0], "date")
    raise BioageError(
        f"{table.name}: follow-up that is given as dates needs the date of each visit. "
        "Set `date` to that column in the study file."
    )


def _origin(table: Table, column: str, ended: pd.Series, people: pd.DataFrame) -> str:
    """A time that counts from entry is the same at each visit, and one from the visit falls."""
    rows = people.assign(ended=ended)[people["id"].duplicated(keep=False) & ended.notna()]
    rows = rows.sort_values("visit", kind="stable")
    steps = rows.groupby("id")["ended"].diff().dropna()
    if steps.empty and "visit_years" in people:
        visited = people["visit_years"][ended.notna()]
        if visited.gt(0).any() and not ended.lt(people["visit_years"]).any():
            raise table.fault(
                column,
                "some visits came after baseline, so does it count from the visit or from "
                "baseline? Write `counts_from: visit` or `counts_from: entry` beside it.",
            )
    if steps.gt(0).mean() >= PLAIN_MAJORITY:
        raise table.fault(
            column,
            "it grows from visit to visit, as the time of the visit itself would. Name the column "
            "that has the time to the event or to the end of follow-up. If each row does give the "
            f"end of an interval, write `counts_from: entry` beside {quoted(column)}.",
            steps.gt(0).idxmax(),
        )
    # Survivors can have the same time at each visit because follow-up has a fixed length.
    with_event = steps[rows.groupby("id")["event"].transform("max").eq(1)[steps.index]]
    judged = steps if with_event.empty else with_event
    return "entry" if judged.eq(0).mean() >= PLAIN_MAJORITY else "visit"
