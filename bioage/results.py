"""What a study produces."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from bioage.chapter import Chapter, ChapterResult
from bioage.cohort.endpoint import Endpoint
from bioage.cohort.exposure import Exposure
from bioage.study.questions import Variable
from bioage.study.settings import Study


@dataclass(frozen=True)
class ReportedClock:
    """What a document may say of a clock: `Clock`'s description, without its model.

    trained_here: whether it was fitted to this cohort.
    is_column: whether its values came with the table.
    details: its trainer's settings, for its methods in reports/clocks/NAME.md.
    """

    name: str
    label: str
    unit: str = "years"
    markers: tuple[str, ...] = ()
    takes_age: bool = True
    trained_on: str = "unknown"
    population: str | None = None
    citation: str | None = None
    trained_here: bool = False
    is_column: bool = False
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Results:
    """Only `ages` and `private` are about individuals.

    chapters: those asked for, in order. One that could not run has only `needs[its name]`.
    ages: each visit's value on each clock.
    run: versions, data hash, settings and seconds for each step.
    outline: every chapter that there is, whether or not it ran.
    clocks: the headline, then those beside it.
    variables: the label, unit and definition of the study's columns.
    private: further tables about individuals, by name.
    """

    study: Study
    chapters: dict[str, ChapterResult]
    ages: pd.DataFrame = field(default_factory=pd.DataFrame)
    run: dict[str, Any] = field(default_factory=dict)
    outline: Mapping[str, Chapter] = field(default_factory=dict)
    clocks: list[ReportedClock] = field(default_factory=list)
    exposures: list[Exposure] = field(default_factory=list)
    endpoints: list[Endpoint] = field(default_factory=list)
    arm: Exposure | None = None
    variables: Mapping[str, Variable] = field(default_factory=dict)
    private: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every chapter's tables, by name."""
        return {
            name: table
            for chapter in self.chapters.values()
            for name, table in chapter.tables.items()
        }

    @property
    def public(self) -> "Results":
        """The results without anything about individuals, so that no template can print it."""
        return replace(self, ages=self.ages.iloc[:0], private={})

    @property
    def headline(self) -> ReportedClock:
        """The clock that leads every chapter."""
        return self.clocks[0]

    @property
    def needs(self) -> list[str]:
        """What each chapter or analysis that could not run would need."""
        found = (need for chapter in self.chapters.values() for need in chapter.needs.values())
        return list(dict.fromkeys(found))

    @property
    def cautions(self) -> list[str]:
        """What to be careful of in this cohort."""
        found = (caution for chapter in self.chapters.values() for caution in chapter.cautions)
        return list(dict.fromkeys(found))

    def clock(self, name: str) -> ReportedClock:
        """One of `clocks`, by name."""
        return {clock.name: clock for clock in self.clocks}[name]

    def ran(self, what: str) -> bool:
        """Whether "CHAPTER" or "CHAPTER.ANALYSIS" has results. A misspelt name is an error."""
        chapter, _, analysis = what.partition(".")
        if chapter not in self.outline:
            raise KeyError(f"There is no chapter named {chapter!r}.")
        if analysis and analysis not in self.outline[chapter].analyses:
            raise KeyError(f"The {chapter} chapter declares no analysis named {analysis!r}.")
        if chapter not in self.chapters:
            return False
        result = self.chapters[chapter]
        return not {chapter, analysis} & {*result.needs, *result.skipped}

    def __repr__(self) -> str:
        ran = ", ".join(name for name in self.chapters if self.ran(name)) or "none"
        clocks = ", ".join(clock.name for clock in self.clocks)
        return f"<Results: {len(self.tables)} tables; chapters: {ran}; clocks: {clocks}>"
