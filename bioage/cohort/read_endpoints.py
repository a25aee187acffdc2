"""From the settings of an endpoint to an Endpoint and its columns, on one time origin."""

import pandas as pd

from bioage.cohort.ended_by_death import ended_by_death
from bioage.cohort.endpoint import Endpoint
from bioage.cohort.read_events import is_all_cause_death, is_fatal, label_of, read_events, read_flag
from bioage.cohort.read_follow_up import follow_up_from_dates, follow_up_from_durations
from bioage.reading.durations import IN_A_YEAR
from bioage.reading.people import Identity
from bioage.reading.table import Table
from bioage.study.questions import EndpointSettings, Variable
from bioage.study.settings import Study

_HALF_A_DAY = 0.5 / IN_A_YEAR["days"]
_MOST_UNTIMED = 0.9  # Among those without the event. Some may never have been followed.


def read_endpoints(
    table: Table, study: Study, who: Identity, people: pd.DataFrame
) -> list[tuple[Endpoint, dict[str, pd.Series]]]:
    """Return each endpoint that could be read, with the columns of `Cohort.people` it names."""
    read = []
    for settings in study.endpoints:
        with table.collecting():
            label = label_of(settings, is_alone=len(study.endpoints) == 1)
            header = table.find(settings.time, "survival.time")
            rows = _as_given(table, study, settings, who, people)
            rows = _from_each_visit(table, header, rows, is_fatal(label), settings.event is None)
            _require_censoring_times(table, header, rows)
            is_death = is_all_cause_death(settings, label, rows["competing"].eq(1).any())
            read.append((settings, label, rows, is_death))
    deaths = next((rows for _, _, rows, is_death in read if is_death), None)
    endpoints = []
    for settings, label, rows, is_death in read:
        with table.collecting():
            ended = rows if is_death else ended_by_death(table, settings, rows, deaths)
            endpoints.append(_on_time_scale(study, settings, label, is_death, ended, people))
    return endpoints


def _on_time_scale(
    study: Study,
    settings: EndpointSettings,
    label: str,
    is_death: bool,
    rows: pd.DataFrame,
    people: pd.DataFrame,
) -> tuple[Endpoint, dict[str, pd.Series]]:
    columns = {f"time: {label}": rows["time"], f"event: {label}": rows["event"]}
    # Nobody is at risk before both their visit and the start of follow-up.
    entry = rows["visited"].clip(lower=0)
    if study.time_scale == "age":
        entry = people["age"] + entry - rows["visited"]
    if entry.gt(0).any():
        columns[f"entry: {label}"] = entry.where(rows["time"].notna())
        # Someone who left on the day of their visit would otherwise never be at risk.
        columns[f"exit: {label}"] = entry + rows["time"].mask(rows["time"].eq(0), _HALF_A_DAY)
    if study.time_scale != "age" and rows["visited"].fillna(0).ne(0).any():
        columns[f"age: {label}"] = people["age"] - rows["visited"]
    for part in ("competing", "prevalent"):
        if rows[part].eq(1).any():
            columns[f"{part}: {label}"] = rows[part].astype(float)

    def column_of(part: str) -> str | None:
        return f"{part}: {label}" if f"{part}: {label}" in columns else None

    endpoint = Endpoint(
        label=label,
        time=f"time: {label}",
        event=f"event: {label}",
        exit=column_of("exit") or f"time: {label}",
        entry=column_of("entry"),
        age=None if study.time_scale == "age" else column_of("age") or "age",
        competing=column_of("competing"),
        prevalent=column_of("prevalent"),
        is_death=is_death,
        definition=settings.definition
        or study.variables.get(settings.event or settings.time, Variable()).definition,
    )
    return endpoint, columns


