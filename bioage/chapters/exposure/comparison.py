"""The people, covariates and design that every analysis of the exposure shares."""

from dataclasses import dataclass, replace

import pandas as pd

from bioage.clocks.clock import log2_ratio
from bioage.clocks.clock_set import Scores
from bioage.cohort.frames import analysis_frame, covariates, design_of
from bioage.cohort.model import Cohort
from bioage.stats.design import Design
from bioage.study.questions import ExposureSettings


@dataclass(frozen=True)
class Comparison:
    """frame: the rows whose exposure is known, under the cohort's index.
    covariates: the study's own names for the columns in `adjust`.
    """

    frame: pd.DataFrame
    covariates: list[str]
    adjust: list[str]
    design: Design

    @classmethod
    def of(cls, cohort: Cohort, exposure: ExposureSettings) -> "Comparison":
        frame = analysis_frame(cohort).dropna(subset="exposure")
        frame = frame.assign(
            age_band=frame["age_band"].cat.remove_unused_categories(),
            sex=frame["sex"].astype("category"),
        )
        # Covariates shared with other chapters may include the exposure itself, or its dose.
        itself = [name for name in (exposure.column, exposure.dose) if name]
        names = [name for name in cohort.study.covariates_for("exposure") if name not in itself]
        return cls(frame, names, covariates(cohort, "exposure", but=itself), design_of(cohort))

    @property
    def reference(self) -> str:
        return self.frame["exposure"].cat.categories[0]

    @property
    def levels(self) -> list[str]:
        """The exposed levels, the headline comparison first."""
        return list(self.frame["exposure"].cat.categories[1:])

    def scored_by(self, clock: Scores) -> "Comparison":
        """With that clock's `predicted`, `acceleration` and `log2_ratio`."""
        frame = self.frame.assign(predicted=clock.predicted, acceleration=clock.acceleration)
        ratio = log2_ratio(frame["predicted"], frame["age"])
        return replace(self, frame=frame.assign(log2_ratio=ratio))

    def among(self, rows: pd.Series) -> "Comparison":
        return replace(self, frame=self.frame[rows.reindex(self.frame.index)])
