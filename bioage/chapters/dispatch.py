"""Runs a study's chapters: side by side on the workers where that is quicker, or else in turn."""

from collections.abc import Sequence

from bioage.chapter import Chapter, ChapterResult
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.runner import Runner
from bioage.cohort.model import Cohort
from bioage.running.workers import Workers
from bioage.study.clocks import Effort

# In a larger cohort one chapter can outlast all the others, so each shares out its own models.
MOST_ROWS_SIDE_BY_SIDE = 50_000


def analyse_chapters(chapters: Sequence[Chapter], clocks: ClockSet) -> dict[str, ChapterResult]:
    """Return each chapter's result by name, with nothing yet withheld."""
    if not _gain_from_sharing_workers(chapters, clocks):
        return {chapter.name: _analyse(chapter, clocks) for chapter in chapters}
    workers, results = clocks.runner.workers, {}
    chapters = chapters[::-1]  # The longest come late in the report, and are best started first.
    tasks = [(chapter, clocks.cohort, clocks.effort) for chapter in chapters]
    finished = workers.map(_analyse_alone, tasks, "Analysing the chapters")
    for chapter, (result, seconds) in zip(chapters, finished, strict=True):
        results[chapter.name] = result
        for step, taken in seconds.items():
            workers.seconds[step] += taken
    return results


def _gain_from_sharing_workers(chapters: Sequence[Chapter], clocks: ClockSet) -> bool:
    """Chapters that train, and those of a large cohort, keep the workers busy by themselves."""
    trains = any(chapter.trains for chapter in chapters) or any(
        clock.needs_training for clock in [clocks.headline_clock, *clocks.clocks_beside]
    )
    is_large = len(clocks.cohort) > MOST_ROWS_SIDE_BY_SIDE
    return min(clocks.runner.workers.jobs, len(chapters)) > 1 and not (trains or is_large)


def _analyse_alone(
    chapter: Chapter, cohort: Cohort, effort: Effort
) -> tuple[ChapterResult, dict[str, float]]:
    """In a worker: the chapter's result, and the seconds that each of its steps took."""
    workers = Workers(1)
    return _analyse(chapter, ClockSet(cohort, Runner(workers), effort)), workers.seconds


def _analyse(chapter: Chapter, clocks: ClockSet) -> ChapterResult:
    with clocks.runner.workers.timing(f"Chapter: {chapter.name}"):
        result: ChapterResult = chapter.module("analysis").analyse(clocks.cohort, clocks)
    if unknown := {*result.needs, *result.skipped} - {chapter.name, *chapter.analyses}:
        raise ValueError(f"The {chapter.name} chapter does not declare the analyses {unknown}.")
    return result
