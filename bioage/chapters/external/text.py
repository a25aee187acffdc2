"""What the second cohort says about the frozen clocks."""

import pandas as pd

from bioage.chapters.cohort.text import for_readers
from bioage.chapters.external import text_replication as replication
from bioage.documents import formats
from bioage.documents.claims import choose, claim
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, sentence
from bioage.documents.text.old_tables import Column, with_interval

NOTABLE_SHIFT = 0.2  # SDs
MOST_NAMED = 5
_COHORTS = {"home": "Development test rows", "external": "External"}


def _facts(doc: Document) -> dict:
    return doc.results.chapters["external"].facts


def _row(doc: Document, cohort: str) -> pd.Series | None:
    table = doc.tables["external_accuracy"].dropna(subset="mae")
    rows = table[table["cohort"].eq(cohort)]
    return rows.iloc[0] if len(rows) else None


def _in_words(row: pd.Series, measure: str, unit: str = "years") -> str:
    ends = row[f"{measure}_low"], row[f"{measure}_high"]
    return formats.estimate_in_words(row[measure], *ends, unit=unit)


def people(doc: Document) -> Markdown:
    facts = _facts(doc)
    absent = formats.listed(map(doc.labels.inline, facts["absent_markers"]))
    return paragraph(
        sentence("The second cohort is “{title}”.", title=facts["title"])
        if facts["title"]
        else None,
        "It is simulated." if facts["simulated"] else None,
        sentence(
            "**It comes from the same table as the first**, so it is a held-out part of one study "
            "and not an independent one."
        )
        if facts["same_file"]
        else None,
        "People who are also in the first cohort were set aside."
        if facts["shared_people"]
        else "None of its rows repeats one from the first cohort.",
        sentence("It lacks {absent}, which the clock's own imputer filled in.", absent=absent)
        if absent
        else None,
    )


def notes(doc: Document) -> None:
    if doc.tables["external_notes"].empty:
        doc.say("No value in its table was converted, blanked or left out.")
        return
    doc.say(sentence("What was done to its table is in @tbl-external-notes."))
    doc.table(
        "external_notes",
        "What was converted, blanked or left out in the second cohort.",
        ["column", "kind", Column("detail", "Detail", str), "values"],
        rows=for_readers(doc.tables["external_notes"]),
        appendix=True,
    )


def accuracy(doc: Document) -> Markdown:
    external, home = _row(doc, "external"), _row(doc, "home")
    assert external is not None
    found = sentence(
        "In the second cohort (n = {n:.0f}), with nothing refitted, the stack's mean absolute "
        "error was {mae}",
        n=external.n,
        mae=_in_words(external, "mae"),
    )
    if home is None:
        return sentence("{found}.", found=found)
    change = external.mae - home.mae
    # The two samples are independent, so their intervals' half-widths add in quadrature.
    reach = sum(((row.mae_high - row.mae_low) / 2) ** 2 for row in (external, home)) ** 0.5
    return sentence(
        "{found}, {comparison} the {home:.2f} years of the development test rows.",
        found=found,
        comparison=choose(
            change,
            change - reach,
            change + reach,
            higher="larger than",
            lower="smaller than",
            unclear="not clearly different from",
            not_estimable="against",
        ),
        home=home.mae,
    )


def calibration(doc: Document) -> Markdown:
    row = _row(doc, "external")
    assert row is not None
    return sentence(
        "Its people looked {direction} the training people of the same age and sex: {offset}. "
        "The calibration slope was {slope}.",
        direction=choose(
            row.offset,
            row.offset_low,
            row.offset_high,
            higher="older than",
            lower="younger than",
            unclear="not clearly older or younger than",
            not_estimable="of uncertain age beside",
        ),
        offset=_in_words(row, "offset"),
        slope=_in_words(row, "slope", unit=""),
    )


def _miscalibration(doc: Document) -> Markdown | None:
    row = _row(doc, "external")
    assert row is not None
    measures = [("offset", 0, "mean acceleration", "years"), ("slope", 1, "slope", "")]
    clear = [
        f"{label} {_in_words(row, name, unit)}"
        for name, null, label, unit in measures
        if claim(row[name], row[f"{name}_low"], row[f"{name}_high"], null) in ("higher", "lower")
    ]
    if not clear:
        return None
    return sentence("It was miscalibrated there: {found}.", found=", ".join(clear))


def shifts(doc: Document) -> Markdown:
    table = doc.tables["external_shifts"].dropna(subset="estimate")
    if table.empty:
        return sentence("The markers' shifts could not be estimated.")
    moved = table[table["q"].lt(0.05) & table["estimate"].abs().ge(NOTABLE_SHIFT)]
    if moved.empty:
        return sentence(
            "At equal age and sex, no marker was both clearly shifted (q < 0.05) and by "
            "{notable:.1f} SD or more.",
            notable=NOTABLE_SHIFT,
        )
    largest = moved.loc[moved["estimate"].abs().nlargest(MOST_NAMED).index]
    return sentence(
        "At equal age and sex, {moved} of {markers} markers differed by {notable:.1f} SD or more "
        "(q < 0.05){lead} {named}. The data cannot say whether people or laboratories differ.",
        lead=", led by" if len(moved) > MOST_NAMED else ":",
        moved=len(moved),
        markers=len(table),
        notable=NOTABLE_SHIFT,
        named=formats.listed(
            f"{doc.labels.inline(row.marker)} ({formats.number(row.estimate, signed=True)} SD)"
            for _, row in largest.iterrows()
        ),
    )


def accuracy_table(doc: Document) -> None:
    measures = {"mae": "MAE, years", "r": "r", "slope": "Slope", "offset": "Mean acceleration"}
    doc.table(
        "external_accuracy",
        "Accuracy and calibration of the frozen stack.",
        [
            Column("cohort", "Cohort", lambda cohort: _COHORTS[cohort]),
            "n",
            *(
                with_interval(name, label, interval=(f"{name}_low", f"{name}_high"))
                for name, label in measures.items()
            ),
        ],
        note="Unweighted. A calibrated clock has a slope of 1 (age on predicted age) and a mean "
        "acceleration of 0. Errors grow with a cohort's range of ages.",
    )


def summary(doc: Document) -> Markdown:
    caveat = "That cohort is part of the same table, and so not independent."
    return paragraph(
        accuracy(doc),
        _miscalibration(doc),
        replication.tally(doc),
        caveat if _facts(doc)["same_file"] else None,
    )


def methods(doc: Document) -> Markdown:
    repeated = {
        "health": "the health regressions (Model 2), also with frozen clocks that lack the "
        "ingredients of any circular outcome",
        "exposure": "the exposure's gap, with the frozen reference-group clock",
        "mortality": "the Cox models",
    }
    names = [text for part, text in repeated.items() if doc.ran(f"external.{part}")]
    return paragraph(
        "The stack was frozen, with its imputer and its curve of predicted age on age, and applied "
        "to a second cohort; none of these was refitted or recalibrated. People were set aside if "
        "their row repeated one of the development cohort's, if the clock was not trained on "
        "their age or sex, if a marker lay far outside its training range, or if they lacked too "
        "many markers. Impossible values were treated as missing. Accuracy and calibration "
        "were unweighted. Each marker's shift was its unweighted difference from the training "
        "rows, adjusted for a spline of age by sex.",
        sentence(
            "The following were estimated again, under the second cohort's own covariates and "
            "design: {names}.",
            names="; ".join(names),
        )
        if names
        else None,
    )


def departures(doc: Document) -> list[Markdown]:
    return [sentence("Yang et al. had no external cohort; this validation is an addition.")]
