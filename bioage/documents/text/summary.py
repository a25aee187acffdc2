"""The first page: who was studied, how good the clock is, what was found, what to beware of."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, bullets, paragraph, sentence

FINDINGS: dict[str, str] = {
    "exposure": "Exposure",
    "health": "Health",
    "mortality": "Mortality",
}


def from_chapters(doc: Document, part: str, chapters: Iterable[str]) -> dict[str, Any]:
    """The `summary`, `methods` or `departures` of each of these chapters that ran."""
    return {
        chapter: getattr(import_module(f"bioage.chapters.{chapter}.text"), part)(doc)
        for chapter in chapters
        if doc.ran(chapter)
    }


def who(doc: Document) -> Markdown:
    clock = doc.results.run["headline"]
    youngest, oldest = clock["ages"]
    described = from_chapters(doc, "summary", ["cohort"]).get("cohort")
    return paragraph(
        described or sentence("The study has {people} people.", people=clock["people"]),
        f"All were between {youngest} and {oldest} years old.",
    )


def how_good(doc: Document) -> Markdown:
    accuracy = from_chapters(doc, "summary", ["clocks"]).get("clocks") or _headline_error(doc)
    return paragraph(accuracy, *from_chapters(doc, "summary", ["external"]).values())


def _headline_error(doc: Document) -> Markdown:
    clock = doc.results.run["headline"]
    error = clock["accuracy"]
    return sentence(
        "From sex and {markers} markers, the clock predicted age with a mean absolute error of "
        "{mae} {where} (n = {n}).",
        markers=len(clock["markers"]),
        mae=formats.estimate_in_words(error["mae"], error["ci_low"], error["ci_high"], 2, "years"),
        where="in the test set" if error["split"] == "test" else "in cross-validation",
        n=error["n"],
    )


def findings(doc: Document) -> Markdown:
    found = from_chapters(doc, "summary", FINDINGS)
    if not found:
        return paragraph("Biological age was not set against an exposure, disease or death.")
    return bullets(
        sentence(f"**{FINDINGS[chapter]}** (@sec-{chapter}). {{text}}", text=text)
        for chapter, text in found.items()
    )


def cautions(doc: Document) -> Markdown:
    found = [caution for chapter in doc.results.chapters.values() for caution in chapter.cautions]
    if doc.results.run["effort"] == "quick":
        found.append("This was a quick run, with fewer folds. Run it in full before publishing.")
    found.append(
        "These are associations, not effects. Biological age here is the age that the markers "
        "suggest; it is no diagnosis."
    )
    return bullets(dict.fromkeys(found))
