"""Who each row is: id, age, sex and visit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioage.errors import BioageError
from bioage.reading.codes import as_text, each_distinct, read_codes, read_sex
from bioage.reading.dates import holds_dates, read_dates
from bioage.reading.headers import key, keys, role
from bioage.reading.measurements import blank_unreadable, read_cells
from bioage.reading.numbers import MISSING
from bioage.reading.table import Table, quoted
from bioage.study.settings import Study

OLDEST = 122
DAYS_IN_A_YEAR = 365.25
YEARS = keys("y, yr, yrs, year, years, years old, 岁")


@dataclass
class Identity:
    """The headers of the columns that say who a row is."""

    id: str | None = None
    age: str | None = None
    sex: str | None = None
    birth_date: str | None = None
    visit: str | None = None


def columns_for(table: Table, wanted: str) -> list[str]:
    by_header = [name for name in table.headers if role(table.repeated.get(name, name)) == wanted]
    labelled = [name for name, text in table.descriptions.items() if role(text) == wanted]
    return by_header or labelled


def find_role(table: Table, wanted: str, stated: str | None, setting: str = "") -> str | None:
    setting = setting or wanted
    if stated is not None:
        return table.find(stated, setting)
    found = columns_for(table, wanted)
    if len(found) > 1 and not set(found) & table.repeated.keys():
        raise BioageError(
            f"{table.name}: {' and '.join(map(quoted, found))} could each be `{setting}`. "
            f"Choose with `{setting}: COLUMN` in the study file, or remove the other."
        )
    return table.find(found[0], setting) if found else None


def identify(table: Table, study: Study) -> Identity:
    who = Identity()
    with table.collecting():
        who.id = find_role(table, "id", study.id)
    with table.collecting():
        who.sex = find_role(table, "sex", study.sex.column if study.sex else None)
        if who.sex is None:
            raise _absent(table, "sex", "`sex: COLUMN`")
    with table.collecting():
        who.visit = table.find(study.visit, "visit") if study.visit else None
    with table.collecting():
        if study.age or not study.birth_date:
            who.age = find_role(table, "age", study.age)
        if study.birth_date or who.age is None:
            who.birth_date = find_role(table, "birth_date", study.birth_date)
        if who.age is None and who.birth_date:
            who.visit = who.visit or find_role(table, "date", None, "visit")
        if who.age is None and not (who.birth_date and who.visit):
            # Age at baseline is wrong for anyone's later visits.
            if not (who.id and table.cells[who.id].dropna().duplicated().any()):
                who.age = find_role(table, "first_age", None, "age")
            if who.age is None:
                raise _absent(table, "age", "`age: COLUMN`, or `birth_date` and `visit`,")
    dated = columns_for(table, "date") or columns_for(table, "visit")
    if who.visit is None and who.id and len(dated) == 1 and table.cells[who.id].duplicated().any():
        who.visit = table.find(dated[0], "visit")
    return who


def _absent(table: Table, what: str, answer: str) -> BioageError:
    return BioageError(
        f"{table.name} has no column that is plainly {what}. Set {answer} in a study file; "
        "`bioage init` writes one."
    )


def read_people(table: Table, study: Study, who: Identity) -> pd.DataFrame:
    people = pd.DataFrame({"id": read_ids(table, who.id), "visit": 1, "age": np.nan, "sex": None})
    with table.collecting():
        people["age"] = _read_ages(table, study, who)
    with table.collecting():
        if who.sex:
            people["sex"] = read_sex(table, who.sex, study.sex)
    return people


def read_ids(table: Table, column: str | None) -> pd.Series:
    index = table.cells.index
    if column is None:
        return pd.Series(np.arange(1, len(index) + 1), index).astype("str")
    cells = table.cells[column]
    if isinstance(cells.dtype, pd.StringDtype) or pd.api.types.is_integer_dtype(cells):
        ids = cells.astype("str").str.strip()
    else:
        ids = each_distinct(cells, as_text, "str")
    absent = cells.isna() | ids.str.lower().isin(MISSING)
    table.note("substituted", column, "no id, so each counts as a different person", absent.sum())
    ids[absent] = [f"row {number}" for number in index[absent]]
    return ids


def _read_ages(table: Table, study: Study, who: Identity) -> pd.Series:
    if who.age:
        column, cells = who.age, read_cells(table, who.age)
        units = [text for text in cells["unit"].dropna().unique() if key(text) not in YEARS]
        stated = table.units.get(column, "")
        if key(stated) and key(stated) not in YEARS:
            raise table.fault(column, f"its unit is {quoted(stated)}. Give age in years.")
        inexact = cells["unreadable"] | cells["limit"].ne(0) | cells["unit"].isin(units)
        ages = blank_unreadable(table, column, cells, inexact)
    elif who.birth_date and who.visit:
        column = who.birth_date
        born, seen = read_dates(table, [column, who.visit], study.date_order)
        ages = (seen - born).dt.days / DAYS_IN_A_YEAR
        table.note("converted", column, "to age in years at the visit", ages.count())
    else:
        return pd.Series(np.nan, table.cells.index)
    impossible = ages.notna() & ~ages.between(0, OLDEST)
    if impossible.sum() > max(ages.count() / 2, 2):
        raise table.fault(
            column,
            f"it gives a median age of {ages.median():.4g}. Give age in years.",
            impossible.idxmax(),
        )
    table.note("blanked", column, "an impossible age", impossible.sum())
    return ages.mask(impossible)


def number_visits(table: Table, study: Study, who: Identity, people: pd.DataFrame) -> pd.Series:
    """1, 2, ... within a person: by the visit column, then age, then the order of rows."""
    if not people["id"].duplicated().any():
        return people["visit"]
    order = people[["id", "age"]].assign(when=_visit_order(table, study, who.visit))
    order = order.sort_values(["when", "age"], kind="stable")
    return order.groupby("id", sort=False).cumcount().reindex(people.index) + 1


def _visit_order(table: Table, study: Study, column: str | None) -> pd.Series | int:
    if column is None:
        return 0
    if holds_dates(table.cells[column]):
        return read_dates(table, [column], study.date_order)[0]
    codes = read_codes(table, column)
    # "V2" and "visit 10" go by their number; "baseline" has none, so age decides.
    numbers = codes.astype("str").str.extract(r"(-?\d+\.?\d*)", expand=False).astype(float).abs()
    labels = codes.astype("str").str.replace(r"[-\d.\s]+", "", regex=True)
    return numbers if numbers.count() == codes.count() and labels.nunique() == 1 else 0


def require_one_sex_each(table: Table, who: Identity, people: pd.DataFrame) -> None:
    """Ids that restart at each site would otherwise pass for repeat visits."""
    pairs = people[["id", "sex"]].dropna().drop_duplicates()
    clashes = pairs["id"].duplicated()
    if who.id and clashes.any():
        raise table.fault(
            who.id,
            f"an earlier row has this id and the other sex ({clashes.sum():,} such ids). "
            "Give each person an id of their own, or correct the sex.",
            clashes.idxmax(),
        )
