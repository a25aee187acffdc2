"""From the settings of an endpoint to an Endpoint and its columns."""

import pandas as pd

from bioage.cohort.cells import read_amounts
from bioage.cohort.endpoint import Endpoint
from bioage.reading import codes
from bioage.reading.people import DAYS_IN_A_YEAR, OLDEST
from bioage.reading.table import Table
from bioage.study.questions import EndpointSettings
from bioage.study.settings import Study

IN_A_YEAR = {"days": DAYS_IN_A_YEAR, "months": 12, "years": 1}


def read_endpoint(
    table: Table, study: Study, settings: EndpointSettings, people: pd.DataFrame
) -> tuple[Endpoint, dict[str, pd.Series]]:
    """Return the endpoint, and the columns of `Cohort.people` that it names."""
    label = settings.label
    column = table.find(settings.time, "survival.time")
    years = read_amounts(table, column, "survival.time") / IN_A_YEAR[settings.unit]
    if (too_long := years > OLDEST).any():
        problem = f"follow-up comes to over {OLDEST} years. Check it, and `survival.unit`."
        raise table.fault(column, problem, too_long.idxmax())
    if settings.unit != "years":
        table.note("converted", column, f"from {settings.unit} to years", years.count())
    column = table.find(settings.event, "survival.event")
    columns = {f"time: {label}": years}
    if settings.causes:
        causes = codes.read_codes(table, column)
        counted = causes.isin([codes.stated_code(table, column, c) for c in settings.causes])
        other = causes.notna() & ~counted & causes.map(codes.DEATH).ne(0)
        columns[f"event: {label}"] = counted.astype(float).where(years.notna())
        columns[f"competing: {label}"] = other.astype(float).where(years.notna())
    else:
        stated = {"died": settings.died, "alive": settings.alive}
        columns[f"event: {label}"] = codes.read_yes_no(table, column, stated, codes.DEATH)
    endpoint = Endpoint(
        label=label,
        time=f"time: {label}",
        exit=f"time: {label}",
        event=f"event: {label}",
        competing=f"competing: {label}" if settings.causes else None,
        is_death=label == "death",
        definition=settings.definition,
    )
    return endpoint, columns
