"""The regressions of Yang et al., for any clock.

Every model takes biological age itself, as the paper's do. A crude result therefore mostly
reflects age, and every other model compares participants of the same age and sex.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bioage.chapters.health.outcomes import HealthOutcome, health_frame
from bioage.chapters.health.tables import (
    ADJUSTED,
    ASSOCIATIONS,
    BIOLOGICAL_AGE,
    CRUDE,
    UNLIMITED,
)
from bioage.chapters.per_sd import acceleration_sd
from bioage.clocks.labels import WITHOUT
from bioage.clocks.scores import Scores
from bioage.cohort.frames import design_of
from bioage.cohort.model import Cohort
from bioage.stats.describe import weighted_sd
from bioage.stats.design import Design
from bioage.stats.ranks import q_values
from bioage.stats.regression import Family, fit_regression
from bioage.stats.terms import Adjusters, columns_of
from bioage.stats.tidy import Row

_MEASURES = {"linear": "difference", "logistic": "odds_ratio", "poisson": "rate_ratio"}
_FAMILIES: dict[str, Family] = {"continuous": "linear", "count": "poisson"}
_COLUMNS = [
    *ASSOCIATIONS.keys,
    *["estimate", "ci_low", "ci_high", "p", "q", "n", "cases", "coefficient", "se", "z"],
    *["dispersion", "sd", *ASSOCIATIONS.text],
]


def associations(
    cohort: Cohort, scores: Scores, outcomes: Sequence[HealthOutcome], models: Collection[str]
) -> pd.DataFrame:
    """Returns one clock's rows of associations.csv under these models, still without q."""
    clock, design = scores.clock, design_of(cohort)
    frame = health_frame(cohort).assign(**{BIOLOGICAL_AGE: limited_age(scores)})
    frame = frame[frame[BIOLOGICAL_AGE].notna()]
    per, clock_sd = "year" if clock.in_years else "unit", acceleration_sd(cohort, scores)
    rows = []
    for outcome in outcomes:
        sd = _sd(frame, design, outcome.column) if outcome.kind == "body shape" else clock_sd
        circular = bool(clock.markers_among(outcome.ingredients))
        rows += [
            row | {"outcome": outcome.name, "kind": outcome.kind, "circular": circular}
            for row in _every_model(_Regressions(frame, design, outcome, per, sd), scores, models)
        ]
    return pd.DataFrame(rows, columns=_COLUMNS).assign(
        clock=clock.name,
        whole_clock=clock.name.partition(WITHOUT)[0],
        clock_unit="year" if clock.in_years else "sd",
        in_sample=clock.in_sample,
    )


def joined_with_q_values(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Returns one table, with q-values over each clock's tests under each model.

    A clock without some markers counts with the whole clock, and a test on two scales counts once.
    """
    table = pd.concat([table for table in tables if len(table)], ignore_index=True)
    tests = table.groupby([key for key in ASSOCIATIONS.keys if key != "per"], sort=False).ngroup()
    once = table[~tests.duplicated()]
    q = once.groupby(["whole_clock", "model"])["p"].transform(q_values)
    return table.assign(q=q.to_numpy()[tests])


def limited_age(scores: Scores) -> pd.Series:
    """Returns biological age, with its acceleration limited as in every model."""
    return scores.predicted + (scores.acceleration - scores.unlimited)


def _every_model(
    everyone: "_Regressions", scores: Scores, models: Collection[str]
) -> Iterator[Row]:
    outcome = everyone.outcome
    # The nested models share their participants.
    complete = everyone.frame.dropna(subset=columns_of(outcome.models[ADJUSTED]))
    nested = replace(everyone, frame=complete)
    for model, adjust in outcome.models.items():
        if model in models:
            regressions = everyone if model == CRUDE else nested
            yield from (row | {"model": model} for row in regressions.fit(adjust))
    if UNLIMITED in models:
        extreme = complete.assign(**{BIOLOGICAL_AGE: scores.predicted.loc[complete.index]})
        rows = replace(everyone, frame=extreme).fit(outcome.models[ADJUSTED])
        yield from (row | {"model": UNLIMITED} for row in rows)


def _sd(frame: pd.DataFrame, design: Design, column: str) -> float:
    sample = design.sample(frame, [column])
    return weighted_sd(sample.values(column), sample.weights) if sample.n > 1 else np.nan


@dataclass(frozen=True)
class _Regressions:
    """One outcome's regressions among one set of participants.

    per: the clock's own unit. sd: that of the body-shape index, or else of acceleration.
    """

    frame: pd.DataFrame
    design: Design
    outcome: HealthOutcome
    per: str
    sd: float

    def fit(self, adjust: Adjusters) -> Iterator[Row]:
        outcome = self.outcome
        if outcome.kind == "body shape":
            (slope,) = self._fit(BIOLOGICAL_AGE, outcome.column, adjust)
            yield slope | {"term": "continuous", "per": "unit"}
            yield self._per_sd(slope) | {"term": "continuous", "sd_of": outcome.name}
            yield from self._by_group(adjust)
            (trend,) = self._fit(BIOLOGICAL_AGE, f"{outcome.column} rank", adjust)
            yield trend | {"term": "trend", "per": "level"}
            return
        if outcome.has_groups:
            yield from self._by_group(adjust)
        family = _FAMILIES.get(outcome.kind, "logistic")
        (slope,) = self._fit(outcome.column, BIOLOGICAL_AGE, adjust, family)
        yield slope | {"term": BIOLOGICAL_AGE, "per": self.per}
        if adjust:  # An SD is that of acceleration, which means nothing unless age is held equal.
            yield self._per_sd(slope) | {"term": BIOLOGICAL_AGE, "sd_of": "acceleration"}

    def _by_group(self, adjust: Adjusters) -> Iterator[Row]:
        for row in self._fit(BIOLOGICAL_AGE, self.outcome.group_column, adjust):
            yield row | {"term": row["level"] or "groups", "per": "level"}

    def _fit(
        self, response: str, term: str, adjust: Adjusters, family: Family = "linear"
    ) -> list[Row]:
        fit = fit_regression(self.frame, response, term, adjust, self.design, family)
        return [
            row
            | {"measure": _MEASURES[family], "z": row["statistic"]}
            | {"coefficient": row["estimate"] if family == "linear" else np.log(row["estimate"])}
            | {"cases": row["events"] if family == "logistic" else np.nan}
            for row in fit.table().to_dict("records")
        ]

    def _per_sd(self, row: Row) -> Row:
        sd, is_ratio = self.sd, row["measure"] != "difference"
        ends = ("estimate", "ci_low", "ci_high")
        scaled = {name: row[name] ** sd if is_ratio else row[name] * sd for name in ends}
        scaled |= {name: row[name] * sd for name in ("coefficient", "se")}
        return row | scaled | {"per": "sd", "sd": sd}
