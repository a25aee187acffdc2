"""A second table, with a row for each person, joined to the cohort's by id."""

from dataclasses import replace
from typing import Any

import pandas as pd

from bioage.errors import BioageError
from bioage.reading.formats import load_table
from bioage.reading.ids import read_ids
from bioage.reading.roles import find_role, role
from bioage.reading.table import Table, quoted
from bioage.study.settings import Study
from bioage.study.table import TableFile


def with_people(table: Table, study: Study, file: TableFile) -> Table:
    """`table` with the columns of the table of people. Unmatched rows of both are counted."""
    people = load_table(file)
    shared_id = study.id and people.lookup(study.id)
    id_column, ids = _ids(table, study, study.id, "id")
    their_column, their_ids = _ids(people, study, file.id or shared_id, "people.id")
    their_ids = their_ids[~people.cells.duplicated()]
    if (repeated := their_ids.duplicated()).any():
        raise people.fault(
            their_column,
            "an earlier row has this id, but `people` needs one row for each person. "
            "Give the table of visits or results as `data`.",
            repeated.idxmax(),
        )
    rows = ids.map(pd.Series(their_ids.index, their_ids))
    if rows.count() < 0.5 * len(rows) and their_ids.isin(ids).mean() < 0.5:
        raise table.fault(
            id_column,
            f"only {rows.count():,} of its {len(rows):,} rows have an id that is in {people.name}, "
            f"column {quoted(their_column)}. Check `id` and `people: {{data: FILE, id: COLUMN}}`, "
            "and that both tables write ids alike, leading zeros included.",
        )
    table.notes.extend(people.notes)
    unmatched, absent = rows.isna().sum(), (~their_ids.isin(ids)).sum()
    table.note(
        "blanked", id_column, f"no row in {people.name}, so its columns are empty", unmatched
    )
    table.note("rows dropped", "", f"people in {people.name} without results", absent)
    added = [name for name in people.headers if name not in table.cells and role(name) != "id"]
    added = [name for name in added if name != their_column]
    for name in table.cells.columns.intersection(people.headers).difference([their_column]):
        table.note("unused", name, f"It is in {people.name} too, which is not read for it.", 1)

    def spread[Cells: (pd.Series, pd.DataFrame)](cells: Cells) -> Cells:
        return cells.reindex(rows.to_numpy()).set_axis(rows.index)

    row_units = {name: spread(units) for name, units in people.row_units.items() if name in added}
    about_columns: dict[str, Any] = {
        field: {name: value for name, value in getattr(people, field).items() if name in added}
        | getattr(table, field)
        for field in ("units", "descriptions", "value_labels", "repeated")
    }
    return replace(
        table,
        **about_columns,
        cells=table.cells.join(spread(people.cells[added])),
        row_units=row_units | table.row_units,
        used=table.used | people.used,
        epoch=table.epoch if table.epoch == people.epoch else None,
    )


def _ids(table: Table, study: Study, stated: str | None, setting: str) -> tuple[str, pd.Series]:
    column = find_role(table, "id", stated, setting)
    if column is None:
        raise BioageError(
            f"{table.name} has no column that is plainly the person's id, so it can't be joined. "
            "Set `id: COLUMN` and `people: {data: FILE, id: COLUMN}` in the study file."
        )
    # A row without an id belongs to nobody in the other table.
    ids = read_ids(table, column, study.id_within)
    return column, ids.mask(ids.str.startswith("row "), f"{setting} " + ids)
