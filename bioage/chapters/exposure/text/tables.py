"""The chapter's printed tables, reshaped from its tidy ones."""

from typing import Any

import pandas as pd

from bioage.chapters.exposure.text.findings import SIGNIFICANT
from bioage.chapters.exposure.text.rows import (
    POOLED,
    allowed_for,
    effect,
    facts,
    group,
    levels,
    reference_group,
    select,
)
from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.text.old_tables import Column, with_interval

SUBGROUPS = list(POOLED)
KEY = ["level", *SUBGROUPS]
COUNTS = [Column("n_exposed", "n, exposed", width=14), Column("n_reference", "n, reference")]
SUBGROUP = Column("subgroup", "", str, width=22)
RISK_UNITS = "The ratio is of total to HDL cholesterol, and glucose is in mmol/L."
GAP = with_interval(label="Adjusted gap, years", digits=1)


def gaps(doc: Document, name: str, caption: str) -> None:
    rows = effect(doc, "gap_years", sex=None, age_band=None)
    rows = _beside(rows, effect(doc, "gap_years", "crude", sex=None, age_band=None), "crude", KEY)
    shifts = effect(doc, "equivalent_years", sex=None, age_band=None)
    rows = _by_level(doc, _beside(rows, shifts, "shift", KEY))
    columns: list[str | Column] = [
        Column("subgroup", "", str, width=13),
        *COUNTS,
        _interval("crude", "Crude gap"),
        with_interval(label="Adjusted gap", digits=1),
        "q",
        _interval("shift", "Equivalent years"),
    ]
    note = (
        f"Years, against {reference_group(doc)}. Crude gaps allow for age and sex. Adjusted gaps "
        f"and equivalent years allow for {allowed_for(doc)}; n and q are the adjusted gap's."
    )
    missing = pd.concat([rows, shifts]).query("estimate.isna() and note != ''")["note"].unique()
    if len(missing):
        note += f" A dash means: {'; or '.join(missing)}."
    doubted = _named(doc, shifts[shifts["p_constant"] < SIGNIFICANT].dropna(subset="estimate"))
    if len(doubted):
        places = formats.listed(
            f"{group(str(level))} ({', '.join(own['subgroup'].str.lower())})"
            for level, own in doubted.groupby("level", sort=False)
        )
        note += f" One shift fits poorly (p < {SIGNIFICANT}) in {places}."
    doc.table(name, caption, columns, rows=rows, group="level", note=note)


def accuracy(doc: Document, name: str, caption: str) -> None:
    table = doc.tables["exposure_accuracy"]
    rows = select(table, measure="mae")
    for measure in ("r", "r2", "within_5"):
        rows = _beside(rows, select(table, measure=measure), measure, ["split", "level"])
    columns: list[str | Column] = [
        Column("level", "Group", width=22),
        "n",
        with_interval(label="MAE, years", digits=1),
        _interval("r", "r", 2),
        _interval("r2", "R²", 2),
        _interval("within_5", "ε-accuracy", 2),
    ]
    note = "Unweighted, on uncorrected predictions. ε-accuracy is the share within 5 years."
    doc.table(name, caption, columns, rows=rows, group="split", note=note)


def ratios(doc: Document, name: str, caption: str, **keys: Any) -> None:
    """In the appendix. `keys` are as for `select`."""
    rows = select(doc.tables["exposure_rank_tests"], **keys)
    means = select(doc.tables["exposure_ratios"], **keys | {"level": None})
    text = list(map(_mean_and_sd, means["estimate"], means["sd"]))
    means = means[KEY].assign(exposed=text)
    usual = means[means["level"] == doc.labels.levels[0]].rename(columns={"exposed": "usual"})
    rows = rows.merge(means, "left", KEY).merge(usual.drop(columns="level"), "left", SUBGROUPS)
    columns: list[str | Column] = [
        SUBGROUP,
        *COUNTS,
        Column("exposed", "Exposed, mean (SD)", str),
        Column("usual", "Reference, mean (SD)", str),
        with_interval(label="Effect size"),
        "p",
        "q",
    ]
    note = (
        f"Against {reference_group(doc)}. Two-sided Mann-Whitney tests and their n are unweighted "
        "and use one visit for each person. The effect size is the rank-biserial correlation. "
        "Nothing here is adjusted for age."
    )
    by_risk = "risk_group" in keys
    if facts(doc)["risk_weight" if by_risk else "weighted"]:
        note += " Means and SDs are weighted."
    rows = _by_level(doc, rows[rows["risk_group"] != "all"] if by_risk else rows)
    if by_risk:
        note += f" {RISK_UNITS}"
        rows["subgroup"] = _named(doc, rows.assign(risk_group="all"))["subgroup"]
        order = {name: place for place, name in enumerate(rows["risk_group"].unique())}
        rows = rows.sort_values("risk_group", key=lambda own: own.map(order), kind="stable")
    heading = "risk_group" if by_risk else "level"
    doc.table(name, caption, columns, rows=rows, group=heading, note=note, appendix=True)


