"""Table 1 as a journal prints it: a row for each variable, and a column for each group."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bioage.documents import formats
from bioage.documents.labels import Labels
from bioage.documents.printed_tables import Column, PrintedTable
from bioage.tables.groupings import NO, YES
from bioage.tables.marks import mark_of
from bioage.tables.shape import POOLED, WITHHELD

MOST_GROUPS = 6
MOST_LEVELS = 6  # A variable with more goes to the appendix.
_YEAR = re.compile(r"(19|20)\d\d\b")  # So does a calendar period, such as the survey cycle.
_INDENT = "\N{EM SPACE}"
_KEYS = ["section", "variable", "endpoint"]


def printed_count(row: pd.Series, column: str = "n") -> str:
    """Returns a count as "1,234", "<5" or "withheld"."""
    return mark_of(row, column) or formats.count(row[column])


def count_and_percent(row: pd.Series, column: str = "n") -> str:
    """Returns a count with its percentage, where that may be given."""
    percent = f" ({formats.number(row['percent'], 1)})" if formats.is_known(row["percent"]) else ""
    return printed_count(row, column) + percent


def mean_and_sd(row: pd.Series) -> str:
    """Returns a mean with its standard deviation."""
    if not formats.is_known(row["mean"]):
        return formats.ABSENT
    return f"{formats.number(row['mean'], 1)} ({formats.number(row['sd'], 1)})"


def variable_label(row: pd.Series, labels: Labels, with_unit: bool = True) -> str:
    """Returns the label of a row's variable. The study's columns keep the user's own names."""
    name, unit = row["variable"], None
    if row["section"] == "survival":
        is_time = name == "follow_up"
        label = f"Follow-up for {row['endpoint']}" if is_time else formats.capital(row["endpoint"])
        unit = "years" if is_time else None
    elif row["section"] == "people" and name != "bmi":
        label, unit = labels.marker(name), "years" if name == "age" else None
    elif row["section"] in ("people", "markers"):
        return labels.with_unit(name) if with_unit else labels.marker(name)
    else:
        label, stated = labels.variable(name), labels.variables.get(name)
        unit = stated.unit if stated else None
    return f"{label} ({unit})" if unit and with_unit else label


@dataclass(frozen=True)
class TableOne:
    """The published amounts and counts, to be printed as a main table and two further ones."""

    amounts: pd.DataFrame
    levels: pd.DataFrame
    facts: Mapping[str, Any]
    labels: Labels

    @property
    def has_more_groups(self) -> bool:
        """Whether some groups do not fit the page."""
        return self.amounts["group"].nunique() > MOST_GROUPS

    def printed(self, part: str) -> PrintedTable:
        """Returns "main", "markers", or "further": the study's groups, periods and long lists."""
        ages = self.amounts.query("section == 'people' and variable == 'age'").head(MOST_GROUPS)
        groups = list(ages["group"]) if len(ages) > 2 else [POOLED]
        lines = [line for rows in self._variables(part) for line in self._lines(rows, groups)]
        table = pd.DataFrame(lines, columns=["label", *(f"group {g}" for g in groups)])
        # The footnote on small groups is wanted only if a printed cell has one.
        is_marked = table.drop(columns="label").map(
            lambda cell: cell == WITHHELD or cell[:1] == "<"
        )
        table[WITHHELD] = is_marked.any(axis=1).map({True: f"n {WITHHELD}", False: ""})
        columns = [
            Column(
                f"group {row['group']}",
                f"{self._heading(row['group'])} (n = {printed_count(row)})",
                width=20,
            )
            for _, row in ages.iterrows()
            if row["group"] in groups
        ]
        return PrintedTable(table, [Column("label", width=31), *columns])

    def _variables(self, part: str) -> Iterator[pd.DataFrame]:
        """Each variable's rows, if it belongs in this part."""
        both = pd.concat([self.amounts, self.levels], ignore_index=True)
        variables = [rows for _, rows in both.groupby(_KEYS, sort=False)]
        order = {tuple(key): rank for rank, key in enumerate(self.facts["variables"])}
        for rows in sorted(variables, key=lambda rows: order[tuple(rows.iloc[0][_KEYS])]):
            section, variable = rows.iloc[0][["section", "variable"]]
            levels = [str(level) for level in rows["level"].dropna().unique()]
            is_period = bool(levels) and all(map(_YEAR.match, levels))
            is_further = section == "groups" or is_period or len(levels) > MOST_LEVELS
            home = "markers" if section == "markers" else "further" if is_further else "main"
            is_the_columns = (section, variable) == ("people", "sex") and not self.facts[
                "grouped_by"
            ]
            if home == part and not is_the_columns:
                yield rows

    def _lines(self, rows: pd.DataFrame, groups: list[str]) -> Iterator[list[str]]:
        first = rows.iloc[0]
        label, levels = variable_label(first, self.labels), list(rows["level"].dropna().unique())

        def cells(found: pd.DataFrame, absent: str) -> list[str]:
            by_group = {row["group"]: _cell(row) for _, row in found.iterrows()}
            return [by_group.get(group, absent) for group in groups]

        if not levels:
            yield [label, *cells(rows, formats.ABSENT)]
        elif all(level == YES or level.split(" or ")[0] == NO for level in levels):
            cases = rows[rows["level"].eq(YES)]
            # A rare condition has a row for everyone, and none for any group.
            is_rare = cases["group"].eq(POOLED).all()
            yield [label, *cells(cases, WITHHELD if is_rare else formats.ABSENT)]
        else:
            yield [label, *[""] * len(groups)]
            for level in levels:
                shown = rows[rows["level"].eq(level)]
                yield [_INDENT + formats.capital(level), *cells(shown, formats.ABSENT)]

    def _heading(self, group: str) -> str:
        edges = [formats.significant(edge) for edge in self.facts["quartile_edges"]]
        ranges = {f"Q{number}": f"≤{edge}" for number, edge in enumerate(edges, 1)}
        ranges |= {f"Q{len(edges) + 1}": f">{edge}" for edge in edges[-1:]}
        return f"{group}, {ranges[group]}" if group in ranges else formats.capital(group)


def _cell(row: pd.Series) -> str:
    if pd.notna(row["level"]):
        return count_and_percent(row)
    if row["section"] == "people":
        return mean_and_sd(row)
    if not formats.is_known(row["median"]):
        return formats.ABSENT
    ends = row[["median", "lower_quartile", "upper_quartile"]]
    return "{} ({}, {})".format(*map(formats.significant, ends))
