"""The one function that runs a study."""

import platform
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

import pandas as pd
from threadpoolctl import threadpool_limits

from bioage.chapter import Chapter, ChapterResult
from bioage.chapters import outline
from bioage.chapters.dispatch import analyse_chapters
from bioage.chapters.headline import describe_headline, reported_clocks
from bioage.clocks.clock import Clock
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.participants import eligible_for_headline, participants
from bioage.clocks.runner import Runner
from bioage.clocks.scores import each_persons_ages
from bioage.cohort.assembly import read_cohort
from bioage.cohort.levels import level_cohort, rows_by_level
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.reading.opening import open_study
from bioage.results import Results
from bioage.reuse import results_key, without_wording
from bioage.running.cache import Cache
from bioage.running.environment import library_versions
from bioage.running.workers import Workers
from bioage.study.clocks import Effort
from bioage.study.settings import Study
from bioage.tables.withholding import Withholding

Source = Study | Cohort | Path | str


def load_cohort(study: Source, frame: pd.DataFrame | None = None) -> Cohort:
    """The eligible people of a study file, a table or a Study. `frame` stands in for its data."""
    settings = study.study if isinstance(study, Cohort) else _settings(study, frame)
    if settings.by:
        raise BioageError(
            f"`by: {settings.by}` makes several cohorts, and this takes one. Run `bioage report` "
            "for a report on each, use `bioage.load_cohorts` in Python, or remove `by`."
        )
    return study if isinstance(study, Cohort) else participants(read_cohort(settings, frame))


def load_cohorts(study: Study | Path | str, frame: pd.DataFrame | None = None) -> dict[str, Cohort]:
    """A cohort for each level of the study's `by`. Rows without a level are in none of them."""
    settings = _settings(study, frame)
    if not settings.by:
        raise BioageError("The study has no `by`, so it is one cohort. Use `bioage.load_cohort`.")
    table = read_cohort(settings, frame)
    return {
        level: level_cohort(table, level, rows, eligible_for_headline)
        for level, rows in rows_by_level(table).items()
    }


def clocks_of(
    study: Source,
    effort: Effort = "standard",
    cache: Cache | Path | str | None = None,
    jobs: Workers | int | None = None,
    learners: Mapping[str, Any] | None = None,
) -> ClockSet:
    """The study's clocks, none of them trained yet."""
    if effort not in get_args(Effort):
        raise BioageError(
            f'"{effort}" is not an effort. Choose from {", ".join(get_args(Effort))}.'
        )
    workers = jobs if isinstance(jobs, Workers) else Workers(jobs)
    with workers.timing("Reading the cohort"):
        cohort = load_cohort(study)
    runner = Runner(workers, cache if isinstance(cache, Cache) else Cache(cache))
    return ClockSet(cohort, runner, effort, learners)


def run_study(
    study: Source,
    chapters: Sequence[str] | None = None,
    effort: Effort = "standard",
    cache: Cache | Path | str | None = None,
    jobs: Workers | int | None = None,
    learners: Mapping[str, Any] | None = None,
) -> Results:
    """Every table of the report, with small groups withheld, and each person's ages.

    chapters: by default, all that suit the headline clock. cache: a folder; by default the user's
    cache folder. jobs: processes; by default one for each core. learners: scikit-learn regressors,
    by name, to compare with the eleven and to compete for a place in STK-BA.
    """
    require_chapters(chapters)
    asked = clocks_of(study, effort, cache, jobs, learners)
    cohort, workers, store = asked.cohort, asked.runner.workers, asked.runner.cache
    clocks = ClockSet(without_wording(cohort), asked.runner, effort, learners)
    if store is None or learners:  # The cache can't tell when a user's own code changes.
        results, withholding = _analyse(clocks, chapters)
    else:
        key = results_key(store, cohort, chapters, effort)
        results, withholding = store.load_or_make(key, lambda: _analyse(clocks, chapters))
    run = results.run | {
        "versions": {"bioage": version("bioage-reports"), "python": platform.python_version()}
        | library_versions(),
        "jobs": workers.jobs,
        "settings": withholding.without_rare_levels(cohort.study.model_dump(mode="json")),
        "seconds": {step: round(seconds, 2) for step, seconds in workers.seconds.items()},
    }
    return replace(results, study=cohort.study, run=run)


def require_chapters(names: Sequence[str] | None) -> None:
    """Raises an error unless each name is a chapter's."""
    if isinstance(names, str):
        raise BioageError(f'`chapters` takes a list, such as ["{names}"].')
    if unknown := [name for name in names or () if name not in outline()]:
        raise BioageError(f'"{unknown[0]}" is not a chapter. Choose from {", ".join(outline())}.')


def chosen_chapters(names: Sequence[str] | None, cohort: Cohort, headline: Clock) -> list[Chapter]:
    """Those named, or else all that the study asks for and that suit its headline clock."""
    if names:
        return [chapter for name, chapter in outline().items() if name in names]
    return [
        chapter
        for chapter in outline().values()
        if chapter.asked(cohort) and (headline.learns_age or not chapter.trains)
    ]


def _analyse(clocks: ClockSet, chapters: Sequence[str] | None) -> tuple[Results, Withholding]:
    """The results, and the withholding that was applied to them."""
    clocks.require_usable()
    cohort = clocks.cohort
    chosen = chosen_chapters(chapters, cohort, clocks.headline_clock)
    needs = {chapter.name: chapter.needs(cohort) for chapter in chosen}  # Before any training.
    withholding, found = Withholding.of(cohort), {}
    # One thread, as in the workers, so that `jobs` is all that is used.
    with threadpool_limits(1):
        analysed = analyse_chapters([each for each in chosen if not needs[each.name]], clocks)
        for chapter in chosen:
            if need := needs[chapter.name]:
                found[chapter.name] = ChapterResult(needs={chapter.name: need})
                continue
            result = analysed[chapter.name]
            tables = withholding.apply(chapter.tables, result.tables)
            found[chapter.name] = replace(result, tables=tables)
        further = [scores for result in found.values() for scores in result.scores]
        ages = each_persons_ages(cohort, [*clocks.all, *clocks.systems, *further])
        headline = describe_headline(clocks)

    run = {
        "data_hash": cohort.data_hash,
        "effort": clocks.effort,
        "chapters": list(found),
        "headline": headline,
    }
    results = Results(
        study=cohort.study,
        chapters={name: replace(each, scores=[], private={}) for name, each in found.items()},
        ages=ages,
        run=run,
        outline=outline(),
        clocks=reported_clocks(clocks),
        exposures=cohort.exposures,
        endpoints=cohort.endpoints,
        arm=cohort.arm,
        variables=cohort.variables,
        private={name: table for each in found.values() for name, table in each.private.items()},
    )
    return results, withholding


def _settings(study: Study | Path | str, frame: pd.DataFrame | None) -> Study:
    if not isinstance(study, Study | Path | str):
        raise BioageError(
            f"A study is a path or a `bioage.Study`, not a {type(study).__name__}. For a data "
            'frame, use `bioage.load_cohort(bioage.Study(data="my frame"), frame)`.'
        )
    if not isinstance(frame, pd.DataFrame | None):
        raise BioageError(f"`frame` takes a pandas DataFrame, not a {type(frame).__name__}.")
    return study if isinstance(study, Study) else open_study(study)
