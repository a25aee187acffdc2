"""The columns that are not markers, such as id, age and date, known by their headers."""

import re
from functools import cache

from bioage.errors import BioageError
from bioage.reading.biobank import plain_name
from bioage.reading.catalogue import load_words
from bioage.reading.headers import key, keys
from bioage.reading.table import Table, quoted


def role(header: str) -> str | None:
    """The role in roles.yml that this header names, if any."""
    return _ranked_role(header)[0]


def columns_for(table: Table, wanted: str) -> list[str]:
    """The columns with the most preferred headers for a role, or else with such labels."""
    by_header = {name: table.repeated.get(name, name) for name in table.headers}
    for texts in (by_header, table.descriptions):
        ranks = {
            name: _ranked_role(text)[1] for name, text in texts.items() if role(text) == wanted
        }
        if len(set(ranks.values())) > 1:  # An empty column gives way, as in OMOP's tables.
            ranks = {name: rank for name, rank in ranks.items() if table.cells[name].count()}
        if ranks:
            return [name for name, rank in ranks.items() if rank == min(ranks.values())]
    return []


def find_role(table: Table, wanted: str, stated: str | None, setting: str = "") -> str | None:
    """The column that the study's `setting` states, or else the only one with this role."""
    setting = setting or wanted
    if stated is not None:
        return table.find(stated, setting)
    found = columns_for(table, wanted)
    if len(found) > 1 and not set(found) & table.repeated.keys():
        group, _, name = setting.rpartition(".")
        answer = f"{group}: {{{name}: COLUMN}}" if group else f"{name}: COLUMN"
        raise BioageError(
            f"{table.name}: {' and '.join(map(quoted, found))} could each be `{setting}`. "
            f"Choose with `{answer}` in the study file, or remove the other."
        )
    return table.find(found[0], setting) if found else None


@cache
def _ranked_role(header: str) -> tuple[str | None, int]:
    # A legend, as in "sex (1 = male, 2 = female)", is no part of the name.
    name = re.split(r"[(\[（:]\W*\w+\s*=", plain_name(header))[0]
    return _roles().get(key(name), (None, 0))


@cache
def _roles() -> dict[str, tuple[str, int]]:
    return {
        name: (kind, rank)
        for kind, listings in load_words("roles.yml").items()
        for rank, listing in enumerate(listings)
        for name in keys(listing)
    }
