"""The one function that runs a study."""

import platform
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, get_args

import pandas as pd
from threadpoolctl import threadpool_limits

from bioage.chapters import CHAPTERS
from bioage.chapters.needs import chapter_needs, require_enough
from bioage.clocks.clock import log2_ratio
from bioage.clocks.runner import Runner
from bioage.cohort.assembly import read_cohort
from bioage.cohort.eligibility import eligible
from bioage.cohort.levels import level_cohort, level_rows
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.reading.opening import open_study
from bioage.results import ChapterResult, Results
from bioage.running.cache import Cache, library_versions
from bioage.running.workers import Workers
from bioage.study.clocks import Effort
from bioage.study.settings import Study
from bioage.tables.small_groups import SmallGroups

if TYPE_CHECKING:
    from bioage.clocks.clock_set import Clocks

Source = Study | Cohort | Path | str


def load_cohort(study: Source, frame: pd.DataFrame | None = None) -> Cohort:
    """The eligible people of a study file, a table or a Study. `frame` stands in for its data."""
    settings = study.study if isinstance(study, Cohort) else _settings(study)
    if settings.by:
        raise BioageError(
            f"`by: {settings.by}` makes several cohorts, and this takes one. Run `bioage report` "
            "for a report on each, use `bioage.load_cohorts` in Python, or remove `by`."
        )
    return study if isinstance(study, Cohort) else eligible(read_cohort(settings, frame))


def load_cohorts(study: Study | Path | str, frame: pd.DataFrame | None = None) -> dict[str, Cohort]:
    """A cohort for each level of the study's `by`. Rows without a level are in none of them."""
    settings = _settings(study)
    if not settings.by:
        raise BioageError("The study has no `by`, so it is one cohort. Use `bioage.load_cohort`.")
    table = read_cohort(settings, frame)
    return {level: level_cohort(table, level, rows) for level, rows in level_rows(table).items()}


def _settings(study: Study | Path | str) -> Study:
    return study if isinstance(study, Study) else open_study(study)


def clocks_of(
    study: Source,
    effort: Effort = "standard",
    cache: Cache | Path | str | None = None,
    jobs: Workers | int | None = None,
    learners: Mapping[str, Any] | None = None,
) -> "Clocks":
    """The study's clocks, none of them trained yet."""
    if effort not in get_args(Effort):
        raise BioageError(
            f'"{effort}" is not an effort. Choose from {", ".join(get_args(Effort))}.'
        )
    workers = jobs if isinstance(jobs, Workers) else Workers(jobs)
    with workers.timing("Reading the cohort"):
        cohort = load_cohort(study)
    require_enough(cohort)

    from bioage.clocks.clock_set import Clocks

    runner = Runner(workers, cache if isinstance(cache, Cache) else Cache(cache))
    return Clocks(cohort, runner, effort, learners)


def run_study(
    study: Source,
    chapters: Sequence[str] | None = None,
    effort: Effort = "standard",
    cache: Cache | Path | str | None = None,
    jobs: Workers | int | None = None,
    learners: Mapping[str, Any] | None = None,
) -> Results:
    """Every table of the report, with small groups withheld, and each person's ages.

    chapters: all by default. cache: a folder; by default the user's cache folder.
    jobs: processes; by default one for each core. learners: scikit-learn regressors, by name,
    to compare with the eleven and to compete for a place in STK-BA.
    """
    wanted = chosen_chapters(chapters)
    clocks = clocks_of(study, effort, cache, jobs, learners)
    cohort, workers = clocks.cohort, clocks.runner.workers
    needs = chapter_needs(cohort)
    if "external" in wanted and cohort.study.external:
        read_cohort(open_study(cohort.study.external))  # So that it fails before any training.
    results, small_groups = {}, SmallGroups.of(cohort)
    for name in wanted:
        with workers.timing(f"Chapter: {name}"):
            lacking = ChapterResult(needs={name: needs[name]}) if name in needs else None
            results[name] = lacking or small_groups.withhold(name, _run_chapter(name, clocks))

    from bioage.chapters.headline import describe_comparators, describe_headline

    ages = _ages(clocks)
    run = {
        "versions": {"bioage": version("bioage-reports"), "python": platform.python_version()}
        | library_versions(),
        "data_hash": cohort.data_hash,
        "effort": effort,
        "chapters": wanted,
        "headline": describe_headline(clocks),
        "comparators": describe_comparators(clocks),
        "jobs": workers.jobs,
        "settings": cohort.study.model_dump(mode="json"),
        "seconds": {step: round(seconds, 2) for step, seconds in workers.seconds.items()},
    }
    return Results(cohort.study, results, ages, run)


def chosen_chapters(names: Sequence[str] | None) -> list[str]:
    """In the report's order."""
    if unknown := [name for name in names or () if name not in CHAPTERS]:
        raise BioageError(f'"{unknown[0]}" is not a chapter. Choose from {", ".join(CHAPTERS)}.')
    return [name for name in CHAPTERS if not names or name in names]


def _run_chapter(name: str, clocks: "Clocks") -> ChapterResult:
    chapter = import_module(f"bioage.chapters.{name}.analysis")
    with threadpool_limits(1):  # As in the workers, so that `jobs` is all that is used.
        return cast(ChapterResult, chapter.run(clocks))


def _ages(clocks: "Clocks") -> pd.DataFrame:
    people, stack = clocks.cohort.people, clocks.headline
    ages = people[["id", "visit", "age", "sex", "split"]].assign(
        biological_age=stack.predicted,
        acceleration=stack.acceleration,
        log2_ratio=log2_ratio(stack.predicted, people["age"]),
        percentile=stack.curve.percentile(stack.acceleration, people["age"], people["sex"]),
    )
    others: dict[str, pd.Series] = {}
    for name, scores in clocks.used.items():
        if name != "stack":
            others |= {name: scores.predicted, f"{name}_acceleration": scores.acceleration}
    return ages.assign(**others)
