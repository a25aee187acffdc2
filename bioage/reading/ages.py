"""Age in years at each visit, from years, days, months, bands or dates of birth."""

import re

import pandas as pd

from bioage.reading.codes import each_distinct
from bioage.reading.dates import read_dates
from bioage.reading.durations import IN_A_YEAR, time_unit, time_unit_of
from bioage.reading.measurements import blank_unreadable, read_cells
from bioage.reading.missing import require_no_codes
from bioage.reading.numbers import tidy
from bioage.reading.roles import role
from bioage.reading.table import Table, quoted
from bioage.study.settings import Study

OLDEST = 122
YOUNGEST_CODE = 18  # A few children among adults are no code for missing.
# "40-49", "40 to 49 years", "[40, 50)", and decades such as "40s".
BAND = re.compile(
    r"[\[(]?(\d\d?)\s*(?:[-–—~〜]|to|,(?=.*[)\]]))\s*(\d{2,3})\D*|([1-9]0)(?:'?s|代|대)"
)


def read_ages(table: Table, study: Study, column: str) -> pd.Series:
    """A column of ages in years. A band becomes its midpoint, and "90+" becomes missing."""
    unit = time_unit_of(table, column, study.units) or "years"
    cells = read_cells(table, column)
    if role(column) is None and unit == time_unit(column) and cells["value"].median() <= OLDEST:
        unit = "years"  # A header such as "age_month0" names the visit, and not the unit.
    units = {text: time_unit(text) for text in cells["unit"].dropna().unique()}
    inexact = cells["unreadable"] | cells["limit"].ne(0)
    inexact |= cells["unit"].isin([text for text in units if units[text] is None])
    in_bands = inexact | cells["unit"].notna()
    midpoints = each_distinct(table.cells[column][in_bands], _midpoint, float).dropna()
    if role(column) == "age_band" and midpoints.empty:
        raise table.fault(column, 'it holds codes for bands of age. Write them as "40-49".')
    inexact[midpoints.index] = False
    ages = blank_unreadable(table, column, cells, inexact)
    ages /= cells["unit"].map(units).map(IN_A_YEAR).astype(float).fillna(IN_A_YEAR[unit])
    ages[midpoints.index] = midpoints
    table.note("converted", column, "from a band of ages to its midpoint", len(midpoints))
    if unit != "years":
        table.note("converted", column, f"from {unit} to years", ages.count())
    elif ages.median() > OLDEST:
        adult = [name for name, count in IN_A_YEAR.items() if 18 <= ages.median() / count <= 100]
        if adult and not 1850 < ages.median() < 2100:  # Those are years of birth.
            table.unit_choices[column] = adult
            answers = " or ".join(f"`{quoted(column)}: {name}`" for name in adult)
            raise table.fault(
                column,
                f"its median is {ages.median():,.0f}. Is age in {' or '.join(adult)}? "
                f"Then put {answers} under `units` in the study file.",
            )
    ages = _possible(table, column, ages)
    require_no_codes(table, column, cells["value"].where(ages.ge(YOUNGEST_CODE) & ~in_bands))
    return ages


def _midpoint(cell: object) -> float | None:
    band = BAND.fullmatch(tidy(str(cell)))
    if band is None:
        return None
    first, last = (int(band[3]), int(band[3]) + 9) if band[3] else (int(band[1]), int(band[2]))
    return (first + last) / 2 if 0 < last - first <= 20 else None


def ages_from_dates(table: Table, study: Study, birth: str, visit: str) -> pd.Series:
    """The years from birth to the visit. A year of birth stands for 1 July."""
    born, seen = read_dates(table, [birth, visit], study.date_order)
    ages = (seen - born).dt.days / IN_A_YEAR["days"]
    table.note("converted", birth, "to age in years at the visit", ages.count())
    return _possible(table, birth, ages)


def _possible(table: Table, column: str, ages: pd.Series) -> pd.Series:
    impossible = ages.notna() & ~ages.between(0, OLDEST)
    if impossible.sum() > max(ages.count() / 2, 2):
        raise table.fault(
            column,
            f"it gives a median age of {ages.median():,.0f} years. Correct it, or name another "
            "column with `age` or `birth_date` in the study file.",
            impossible.idxmax(),
        )
    table.note("blanked", column, "an impossible age", impossible.sum())
    return ages.mask(impossible)


def ages_at_visits(
    table: Table, study: Study, column: str, people: pd.DataFrame, dated: bool
) -> pd.Series:
    """The ages, plus the time since baseline if the column gives everyone's age at baseline."""
    ages, years = people["age"], people["visit_years"]
    spans = people[["age", "visit_years"]].groupby(people["id"])
    spans = (spans.max() - spans.min()).dropna()
    never_ages = spans["age"][spans["visit_years"] > 1.5].eq(0).mean() > 0.95
    at_baseline = study.age_at == "baseline" or role(column) == "baseline_age"
    if study.age_at == "visit" or not (at_baseline or never_ages):
        return ages
    # Beside dates, it could as well be the age on the day of the export.
    if dated and not at_baseline:
        raise table.fault(
            column,
            "it stays the same at visits that are years apart. If it is age at each person's first "
            "visit, set `age_at: baseline`. Otherwise give `birth_date`, or set `age_at: visit` to "
            "use it as it is.",
        )
    table.note("converted", column, "from age at baseline to age at the visit", years.ne(0).sum())
    return _possible(table, column, ages + years)
