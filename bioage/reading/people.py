"""Who each row is: id, family, age, sex and visit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioage.errors import BioageError
from bioage.reading.ages import ages_at_visits, ages_from_dates, read_ages
from bioage.reading.codes import read_sex
from bioage.reading.ids import (
    read_ids,
    read_labels,
    require_an_id_on_every_visit,
    require_no_overlooked_id,
    require_one_sex_each,
    sample_id_of_people,
)
from bioage.reading.roles import columns_for, find_role, role
from bioage.reading.table import Table
from bioage.reading.visits import is_dated, read_visit_years
from bioage.study.settings import Study


@dataclass
class Identity:
    """The headers of the columns that say who a row is, under the study file's keys."""

    id: str | None = None
    family: str | None = None
    age: str | None = None
    sex: str | None = None
    birth_date: str | None = None
    visit: str | None = None
    date: str | None = None


def identify(table: Table, study: Study, needs_sex: bool = True) -> Identity:
    """The columns that the study names or whose headers are plain. Doubts go into `table`."""
    who = Identity()
    with table.collecting():
        who.sex = find_role(table, "sex", study.sex.column if study.sex else None)
        if who.sex is None and needs_sex:
            raise _absent(table, "sex", "`sex: COLUMN`")
    with table.collecting():
        who.id = find_role(table, "id", study.id) or sample_id_of_people(table, who.sex)
    for name in ("family", "visit", "date"):
        with table.collecting():
            if stated := getattr(study, name):
                setattr(who, name, table.find(stated, name))
    has_repeats = bool(who.id and not table.cells[who.id].dropna().is_unique)
    if not who.date and (study.age_at or (has_repeats and not who.visit)):
        who.date = _column_of_times(table, study, who.id if has_repeats else None)
    if not who.visit and len(columns_for(table, "visit")) == 1:
        who.visit = find_role(table, "visit", None)
    with table.collecting():
        _identify_age(table, study, who, has_repeats)
    return who


def _column_of_times(table: Table, study: Study, id_column: str | None) -> str | None:
    """The plain column of dates or elapsed time, if it tells a person's visits apart."""
    follow_up = {table.lookup(endpoint.time) for endpoint in study.endpoints}
    for wanted in ("date", "elapsed"):
        found = [name for name in columns_for(table, wanted) if name not in follow_up]
        if id_column:
            pairs = (table.cells[[id_column, name]].dropna().drop_duplicates() for name in found)
            found = [pair.columns[1] for pair in pairs if not pair[id_column].is_unique]
        if len(found) == 1:
            return table.find(found[0], "date")
    return None


def _identify_age(table: Table, study: Study, who: Identity, has_repeats: bool) -> None:
    if study.age or not study.birth_date:
        who.age = find_role(table, "age", study.age)
    if study.birth_date or who.age is None:
        who.birth_date = find_role(table, "birth_date", study.birth_date)
    if who.age is None and who.birth_date:
        dated = who.date or (study.visit and is_dated(table, study.visit) and who.visit)
        who.date = dated or find_role(table, "date", None) or (study.visit and who.visit)
    if who.age is None and not (who.birth_date and who.date):
        # Age at baseline serves for later visits only if their times are known.
        if not has_repeats or (who.date and role(who.date) in ("date", "elapsed")):
            who.age = find_role(table, "baseline_age", None, "age")
        who.age = who.age or find_role(table, "age_band", None, "age")
        if who.age is None:
            raise _absent(table, "age", "`age: COLUMN`, or `birth_date` and `date`,")


def _absent(table: Table, what: str, answer: str) -> BioageError:
    return BioageError(
        f"{table.name} has no column that is plainly {what}. Set {answer} in a study file; "
        f"`bioage init` writes one. If {what} is in another table, name that with `people: FILE`."
    )


def read_people(table: Table, study: Study, who: Identity) -> pd.DataFrame:
    """Each row's `id`, `age` and `sex`, with `visit` at 1 until the visits are numbered.

    Where the table has them, also `family`, `visit_label` (its own value for the visit) and
    `visit_years` (the years since baseline).
    """
    ids = read_ids(table, who.id, study.id_within)
    people = pd.DataFrame({"id": ids, "visit": 1, "age": np.nan, "sex": None})
    with table.collecting():
        if who.age:
            people["age"] = read_ages(table, study, who.age)
        elif who.birth_date and who.date:
            people["age"] = ages_from_dates(table, study, who.birth_date, who.date)
    with table.collecting():
        if who.sex:
            people["sex"] = read_sex(table, who.sex, study.sex)
    if who.family:
        # A family given at one visit holds at the others, and a person without one is alone.
        families = read_labels(table, who.family)
        people["family"] = families.fillna(families.groupby(ids).transform("min"))
        people["family"] = people["family"].fillna("person " + ids)
    if label := who.visit or (None if ids.is_unique else who.date):
        people["visit_label"] = read_labels(table, label)
    with table.collecting():
        _add_visit_years(table, study, who, people)
    return people


def _add_visit_years(table: Table, study: Study, who: Identity, people: pd.DataFrame) -> None:
    column = who.date or who.visit
    years = None
    if column and (not people["id"].is_unique or role(column) == "elapsed" or study.age_at):
        years = read_visit_years(table, study, column, people["id"])
    if column and years is not None:
        people["visit_years"] = years
        if who.age:
            people["age"] = ages_at_visits(table, study, who.age, people, is_dated(table, column))
    elif study.age_at == "baseline":
        raise BioageError(
            f"{table.name}: `age_at: baseline` needs the time of each visit. Name a column of "
            "dates or days with `date: COLUMN`."
        )


def question_ids(table: Table, who: Identity, people: pd.DataFrame) -> None:
    """Add to `table`'s problems each sign that its ids split one person, or join several.

    Call it after the study's other columns are read, since those can't be an overlooked id.
    """
    with table.collecting():
        if who.id:
            require_an_id_on_every_visit(table, who.id)
            require_one_sex_each(table, who.id, people)
    with table.collecting():
        require_no_overlooked_id(table, who.id, who.sex)
