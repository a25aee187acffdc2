"""A diagram of the analysis, from the participants to what acceleration was set against."""

import textwrap

from matplotlib.figure import Figure
from matplotlib.text import Text

from bioage.documents import formats
from bioage.documents.figures.theme import GREY, panels
from bioage.documents.labels import Labels
from bioage.results import ReportedClock, Results

MOST_NAMED = 3
_CHARACTERS_ACROSS = 92
_ROW_HEIGHT = 0.85  # Inches.
_BOX = {"boxstyle": "square,pad=0.5", "facecolor": "#F1F6FA", "edgecolor": GREY, "linewidth": 0.7}
_ARROW = {"arrowstyle": "-|>", "color": GREY, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 1}
type Steps = list[list[tuple[str, str]]]  # Rows of boxes, each with a heading and its detail.


def analysis_steps(results: Results, labels: Labels) -> Steps:
    """Return the boxes for what this study ran."""
    study, clock = results.study, results.headline
    others = [labels.clock(each.name) for each in results.clocks[1:]]
    outcomes = [each.column for each in (*study.diseases, *study.outcomes)]
    exposures = [*(each.name for each in results.exposures), *study.mixture]
    named = {
        "exposure": _few(labels.variables_inline(dict.fromkeys(exposures))),
        "health": _few(labels.variables_inline(outcomes)),
        "mortality": _few([each.label for each in results.endpoints]),
    }
    analyses = [
        (labels(name if name != "mortality" else "events"), named.get(name, ""))
        for name, chapter in results.outline.items()
        if results.ran(name) and not chapter.trains and name != "cohort"
    ]
    steps = [
        [("Eligible participants", "age, sex and markers, in common units")],
        [(f"Primary clock: {labels.clock(clock.name)}", _origin(clock))],
        [("Age acceleration", "biological age less its expected value at that age and sex")],
        analyses,
    ]
    if others:
        steps[1].append(("Clocks beside it", _few(others)))
    return [row for row in steps if row]


def analysis_diagram(steps: Steps) -> Figure | None:
    """Return the rows of boxes, with an arrow from each box to those below it."""
    drawn, (axes,) = panels(height=_ROW_HEIGHT * len(steps) + 0.2)
    axes.set(xlim=(0, 1), ylim=(len(steps) - 0.3, -0.35))
    axes.set_axis_off()
    above: list[Text] = []
    for y, row in enumerate(steps):
        width, boxes = _CHARACTERS_ACROSS // len(row) - 3, []
        for place, parts in enumerate(row):
            lines = [
                line
                for part in parts
                for line in textwrap.wrap(part, width, max_lines=4, placeholder="…")
            ]
            x = (place + 0.5) / len(row)
            box = axes.text(x, y - 0.2, "\n".join(lines), ha="center", va="top", bbox=_BOX)
            box.set_in_layout(False)
            boxes.append(box)
            for source in above:
                arrow = axes.annotate(
                    "", (x, y - 0.27), source.get_position(), arrowprops=_ARROW, zorder=1
                )
                arrow.set_anncoords(source)
                arrow.set_position((0.5, -0.2))
        above = boxes
    return drawn


def _origin(clock: ReportedClock) -> str:
    if clock.is_column:
        return "supplied with the data"
    fitting = "trained here, scored out of sample" if clock.trained_here else "not refitted"
    return f"{len(clock.markers)} markers; {fitting}"


def _few(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return formats.listed(names[:MOST_NAMED] + [f"{more} more"] * (more > 0))
