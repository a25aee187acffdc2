"""The full report as the manuscript's supplement: the number of each table, figure and section."""

import re
from collections import Counter

from bioage.documents.report import Report
from bioage.documents.unedited import filled

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_DISPLAY = re.compile(r"\{#((tbl|fig)-[\w-]+)")
_HEADING = re.compile(r"^(##?) (.*)$", re.MULTILINE)


def supplement_numbers(report: Report) -> dict[str, str]:
    """Return the number that Quarto gives each anchor of report.qmd, such as "7" or "3.2".

    They are counted in the filled document, so they follow an author's changes to it.
    """
    markdown = filled(_COMMENT.sub("", report.templates.source("report.qmd")), report, "report")
    numbers: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for anchor, kind in _DISPLAY.findall(markdown):
        seen[kind] += 1
        numbers[anchor] = str(seen[kind])

    section = subsection = 0
    for level, heading in _HEADING.findall(markdown):
        if ".unnumbered" in heading or "{-}" in heading:
            continue
        section, subsection = (section + 1, 0) if level == "#" else (section, subsection + 1)
        for anchor in re.findall(r"\{#(sec-[\w-]+)", heading):
            numbers[anchor] = f"{section}.{subsection}" if subsection else str(section)
    return numbers
