"""The figure that opens the full report: each chapter's main estimates."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from bioage.clocks.labels import WITHOUT
from bioage.documents import formats
from bioage.documents.figures.plots import forest
from bioage.documents.figures.theme import legend_above, panels
from bioage.documents.findings import MainFinding
from bioage.documents.labels import Labels
from bioage.results import Results

MOST_SUBJECTS = 4  # In one panel. The chapters have the rest.
_LINE_HEIGHT, _AXIS_HEIGHT = 0.26, 0.75  # Inches.
_KEYS = ["clock", "subject"]


def main_findings_of(results: Results, labels: Labels) -> list[MainFinding]:
    """Return the main findings that have an estimate, for the first subjects of each measure."""
    offered = [
        finding
        for name, chapter in results.outline.items()
        if results.ran(name)
        for finding in chapter.module("findings").Findings(name, results, labels).main_findings
        if finding.estimate.is_known
    ]

    def place(finding: MainFinding) -> int:
        subjects = [each.subject for each in offered if each.measure == finding.measure]
        return list(dict.fromkeys(subjects)).index(finding.subject)

    return [finding for finding in offered if place(finding) < MOST_SUBJECTS]


def main_findings(findings: list[MainFinding], labels: Labels) -> Figure | None:
    """Return a forest plot for each measure, with a line for each subject."""
    table = pd.DataFrame(map(_row, findings)).drop_duplicates(["measure", *_KEYS])
    measures, clocks = list(table.groupby("measure", sort=False)), table["clock"].unique()
    lines = [rows["subject"].nunique() for _, rows in measures]
    height = sum(lines) * _LINE_HEIGHT / len(lines) + _AXIS_HEIGHT
    drawn, axes = panels(len(measures), 1, height, height_ratios=lines)
    for panel, (measure, rows) in zip(axes, measures, strict=True):
        # Every panel has every clock, so that a clock has one colour and symbol throughout.
        grid = pd.MultiIndex.from_product([clocks, rows["subject"].unique()], names=_KEYS)
        null = rows["null"].iloc[0]
        forest(
            panel,
            rows.set_index(_KEYS).reindex(grid).reset_index(),
            "subject",
            labels,
            hue="clock",
            null=null,
            log=bool(null),
            row_label=formats.capital,
            hue_label=labels.clock,
        )
        panel.set_xlabel(str(measure))
    legend_above(drawn)
    return drawn


def _row(finding: MainFinding) -> dict[str, Any]:
    estimate = finding.estimate
    return {
        "measure": finding.measure,
        "subject": finding.subject,
        "clock": finding.clock.partition(WITHOUT)[0],
        "estimate": estimate.value,
        "ci_low": estimate.low,
        "ci_high": estimate.high,
        "null": estimate.null,
    }
