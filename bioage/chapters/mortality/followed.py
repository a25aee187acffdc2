"""The people who were followed for one endpoint, and the models that they are analysed under."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bioage.chapters.mortality.tables import ADJUSTED, AGE_AND_SEX, QUARTILES
from bioage.chapters.per_sd import acceleration_sd
from bioage.clocks.scores import Scores
from bioage.cohort.age_terms import AGE
from bioage.cohort.endpoint import Endpoint
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import analysis_frame, design_of, first_visits, nested_models
from bioage.cohort.model import Cohort
from bioage.stats.age_curve import AgeCurve
from bioage.stats.cox import fit_cox, fit_fine_gray
from bioage.stats.describe import weighted_quantiles
from bioage.stats.design import Design
from bioage.stats.fit import Fit
from bioage.stats.terms import Adjusters, Terms


@dataclass(frozen=True)
class Followed:
    """Each person's first visit, if it has follow-up and a weight, under the cohort's own index.

    Nobody can have died before a later visit, so counting that too would add immortal time.

    models: the covariates of each nested model besides age and sex, by its name in tables.
    """

    cohort: Cohort
    endpoint: Endpoint
    rows: pd.DataFrame
    design: Design
    models: dict[str, list[str]]

    @classmethod
    def of(cls, cohort: Cohort, endpoint: Endpoint, exposure: Exposure | None = None) -> "Followed":
        """Return the people for the clocks' hazard ratios, or for those of `exposure`."""
        first = first_visits(analysis_frame(cohort))
        design = design_of(replace(cohort, people=first), exposure)
        covariates = [model.covariates for model in nested_models(cohort, "mortality", exposure)]
        if exposure is None and (adjusted_for := exposure_adjusted_for(cohort)):
            but_exposure = nested_models(cohort, "mortality", adjusted_for)[-1].covariates
            covariates = [[], [adjusted_for.term, *but_exposure]]
        models = dict(zip(model_names(len(covariates)), covariates, strict=True))
        needed = [
            *("age", endpoint.age or "age", "sex", "split", *design.columns, *covariates[-1]),
            *(*endpoint.since_visit.columns, *endpoint.on_time_scale.columns),
            *([exposure.term, exposure.column] if exposure else []),
        ]
        followed = endpoint.since_visit.sample(first, [], design).rows.index
        rows = first.loc[followed, list(dict.fromkeys(needed))]
        # Every model reads these columns again, which is far quicker for codes than for text.
        texts = [name for name in rows if pd.api.types.is_string_dtype(rows[name].dtype)]
        return cls(cohort, endpoint, rows.astype(dict.fromkeys(texts, "category")), design, models)

    @property
    def last_model(self) -> str:
        """The name of the primary model."""
        return list(self.models)[-1]

    @property
    def has_competing_events(self) -> bool:
        """Whether another event ended anyone's follow-up."""
        competing = self.endpoint.competing
        return competing is not None and bool(self.rows[competing].any())

    def portable(self) -> "Followed":
        """Return the same without the rest of the cohort's data, which a worker doesn't need."""
        nothing = pd.DataFrame()
        return replace(self, cohort=Cohort(self.cohort.study, nothing, nothing, nothing, [], ""))

    def having(self, columns: Sequence[str]) -> "Followed":
        """Return those who have a value in each of these columns."""
        return self.among(self.rows[list(columns)].notna().all(axis=1))

    def among(self, members: pd.Series) -> "Followed":
        """Return those marked by `members`."""
        return self if members.all() else replace(self, rows=self.rows[members])

    def complete(self) -> "Followed":
        """Return those whom every nested model can use."""
        return self.having(self.models[self.last_model])

    def assign(self, **columns: pd.Series | pd.Categorical) -> "Followed":
        """Return the same people with further columns."""
        return replace(self, rows=self.rows.assign(**columns))

    def adjusters(self, model: str) -> Adjusters:
        """Return what a Cox model adjusts for."""
        return ["sex", *self.endpoint.age_terms, *self.models[model]]

    def cox(self, terms: Terms, model: str, further: Adjusters = ()) -> Fit:
        """Return the cause-specific hazard ratios of `terms` under one of the nested models."""
        adjust = [*self.adjusters(model), *further]
        return fit_cox(self.rows, self.endpoint.on_time_scale, terms, adjust, self.design)

    def fine_gray(self, terms: Terms, model: str) -> Fit:
        """Return subdistribution hazard ratios, whose time scale is always time since the visit."""
        adjust: Adjusters = ["sex", AGE, *self.models[model]]
        return fit_fine_gray(self.rows, self.endpoint.since_visit, terms, adjust, self.design)


@dataclass(frozen=True, eq=False)
class Acceleration:
    """One clock's acceleration, without the clock itself, so that it is light to send to a worker.

    limited, unlimited and curve are those of its `Scores`, where the first is `acceleration`.
    """

    clock: str
    in_years: bool
    limited: pd.Series
    unlimited: pd.Series
    curve: AgeCurve
    sd: float

    @classmethod
    def of(cls, cohort: Cohort, scores: Scores) -> "Acceleration":
        """Return the clock's acceleration with the SD that the whole report scales it by."""
        return cls(
            scores.name,
            scores.clock.in_years,
            scores.acceleration,
            scores.unlimited,
            scores.curve,
            acceleration_sd(cohort, scores),
        )

    def added_to(self, followed: Followed) -> Followed:
        """Return those whom the clock scores, with the column `acceleration`."""
        return followed.assign(acceleration=self.limited).having(["acceleration"])

    def in_quartiles(self, followed: Followed) -> Followed:
        """Return the same, with each one's `quartile` among people of the same age and sex.

        Acceleration spreads more at some ages than at others, so the whole cohort's quartiles
        would differ in age, and for that reason alone in their events.
        """
        scored = self.added_to(followed)
        rows = scored.rows
        unlimited = self.unlimited[rows.index]
        percentile = self.curve.percentile(unlimited, rows["age"], rows["sex"])
        weights = scored.design.sample(rows, []).weights
        shares = np.array([0.25, 0.5, 0.75])
        edges = weighted_quantiles(percentile, weights, shares) if len(rows) else shares
        codes = np.searchsorted(edges, percentile)
        return scored.assign(quartile=pd.Categorical.from_codes(codes, pd.Index(QUARTILES)))


def exposure_adjusted_for(cohort: Cohort) -> Exposure | None:
    """Return the first exposure, unless the study lists its models or it is of a subsample."""
    if cohort.study.models or not cohort.exposures or cohort.exposures[0].weight:
        return None
    return cohort.exposures[0]


def model_names(count: int) -> list[str]:
    """Return what tables call Models 1 to `count`."""
    between = [f"model_{number}" for number in range(2, count)]
    return [AGE_AND_SEX, *between, ADJUSTED][:count]
