"""What a study produces."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from bioage.study.settings import Study


@dataclass
class ChapterResult:
    """Everything here may be published: nothing in it is about one person.

    tables: tidy frames, by a name that is unique in the report. Figures are drawn from these alone.
    facts: what ran and with which settings, for the prose and the methods section.
    needs: for each analysis that could not run, one sentence on what it lacks.
    cautions: sentences for the first page on what to be careful of in this cohort.
    """

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    needs: dict[str, str] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)


@dataclass
class Results:
    """chapters: those asked for, in order. One that could not run has only `needs[its name]`.
    ages: the one table about individuals.
    run: versions, data hash, settings and seconds for each step.
    """

    study: Study
    chapters: dict[str, ChapterResult]
    ages: pd.DataFrame
    run: dict[str, Any]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            name: table
            for chapter in self.chapters.values()
            for name, table in chapter.tables.items()
        }


@dataclass(frozen=True)
class Comparison:
    """Several cohorts, fit to publish. studies: by cohort. failures: a cohort, and a cause."""

    studies: dict[str, Study]
    tables: dict[str, pd.DataFrame]
    failures: list[tuple[str, str]]
