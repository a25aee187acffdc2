"""Sentences and tables for the comparison of cohorts."""

from typing import Any

import pandas as pd

from bioage.chapters.compare.publish import ComparisonPage
from bioage.documents import formats
from bioage.documents.claims import choose, claim
from bioage.documents.labels import Labels
from bioage.documents.markdown import Markdown, bullets, paragraph, paragraphs, sentence
from bioage.documents.text.old_tables import Column, with_interval

QUANTITY = ["outcome", "contrast", "measure", "model"]
MEASURES = {
    "gap_years": "Age gap (years)",
    "years": "Years of biological age",
    "difference": "Difference",
    "odds_ratio": "Odds ratio",
    "rate_ratio": "Rate ratio",
    "hazard_ratio": "Hazard ratio",
}
COHORT = Column("cohort", "Cohort", str)
ERRORS = ["n", with_interval("mae", "MAE, years", 2, ("mae_low", "mae_high")), "r"]


def quantity(row: Any, labels: Labels, brief: bool = False) -> str:
    """What an estimate is of. `brief` leaves out what a caption can say for every panel."""
    contrast = row.contrast
    if brief and row.analysis == "health" and contrast.startswith("per year"):
        return labels(row.outcome)
    crude = " (crude)" if row.model == "crude" else ""
    return f"{labels(row.outcome)}, {contrast.replace('_', ' ')}{crude}"


def overview(page: ComparisonPage) -> Markdown:
    names = list(page.studies)
    template = (
        "This compares {count} cohorts: {names}. Each has a clock and a report of its own, in the "
        "folder of its name."
        if len(names) > 1
        else "Only {names} has a report, so there is nothing to compare it with."
    )
    return paragraph(sentence(template, count=len(names), names=formats.listed(names)))


def failures(page: ComparisonPage) -> Markdown:
    if not page.failures:
        return paragraph()
    return paragraphs(
        sentence("**These cohorts failed, and are in none of the results below.**"),
        bullets(f"{name}: {cause}" for name, cause in page.failures),
        "Any report in a failed cohort's folder is from an earlier run.",
    )


def accuracy(page: ComparisonPage) -> Markdown:
    rows = page.tables["accuracy"].query("split == 'cv'").dropna(subset="mae").sort_values("mae")
    if len(rows) < 2:
        return paragraph()
    best, worst = rows.iloc[0], rows.iloc[-1]
    return sentence(
        "In cross-validation, the mean absolute error (MAE) ran from {low} in {best} to {high} in "
        "{worst}.",
        low=formats.estimate_in_words(best.mae, best.mae_low, best.mae_high, 2, "years"),
        high=formats.estimate_in_words(worst.mae, worst.mae_low, worst.mae_high, 2, "years"),
        best=best.cohort,
        worst=worst.cohort,
    )


def transport(page: ComparisonPage) -> Markdown:
    rows = page.tables["transport"]
    tested = rows["mae"].dropna()
    if tested.empty:
        return paragraph("No clock could be tested on another cohort.")
    return paragraph(
        sentence(
            "{tested} of {all} pairs of clock and cohort could be tested, with an MAE of {errors} "
            "years.",
            tested=len(tested),
            all=len(rows),
            errors=" to ".join(dict.fromkeys(map(formats.number, (tested.min(), tested.max())))),
        ),
        "Some people are in two cohorts, and were left out of those tests."
        if rows["shares_people"].any()
        else None,
    )


def pooled(page: ComparisonPage, analysis: str) -> Markdown:
    every = page.estimates(analysis)
    rows = every.query("cohort == 'all'")
    if rows.empty:
        return paragraph("No two independent cohorts have like estimates, so none is pooled.")
    return bullets(
        paragraph(_pooled(row, page.labels), _agreement(row, every)) for row in rows.itertuples()
    )


def _agreement(row: Any, every: pd.DataFrame) -> str | None:
    """Few cohorts give a wide pooled interval, which must not hide that each alone is clear."""
    null = float(row.measure.endswith("_ratio"))
    alike = every[[*QUANTITY, "adjusted_for"]].apply(lambda key: key == getattr(row, key.name))
    own = every[alike.all(axis="columns") & every["cohort"].isin(row.pooled_from.split(", "))]
    ends = own[["estimate", "ci_low", "ci_high"]].to_numpy()
    claims = {claim(value, low, high, null) for value, low, high in ends}
    is_unclear = claim(row.estimate, row.ci_low, row.ci_high, null) == "unclear"
    if not is_unclear or claims not in ({"higher"}, {"lower"}):
        return None
    side = "above" if claims == {"higher"} else "below"
    return f"Yet each cohort's own interval was {side} {null:.0f}; few cohorts pool imprecisely."


def _pooled(row: Any, labels: Labels) -> Markdown:
    null, in_years = float(row.measure.endswith("_ratio")), row.measure.endswith("years")
    ends = (row.estimate, row.ci_low, row.ci_high)
    direction = choose(
        *ends, null=null, higher="above", lower="below", unclear="not clearly different from"
    )
    return paragraph(
        sentence(
            "{quantity}: the pooled {measure} was {estimate} from {cohorts:.0f} cohorts, "
            "{direction} {null:.0f}.",
            quantity=quantity(row, labels, brief=True),
            measure="difference" if in_years else _measure(row),
            estimate=formats.estimate_in_words(*ends, 2 if in_years else 3, "years" * in_years),
            cohorts=row.cohorts,
            direction=direction,
            null=null,
        ),
        sentence("The cohorts differed ({p}).", p=formats.p_value(row.p_heterogeneity, "p"))
        if row.p_heterogeneity < 0.05
        else None,
    )


def show(page: ComparisonPage, analysis: str, caption: str, need: str) -> None:
    """One analysis: its pooled findings, forest plot and table."""
    rows = page.estimates(analysis)
    if rows.empty:
        page.say(sentence("*{need}*", need=need))
        return
    page.say(pooled(page, analysis))
    alt = "Forest plots with a point and interval for each cohort, and a diamond where pooled."
    page.figure(analysis, f"{caption} Lines are 95% intervals; diamonds are pooled.", alt)
    columns: list[str | Column] = [
        COHORT,
        Column("adjusted_for", "Adjusted for", lambda names: _named(names, page.labels)),
        "n",
        with_interval(digits=2 if analysis == "exposure" else 3),
        "q",
        Column("i2", "I²", lambda share: formats.percent(share, 0)),
    ]
    if rows["note"].fillna("").ne("").any():
        columns.append(Column("note", "Note", str))
    page.table(analysis, caption, columns, rows=_printable(rows, page.labels), group="heading")


def _named(names: str, labels: Labels) -> str:
    return ", ".join(map(labels.inline, names.split(", ")))


def _printable(rows: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    headings = [f"{quantity(row, labels)}: {_measure(row)}" for row in rows.itertuples()]
    return rows.assign(heading=headings, cohort=rows["cohort"].replace({"all": "Pooled"}))


def _measure(row: Any) -> str:
    return MEASURES[row.measure].lower()
