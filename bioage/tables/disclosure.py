"""TRANSITIONAL. Withholds groups too small to publish, and whatever would give them away.

Column names say what a table holds:

- Counts of people are `n`, `n_*`, `deaths`, `events`, `cases` and `excluded`. Counts of cleaned
  values (`values`) are exempt, as is a table without counts.
- The key is the columns before the first count or `estimate`. Numbers after it are statistics.
- Rows that differ in one key add up to a total if one of them says `all` there, or if that key is
  in PARTITIONS. Keys with the word `bin` in their name together make one histogram.
- `excluded` with `remaining` is a participant flow, in order.

A row is withheld when a count, or `n` less a count, is from 1 to `smallest_group - 1`. It loses all
its counts and statistics, so a count of missing values belongs in a table of its own. Further rows
lose their counts and descriptive statistics, but keep MODEL_RESULTS, until no total in the table
gives a small count away. Withheld numbers become NaN and a `withheld` column, added only then,
says why. This sees one table at a time; small_groups.py keeps a report's tables in step.
"""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

from bioage.tables.suppression import Sum, hide_more

WITHHELD = "withheld"
PROTECTIVE = "protects a small group"
PARTITIONS = {"level", "group", "sex", "age_band", "risk_group", "quartile", "quintile", "decile"}
MODEL_RESULTS = {"estimate", "ci_low", "ci_high", "se", "p", "q"}
_NEVER_KEYS = {"estimate", "mean", "median", "percent", "share", "remaining"}


def is_count(column: str) -> bool:
    return column in ("n", "deaths", "events", "cases", "excluded") or column.startswith("n_")


def statistics(table: pd.DataFrame) -> list[str]:
    """The numeric columns after the key, counts among them."""
    return [name for name in table.columns[len(_keys(table)) :] if _is_numeric(table[name])]


def protect(table: pd.DataFrame, smallest_group: int, spare: Sequence[int] = ()) -> pd.DataFrame:
    """The table as it may be published. `spare` rows are hidden anyway, so they cover first."""
    counts = [name for name in table if is_count(name) and _is_numeric(table[name])]
    if not counts or WITHHELD in table:
        return table
    sizes = {name: table[name].to_numpy(float, na_value=np.nan) for name in counts}
    if "n" in sizes:
        sizes |= {f"n - {name}": sizes["n"] - sizes[name] for name in counts if name != "n"}
    small = {name: (size > 0) & (size < smallest_group) for name, size in sizes.items()}
    too_small = np.any(list(small.values()), axis=0)
    if not too_small.any():
        return table

    sums = _sums(table, _keys(table))
    hidden = too_small.copy()
    hidden[list(spare)] = True
    for name in sizes:
        hidden = hide_more(hidden, small[name], sums, sizes[name], smallest_group).hidden

    safe = table.copy()
    for name in statistics(table):
        if name != "remaining":
            blank = too_small if name in MODEL_RESULTS else hidden
            safe[name] = table[name].astype(float).mask(blank)
    reasons = np.where(hidden, PROTECTIVE, "").astype(object)
    for row in np.flatnonzero(too_small):
        if names := [name for name in counts if small[name][row]]:
            reasons[row] = f"{', '.join(names)} <{smallest_group}"
    if _is_flow(table):
        # Running totals would undo the hiding. The last stays, being the number analysed.
        steps, position = np.flatnonzero(hidden), np.arange(len(table))
        between = (position >= 0) & (position < steps[-1])
        safe["remaining"] = table["remaining"].astype(float).mask(between)
        reasons[safe["remaining"].isna().to_numpy() & ~hidden] = PROTECTIVE
    return safe.assign(**{WITHHELD: reasons})


def marks(table: pd.DataFrame, column: str) -> dict[int, str]:
    """What to print in place of a column's withheld counts, by row position."""
    if WITHHELD not in table or not (is_count(column) or column == "remaining"):
        return {}
    found = {}
    for row, (value, reason) in enumerate(zip(table[column], table[WITHHELD], strict=True)):
        if pd.isna(value) and isinstance(reason, str) and reason:
            names, _, limit = reason.rpartition(" ")
            found[row] = limit if column in names.split(", ") else WITHHELD
    return found


def printable(table: pd.DataFrame) -> pd.DataFrame:
    """For export: withheld counts read "<5" or "withheld", and the others are whole numbers."""
    shown = table.drop(columns=WITHHELD, errors="ignore")
    for name in shown:
        if found := marks(table, name):
            cells = [
                found.get(row, int(value) if pd.notna(value) and value % 1 == 0 else value)
                for row, value in enumerate(table[name])
            ]
            shown[name] = pd.Series(cells, index=table.index, dtype=object)
    return shown


def footnote(table: pd.DataFrame) -> str | None:
    if WITHHELD in table and table[WITHHELD].fillna("").ne("").any():
        return "Very small groups have no statistics; counts that would reveal them are withheld."
    return None


def _is_numeric(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)


def _keys(table: pd.DataFrame) -> list[str]:
    def is_key(name: str) -> bool:
        return name not in _NEVER_KEYS and not (is_count(name) and _is_numeric(table[name]))

    return list(takewhile(is_key, table.columns))


def _is_flow(table: pd.DataFrame) -> bool:
    return {"excluded", "remaining"} <= set(table)


def _sums(table: pd.DataFrame, keys: list[str]) -> list[Sum]:
    if _is_flow(table):
        return [Sum(np.arange(len(table)))]
    bins = [key for key in keys if "bin" in key.split("_")]
    directions = [[key] for key in keys if key not in bins] + ([bins] if bins else [])
    sums = []
    for varying in directions:
        fixed = [key for key in keys if key not in varying]
        pooled = table[varying[0]].astype(str).eq("all").to_numpy()
        lines = table.groupby(fixed or np.zeros(len(table)), dropna=False, observed=True).ngroup()
        for rows in lines.groupby(lines.to_numpy()).indices.values():
            parts, totals = rows[~pooled[rows]], rows[pooled[rows]]
            if len(parts) and len(totals):
                sums.append(Sum(parts, total=totals[0]))
            if len(parts) > 1 and (varying is bins or varying[0] in PARTITIONS):
                sums.append(Sum(parts))
    return sums
