"""The cohort as every later step sees it."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from bioage.reading.notes import Note
from bioage.study.settings import Study


@dataclass(frozen=True)
class FlowStep:
    reason: str
    excluded: int
    remaining: int


@dataclass(frozen=True)
class Cohort:
    """One row for each visit. The three frames share a RangeIndex.

    people: `id` (text), `visit` (1, 2, ... within a person), `age`, `sex` ("female" or "male"),
        `split` ("train" or "test"). Where the study names them, also `exposure` (categorical:
        reference, then the exposed levels; anything else is missing), `dose`, `time` (years),
        `event` (0 or 1), `weight`, `fasting_weight`, `stratum` and `psu`.
    measured: every recognised marker, under its catalogue name and in its catalogue unit.
    columns: the other columns that the study names (diseases, outcomes, covariates, groups,
        matching, exclusions, `by`), under the study's spelling. Numbers and yes/no are floats,
        the rest categorical.
    inputs: the markers that clocks may use, in catalogue order.
    sampling_units: each `stratum` and `psu` in the table before any exclusion, which a
        subpopulation's standard errors need.
    """

    study: Study
    people: pd.DataFrame
    measured: pd.DataFrame
    columns: pd.DataFrame
    inputs: list[str]
    data_hash: str
    notes: list[Note] = field(default_factory=list)
    flow: list[FlowStep] = field(default_factory=list)
    sampling_units: pd.DataFrame | None = None

    def __len__(self) -> int:
        return len(self.people)

    @property
    def features(self) -> pd.DataFrame:
        """All that an age-predicting clock sees: its markers and `male`."""
        return self.measured[self.inputs].assign(male=self.people["sex"].eq("male") * 1.0)

    def keep(self, rows: pd.Series | np.ndarray, reason: str) -> "Cohort":
        """These rows alone, with the others counted in the flow under `reason`."""
        mask = np.asarray(rows, dtype=bool)
        step = FlowStep(reason, excluded=int((~mask).sum()), remaining=int(mask.sum()))
        return replace(
            self,
            people=self.people[mask].reset_index(drop=True),
            measured=self.measured[mask].reset_index(drop=True),
            columns=self.columns[mask].reset_index(drop=True),
            flow=[*self.flow, step],
        )
