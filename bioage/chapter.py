"""What a chapter is, and what it returns. docs/extending.md shows how to add one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

if TYPE_CHECKING:
    from bioage.clocks.scores import Scores
    from bioage.cohort.model import Cohort
    from bioage.tables.shape import ResultTable


def _needs_nothing(cohort: "Cohort") -> None:
    return None


def _always(cohort: "Cohort") -> bool:
    return True


@dataclass(frozen=True)
class Chapter:
    """One question of the report. Its words are in reports/chapters/NAME/.

    package: the `__name__` of its folder, whose last part is the chapter's name.
    tables: the shape of every table that it may return.
    needs: gives a message on what a cohort lacks for it, or None. It fits nothing.
    analyses: the names of the parts that can be left out on their own.
    trains: whether it is about trained models, and so runs unasked only if the headline is one.
    checklist: the numbers of the items that it answers, for each file in reports/checklists/.
    asked: whether a study asks its question. If not, it is neither run nor mentioned, unless it
        is named in `--chapters`; `needs` then says what is lacking.
    """

    package: str
    tables: Sequence["ResultTable"]
    needs: Callable[["Cohort"], str | None] = _needs_nothing
    analyses: Sequence[str] = ()
    trains: bool = False
    checklist: Mapping[str, Sequence[int]] = field(default_factory=dict)
    asked: Callable[["Cohort"], bool] = _always

    @property
    def name(self) -> str:
        """What `--chapters` and the templates call it."""
        return self.package.rpartition(".")[2]

    def module(self, job: Literal["analysis", "figures", "findings"]) -> ModuleType:
        """One of its modules. Each is imported on use, so that rendering loads no learner."""
        return import_module(f"{self.package}.{job}")


@dataclass
class ChapterResult:
    """What one chapter found. Only `scores` and `private` are about individuals.

    tables: tidy frames, by their declared names. Figures and sentences are made from these.
    facts: what ran and with which settings. They are not protected, so they hold no counts.
    needs: a message on what is lacking, under the name of each analysis that could not run, or
        under the chapter's own name if none could.
    skipped: the analyses that the study doesn't ask for, of which nothing need be said.
    cautions: messages for the summary on what to be careful of in this cohort.
    scores: further clocks that the chapter trained, for private/ages.csv.
    private: further tables for private/, by name.
    """

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    needs: dict[str, str] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    scores: list["Scores"] = field(default_factory=list)
    private: dict[str, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def joined(cls, parts: Sequence["ChapterResult"]) -> "ChapterResult":
        """The parts of a chapter as one result. Tables of the same name are stacked."""
        whole = cls()
        for part in parts:
            for name, table in part.tables.items():
                if name in whole.tables:
                    table = pd.concat([whole.tables[name], table], ignore_index=True)
                whole.tables[name] = table
            whole.facts |= part.facts
            whole.needs |= part.needs
            whole.cautions += part.cautions
            whole.skipped += part.skipped
            whole.scores += part.scores
            whole.private |= part.private
        return whole
