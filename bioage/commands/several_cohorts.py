"""Several cohorts in one run: a report for each, and one that compares them."""

import re
import traceback
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from bioage.clocks.participants import eligible_for_headline
from bioage.cohort.assembly import read_cohort
from bioage.cohort.levels import level_cohort, rows_by_level
from bioage.cohort.model import Cohort
from bioage.documents.project import STUDY_DOCUMENTS, check_templates
from bioage.documents.publish import check_manuscript, check_output, publish
from bioage.documents.quarto import require_working_quarto
from bioage.documents.templates import message
from bioage.errors import BioageError
from bioage.pipeline import clocks_of, load_cohort, run_study
from bioage.reading.opening import open_study
from bioage.results import Results
from bioage.running.cache import Cache
from bioage.running.workers import Workers
from bioage.study.clocks import Effort
from bioage.study.settings import Study

# The comparison's own folders, the pooled rows' key, and names that Windows keeps for devices.
_RESERVED = {"figures", "tables", "private", "all", "pooled", "con", "prn", "aux", "nul"} | {
    f"{device}{number}" for device in ("com", "lpt") for number in range(10)
}
_FOLDERS = re.compile(r"(?<![\w.])(?:[A-Za-z]:)?[/\\](?:(?:(?![.,:] )[^/\\])+[/\\])+")
_QUOTED = re.compile(r'(column |[Mm]arker |after )?"[^"]*"')


@dataclass(frozen=True)
class Options:
    """What `bioage report` was asked for, besides its studies."""

    out: Path
    formats: Sequence[str]
    chapters: Sequence[str]
    effort: Effort
    cache: Cache
    jobs: int | None = None
    scheduler: str | None = None
    templates: Path | None = None

    def workers(self) -> Workers:
        """New ones for each report, whose run.json holds their timings."""
        return Workers(self.jobs, self.scheduler, progress=True)


@dataclass
class Member:
    """One cohort of the run. Its report goes in the folder of its name.

    is_rare_level: whether it is a level of `by` with too few people for the comparison to name.
    """

    name: str
    cohort: Cohort | None = None
    results: Results | None = None
    problems: list[str] = field(default_factory=list)
    is_rare_level: bool = False


def write_one(source: Study | Cohort, out: Path, options: Options) -> Results:
    """Write one cohort's report into `out`, and return its results."""
    if options.formats:
        check_manuscript(source.study if isinstance(source, Cohort) else source, options.templates)
    workers = options.workers()
    results = run_study(source, options.chapters, options.effort, options.cache, workers)
    written = publish(results, out, options.formats, workers, options.cache, options.templates)
    for need in results.needs:
        print(f"Not run: {need}")
    _announce(written, out)
    return results


def write_reports(paths: Sequence[Path], options: Options) -> None:
    """One study's report; or, for several cohorts, all that can be written before any error."""
    if len(paths) == 1 and not (study := open_study(paths[0])).by:
        _check(options.out, STUDY_DOCUMENTS, options)
        write_one(study, options.out, options)
        return
    _check(options.out, ["compare"], options)
    members, unplaced = read_members(paths)
    for member in _without_problems(members):
        with _recording(member):
            check_output(options.out.absolute() / member.name, options.formats)
    for problem in _problems(members):
        print(f"Left out {problem}")
    for member in _without_problems(members):
        print(f"Cohort {member.name}")
        with _recording(member):
            assert member.cohort is not None
            member.results = write_one(member.cohort, options.out.absolute() / member.name, options)
    comparison = Member("The comparison")
    if _without_problems(members):
        with _recording(comparison):
            _write_comparison(members, unplaced, options)
    if problems := _problems([*members, comparison]):
        raise BioageError(*problems)


