"""When a study's finished results can be used again: all that they depend on, as a cache key."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bioage.cohort.model import Cohort
from bioage.documents.project import BUILT_IN
from bioage.running.cache import Cache
from bioage.running.environment import PACKAGE, keras_backend, library_versions
from bioage.study.settings import DocumentSettings, Study

# The settings that only the documents read.
WORDING = DocumentSettings.model_fields.keys() - {"simulated", "smallest_group"}


def without_wording(cohort: Cohort) -> Cohort:
    """Return the cohort with its title, authors and the like at their defaults.

    Chapters analyse this one, so no table can depend on a setting that the key leaves out.
    """
    defaults = {name: Study.model_fields[name].get_default() for name in WORDING}
    return _with_settings(cohort, defaults)


def results_key(cache: Cache, cohort: Cohort, chapters: Sequence[str] | None, effort: str) -> str:
    """Return a key that changes with the data, the settings, saved clocks, code and libraries."""
    from bioage.chapters.external.people import read_second_table

    study = cohort.study
    cohorts = [without_wording(cohort)]
    if study.external and (not chapters or "external" in chapters):
        cohorts.append(read_second_table(cohort))
    named = [Path(name) for name in [study.clock, *(study.clocks or [])] if isinstance(name, str)]
    # A chapter words its needs and cautions as it runs, and some become a table's labels.
    messages = sorted(BUILT_IN.glob("reports/chapters/*/messages.md"))
    return cache.key(
        [_without_folders(each) for each in cohorts],
        sorted(chapters or []),
        effort,
        [file.read_bytes() for file in [*named, *messages] if file.is_file()],
        library_versions(),
        keras_backend(),
        code=[PACKAGE],
    )


def _without_folders(cohort: Cohort) -> Cohort:
    """What the files hold is in the key, so a study that has moved is the same study."""
    study = cohort.study
    external = study.external and Path(study.external.name)
    return _with_settings(cohort, {"data": Path(study.data.name), "external": external})


def _with_settings(cohort: Cohort, settings: dict) -> Cohort:
    excluded = None if cohort.excluded is None else _with_settings(cohort.excluded, settings)
    return replace(cohort, study=cohort.study.model_copy(update=settings), excluded=excluded)
