"""Finding and naming rows of the associations table, for sentences, tables and figures."""

import math

import pandas as pd

from bioage.documents import formats
from bioage.documents.labels import Labels

PAPER_CLOCKS = ["stk_ba", "xgb_ba1", "xgb_ba2"]
WITHOUT = "without_ingredients"
COUNT = "disease_count"
_SHORT = {"absi": "ABSI", "whtr": "WHtR"}
_CLOCKS = {
    WITHOUT: "Stack without ingredients",
    "stack_same_people": "Stack",
    "stk_ba": "STK-BA",
    "xgb_ba1": "XGB-BA1 (in-sample)",
    "xgb_ba2": "XGB-BA2 (in-sample)",
    "dysregulation": "Dysregulation",
}
_TERMS = {"1": "1 disease", "2+": "2+ diseases", "trend": "Trend, per quintile"}


def with_roles(associations: pd.DataFrame) -> pd.DataFrame:
    """Each outcome has at most one clock without its ingredients, so they can share a name."""
    clock = associations["clock"]
    return associations.assign(clock=clock.mask(clock.str.startswith("stack_without_"), WITHOUT))


def headline(associations: pd.DataFrame, per: str = "sd") -> pd.DataFrame:
    """The adjusted rows that sum up each outcome. Slopes on biological age are `per` this."""
    term, unit = associations["term"], associations["per"]
    shape, slope = term.eq("continuous") & unit.eq("sd"), term.eq("biological_age") & unit.eq(per)
    rows = associations[associations["model"].eq("adjusted") & (shape | slope | term.eq("2+"))]
    return with_roles(rows)


def sound(associations: pd.DataFrame) -> pd.DataFrame:
    """The stack's rows, each circular one replaced by that of the clock without ingredients."""
    rows = with_roles(associations)
    return rows[rows["clock"].isin(["stack", WITHOUT]) & ~rows["circular"].astype(bool)]


def in_years(rows: pd.DataFrame) -> pd.Series:
    """Which rows are differences in biological age, rather than slopes on it."""
    return rows["term"].ne("biological_age")


def compared_clocks(facts: dict) -> list[str]:
    return ["stack_same_people", *facts["comparators"]]


def clock_name(clock: str, labels: Labels) -> str:
    return _CLOCKS.get(clock) or labels(clock)


def outcome_name(outcome: str, labels: Labels, inline: bool = False) -> str:
    return _SHORT.get(outcome) or (labels.inline(outcome) if inline else labels(outcome))


def term_name(row: pd.Series) -> str:
    if row.term in ("continuous", "biological_age"):
        per = "Per SD" if row.per == "sd" else f"Per {row.per}"
        return f"Rate ratio, {per[0].lower()}{per[1:]}" if row.measure == "rate_ratio" else per
    return _TERMS.get(row.term, row.term)


def contrast_names(rows: pd.DataFrame, labels: Labels) -> list[str]:
    """For rows of `headline`, and that of one disease against none."""
    return [
        f"{_TERMS[term]} against none"
        if term in _TERMS
        else outcome_name(outcome, labels) + (", per SD" if term == "continuous" else "")
        for outcome, term in zip(rows["outcome"], rows["term"], strict=True)
    ]


def cell(row: pd.Series) -> str:
    """The estimate and interval, or why there is none."""
    if not formats.is_known(row.estimate):
        return row.note or formats.ABSENT
    return formats.estimate(row.estimate, row.ci_low, row.ci_high, digits_of(row))


def digits_of(row: pd.Series) -> int:
    """Enough to tell the interval's ends apart, as an outcome's own unit may be tiny."""
    usual, width = 3 if row.get("per") == "year" else 2, row.ci_high - row.ci_low
    return min(8, max(usual, math.ceil(-math.log10(width)))) if width > 0 else usual


def in_words(row: pd.Series, unit: str = "", digits: int = 2) -> str:
    return formats.estimate_in_words(row.estimate, row.ci_low, row.ci_high, digits, unit)


def null_of(row: pd.Series) -> float:
    return 0.0 if row.measure == "difference" else 1.0
