"""The clocks in both cohorts. No clock, imputer or curve against age is fitted to the second."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import pandas as pd

from bioage.chapters.external.people import FEWEST_PEOPLE
from bioage.chapters.external.tables import EXTERNAL, HOME
from bioage.clocks import mortality
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.scores import Scores, each_once
from bioage.cohort.model import Cohort


@dataclass(frozen=True)
class Side:
    """One of the two cohorts, and its scores on each clock. The headline is the first."""

    name: str
    cohort: Cohort
    scores: list[Scores]


@dataclass(frozen=True)
class TwoCohorts:
    """The development cohort's clocks, and the second cohort."""

    clocks: ClockSet
    external: Cohort

    def sides(self, at_home: Iterable[Scores]) -> tuple[Side, Side]:
        """Return both cohorts, with those of these clocks that can score the second."""
        pairs = [(scores, scores.carried_to(self.external)) for scores in at_home]
        ids = self.external.people["id"]
        pairs = [
            pair for pair in pairs if ids[pair[1].predicted.notna()].nunique() >= FEWEST_PEOPLE
        ]
        return (
            Side(HOME, self.clocks.cohort, [home for home, _ in pairs]),
            Side(EXTERNAL, self.external, [abroad for _, abroad in pairs]),
        )


def every_clock(clocks: ClockSet) -> list[Scores]:
    """Return the study's clocks, one trained on death, and the mortality clock if others train."""
    found = clocks.reported
    if clocks.headline_clock.needs_training and not mortality.obstacle(clocks.cohort):
        found.append(clocks.get(mortality.MORTALITY))
    return each_once(found)


def in_each(sides: Iterable[Side], analysis: Callable[[Side], pd.DataFrame]) -> pd.DataFrame:
    """Return an analysis's rows in each cohort, under the key `cohort`."""
    tables = {side.name: table for side in sides if len(table := analysis(side))}
    if not tables:
        return pd.DataFrame()
    return pd.concat(tables, names=["cohort"]).reset_index(level=0).reset_index(drop=True)
