"""Who belongs with whom, and an order of rows that owes nothing to the table's."""

import numpy as np
import pandas as pd

from bioage.reading.people import Identity
from bioage.reading.table import Table


def with_keys(
    table: Table, who: Identity, people: pd.DataFrame, measured: pd.DataFrame
) -> pd.DataFrame:
    """Return `people` with `row`, and with `key` if anyone's id is only a row's number.

    Families that share a person become one, which is named after its first member.
    """
    people = people.assign(row=people.index)
    is_named = table.cells[who.id].notna() if who.id else pd.Series(False, people.index)
    is_named &= ~people["id"].str.fullmatch(r"row \d+")
    if not is_named.all():
        drawn = _keys_from_contents(table, people[~is_named], measured[~is_named])
        people["key"] = people["id"].where(is_named, drawn)
    if "family" in people:
        people["family"] = _whole_families(people.get("key", people["id"]), people["family"])
    return people


def _keys_from_contents(table: Table, people: pd.DataFrame, measured: pd.DataFrame) -> pd.Series:
    """Other columns only break ties, so that adding one to the table doesn't move the split."""
    contents = measured.assign(age=people["age"]).astype(np.float32).assign(sex=people["sex"])
    hashes = pd.util.hash_pandas_object(contents, index=False)
    tied = hashes.duplicated(keep=False)
    rest = pd.util.hash_pandas_object(table.cells.loc[tied.index[tied]].astype("str"), index=False)
    rank = rest.groupby(hashes[tied]).rank(method="first").reindex(hashes.index, fill_value=1)
    keys = "~" + hashes.astype("str") + "." + rank.astype(int).astype("str")
    return _first_in_each(keys, pd.factorize(people["id"])[0])


def _whole_families(persons: pd.Series, families: pd.Series) -> pd.Series:
    from scipy.sparse import coo_array, csgraph

    person, family = pd.factorize(persons)[0], pd.factorize(families)[0]
    nodes = person.max() + family.max() + 2
    has_family = family >= 0
    links = (person[has_family], family[has_family] + person.max() + 1)
    graph = coo_array((np.ones(has_family.sum()), links), shape=(nodes, nodes))
    return _first_in_each(persons, csgraph.connected_components(graph, directed=False)[1][person])


def _first_in_each(texts: pd.Series, groups: np.ndarray) -> pd.Series:
    positions, in_order = pd.factorize(texts, sort=True)
    first = pd.Series(positions).groupby(groups).transform("min")
    return pd.Series(in_order[first], texts.index)


def canonical_order(people: pd.DataFrame) -> np.ndarray:
    """Return the rows' positions by person and visit. Shorter ids come first, so 9 precedes 10."""
    keys = people.get("key", people["id"])
    return np.lexsort((people["visit"], pd.factorize(keys, sort=True)[0], keys.str.len()))
