"""The cohort as every later step sees it."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from bioage.cohort.endpoint import Endpoint
from bioage.cohort.exposure import Exposure
from bioage.reading.notes import Note
from bioage.study.questions import Variable
from bioage.study.settings import Study

USER_PREFIX = "column: "


def user_column(name: str) -> str:
    """Return the name of a user's column in an analysis frame, which none of ours can have."""
    return f"{USER_PREFIX}{name}"


def weight_column(name: str) -> str:
    """Return the name in `Cohort.people` of a subsample's survey weight."""
    return f"weight: {name}"


@dataclass(frozen=True)
class FlowStep:
    """One step of the participant flow, with the rows that it excluded and left.

    people: how many people had a row excluded.
    """

    reason: str
    excluded: int
    remaining: int
    people: int


@dataclass(frozen=True)
class Cohort:
    """One row for each visit. The three frames share a RangeIndex.

    people: `id` (text), `visit` (1, 2, ... within a person), `age`, `sex` ("female" or "male")
        and `split` ("train" or "test"). Where the study has them, also `family`, `visit_label`,
        `visit_years` (since the person's first visit), `weight`, `fasting_weight`, `stratum`,
        `psu`, and the columns that `exposures`, `endpoints` and `arm` name. Where ids are only
        row numbers, `key` tells people apart by what their rows hold.
    measured: every recognised marker, under its catalogue name and in its catalogue unit.
    columns: the other columns that the study names (diseases, outcomes, covariates, groups,
        subgroups, mixture, scan, matching, exclusions, `by`, a clock's column), under the study's
        spelling. Numbers and yes/no are floats, the rest categorical.
    inputs: the markers that clocks may use, in catalogue order.
    exposures, endpoints: in the study's order, so the first of each is the headline.
    arm: a trial's arm, as a categorical exposure.
    randomised: the arm of each person in a trial's table, before anyone was excluded.
    hidden: the values that `features` leaves out, so that a marker's presence can't tell age.
    excluded: the people whom the study is about, but whose markers kept them out of it.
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
    exposures: list[Exposure] = field(default_factory=list)
    endpoints: list[Endpoint] = field(default_factory=list)
    arm: Exposure | None = None
    randomised: pd.Series | None = None
    variables: dict[str, Variable] = field(default_factory=dict)
    hidden: pd.DataFrame | None = None
    excluded: "Cohort | None" = None

    def __repr__(self) -> str:
        """A summary, so that a notebook shows nobody's row."""
        people = self.people["id"].nunique()
        return f"<Cohort: {people:,} people, {len(self):,} visits, {len(self.inputs)} markers>"

    def __len__(self) -> int:
        return len(self.people)

    @property
    def death(self) -> Endpoint | None:
        """The endpoint that is death from any cause, if the study has it."""
        return next((endpoint for endpoint in self.endpoints if endpoint.is_death), None)

    @property
    def clusters(self) -> pd.Series:
        """Each row's family, or else its person. A cluster shares a split and a fold."""
        return self.people[next(name for name in ("family", "key", "id") if name in self.people)]

    def variable(self, name: str) -> Variable:
        """Return a column's label, unit and definition, by its name in the study or the frame."""
        name = name if name in self.variables else name.removeprefix(USER_PREFIX)
        return self.variables.get(name) or _labelled(self.study.variables.get(name), name)

    @property
    def features(self) -> pd.DataFrame:
        """All that an age-predicting clock sees: its markers and `male`."""
        markers = self.measured[self.inputs]
        if self.hidden is not None:
            markers = markers.mask(self.hidden.reindex(columns=self.inputs, fill_value=False))
        return markers.assign(male=self.people["sex"].eq("male") * 1.0)

    def take(self, positions: np.ndarray) -> "Cohort":
        """Return the rows at these positions, in this order."""

        def rows_of(frame: pd.DataFrame) -> pd.DataFrame:
            return frame.iloc[positions].reset_index(drop=True)

        return replace(
            self,
            people=rows_of(self.people),
            measured=rows_of(self.measured),
            columns=rows_of(self.columns),
            hidden=None if self.hidden is None else rows_of(self.hidden),
        )

    def keep(self, rows: pd.Series | np.ndarray, reason: str) -> "Cohort":
        """Return these rows alone, with the others counted in the flow under `reason`."""
        mask = np.asarray(rows, dtype=bool)
        people = self.people["id"][~mask].nunique()
        step = FlowStep(reason, int((~mask).sum()), int(mask.sum()), people)
        return replace(self.take(np.flatnonzero(mask)), flow=[*self.flow, step])


def _labelled(stated: Variable | None, name: str) -> Variable:
    variable = stated or Variable()
    return variable.model_copy(update={"label": variable.label or name})
