"""Looking up the chapter's results, and naming its groups as the study file does."""

from typing import Any

import pandas as pd

from bioage.documents import formats
from bioage.documents.document import Document

POOLED = {"sex": "all", "age_band": "all", "risk_group": "all"}


def select(table: pd.DataFrame, **keys: Any) -> pd.DataFrame:
    """The reference clock's pooled rows, unless `keys` say otherwise. None leaves a key free."""
    for name, value in ({"clock": "reference"} | POOLED | keys).items():
        if name in table and value is not None:
            table = table[table[name] == value]
    return table


def effect(doc: Document, measure: str, model: str = "adjusted", **keys: Any) -> pd.DataFrame:
    return select(doc.tables["exposure_effect"], measure=measure, model=model, **keys)


def band_gaps(doc: Document, level: str, clock: str = "reference") -> pd.DataFrame:
    """The adjusted gap in each age band that has one, youngest first."""
    rows = effect(doc, "gap_years", level=level, clock=clock, age_band=None)
    return rows[rows["age_band"] != "all"].dropna(subset="estimate")


def facts(doc: Document) -> dict[str, Any]:
    return doc.results.chapters["exposure"].facts


def levels(doc: Document) -> list[str]:
    return facts(doc)["levels"]


def exposure_name(doc: Document) -> str:
    assert doc.study.exposure is not None
    return doc.labels.inline(doc.study.exposure.column)


def group(level: str) -> str:
    """Reads well whatever the levels are: words, codes or doses."""
    return f"the “{level}” group"


def reference_group(doc: Document) -> str:
    return group(doc.labels.levels[0])


def allowed_for(doc: Document) -> str:
    return formats.listed(["age", "sex", *map(doc.labels.inline, facts(doc)["covariates"])])


def in_words(row: pd.Series, unit: str = "years", digits: int = 1) -> str:
    return formats.estimate_in_words(row["estimate"], row["ci_low"], row["ci_high"], digits, unit)


def bounds(row: pd.Series) -> tuple[float, float, float]:
    return row["estimate"], row["ci_low"], row["ci_high"]


def why_missing(row: pd.Series) -> str:
    return row["note"] or "too few people"
