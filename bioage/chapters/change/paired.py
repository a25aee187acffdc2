"""Each later visit beside the person's baseline, on the markers that the two share."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from bioage.chapters.change.baseline_curve import BaselineCurve
from bioage.chapters.change.schedule import VisitSchedule
from bioage.clocks.scores import Scores
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import analysis_frame, design_of, first_visits
from bioage.cohort.model import Cohort
from bioage.stats.design import Design


@dataclass(frozen=True, eq=False)
class Paired:
    """One clock's changes. Both frames keep the cohort's own index.

    baseline: each person's baseline visit, with its `acceleration`.
    later: a row for each later visit, whose cohort columns are those of the *baseline* visit. It
        adds `baseline_row`, `elapsed` (years), `occasion`, acceleration `before` and `after` on
        the shared markers, their difference `change`, `unlimited_change`, and `rise` (the change
        in biological age itself).
    """

    cohort: Cohort
    scores: Scores
    curve: BaselineCurve
    baseline: pd.DataFrame
    later: pd.DataFrame

    @classmethod
    def of(cls, cohort: Cohort, scores: Scores, schedule: VisitSchedule) -> "Paired":
        """Return the changes from a trial's baseline, or else from the first visit with a score."""
        scored = analysis_frame(cohort).astype({"sex": "category"})[scores.predicted.notna()]
        baseline = (
            scored[schedule.is_baseline[scored.index]] if cohort.arm else first_visits(scored)
        )
        position = pd.Index(baseline["id"]).get_indexer(pd.Index(scored["id"]))
        # Position -1, for someone without a baseline, picks the infinity.
        is_later = scored["visit"] > np.append(baseline["visit"], np.inf)[position]
        later = baseline.iloc[position[is_later]].reset_index(names="baseline_row")
        later = later.set_axis(scored.index[is_later])
        rows, baseline_rows = later.index, pd.Index(later["baseline_row"])

        before, after = _on_shared_markers(cohort, scores, baseline_rows, rows)
        curve = BaselineCurve.of(cohort.people, scores, baseline.index)
        expected = curve.expected
        unlimited = scores.predicted - expected
        limits = replace(scores, unlimited=unlimited).limits
        start, end = before - expected[baseline_rows].to_numpy(), after - expected[rows].to_numpy()
        later = later.assign(
            visit=cohort.people["visit"],
            elapsed=schedule.years[rows] - schedule.years[baseline_rows].to_numpy(),
            occasion=schedule.occasion,
            before=start.clip(*limits),
            after=end.clip(*limits),
            unlimited_before=start,
            unlimited_change=end - start,
        )
        change = later["after"] - later["before"]
        later = later.assign(change=change, rise=change + (after - end) - (before - start))
        baseline = baseline.assign(acceleration=unlimited.clip(*limits))
        return cls(cohort, scores, curve, baseline, later.dropna(subset="change"))

    @cached_property
    def second_visits(self) -> pd.DataFrame:
        """Each person's earliest row of `later`."""
        return first_visits(self.later)

    @property
    def people_limited(self) -> int:
        """How many people had a change that the limits on acceleration altered."""
        later = self.later
        return later["id"][~np.isclose(later["change"], later["unlimited_change"])].nunique()

    def design(self, exposure: Exposure | None = None) -> Design:
        """Return the design of an analysis that has one row for each person."""
        return design_of(replace(self.cohort, people=self.baseline), exposure)

    def shared_markers(self, later: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the clock's inputs at baseline and at these later visits, where both have them."""
        return _shared_inputs(
            self.cohort, self.scores, pd.Index(later["baseline_row"]), later.index
        )


def _shared_inputs(
    cohort: Cohort, scores: Scores, baseline_rows: pd.Index, rows: pd.Index
) -> tuple[pd.DataFrame, pd.DataFrame]:
    inputs, markers = scores.inputs(cohort), list(scores.clock.markers)
    before, after = inputs.loc[baseline_rows], inputs.loc[rows]
    unshared = before[markers].isna().to_numpy() | after[markers].isna().to_numpy()
    for visit in (before, after):
        visit[markers] = visit[markers].mask(unshared)
    return before, after


def _on_shared_markers(
    cohort: Cohort, scores: Scores, baseline_rows: pd.Index, rows: pd.Index
) -> tuple[np.ndarray, np.ndarray]:
    """Both visits' values. Where they differ in their markers, both are scored again."""
    clock = scores.clock
    values = [scores.predicted[each].to_numpy(copy=True) for each in (baseline_rows, rows)]
    measured = scores.inputs(cohort)[list(clock.markers)].notna().to_numpy()
    differs = (measured[baseline_rows] != measured[rows]).any(axis=1)
    if differs.any():
        shared = (measured[baseline_rows] & measured[rows]).sum(axis=1)
        has_enough = shared[differs] >= clock.markers_needed
        visits = _shared_inputs(cohort, scores, baseline_rows[differs], rows[differs])
        for found, inputs in zip(values, visits, strict=True):
            found[differs] = np.where(has_enough, scores.score_again(inputs), np.nan)
    return values[0], values[1]
