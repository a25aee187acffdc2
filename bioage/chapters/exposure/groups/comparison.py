"""The people, covariates and design that every comparison of an exposure's levels shares."""

from dataclasses import dataclass, replace

import pandas as pd

from bioage.clocks.clock import log2_ratio
from bioage.clocks.scores import Scores
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import Model, analysis_frame, design_of, nested_models
from bioage.cohort.model import Cohort
from bioage.stats.design import Design


@dataclass(frozen=True)
class LevelComparison:
    """frame: the rows whose level is known, with that level as `exposure` and any `dose`.
    model: the last of the study's nested models.
    """

    exposure: Exposure
    frame: pd.DataFrame
    model: Model
    design: Design

    @classmethod
    def of(cls, cohort: Cohort, exposure: Exposure) -> "LevelComparison":
        """The comparison for one categorical exposure, not yet scored by any clock."""
        frame = analysis_frame(cohort).dropna(subset=exposure.column)
        frame = frame.assign(
            exposure=frame[exposure.column],
            age_band=frame["age_band"].cat.remove_unused_categories(),
            sex=frame["sex"].astype("category"),
        )
        if exposure.dose:
            frame["dose"] = frame[exposure.dose]
        model = nested_models(cohort, "exposure", exposure)[-1]
        return cls(exposure, frame, model, design_of(cohort, exposure))

    @property
    def adjust(self) -> list[str]:
        """The columns that adjusted gaps allow for, besides age and sex."""
        return self.model.covariates

    def scored_by(self, scores: Scores) -> "LevelComparison":
        """With that clock's `predicted`, `acceleration` and `log2_ratio`.

        Like acceleration, `predicted` is limited, as equivalent years are a model of it. Accuracy
        and the paper's ratio use the clock's value as it is, which is `uncorrected`.
        """
        limited = scores.predicted + (scores.acceleration - scores.unlimited)
        frame = self.frame.assign(predicted=limited, acceleration=scores.acceleration)
        frame["uncorrected"] = scores.predicted
        frame["log2_ratio"] = log2_ratio(frame["uncorrected"], frame["age"])
        return replace(self, frame=frame)

    def among(self, rows: pd.Series) -> "LevelComparison":
        """Only these of the cohort's rows."""
        return replace(self, frame=self.frame[rows.reindex(self.frame.index)])

    def pair(self, level: str) -> pd.DataFrame:
        """The rows of the reference and of one exposed level."""
        levels = self.frame["exposure"].cat.set_categories([self.exposure.reference, level])
        return self.frame.assign(exposure=levels)[levels.notna()]
