"""The people, covariates and design on which one exposure is set against one clock."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from bioage.clocks.scores import Scores
from bioage.cohort.age_terms import AGE_BY_SEX
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import Model, design_of, nested_models
from bioage.cohort.model import Cohort
from bioage.stats.coding import AmountCoding
from bioage.stats.design import Design, Sample
from bioage.stats.fit import Fit
from bioage.stats.regression import fit_to_sample
from bioage.stats.terms import Adjusters, Terms, columns_of
from bioage.stats.tidy import Row

ACCELERATION, ACCELERATED = "acceleration", "accelerated"
QUARTILE, QUARTILE_NUMBER = "quartile", "quartile number"


@dataclass(frozen=True)
class ExposureData:
    """One exposure's rows, under the cohort's index, with one clock's acceleration.

    candidates: the rows with the exposure, a score and a weight. They may lack covariates.
    coding: a continuous exposure's SD, quartiles and knots. They come from the headline clock's
        complete cases, and so mean the same in every model and under every clock.
    """

    exposure: Exposure
    clock: str
    candidates: pd.DataFrame
    design: Design
    models: Sequence[Model]
    coding: AmountCoding | None

    @classmethod
    def of(
        cls, cohort: Cohort, frame: pd.DataFrame, exposure: Exposure, headline: Scores
    ) -> "ExposureData":
        """Return the data for an exposure. `frame` is the cohort's `analysis_frame`."""
        design, models = design_of(cohort, exposure), nested_models(cohort, "exposure", exposure)
        needed = [*columns_of([AGE_BY_SEX]), exposure.column, exposure.term]
        covariates = [name for name in models[-1].covariates if name not in needed]
        rows = design.sample(frame, needed).rows.join(frame[covariates])
        data = cls(exposure, "", rows.astype({"sex": "category"}), design, models, None)
        if not exposure.is_continuous:
            return data
        coding = AmountCoding.of(data.scored_by(headline).sample, exposure.term, exposure.column)
        groups = {QUARTILE: coding.quartiles(rows), QUARTILE_NUMBER: coding.trend(rows)}
        return replace(data, candidates=data.candidates.assign(**groups), coding=coding)

    def scored_by(self, scores: Scores) -> "ExposureData":
        """Return these data with a clock's acceleration, and without those it can't score."""
        rows = self.candidates.assign(**{ACCELERATION: scores.acceleration})
        rows = rows.dropna(subset=ACCELERATION)
        rows = rows.assign(**{ACCELERATED: rows[ACCELERATION].gt(0).astype(float)})
        return replace(self, clock=scores.name, candidates=rows)

    def among(self, rows: pd.Series) -> "ExposureData":
        """Return the subpopulation for which `rows`, under the cohort's index, is true."""
        return replace(self, candidates=self.candidates[rows.loc[self.candidates.index]])

    def with_columns(self, columns: dict[str, pd.Series]) -> "ExposureData":
        """Return these data with further columns. Rows that lack them are no longer complete."""
        return replace(self, candidates=self.candidates.assign(**columns))

    def without_covariates(self, names: Iterable[str]) -> "ExposureData":
        """Return these data with some of the study's columns taken out of every model."""
        left_out = set(names)
        models = [
            replace(model, names=tuple(name for name in model.names if name not in left_out))
            for model in self.models
        ]
        unused = set(self.models[-1].covariates) - set(models[-1].covariates)
        return replace(self, models=models, candidates=self.candidates.drop(columns=list(unused)))

    @cached_property
    def sample(self) -> Sample:
        """The complete cases, which every nested model uses."""
        return self.design.sample(self.candidates, self.candidates.columns)

    @property
    def key(self) -> Row:
        """What tells these results from others in a table."""
        return {"exposure": self.exposure.name, "clock": self.clock}

    @property
    def counts(self) -> Row:
        """The visits and people among the complete cases."""
        return {"n": self.sample.n, "n_people": self.sample.people()}

    def fit(
        self,
        terms: Terms,
        model: Model | None = None,
        also: Adjusters = (),
        odds: bool = False,
    ) -> Fit:
        """Return a model of acceleration, or of the `odds` that it is above zero.

        It adjusts for age, sex, `also` and the covariates of `model`, by default the last.
        """
        adjust = [AGE_BY_SEX, *(model or self.models[-1]).covariates, *also]
        if odds:
            return fit_to_sample(self.sample, ACCELERATED, terms, adjust, "logistic")
        return fit_to_sample(self.sample, ACCELERATION, terms, adjust)


def narrowest_design(frame: pd.DataFrame, designs: Iterable[Design]) -> Design:
    """Return the design of the smallest subsample, whose weights suit an analysis of them all."""
    return min(designs, key=lambda design: design.sample(frame, []).n)
