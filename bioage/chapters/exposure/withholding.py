"""Small groups, withheld alike from the tables that count the same people."""

import pandas as pd

from bioage.chapters.exposure.gaps import SUBGROUPS
from bioage.tables.disclosure import PROTECTIVE, WITHHELD, is_count, protect


def protect_together(tables: dict[str, pd.DataFrame], smallest: int) -> dict[str, pd.DataFrame]:
    """A subgroup whose counts one row withholds loses them in every row of every table.

    Protected one at a time, each table could print the count that another had to hide.
    """
    safe = {name: protect(table, smallest) for name, table in tables.items()}
    hidden = {
        subgroup
        for table in safe.values()
        if WITHHELD in table
        for subgroup in _subgroups(table)[table[WITHHELD] != ""]
    }
    return {name: _hide(table, _subgroups(table).isin(hidden)) for name, table in safe.items()}


def _subgroups(table: pd.DataFrame) -> pd.Series:
    keys = table.reindex(columns=SUBGROUPS, fill_value="all")
    return pd.Series(list(keys.itertuples(index=False, name=None)), table.index, dtype=object)


def _hide(table: pd.DataFrame, rows: pd.Series) -> pd.DataFrame:
    if not rows.any():
        return table
    # Mann-Whitney's W, with its effect size, gives the product of the two counts.
    revealing = [name for name in table if is_count(name) or name == "statistic"]
    reasons = table.get(WITHHELD, pd.Series("", table.index))
    blanked = {name: table[name].mask(rows) for name in revealing}
    return table.assign(**blanked, **{WITHHELD: reasons.mask(rows & (reasons == ""), PROTECTIVE)})
