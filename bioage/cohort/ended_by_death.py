"""Sets each other endpoint's follow-up against the study's own record of deaths."""

import pandas as pd

from bioage.reading.table import Table
from bioage.study.questions import EndpointSettings

ROUNDING = 1.0  # Years by which two records of one time may differ, as whole years can.


def ended_by_death(
    table: Table, settings: EndpointSettings, rows: pd.DataFrame, deaths: pd.DataFrame | None
) -> pd.DataFrame:
    """Return an endpoint's rows with nobody at risk after dying. `deaths` has those of death."""
    header = table.find(settings.time, "survival.time")
    is_death_competing = deaths is not None and _flags_deaths(rows, deaths)
    if "has_one_end" in rows and not is_death_competing:
        _require_competing_dates(table, header, rows)
    if deaths is None:
        return rows

    after_death = (_since_visit(rows) - _since_visit(deaths)).where(deaths["event"].eq(1))
    happened = rows["event"].eq(1)
    if (impossible := happened & after_death.gt(ROUNDING)).any():
        raise table.fault(
            header,
            f"the event comes over a year after the participant's death ({impossible.sum():,} "
            "such rows). Correct the time, or the `unit` of either endpoint.",
            impossible.idxmax(),
        )
    time, competing = rows["time"], rows["competing"]
    # Durations that are all close to the deaths already stop at them, and differ by rounding.
    if settings.unit is None or after_death.gt(ROUNDING).any():
        overruns = ~happened & after_death.gt(0)
        time = time.mask(overruns, (time - after_death).clip(lower=0))
        table.note("substituted", header, "follow-up was ended at death", overruns.sum())
    if is_death_competing:
        later = competing.eq(1) & after_death.lt(-ROUNDING)
        competing = competing.mask(later, 0.0)
        detail = "censored, as death came over a year after this follow-up ended"
        table.note("substituted", header, detail, later.sum())
    return rows.assign(time=time, competing=competing)


def _since_visit(rows: pd.DataFrame) -> pd.Series:
    """`time` counts from the start of follow-up, where that came after the visit."""
    return rows["time"] - rows["visited"].clip(upper=0)


def _flags_deaths(rows: pd.DataFrame, deaths: pd.DataFrame) -> bool:
    """Whether `competing` marks the dead alone, and not also those with a transplant, say."""
    return bool(rows["flagged"].any() and not deaths["event"][rows["flagged"]].eq(0).any())


def _require_competing_dates(table: Table, header: str, rows: pd.DataFrame) -> None:
    if (rows["has_one_end"] & rows["competing"].eq(1) & ~rows["is_dated"]).any():
        raise table.fault(
            header,
            "a competing event ends follow-up early, but `end` is one date for everyone. Add "
            "death to `survival`, or make `end` a column of each participant's last date.",
        )
