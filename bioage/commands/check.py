"""`bioage check`: how a cohort was understood, without training anything."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Column, Table

from bioage.errors import BioageError

if TYPE_CHECKING:
    from bioage.cohort.assembly import Reading
    from bioage.cohort.model import Cohort

console = Console(markup=False, emoji=False, highlight=False)


def check(
    study: Annotated[Path, typer.Argument(help="A study file, or a table.")],
    export: Annotated[
        Path | None, typer.Option(help="Write every row as it was understood to this CSV.")
    ] = None,
) -> None:
    """Show how the data were understood and which chapters will run, without training."""
    from bioage.cohort.assembly import read_cohort, read_in_detail
    from bioage.cohort.eligibility import eligible
    from bioage.reading.opening import open_study

    settings = open_study(study)
    if export and export.exists() and settings.data.exists() and export.samefile(settings.data):
        raise BioageError(f"{export} is the study's own file. Give `--export` another name.")
    reading = read_in_detail(settings)
    _show_columns(reading)
    if export:
        _export(reading.cohort, export)
    cohort = eligible(reading.cohort)
    _show_notes(cohort)
    flow = [(step.reason, f"{step.excluded:,}", f"{step.remaining:,}") for step in cohort.flow]
    _show("Who is analysed", ["Step", "Excluded", "Remaining"], flow)
    _show_chapters(cohort)
    if settings.by:
        _show_levels(reading.cohort)
    if settings.external:
        _say(f"The external cohort has {len(read_cohort(open_study(settings.external))):,} rows.")
    if export:
        _say(f"Wrote {export}.")


def _show_columns(reading: Reading) -> None:
    from bioage.reading.catalogue import catalogue

    cohort, people = reading.cohort, reading.cohort.people
    _say(f"{cohort.study.data.name}: {len(cohort):,} rows, {people['id'].nunique():,} people\n")
    roles = [(name, column) for name, column in asdict(reading.identity).items() if column]
    if not reading.identity.id:
        roles.insert(0, ("id", "None, so each row is a different person."))
    _show("People", ["Role", "Column"], [*roles, *_analyses(cohort)])
    rows = []
    for name, read in reading.markers.items():
        values, unit = cohort.measured[name], catalogue().markers[name].unit
        origin = f"{read.unit} ({read.source})" if read.unit else ""
        median = f"{values.median():.4g} {unit}" if values.count() else ""
        rows.append((read.column, name, origin, median, f"{values.isna().mean():.0%}"))
    _show("Markers", ["Column", "Marker", "Unit (from)", "Median", "Missing"], rows)


def _analyses(cohort: Cohort) -> Iterable[tuple[str, str]]:
    study, people = cohort.study, cohort.people
    if study.exposure:
        counts = people["exposure"].value_counts(sort=False)
        levels = ", ".join(f"{level} {count:,}" for level, count in counts.items())
        yield "exposure", f"{study.exposure.column} (reference first: {levels})"
    for disease in study.diseases:
        cases = cohort.columns[disease.column]
        yield "disease", f"{disease.column} ({cases.sum():,.0f} of {cases.count():,})"
    if study.survival:
        summary = f"{people['event'].sum():,.0f} deaths, median {people['time'].median():.1f} years"
        yield "survival", f"{study.survival.event}, {study.survival.time} ({summary})"


def _show_notes(cohort: Cohort) -> None:
    changes = [note for note in cohort.notes if note.kind != "unused"]
    rows = [(note.kind, note.column, f"{note.count:,}", note.detail) for note in changes]
    _show("What was changed or left out", ["What", "Column", "Count", "Detail"], rows)
    unused = defaultdict(list)
    for note in cohort.notes:
        if note.kind == "unused":
            unused[note.detail].append(note.column)
    _show("Not used", ["Columns", "Why"], [(", ".join(v), why) for why, v in unused.items()])


def _show_levels(table: Cohort) -> None:
    from bioage.chapters.needs import require_enough
    from bioage.cohort.levels import level_cohort, level_rows

    rows = []
    for level, members in level_rows(table).items():
        try:
            cohort = level_cohort(table, level, members)
            require_enough(cohort)
            rows.append((level, f"{len(cohort):,} rows"))
        except BioageError as error:
            rows.append((level, f"No report. {error.problems[0]}"))
    _show(f"Cohorts by {table.study.by}", ["Level", "Analysed"], rows)


def _show_chapters(cohort: Cohort) -> None:
    from bioage.chapters import CHAPTERS
    from bioage.chapters.needs import chapter_needs, require_enough

    needs = chapter_needs(cohort)
    rows = [(name, f"No. {needs[name]}" if name in needs else "Yes") for name in CHAPTERS]
    _show("Chapters", ["Chapter", "Has its columns"], rows)
    try:
        require_enough(cohort)
    except BioageError as error:
        for problem in error.problems:
            _say(f"No report can be made yet. {problem}")


def _export(cohort: Cohort, path: Path) -> None:
    from bioage.cohort.folder import write_files
    from bioage.reading.catalogue import catalogue
    from bioage.tables.spreadsheets import write_csv

    repeats = ["visit"] if cohort.people["visit"].gt(1).any() else []
    known = catalogue().markers
    markers = [name for name in cohort.measured if "age" not in known[str(name)].computed_from]
    # Rounding drops the noise that converting units leaves in the last digits.
    values = cohort.measured[markers].round(8)
    rows = cohort.people[["id", *repeats, "age", "sex"]].join(values)
    write_files(path.parent, {path.name: partial(write_csv, rows, private=True)}, ".bioage-exports")


def _show(title: str, headers: list[str], rows: Sequence[Sequence[str]]) -> None:
    if not rows:
        return
    columns = (Column(header, overflow="fold") for header in headers)
    table = Table(*columns, box=None)
    for row in rows:
        table.add_row(*map(_printable, row))
    console.print(title, style="bold")
    console.print(table, "")


def _say(text: str) -> None:
    console.print("\n".join(map(_printable, text.split("\n"))), soft_wrap=True)


def _printable(text: str) -> str:
    """No control codes from a file reach the terminal, nor letters that it can't show."""
    shown = "".join(c if c.isprintable() else " " for c in text)
    return shown.encode(console.encoding, "backslashreplace").decode(console.encoding)
