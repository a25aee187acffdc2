"""Table 1 as a journal prints it: a column for each group."""

import pandas as pd

from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph
from bioage.documents.text.old_tables import Column, printed_counts
from bioage.tables.disclosure import WITHHELD

MOST_GROUPS = 5
MOST_LEVELS = 12
_SECTIONS = {
    "people": "Participants",
    "covariates": "Covariates",
    "outcomes": "Diseases and outcomes",
    "survival": "Follow-up",
    "markers": "Markers",
}


def layout(doc: Document, markers: bool) -> tuple[pd.DataFrame, list[str | Column]]:
    """The rows and columns to print: the markers, or everything else."""
    amounts, shares = doc.tables["table_one"], doc.tables["table_one_levels"]
    ages = amounts.query("section == 'people'")
    sizes = dict(zip(ages["group"], printed_counts(ages, "n"), strict=True))
    groups = list(sizes)[:MOST_GROUPS]
    lines = [*_amount_lines(doc, amounts), *_share_lines(doc, shares)]
    rows = pd.DataFrame(lines, columns=["section", "label", "group", "cell", "variable"])
    rows = rows[(rows["section"] == "markers") == markers]
    rows = rows[~(rows["variable"].eq("sex") & rows["group"].isin(["female", "male"]))]
    rows = rows.sort_values("section", key=lambda s: s.map(list(_SECTIONS).index), kind="stable")
    printed = [
        {"section": _SECTIONS[str(section)], "label": label}
        | {f"group {g}": cell for g, cell in zip(cells["group"], cells["cell"], strict=True)}
        for (section, _, label), cells in rows.groupby(["section", "variable", "label"], sort=False)
    ]
    names = ["section", "label", *(f"group {group}" for group in groups)]
    columns: list[str | Column] = [Column("label", "", str, width=31)]
    columns += [
        Column(f"group {g}", f"{doc.labels(g)} (n = {sizes[g]})", str, width=20) for g in groups
    ]
    return pd.DataFrame(printed, columns=names).fillna(formats.ABSENT), columns


def note(doc: Document) -> Markdown:
    facts = doc.results.chapters["cohort"].facts
    amounts, shares = doc.tables["table_one"], doc.tables["table_one_levels"]
    too_wide = amounts["group"].nunique() > MOST_GROUPS
    too_long = shares.groupby(["section", "variable"])["level"].nunique().max() > MOST_LEVELS
    return paragraph(
        "Age is mean (SD), other amounts are median (quartiles), and categories are n (% of "
        "known values).",
        "Counts are unweighted; all else is survey-weighted." if facts["weighted"] else None,
        "Counts are of visits, not people." if facts["repeat_visits"] else None,
        "Follow-up and deaths count each person once, from the first visit."
        if facts["repeat_visits"] and doc.study.survival
        else None,
        "The few whose exposure is unknown or of another level are left out of this table."
        if facts["few_left_out_of_table_one"]
        else None,
        "Very small counts, and those that would reveal them, are withheld."
        if WITHHELD in amounts or WITHHELD in shares
        else None,
        "The files table_one.csv and table_one_levels.csv add 95% intervals"
        + (", and the groups and levels that don't fit here." if too_wide or too_long else "."),
    )


def _amount_lines(doc: Document, amounts: pd.DataFrame) -> list[tuple[str, ...]]:
    lines: list[tuple[str, ...]] = []
    for row in amounts.to_dict("records"):
        label, cell = doc.labels.with_unit(row["variable"]), formats.ABSENT
        if row["section"] == "people":
            label = "Age (years)"
            if formats.is_known(row["mean"]):
                cell = f"{formats.number(row['mean'], 1)} ({formats.number(row['sd'], 1)})"
        elif formats.is_known(row["median"]):
            ends = (row["median"], row["lower_quartile"], row["upper_quartile"])
            cell = "{} ({}, {})".format(*map(formats.significant, ends))
        lines.append((row["section"], label, row["group"], cell, row["variable"]))
    return lines


def _share_lines(doc: Document, shares: pd.DataFrame) -> list[tuple[str, ...]]:
    lines: list[tuple[str, ...]] = []
    shares = shares.assign(shown=printed_counts(shares, "n"))
    for _, rows in shares.groupby(["section", "variable"], sort=False):
        levels = list(rows["level"].unique())
        is_yes_no = set(levels) == {"no", "yes"}
        wanted = ["yes"] if is_yes_no else levels[:MOST_LEVELS]
        for row in rows[rows["level"].isin(wanted)].to_dict("records"):
            label = doc.labels(row["variable"]) + ("" if is_yes_no else f": {row['level']}")
            cell = row["shown"]
            if formats.is_known(row["percent"]):
                cell += f" ({formats.number(row['percent'], 1)})"
            lines.append((row["section"], label, row["group"], cell, row["variable"]))
    return lines