def read_members(paths: Sequence[Path]) -> tuple[list[Member], pd.DataFrame]:
    """Each cohort, read and checked, and the count of rows that each `by` leaves without one."""
    members: list[Member] = []
    unplaced = []

    def add(name: str) -> Member:
        members.append(Member(folder_name(name, [member.name for member in members])))
        return members[-1]

    for path, name in zip(paths, _study_names(paths), strict=True):
        member = add(name)
        with _recording(member):
            study = open_study(path.absolute())
            if study.external:
                read_cohort(open_study(study.external))
            if not study.by:
                member.cohort = _large_enough(load_cohort(study))
                continue
            table = read_cohort(study)
            levels = rows_by_level(table)
            members.pop()
            unplaced.append((member.name, study.by, int(table.columns[study.by].isna().sum())))
            for level, rows in levels.items():
                with _recording(part := add(level if len(paths) == 1 else f"{name}-{level}")):
                    part.is_rare_level = table.people["id"][rows].nunique() < study.smallest_group
                    part.cohort = _large_enough(
                        level_cohort(table, level, rows, eligible_for_headline)
                    )
    return members, pd.DataFrame(unplaced, columns=["study", "column", "n"])


def folder_name(name: str, taken: Sequence[str]) -> str:
    """Letters, digits and hyphens, distinct from `taken` even where case doesn't count."""
    stem = re.sub(r"\W+", "-", unicodedata.normalize("NFKC", name))[:40].strip("-") or "cohort"
    used, candidate, number = _RESERVED | {other.casefold() for other in taken}, stem, 1
    while candidate.casefold() in used:
        number += 1
        candidate = f"{stem}-{number}"
    return candidate


def publishable(problem: str) -> str:
    """An error without the folders and the cells' values that it may quote."""
    return _QUOTED.sub(lambda found: found[0] if found[1] else '"…"', _FOLDERS.sub("", problem))


def published_failures(members: Sequence[Member]) -> list[tuple[str, str]]:
    """Return each failed cohort's name and cause. Rare levels share one line, with no name."""
    named = [member for member in members if not member.is_rare_level]
    failures = [(m.name, publishable(problem)) for m in named for problem in m.problems]
    if len(named) < len(members):
        name, cause = (str(message("compare", key)) for key in ("rare_levels", "too_few_to_name"))
        failures.append((name, cause))
    return failures


def _study_names(paths: Sequence[Path]) -> list[str]:
    """north.yml is "north", and so is north/study.yml beside another study.yml."""
    stems = Counter(path.stem for path in paths)
    return [path.stem if stems[path.stem] == 1 else path.resolve().parent.name for path in paths]


def _check(out: Path, documents: Sequence[str], options: Options) -> None:
    check_output(out, options.formats, documents)
    if options.formats:
        require_working_quarto()
    if options.templates:
        check_templates(options.templates, [*STUDY_DOCUMENTS, *documents])


def _large_enough(cohort: Cohort) -> Cohort:
    smallest = cohort.study.smallest_group
    if cohort.people["id"].nunique() < smallest:  # The usual message would publish their number.
        raise BioageError(f"It has fewer than {smallest} eligible people, too few for a clock.")
    clocks_of(cohort).require_usable()
    return cohort


def _without_problems(members: Sequence[Member]) -> list[Member]:
    return [member for member in members if not member.problems]


def _problems(members: Sequence[Member]) -> list[str]:
    return [f"{member.name}: {problem}" for member in members for problem in member.problems]


@contextmanager
def _recording(member: Member) -> Iterator[None]:
    """Whatever goes wrong with one cohort must not cost the others their reports."""
    try:
        yield
    except BioageError as error:
        member.problems += error.problems
    except Exception as error:
        traceback.print_exception(error)
        member.problems.append(f"bioage met a fault of its own ({type(error).__name__}).")


def _write_comparison(members: Sequence[Member], unplaced: pd.DataFrame, options: Options) -> None:
    from bioage.chapters.compare.analysis import compare
    from bioage.chapters.compare.estimates import AnalysedCohort
    from bioage.chapters.compare.publish import publish_comparison

    workers = options.workers()
    compared = {
        member.name: AnalysedCohort(
            clocks_of(member.cohort, options.effort, options.cache, workers), member.results
        )
        for member in members
        if member.cohort and member.results
    }
    comparison = compare(compared, published_failures(members), unplaced)
    written = publish_comparison(comparison, options.out, options.formats, options.templates)
    _announce(written, options.out)


def _announce(documents: Sequence[Path], out: Path) -> None:
    for path in documents or [out / "tables"]:
        print(f"Wrote {path}")
