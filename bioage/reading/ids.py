"""Which rows are one person, and which people belong together in a split."""

import re

import numpy as np
import pandas as pd

from bioage.reading.codes import as_text, each_distinct, read_codes
from bioage.reading.dates import holds_dates
from bioage.reading.headers import TERMS, recognise, words
from bioage.reading.numbers import MISSING
from bioage.reading.roles import columns_for, role
from bioage.reading.table import Table, how_to_ignore, quoted

# Two people can share a few results by chance, but not this many.
MARKERS_THAT_IDENTIFY = 8
# Fewer will do with age and sex, if this few pairs in the whole table would share them by chance.
FEWEST_MARKERS, CHANCE_PAIRS = 4, 0.01
MOST_VISITS = 25  # On average. A column with larger groups holds sites, not people.


def read_labels(table: Table, column: str) -> pd.Series:
    """A column's cells as text, with their case and leading zeros. Empty cells are missing."""
    cells = table.cells[column]
    if isinstance(cells.dtype, pd.StringDtype) or pd.api.types.is_integer_dtype(cells):
        labels = cells.astype("str").str.strip()
    else:
        labels = each_distinct(cells, lambda cell: as_text(cell).removesuffix(" 00:00:00"), "str")
    return labels.mask(labels.str.lower().isin(MISSING))


def read_ids(table: Table, column: str | None, within: str | None = None) -> pd.Series:
    """Each row's id as text, after its site if ids are unique only `within` that column."""
    index = table.cells.index
    if column is None:
        return pd.Series(np.arange(1, len(index) + 1), index).astype("str")
    ids = read_labels(table, column)
    if within:
        ids = read_labels(table, table.find(within, "id_within")).fillna("") + "/" + ids
    absent = ids.isna()
    table.note("substituted", column, "no id, so each counts as a different person", absent.sum())
    ids[absent] = [f"row {number}" for number in index[absent]]
    return ids


def require_an_id_on_every_visit(table: Table, column: str) -> None:
    """Refuse ids that stand only on each person's first row, as merged cells do in a CSV."""
    ids = read_labels(table, column)
    empty = ids.isna()
    if empty.mean() < 0.05 or empty.all() or empty.iloc[0] or ids.dropna().duplicated().any():
        return
    sexes = [read_codes(table, name) for name in columns_for(table, "sex")[:1]]
    same_as_above = (sex.ffill().eq(sex.ffill().shift())[empty].mean() > 0.95 for sex in sexes)
    if empty.sum() >= 5 and all(same_as_above):
        raise table.fault(
            column,
            f"{empty.sum():,} rows have no id, and seem to continue the person above them. Give "
            f"every row its id. If each row is a different person, {how_to_ignore(column)}.",
            empty.idxmax(),
        )


def require_one_sex_each(table: Table, column: str, people: pd.DataFrame) -> None:
    """Refuse ids that restart at each site, which would otherwise pass for repeat visits."""
    clashes = people[["id", "sex"]].dropna().drop_duplicates()["id"].duplicated()
    if clashes.any():
        raise table.fault(
            column,
            f"an earlier row has this id and the other sex ({clashes.sum():,} such ids). If ids "
            "start again at each site, name the site's column with `id_within: COLUMN`. If each "
            f"row is a different person, {how_to_ignore(column)}. Otherwise correct the sex.",
            clashes.idxmax(),
        )


def sample_id_of_people(table: Table, sex: str | None) -> str | None:
    """The column under a header such as "sampleID", unless its values contradict the sexes."""
    for column in columns_for(table, "sample_id"):
        labels = read_labels(table, column)
        if labels.dropna().is_unique or _repeats_like_people(table, column, sex, named_as_id=True):
            return table.find(column, "id")
    return None


def require_no_overlooked_id(table: Table, id_column: str | None, sex: str | None) -> None:
    """Ask about an unused column that groups rows as a person's visits would be grouped."""
    if id_column and not table.cells[id_column].dropna().is_unique:
        return
    for column in table.headers:
        parts = set(words(re.sub("(?<=[a-z])(?=[A-Z])", " ", column)))
        named_as_id = bool(parts & TERMS["id"]) or column.lower().endswith("id")
        if column in table.used or role(column) not in (None, "id") or recognise(column):
            continue
        if id_column and not (named_as_id and parts & TERMS["person"]):
            continue
        if _repeats_like_people(table, column, sex, named_as_id):
            raise table.fault(
                column,
                "rows that share its value share their sex too. If they are one person's visits, "
                f"set `id: {quoted(column)}`; if relatives or matched sets, "
                f"`family: {quoted(column)}`. Otherwise {how_to_ignore(column)}.",
            )


