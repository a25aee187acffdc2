"""Writes one person's page, in files that only their owner can read."""

import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bioage.clocks.explanation import Explanation
from bioage.cohort.folder import write_files
from bioage.documents.figures.files import save_figures
from bioage.documents.figures.registry import Drawing
from bioage.documents.output import plain_errors
from bioage.documents.person.figures import bars, course_over_visits, largest_parts
from bioage.documents.person.page import digits_of, labelled_parts
from bioage.documents.quarto import FORMATS, render
from bioage.errors import BioageError


def publish_person(
    person: Explanation, out: Path, formats: Sequence[str], templates: Path | None = None
) -> list[Path]:
    """Write person.html and its other formats into the folder `out`, and return their paths."""
    if not formats or set(formats) - set(FORMATS):
        raise BioageError(f"Choose the page's formats from {', '.join(FORMATS)}.")
    names = [f"person.{suffix}" for suffix in dict.fromkeys(formats)]
    with plain_errors(out), tempfile.TemporaryDirectory(prefix="bioage-") as scratch:
        folder = Path(scratch)
        figures = save_figures(person_drawings(person), folder / "figures")
        render(["person"], (person, figures), folder / "figures", formats, folder, templates)
        for name in names:
            (folder / name).chmod(0o600)
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        writers = {name: partial(shutil.copy, folder / name) for name in names}
        write_files(out, writers, ".bioage-exports")
    return [out / name for name in names]


def person_drawings(person: Explanation) -> dict[str, Drawing]:
    """Return how to draw each figure."""
    clock, digits = person.clock, digits_of(person)
    parts = largest_parts(labelled_parts(person))
    label = "Biological age" if clock.in_years else f"{clock.label} ({clock.unit})"
    course: Drawing = partial(
        course_over_visits, course=person.course, axis_label=label, in_years=clock.in_years
    )
    part_label = f"Part of the score ({clock.unit})"
    drawn_parts: Drawing = partial(bars, parts=parts, axis_label=part_label, digits=digits)
    return {"parts": drawn_parts, "course": course}