def _as_given(
    table: Table,
    study: Study,
    settings: EndpointSettings,
    who: Identity,
    people: pd.DataFrame,
) -> pd.DataFrame:
    """Each row's follow-up on the table's own time axis, with what ended it."""
    rows = people[["id", "visit"]].assign(event=1.0, competing=0.0)
    if settings.event:
        rows = rows.assign(**read_events(table, settings, settings.event))
    if settings.unit:
        rows = rows.join(
            follow_up_from_durations(
                table, study, settings, who, people.assign(event=rows["event"])
            )
        )
    else:
        rows = rows.join(follow_up_from_dates(table, study, settings, who))
        unseen = rows["is_cut_short"] if settings.event else ~rows["is_dated"]
        rows.loc[unseen, ["event", "competing"]] = 0.0
        rows["ended"] = rows["ended"].mask(rows["event"].eq(1) & ~rows["is_dated"])
    died = read_flag(table, settings.competing, "survival.competing")
    rows["competing"], rows["flagged"] = rows["competing"].mask(died, 1.0), died
    rows["prevalent"] = read_flag(table, settings.prevalent, "survival.prevalent")
    if rows["id"].duplicated().any():
        in_order = rows.sort_values("visit", kind="stable")
        rows["prevalent"] = in_order.groupby("id")["prevalent"].cummax()
        if rows["is_shared"].all():
            rows = rows.assign(**_once_for_each_person(rows))
    return rows.assign(competing=rows["competing"].mask(rows["event"].eq(1), 0.0))


def _once_for_each_person(rows: pd.DataFrame) -> pd.DataFrame:
    """Follow-up ends at a person's first event, whichever of their rows records it."""
    outcome = rows[["ended", "event", "competing"]].groupby(rows["id"]).transform("max")
    first_event = rows["ended"].where(rows["event"].eq(1)).groupby(rows["id"]).transform("min")
    return outcome.assign(ended=first_event.fillna(outcome["ended"]))


def _from_each_visit(
    table: Table, header: str, rows: pd.DataFrame, is_fatal: bool, dates_only: bool
) -> pd.DataFrame:
    """Adds `time`, which counts from the row's own visit, and empties rows that aren't at risk."""
    time = rows["ended"] - rows["visited"].clip(lower=0)
    happened, is_later = rows["event"].eq(1), rows["visit"].gt(1)
    # A diagnosis before a visit is prevalent at it. Only a date or a late visit can show that.
    is_late = is_later | (rows["visited"].gt(0) & rows["ended"].ge(0))
    diagnosed = happened & (not is_fatal) & ((time.le(0) & is_late) | (time.lt(0) & dates_only))
    prevalent = rows["prevalent"] | diagnosed
    # A register can close before someone's later visits, but nobody comes after their own death.
    closed = is_late & ~happened
    is_rounding = rows["visited"].gt(0) & time.ge(-rows["precision"])
    if (backwards := time.lt(0) & ~prevalent & ~closed & ~is_rounding).any():
        advice = "" if is_fatal else ", or mark those who already had the endpoint with `prevalent`"
        raise table.fault(
            header,
            f"follow-up ends before it starts ({backwards.sum():,} such rows). "
            f"Correct the time{advice}. If it is a code for no answer, list it under `missing`.",
            backwards.idxmax(),
        )
    undated = rows["ended"].notna() & rows["visited"].isna()
    table.note("blanked", header, "a visit whose time is unknown", (undated & ~prevalent).sum())
    late = time.lt(0) & ~prevalent
    table.note("blanked", header, "follow-up had ended before this visit", late.sum())
    time = time.mask(prevalent | late)
    # An event without a time stays, to be refused if that participant is analysed.
    has_a_time = rows["ended"].notna().groupby(rows["id"]).transform("any")
    is_kept = time.notna() | (happened & ~has_a_time & ~prevalent)
    event = rows["event"].where(is_kept)
    return rows.assign(
        time=time.where(event.notna()),
        event=event,
        competing=rows["competing"].where(time.notna() & event.notna()),
        prevalent=prevalent,
        is_spared=rows["event"].eq(0) & rows["competing"].eq(0),
    )


def _require_censoring_times(table: Table, header: str, rows: pd.DataFrame) -> None:
    """If only cases have a time, only cases would be analysed, and every one has the event."""
    spared = rows[rows["is_spared"] & ~rows["prevalent"]]
    untimed = spared["ended"].isna().groupby(spared["id"]).all()
    if untimed.mean() > _MOST_UNTIMED and rows["time"].notna().any():
        raise table.fault(
            header,
            "those without the event have no time, so only those with it could be analysed. Give "
            "everyone's time to the event or to the end of follow-up. With dates, add `end` "
            "beside it in the study file: a column, or the last day of follow-up.",
        )
