"""The report's associations, computed the same way in either cohort."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from bioage.chapters.exposure.gaps import gap_table
from bioage.chapters.health.associations import Subject, associations, with_q_values
from bioage.chapters.health.outcomes import health_frame, targets_of
from bioage.chapters.mortality.hazards import hazard_ratios
from bioage.cohort.frames import analysis_frame, covariates, design_of
from bioage.cohort.model import Cohort

# A clock in the development cohort, then in the external one.
Pair = tuple[Subject, Subject]
Analysis = Callable[[Cohort, Sequence[Subject]], pd.DataFrame]


@dataclass(frozen=True)
class Cohorts:
    home: Cohort
    external: Cohort

    def run(self, analysis: Analysis, pairs: Sequence[Pair]) -> pd.DataFrame:
        """Each cohort under its own study file's covariates and design."""
        at_home = [clock for clock, _ in pairs if clock.predicted.count()]
        abroad = [clock for _, clock in pairs]
        return by_cohort(
            {"home": analysis(self.home, at_home), "external": analysis(self.external, abroad)}
        )


def by_cohort(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    filled = {name: table for name, table in tables.items() if len(table)}
    return pd.concat(filled, names=["cohort"]).reset_index(level=0).reset_index(drop=True)


def health(cohort: Cohort, clocks: Sequence[Subject]) -> pd.DataFrame:
    frame, design, targets = health_frame(cohort), design_of(cohort), targets_of(cohort)
    if not targets:
        return pd.DataFrame()
    return with_q_values([associations(frame, design, c, targets, ["adjusted"]) for c in clocks])


def gaps(cohort: Cohort, clocks: Sequence[Subject]) -> pd.DataFrame:
    frame, design = analysis_frame(cohort), design_of(cohort)
    tables = []
    for clock in clocks:
        scored = frame.assign(predicted=clock.predicted, acceleration=clock.acceleration)
        table = gap_table(scored, covariates(cohort, "exposure"), design, measures=["gap_years"])
        table.insert(0, "clock", clock.name)
        tables.append(table.drop(columns=["sex", "age_band", "risk_group", "p_constant"]))
    return pd.concat(tables, ignore_index=True)


def hazards(cohort: Cohort, clocks: Sequence[Subject]) -> pd.DataFrame:
    if cohort.study.survival is None:
        return pd.DataFrame()
    return hazard_ratios(cohort, {clock.name: clock.acceleration for clock in clocks})
