"""The health chapter's printed tables."""

import pandas as pd

from bioage.chapters.health.text import rows as find
from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.text.old_tables import Column, with_interval

_CONTRAST = ["outcome", "term", "measure", "per"]


def side_by_side(
    doc: Document, name: str, caption: str, kinds: list[str], note: str | None = None
) -> None:
    """The stack's crude and adjusted results, and those without each outcome's ingredients."""
    table = find.with_roles(doc.tables["associations"])
    table = table[table["kind"].isin(kinds) & table["clock"].isin(["stack", find.WITHOUT])]
    lines = []
    for _, part in table[table["per"].ne("unit")].groupby(_CONTRAST, sort=False):
        found = {(row.clock, row.model): row for _, row in part.iterrows()}
        adjusted, without = found["stack", "adjusted"], found.get((find.WITHOUT, "adjusted"))
        cells = {
            "outcome": find.outcome_name(adjusted.outcome, doc.labels),
            "term": find.term_name(adjusted),
            "crude": find.cell(found["stack", "crude"]),
            "adjusted": find.cell(adjusted) + "†" * bool(adjusted.circular),
            "without": "" if without is None else find.cell(without),
            "q": (adjusted if without is None else without).q,
        }
        lines.append(adjusted.filter(["n", "cases", "withheld"]).to_dict() | cells)
    shown = pd.DataFrame(lines)
    circular = shown["without"].ne("").any()
    columns: list[str | Column] = [
        Column("term", "", str, width=20),
        "n",
        *([Column("cases", "Cases")] if {"disease", "binary"} & set(table["kind"]) else []),
        Column("crude", "Crude (95% CI)", str),
        Column("adjusted", "Adjusted (95% CI)", str),
        *([Column("without", "Without ingredients (95% CI)", str)] if circular else []),
        "q",
    ]
    notes = [
        note,
        "Counts are those of the adjusted model, and q is that of the last estimate in the row.",
        "† Circular: the clock takes ingredients of the outcome."
        if table["circular"].any()
        else "",
    ]
    doc.table(
        name, caption, columns, rows=shown, group="outcome", note=" ".join(filter(None, notes))
    )


def ingredients(doc: Document) -> None:
    lines = [
        {
            "outcome": find.outcome_name(outcome, doc.labels),
            "markers": ", ".join(map(doc.labels.inline, check["markers"]))
            + ("" if check["clock"] else " (no marker remains)"),
        }
        for outcome, check in doc.results.chapters["health"].facts["circularity"].items()
    ]
    doc.table(
        "health_ingredients",
        "The markers that the clock for each outcome was trained without.",
        [Column("outcome", "Outcome", str), Column("markers", "Markers left out", str)],
        rows=pd.DataFrame(lines),
    )


def groups(doc: Document) -> None:
    table = doc.tables["health_groups"]
    counts = table["outcome"].eq(find.COUNT)
    doc.table(
        "health_groups",
        "The people in each quintile of body shape and with each number of diseases.",
        [
            Column("level", "Group", str),
            "n",
            Column("mean", "Mean value", formats.significant),
            Column("mean_age", "Mean age", 1),
            Column("mean_biological_age", "Mean biological age", 1),
        ],
        rows=table.assign(
            outcome=[find.outcome_name(outcome, doc.labels) for outcome in table["outcome"]],
            mean=table["mean"].mask(counts),
        ),
        group="outcome",
        note="Unweighted.",
        appendix=True,
    )


def overfitting(doc: Document) -> None:
    doc.table(
        "overfitting_errors",
        "Errors of the three clocks in the rows that they were trained on, and in test rows.",
        [
            Column("clock", "Clock", lambda clock: find.clock_name(clock, doc.labels)),
            Column("split", "Rows"),
            "n",
            with_interval("mae", "MAE, years", interval=("mae_low", "mae_high")),
            with_interval("rmse", "RMSE, years", interval=("rmse_low", "rmse_high")),
        ],
    )


def comparators(doc: Document) -> None:
    clocks = find.compared_clocks(doc.results.chapters["health"].facts)
    table = find.headline(doc.tables["associations"])
    table = table[table["clock"].isin(clocks)]
    table = table.assign(contrast=find.contrast_names(table, doc.labels))
    lines = []
    for _, part in table.groupby(_CONTRAST, sort=False):
        first = part.iloc[0]
        cells = {row.clock: find.cell(row) + "†" * bool(row.circular) for _, row in part.iterrows()}
        lines.append(first.filter(["contrast", "n", "withheld"]).to_dict() | cells)
        lines[-1]["group"] = _measure_name(first)
    doc.table(
        "health_comparators",
        "Adjusted associations (95% CI) of each clock, in the people who have all of them.",
        [
            Column("contrast", "", str),
            "n",
            *(Column(clock, find.clock_name(clock, doc.labels), str) for clock in clocks),
        ],
        rows=pd.DataFrame(lines),
        group="group",
        note="Ratios are per SD of acceleration. † Circular: the clock takes ingredients of the "
        + "outcome."
        + " Differences in dysregulation are in SDs." * ("dysregulation" in clocks),
    )


def _measure_name(row: pd.Series) -> str:
    if row.term != "biological_age":
        return "Difference in years"
    return f"{row.measure.replace('_', ' ').capitalize()} per SD"


def coefficients(doc: Document) -> None:
    """Yang et al.'s layout, for the appendix."""
    table = doc.tables["associations"]
    shape = table["term"].eq("continuous") & table["per"].eq("sd")
    count = table["kind"].eq("count") & table["per"].ne("sd")
    disease = table["kind"].eq("disease") & table["per"].eq("year") & table["model"].ne("crude")
    table = table[table["clock"].isin(find.PAPER_CLOCKS) & (shape | count | disease)]
    scale = table["measure"].map({"odds_ratio": ", log OR", "rate_ratio": ", log rate ratio"})
    names = pd.Series(find.contrast_names(table, doc.labels), table.index) + scale.fillna("")
    doc.table(
        "health_coefficients",
        "Coefficients of the three clocks of Yang et al. Ratios are per year of biological age.",
        [
            Column("clock", "Clock", lambda clock: find.clock_name(clock, doc.labels)),
            Column("model", "Model"),
            "n",
            Column("coefficient", "Coefficient", formats.significant),
            Column("se", "SE", lambda value: formats.significant(value, 2)),
            Column("z", "z or t", 1),
            "p",
        ],
        rows=table.assign(contrast=names),
        group="contrast",
        appendix=True,
    )
