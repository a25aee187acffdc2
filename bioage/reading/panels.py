"""A laboratory's export, with a row for each result, as one panel for each person and day."""

from dataclasses import replace

import pandas as pd

from bioage.errors import BioageError
from bioage.reading.codes import read_codes
from bioage.reading.dates import holds_dates, read_dates
from bioage.reading.ids import read_ids, require_an_id_on_every_visit
from bioage.reading.joining import with_people
from bioage.reading.missing import apply_codes
from bioage.reading.result_rows import find_result_columns, one_result_each, read_results
from bioage.reading.roles import columns_for, find_role
from bioage.reading.table import Table, how_to_ignore, quoted, require_within_limits
from bioage.reading.visits import is_dated
from bioage.study.settings import Study
from bioage.study.table import ResultColumns

FEWEST_TESTS_OF_A_CLOCK = 3


def as_panels(table: Table, study: Study) -> Table:
    """A row for each visit and a column for each marker, joined to the study's `people`.

    The columns and tests that the study ignores are left out, and its codes for missing emptied.
    """
    ignored = table.drop_ignored(study.ignore)
    if columns := find_result_columns(table, study.results):
        table = _widened(table, study, columns)
    if study.people:
        table = with_people(table, study, study.people)
    for name in table.drop_ignored(ignored):
        with table.collecting():
            table.find(name, "ignore")  # It raises, with the nearest header.
    apply_codes(table, study)
    return table


def _widened(table: Table, study: Study, columns: ResultColumns) -> Table:
    person = find_role(table, "id", study.id) or _sole_person(table, str(columns.test))
    require_an_id_on_every_visit(table, person)
    nameless = read_codes(table, person).isna() | read_codes(table, str(columns.test)).isna()
    table.drop_rows(nameless, "results without an id or a test's name")
    ids = read_ids(table, person, study.id_within)
    visit = (
        find_role(table, "date", study.date or study.visit, "date" if study.date else "visit")
        or find_role(table, "elapsed", None, "date")
        or find_role(table, "visit", None)
    )
    results = read_results(table, columns).assign(panel=_panel_of(table, study, ids, visit))
    results = one_result_each(table, _without_retests(table, results, ids))
    per_result = list(columns.model_dump(exclude_none=True).values())
    dates = [*columns_for(table, "date"), *([visit] if visit else [])]
    about = _about_panels(table, results["panel"], per_result, [person, *dates])
    require_within_limits(table.name, len(about), results["test"].nunique())
    if clashes := set(results["test"].unique()) & set(about.columns):
        raise table.fault(min(clashes), "it is also the name of a test. Rename or remove one.")
    wide = results.pivot(index="panel", columns="test", values=["result", "unit"])
    row_units = dict(wide["unit"].items()) if columns.unit else {}
    return replace(table, cells=about.join(wide["result"].infer_objects()), row_units=row_units)


def _sole_person(table: Table, test: str) -> str:
    """The header of a new column of ids, for an export that can only be one person's."""
    days = [name for kind in ("date", "elapsed", "visit") for name in columns_for(table, kind)]
    constant = [name for kind in ("sex", "birth_date") for name in columns_for(table, kind)]
    constant += [] if days else columns_for(table, "age")
    panels = table.cells.groupby(days[0]) if days else [(None, table.cells)]
    if table.cells[constant].nunique().gt(1).any() or any(
        panel[test].duplicated().mean() > 0.25 for _, panel in panels
    ):
        raise BioageError(
            f"{table.name} has a row for each result, but no column that is plainly the person's "
            "id. Set `id: COLUMN` in the study file."
        )
    table.cells["id"] = "1"
    table.note("substituted", "id", "no id, so all the results are taken as one person's", 1)
    return "id"


def _panel_of(table: Table, study: Study, ids: pd.Series, visit: str | None) -> pd.Series:
    """Each row's panel, which goes by the number of its first row."""
    if visit and is_dated(table, visit):
        parts = read_dates(table, [visit], study.date_order)
    elif visit:
        parts = [read_codes(table, visit)]
    else:
        _require_one_day_each(table, ids)
        parts = [read_codes(table, name) for name in columns_for(table, "age")]
    return table.cells.index.to_series().groupby([ids, *parts], dropna=False).transform("first")


def _require_one_day_each(table: Table, ids: pd.Series) -> None:
    """Under a header that we don't know, dates would let results of different days join."""
    for name, cells in table.cells.items():
        if holds_dates(cells) and cells.groupby(ids).nunique().gt(1).any():
            raise table.fault(
                str(name),
                f"is this the day of the sample? Set `date: {quoted(name)}`, or "
                f"{how_to_ignore(str(name))}.",
            )


def _without_retests(table: Table, results: pd.DataFrame, ids: pd.Series) -> pd.DataFrame:
    """One or two results on a day are a re-test, if the person and the table usually have more."""
    size = results.groupby("panel")["test"].transform("nunique")
    retest = size < min(FEWEST_TESTS_OF_A_CLOCK, size.median())
    retest &= size < size.groupby(ids).transform("max") / 2
    table.note("rows dropped", "", "results from a day without a panel of tests", retest.sum())
    return results[~retest]


def _about_panels(
    table: Table, panel: pd.Series, per_result: list[str], per_panel: list[str]
) -> pd.DataFrame:
    """The other columns, such as age and sex, where a panel's rows agree on them."""
    others = table.cells.drop(columns=per_result).loc[panel.index]
    about = others.groupby(panel).first()
    for name in others.columns.difference(per_panel):
        differs = read_codes(table, name)[panel.index].groupby(panel).nunique() > 1
        if differs.mean() > 0.5 and not any(name in columns_for(table, k) for k in ("age", "sex")):
            about = about.drop(columns=name)
            table.note("unused", name, "It describes single results.", others[name].count())
        else:
            about[name] = about[name].mask(differs)
            table.note("blanked", name, "differs between the rows of one panel", differs.sum())
    return about
