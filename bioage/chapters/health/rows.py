"""Choosing and naming rows of the associations table, for sentences, tables and figures."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from bioage.chapters.health.tables import ADJUSTED, BIOLOGICAL_AGE, BODY_SHAPES, COUNT
from bioage.documents.estimate import Estimate
from bioage.documents.labels import Labels

_TERMS = {
    "0": "No disease",
    "1": "1 disease",
    "1+": "1 or more diseases",
    "2+": "2 or more diseases",
    "trend": "Trend, per quintile",
    "groups": "By group",
}


def summary_rows(table: pd.DataFrame, model: str = ADJUSTED, per: str = "sd") -> pd.DataFrame:
    """Returns the rows that sum up each outcome. Slopes on biological age are `per` this."""
    term, unit = table["term"], table["per"]
    shape = term.eq("continuous") & unit.eq("sd")
    slope = term.eq(BIOLOGICAL_AGE) & (unit.eq("sd") if per == "sd" else unit.ne("sd"))
    most_diseases = table["kind"].eq("count") & term.isin(["1+", "2+", "groups"])
    return table[table["model"].eq(model) & (shape | slope | most_diseases)]


def without_circularity(table: pd.DataFrame, *clocks: str) -> pd.DataFrame:
    """Returns these clocks' rows, each circular one replaced by that without its markers."""
    rows = table[table["whole_clock"].isin(clocks) & ~table["circular"].astype(bool)]
    order = {outcome: rank for rank, outcome in enumerate(table["outcome"].unique())}
    in_order = rows.sort_values("outcome", key=lambda names: names.map(order), kind="stable")
    return in_order.reset_index(drop=True)


def difference_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Returns the rows that are differences in biological age, and not slopes on it."""
    return table[table["term"].ne(BIOLOGICAL_AGE)]


def association_estimate(row: pd.Series, unit: str = "") -> Estimate:
    """Returns a row's estimate, with enough decimals to tell its interval's ends apart."""
    fewest, width = 3 if row["per"] == "year" else 2, row["ci_high"] - row["ci_low"]
    digits = min(6, max(fewest, math.ceil(-math.log10(width)))) if 0 < width < math.inf else fewest
    return Estimate.of(row, null=float(row["measure"] != "difference"), unit=unit, digits=digits)


def outcome_label(name: str, facts: Mapping[str, Any], labels: Labels, inline: bool = False) -> str:
    """Returns an outcome's label. One of the study's own columns keeps the user's name."""
    if column := facts["columns"].get(name):
        return labels.variable_inline(column) if inline else labels.variable(column)
    if name == COUNT:
        return "the number of diseases" if inline else "Number of diseases"
    return BODY_SHAPES[name]


def level_label(term: str) -> str:
    """Returns the label of a quintile, a number of diseases or the trend."""
    return _TERMS.get(term, term)


def term_label(row: pd.Series) -> str:
    """Returns a row's label under its outcome's heading."""
    if row["term"] == "continuous":
        return f"Per SD of {BODY_SHAPES[row['outcome']]}"
    if row["term"] != BIOLOGICAL_AGE:
        return level_label(row["term"])
    measure = {"odds_ratio": "OR", "rate_ratio": "Rate ratio", "difference": "Difference"}
    return f"{measure[row['measure']]} per {'SD' if row['per'] == 'sd' else row['per']}"
