"""The mortality chapter's printed tables."""

import pandas as pd

from bioage.chapters.mortality.text.findings import adjusters, facts
from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.labels import COX_MODELS
from bioage.documents.text.old_tables import Column, with_interval

_SAMPLES = {"common": "With every clock", "everyone": "Everyone followed"}
_SPLITS = {"cv": "Out of fold", "test": "Test rows"}
_C_COLUMNS: list[str | Column] = [
    Column("clock", width=24),
    "n",
    "deaths",
    with_interval("c_index", "C-index, line", 3, ("c_index_low", "c_index_high")),
    with_interval("c_gain", "Gain, line", 3, ("c_gain_low", "c_gain_high")),
    with_interval("c_gain_spline", "Gain, spline", 3, ("c_gain_spline_low", "c_gain_spline_high")),
]


def hazard_ratios(doc: Document) -> None:
    table, key = _shown(doc, "hazard_ratios"), ["clock", "sample", "model"]
    yearly = table[table["per"].eq("year")][[*key, "estimate", "ci_low", "ci_high"]]
    rows = table[table["per"].eq("sd")].merge(yearly, "left", key, suffixes=("", "_year"))
    everyone = rows["sample"].eq(_SAMPLES["everyone"]).map({True: ", everyone", False: ""})
    further = adjusters(doc)
    doc.table(
        "hazard_ratios",
        "Hazard ratios (HR) for death, for a year and for an SD of acceleration.",
        [
            Column("model", format=COX_MODELS.__getitem__),
            "n",
            "deaths",
            with_interval("estimate_year", "HR per year", 3, ("ci_low_year", "ci_high_year")),
            with_interval(label="HR per SD"),
            "q",
        ],
        rows=rows.assign(clock=rows["clock"].map(doc.labels) + everyone),
        group="clock",
        note=("Everyone: not only people with every clock. " if everyone.any() else "")
        + (f"Adjusted: also for {further}. " if further else "")
        + ("Dysregulation is not in years. " if "dysregulation" in set(rows["clock"]) else "")
        + _reasons(rows),
        appendix=True,
    )


def proportional_hazards(doc: Document) -> None:
    doc.table(
        "proportional_hazards",
        "Tests of whether each hazard ratio, at equal age and sex, changed during follow-up.",
        ["clock", "n", "p", "q"],
        rows=_shown(doc, "proportional_hazards"),
        group="sample",
        appendix=True,
    )


def comparison(doc: Document) -> None:
    rows = _shown(doc, "mortality").query("split == 'all'")
    doc.table(
        "mortality",
        "The gain in C-index when each clock is added to age and sex, as a line or a spline.",
        _C_COLUMNS,
        rows=rows,
        group="sample",
        note=_baselines(rows, rows["sample"]) + _reasons(rows),
    )


def comparison_by_split(doc: Document) -> None:
    rows = doc.tables["mortality"].query("sample == 'common' and split != 'all'")
    doc.table(
        "mortality_by_split",
        "The comparison of clocks on mortality, in training and test rows apart.",
        _C_COLUMNS,
        rows=rows.assign(split=rows["split"].map(_SPLITS)),
        group="split",
        note=_baselines(rows, rows["split"].map(_SPLITS)) + _reasons(rows),
        appendix=True,
    )


def _shown(doc: Document, name: str) -> pd.DataFrame:
    """Without the second sample when it is the first again."""
    table = doc.tables[name]
    rows = table if facts(doc)["samples_differ"] else table[table["sample"].eq("common")]
    return rows.assign(sample=rows["sample"].map(_SAMPLES))


def _baselines(rows: pd.DataFrame, groups: pd.Series) -> str:
    """The C from which each group's gains are measured."""
    baselines = rows["c_age_sex"].groupby(groups, sort=False).first().dropna()
    named = [f"{formats.number(c, 3)} ({str(group).lower()})" for group, c in baselines.items()]
    return f"Age and sex alone had a C-index of {formats.listed(named)}. " if named else ""


def _reasons(rows: pd.DataFrame) -> str:
    reasons = dict.fromkeys(part for note in rows["note"] if note for part in note.split("; "))
    return f"Notes on some of these fits: {'; '.join(reasons)}." if reasons else ""