def _repeats_like_people(table: Table, column: str, sex: str | None, named_as_id: bool) -> bool:
    sample = [as_text(cell) for cell in table.cells[column].head(200).dropna()]
    if any(re.fullmatch(r"-?\d*[.,]\d+", text) for text in sample):
        return False
    if len(set(sample)) < len(sample) / MOST_VISITS or holds_dates(table.cells[column]):
        return False
    labels = read_labels(table, column).dropna()
    repeats = labels.duplicated()
    if not repeats.any() or len(labels) > MOST_VISITS * (~repeats).sum() or sex is None:
        return False
    sexes = read_codes(table, sex)[labels.index].fillna("")
    if sexes.eq(sexes.groupby(labels).transform("first"))[repeats].mean() < 0.98:
        return False
    # Under any other header, only numbered labels count, and only if chance can't explain them.
    by_chance = (sexes.value_counts(normalize=True) ** 2).sum()
    numbered = all(re.search(r"\d", text) for text in sample) and repeats.mean() > 0.1
    return named_as_id or (numbered and by_chance < 0.9 and by_chance ** repeats.sum() < 1e-6)


def exact_copies(
    table: Table, id_column: str | None, people: pd.DataFrame, measured: pd.DataFrame
) -> pd.Series:
    """Which rows repeat an earlier one in every column, and can't be someone else's."""
    suspects = people["id"].duplicated(keep=False) | (id_column is None)
    if measured.empty or not suspects.any():
        return suspects & False
    suspects &= pd.util.hash_pandas_object(measured, index=False).duplicated(keep=False)
    suspects[suspects] = table.cells[suspects].duplicated().to_numpy()
    identified = table.cells[id_column].notna() if id_column else False
    copies = suspects & (measured.count(axis="columns").ge(MARKERS_THAT_IDENTIFY) | identified)
    detail = "rows equal to an earlier one, kept as different people since there is no id"
    table.note("substituted", "id", detail, suspects.sum() - copies.sum())
    return copies


def with_copies_as_family(
    table: Table, people: pd.DataFrame, measured: pd.DataFrame
) -> pd.DataFrame:
    """`people`, with one `family` for all the ids under which the same results appear.

    A family shares a split and a cluster, so a person entered twice can't be scored by a model
    that saw them.
    """
    dipsticks = [name for name, values in measured.items() if values.max() == 1]
    varied = measured.drop(columns=dipsticks)  # Most people share a dipstick's result.
    if varied.shape[1] < FEWEST_MARKERS:
        return people
    halves = [varied.iloc[:, start::2] for start in (0, 1)]
    hashes = [pd.util.hash_pandas_object(half, index=False) for half in halves]
    person = pd.util.hash_pandas_object(people[["age", "sex"]], index=False)
    whole = hashes[0] ^ hashes[1]
    # With age and sex, half a long panel is enough, so a copy with a corrected value is found.
    panels = [(whole, varied, False), (whole ^ person, varied, True)]
    panels += [(prints ^ person, half, True) for prints, half in zip(hashes, halves, strict=True)]
    links = []
    for prints, panel, with_person in panels:
        shared = prints[prints.duplicated(keep=False)]
        shared = shared[_identifies(panel, shared.index, people if with_person else None)]
        links.append(shared[people["id"][shared.index].groupby(shared).transform("nunique") > 1])
    copied = pd.Index([]).append([link.index for link in links]).unique()
    if copied.empty:
        return people
    detail = "the same results as another id, so kept in the same split and cluster"
    table.note("substituted", "id", detail, people["id"][copied].nunique())
    given = [people[name] for name in ("id", "family") if name in people]
    return people.assign(family=_connected(given[-1], [*given, *links]))


def _identifies(panel: pd.DataFrame, rows: pd.Index, people: pd.DataFrame | None) -> pd.Series:
    """Which of these rows have too many results to match by chance, with `people`'s age and sex."""
    present = panel.loc[rows].notna()
    count = present.sum(axis="columns")
    if people is None or not count.between(FEWEST_MARKERS, MARKERS_THAT_IDENTIFY - 1).any():
        return count >= MARKERS_THAT_IDENTIFY

    def log_chance(values: pd.Series) -> float:
        return float(np.log((values.value_counts(normalize=True) ** 2).sum() or 1))

    each_pair = present @ panel.apply(log_chance) + people[["age", "sex"]].apply(log_chance).sum()
    is_unlikely = np.exp(each_pair.astype(float)) * len(panel) ** 2 / 2 < CHANCE_PAIRS
    return (count >= MARKERS_THAT_IDENTIFY) | (is_unlikely & (count >= FEWEST_MARKERS))


def _connected(labels: pd.Series, groupings: list[pd.Series]) -> pd.Series:
    """For each row, the first in alphabetical order of the labels that any chain links it to."""
    positions, names = pd.factorize(labels, sort=True)
    current, previous = pd.Series(positions, labels.index), None
    while previous is None or not current.equals(previous):
        previous = current.copy()
        for groups in groupings:
            current[groups.index] = current[groups.index].groupby(groups).transform("min")
    return pd.Series(names.take(current.to_numpy()), labels.index)
