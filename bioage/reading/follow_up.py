"""The pairs of columns that look like an event and the time until it."""

import re
from typing import NamedTuple

from bioage.reading import codes
from bioage.reading.ages import OLDEST
from bioage.reading.dates import holds_dates
from bioage.reading.durations import IN_A_YEAR, time_unit, time_unit_of
from bioage.reading.headers import TERMS, key
from bioage.reading.roles import columns_for, role
from bioage.reading.table import Table

TIME_WORD = "followup|survival|surv|time|date|days?|months?|years?|yrs|fu|随访|生存|时间|天|月|年"
# Words of time before or after the event's name, if it has one: "TIMESTRK", "dm_days", "futime".
TIME_HEADER = re.compile(
    rf"(?P<before>(?:(?:{TIME_WORD})(?:to|until|in|of)?|tt)*)(?P<event>.*?)"
    rf"(?P<after>(?:(?:in(?=day|month|year))?(?:{TIME_WORD}))*)"
)
_AROUND_EVENT = "^inc(ident)?|(event|status)$"
TIME_TO = re.compile(rf"({TIME_WORD})(to|until)")

AT_START = re.compile(r"^(prev(alent|ious)?|prior|baseline)|(at)?(start|baseline|entry|before)$")


class TimeColumn(NamedTuple):
    """A column that could be an event's follow-up time."""

    column: str
    unit: str | None
    is_date: bool
    is_the_events_own: bool  # Its header names the event.
    is_for_everyone: bool  # People without the event have a time too, as censoring needs.


def event_times(table: Table) -> dict[str, list[TimeColumn]]:
    """Each column of events with the times that could be its own. A death may have none."""
    stems = {name: stem for name in table.headers if (stem := _event_named_in(name)) is not None}
    stems = {name: stem for name, stem in stems.items() if _could_be_follow_up(table, name)}
    pairs = {}
    for event in table.headers:
        is_death = key(event) in TERMS["death"]
        bare = re.sub(_AROUND_EVENT, "", key(event))
        spellings = TERMS["death"] if is_death else {bare}
        names = [n for n, stem in stems.items() if any(_abbreviates(stem, s) for s in spellings)]
        if is_death or key(event) in TERMS["unnamed_event"]:
            names = names or [name for name, stem in stems.items() if stem in ("", "event")]
        elif (
            AT_START.search(key(event))
            or not names
            or role(event)
            or not codes.is_yes_no(codes.read_codes(table, event))
        ):
            continue
        times = [
            _describe(table, event, name, bool(stems[name])) for name in names if name != event
        ]
        # "diabetes_years" among the ill alone is how long they have had it.
        times = [
            t
            for t in times
            if is_death or t.is_for_everyone or t.is_date or TIME_TO.search(key(t.column))
        ]
        if times or is_death:
            pairs[event] = times
    return pairs


def prevalent_column(table: Table, event: str) -> str | None:
    """Return the yes/no column that says who had this event at the start, as PREVSTRK does."""
    name = re.sub(_AROUND_EVENT, "", key(event))
    for column in filter(lambda header: AT_START.search(key(header)), table.headers):
        is_about_it = _abbreviates(AT_START.sub("", key(column)), name)
        if is_about_it and codes.is_yes_no(codes.read_codes(table, column)):
            return column
    return None


def _event_named_in(header: str) -> str | None:
    """The rest of a header that speaks of time, which is empty if it names no event."""
    if key(header) == "permthexm":  # NHANES's months from examination to death.
        return "death"
    parts = TIME_HEADER.fullmatch(key(header))
    is_time = parts and (parts["before"] or parts["after"]) and role(header) is None
    is_unit_alone = any(key(header) in TERMS[unit] for unit in IN_A_YEAR)
    return parts["event"] if parts and is_time and not is_unit_alone else None


def _abbreviates(short: str, name: str) -> bool:
    """Whether `short` has the name's first letter and others of its letters in order: "strk"."""
    letters = iter(name)
    return len(short) > 1 and short[:1] == name[:1] and all(letter in letters for letter in short)


def _could_be_follow_up(table: Table, column: str) -> bool:
    """A time that is 0 at nearly everyone's first visit counts from baseline, and not to an end."""
    if holds_dates(table.cells[column]):
        return _event_named_in(column) != ""
    times = table.numbers(column)
    if times.count() <= table.cells[column].count() / 2:
        return False
    ids = columns_for(table, "id") or columns_for(table, "sample_id")
    people = table.cells[ids[0]] if ids else times.index.to_series()
    at_zero = people[times.le(0)].nunique()
    return at_zero == 0 or at_zero < people[times.notna()].nunique() / 2


def _describe(table: Table, event: str, column: str, is_the_events_own: bool) -> TimeColumn:
    answers = codes.read_codes(table, event)
    without_event = answers.map(codes.DEATH).ne(1) & answers.notna()
    if holds_dates(table.cells[column]):
        is_for_everyone = table.cells[column][without_event].notna().mean() > 0.5
        return TimeColumn(column, None, True, is_the_events_own, is_for_everyone)
    times = table.numbers(column)
    time_words = " ".join(re.findall(TIME_WORD, key(column)))
    unit = time_unit_of(table, column, {}) or time_unit(time_words)
    if unit and not times.dropna().between(0, OLDEST * IN_A_YEAR[unit]).all():
        unit = None
    return TimeColumn(
        column, unit, False, is_the_events_own, times[without_event].gt(0).mean() > 0.5
    )
