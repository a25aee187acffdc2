"""What `bioage check` says of the report to come: who is in it, and what would stop it."""

from collections import defaultdict

from bioage.chapters import outline
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.participants import eligible_for_headline
from bioage.clocks.runner import Runner
from bioage.cohort.checks import require_answerable
from bioage.cohort.eligibility import eligible
from bioage.cohort.levels import level_cohort, rows_by_level
from bioage.cohort.model import Cohort
from bioage.commands.printing import say, show
from bioage.documents.quarto import require_quarto, require_working_quarto
from bioage.errors import BioageError
from bioage.running.cache import Cache
from bioage.running.workers import Workers


def show_report(table: Cohort) -> None:
    """Print the notes, the flow and the chapters, then make the checks that `report` makes.

    A table too small for the default clock, or no Quarto at all, is only a warning, since
    `bioage predict` needs neither.
    """
    cohort = _eligible(table)
    _show_notes(cohort)
    flow = [(step.reason, f"{step.excluded:,}", f"{step.remaining:,}") for step in cohort.flow]
    show("Who is analysed", ["Step", "Rows excluded", "Rows remaining"], flow)
    say(f"That leaves {cohort.people['id'].nunique():,} people.\n")
    require_answerable(cohort)
    if table.study.by:
        _show_levels(table)
    clocks = _untrained(cohort)
    needs = {
        name: chapter.needs(cohort) for name, chapter in outline().items() if chapter.asked(cohort)
    }
    rows = [(name, f"No. {need}" if need else "Yes") for name, need in needs.items()]
    show(f"Chapters, led by {clocks.headline_clock.label}", ["Chapter", "Has its columns"], rows)
    try:
        clocks.require_usable()
    except BioageError as error:
        if table.study.clock or table.study.clocks:
            raise
        _warn(error)
    if table.study.external and (need := needs["external"]):
        raise BioageError(need)
    try:
        require_quarto()
    except BioageError as error:
        _warn(error)
    else:
        require_working_quarto()


def _eligible(table: Cohort) -> Cohort:
    try:
        return eligible_for_headline(table)
    except BioageError:
        if table.study.clock:
            raise
        return eligible(table)  # If only the default clock was at fault, a warning follows.


def _untrained(cohort: Cohort) -> ClockSet:
    return ClockSet(cohort, Runner(Workers(1), Cache(None)), "quick", None)


def _warn(error: BioageError) -> None:
    for problem in error.problems:
        say(f"No report can be made yet. {problem}")


def _show_notes(cohort: Cohort) -> None:
    changes = [note for note in cohort.notes if note.kind != "unused"]
    rows = [(note.kind, note.column, f"{note.count:,}", note.detail) for note in changes]
    show("What was changed or left out", ["What", "Column", "Count", "Detail"], rows)
    unused = defaultdict(list)
    for note in cohort.notes:
        if note.kind == "unused":
            unused[note.detail].append(note.column)
    show("Not used", ["Columns", "Why"], [(", ".join(v), why) for why, v in unused.items()])


def _show_levels(table: Cohort) -> None:
    rows = []
    for level, members in rows_by_level(table).items():
        try:
            cohort = level_cohort(table, level, members, eligible_for_headline)
            _untrained(cohort).require_usable()
            rows.append((level, f"{cohort.people['id'].nunique():,} people"))
        except BioageError as error:
            rows.append((level, f"No report. {error.problems[0]}"))
    show(f"Cohorts by {table.study.by}", ["Level", "Analysed"], rows)
