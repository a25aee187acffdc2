"""Reading a document's words in a test, without Quarto."""

import re

from bioage.documents.markdown import plain
from bioage.documents.report import Report

_UNFINISHED = re.compile(r"(?i:\bnan\b)|\binf\b|<NA>|\bNone\b[.,)]|[{][{%]|\d\.\d{7}")


def checked(markdown):
    """The words, once it is sure that no raw value or template tag is among them."""
    text = plain(markdown)
    assert _UNFINISHED.findall(text) == []
    return text


def words(results, chapter, part="results"):
    """One part of one chapter: results, summary, methods or departures."""
    return checked(Report(results).part(chapter, part))


def whole_report(results):
    """Every section of the report, whose references to its own figures and tables must resolve."""
    report = Report(results)
    sections = ("summary", "results", "methods", "appendices")
    markdown = "\n\n".join(report.fill(f"report/{section}.md") for section in sections)
    anchors = re.findall(r"\{#((?:sec|fig|tbl)-[\w-]+)", markdown)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r"@((?:sec|fig|tbl)-[\w-]*\w)", markdown)) - set(anchors) == set()
    return checked(markdown)