def risk_gaps(doc: Document, name: str, caption: str) -> None:
    rows = effect(doc, "gap_years", risk_group=None).query("risk_group != 'all'")
    columns: list[str | Column] = [SUBGROUP, *COUNTS, GAP, "q"]
    note = f"{RISK_UNITS} Gaps allow for {allowed_for(doc)}."
    doc.table(name, caption, columns, rows=_by_level(doc, rows), group="level", note=note)


def markers(doc: Document, name: str, caption: str) -> None:
    rows = select(doc.tables["exposure_markers"], level=levels(doc)[0])
    last = rows["marker"].isin(["remainder", "total"])
    rows = pd.concat([rows[~last].sort_values("estimate", ascending=False), rows[last]])
    shares = {name: 100 * rows[name] for name in ("share", "share_low", "share_high")}
    columns: list[str | Column] = [
        "marker",
        with_interval(label="Part, years"),
        "q",
        _interval("share", "Share of the gap, %", 0),
    ]
    note = (
        f"For {group(levels(doc)[0])}, n = {formats.count(rows['n'].max())}. Shares are given only "
        "where the gap is clearly not zero, and pass 100% where parts cancel."
    )
    doc.table(name, caption, columns, rows=rows.assign(**shares), note=note, appendix=True)


def comparators(doc: Document, name: str, caption: str) -> None:
    rows = effect(doc, "gap_years", clock=None)
    rows = rows[rows["clock"].isin(["reference_same_people", *facts(doc)["comparators"]])]
    scaled = {end: rows[end] / rows["reference_sd"] for end in ("estimate", "ci_low", "ci_high")}
    rows = _beside(rows, rows.assign(**scaled), "scaled", ["clock", "level"])
    columns: list[str | Column] = [
        "clock",
        *COUNTS,
        with_interval(label="Adjusted gap"),
        Column("unit", "Unit", str),
        _interval("scaled", "In SDs", 2),
        "q",
    ]
    note = f"SDs are those of each clock's acceleration in {reference_group(doc)}."
    doc.table(name, caption, columns, rows=_by_level(doc, rows), group="level", note=note)


def network_gaps(doc: Document, name: str, caption: str) -> None:
    rows = _by_level(doc, effect(doc, "gap_years", clock="network", age_band=None))
    columns: list[str | Column] = [SUBGROUP, *COUNTS, GAP, "q"]
    doc.table(name, caption, columns, rows=rows, group="level", appendix=True)


def balance(doc: Document, name: str, caption: str) -> None:
    table, key = doc.tables["exposure_balance"], ["level", "variable", "category"]
    rows = _beside(select(table, stage="after"), select(table, stage="before"), "before", key)
    columns: list[str | Column] = [
        "variable",
        "category",
        Column("before", "Before matching", 2),
        Column("estimate", "After matching", 2),
        Column("n_exposed", "Pairs"),
    ]
    note = "Exposed less reference, in pooled SDs before matching. Within ±0.1 is usually accepted."
    doc.table(name, caption, columns, rows=rows, group="level", note=note, appendix=True)


def _beside(rows: pd.DataFrame, other: pd.DataFrame, name: str, key: list[str]) -> pd.DataFrame:
    renamed = {"estimate": name, "ci_low": f"{name}_low", "ci_high": f"{name}_high"}
    return rows.merge(other.filter([*key, *renamed]).rename(columns=renamed), "left", key)


def _interval(name: str, label: str, digits: int = 1) -> Column:
    return with_interval(name, label, digits, (f"{name}_low", f"{name}_high"))


def _mean_and_sd(mean: float, sd: float) -> str:
    return formats.number(mean) + (f" ({formats.number(sd)})" if formats.is_known(sd) else "")


def _by_level(doc: Document, rows: pd.DataFrame) -> pd.DataFrame:
    order = {level: place for place, level in enumerate(levels(doc))}
    return _named(doc, rows.sort_values("level", key=lambda level: level.map(order), kind="stable"))


def _named(doc: Document, rows: pd.DataFrame) -> pd.DataFrame:
    names = [
        ", ".join(doc.labels(key) for key in keys if key != "all") or "All"
        for keys in rows[SUBGROUPS].itertuples(index=False)
    ]
    return rows.assign(subgroup=names)
