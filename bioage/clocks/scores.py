"""One clock's values in one cohort, and the age acceleration that every model uses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock, log2_ratio
from bioage.clocks.folds import TEST
from bioage.cohort.model import Cohort
from bioage.reading.visits import visits_as_given
from bioage.stats.age_curve import AgeCurve

LIMIT_IN_SDS = 5
_SD_PER_MAD = 1.4826  # In a normal distribution.


@dataclass(frozen=True, eq=False)
class Scores:
    """Each series has the cohort's rows, and is missing for people whom the clock can't score.

    Attributes:
        clock: The clock, with the markers that it used here.
        predicted: Its values, from models that never saw the person.
        unlimited: Those, less `curve`. It is for sensitivity analyses and people's own results.
        curve: The usual value at each age and sex.
        by_products: Whatever else its trainer kept.
        unseen: For a clock that scores its own training rows, which rows it never saw.
    """

    clock: Clock
    predicted: pd.Series
    unlimited: pd.Series
    curve: AgeCurve
    by_products: Mapping[str, Any] = field(default_factory=dict)
    unseen: pd.Series | None = None

    @classmethod
    def of(
        cls,
        clock: Clock,
        predicted: np.ndarray | pd.Series,
        people: pd.DataFrame,
        curve_rows: np.ndarray | None = None,
    ) -> "Scores":
        """Return scores with acceleration against a curve fitted to these rows, or to all."""
        values = pd.Series(np.asarray(predicted, dtype=float), people.index)
        values = values.where(np.isfinite(values))
        rows = values.notna() if curve_rows is None else values.notna() & curve_rows
        curve = AgeCurve.fit(values[rows], people["age"][rows], people["sex"][rows])
        residual = curve.acceleration(values, people["age"], people["sex"])
        unseen = people["split"].eq("test") if clock.in_sample else None
        return cls(clock, values, pd.Series(residual, people.index), curve, unseen=unseen)

    def carried_to(self, other: Cohort) -> "Scores":
        """Return another cohort's scores on the same clock, and against the same curve."""
        predicted, people = self.clock.predict(other), other.people
        residual = self.curve.acceleration(predicted, people["age"], people["sex"])
        return Scores(self.clock, predicted, pd.Series(residual, people.index), self.curve)

    @property
    def name(self) -> str:
        """The clock's key in tables."""
        return self.clock.name

    def inputs(self, cohort: Cohort) -> pd.DataFrame:
        """Return what the clock was given of its own cohort, as `Clock.inputs` lays it out."""
        inputs = self.clock.inputs(cohort)
        if self.clock.learns_age:
            inputs[list(self.clock.markers)] = cohort.features[list(self.clock.markers)]
        return inputs

    def score_again(self, inputs: pd.DataFrame) -> np.ndarray:
        """Return the values of some rows of `inputs`, altered, under the cohort's own index.

        A trainer that keeps `fold_scorers` has each row scored by models that never saw it.
        """
        if self.clock.score is None:
            raise ValueError(f"{self.clock.label} can't score altered markers.")
        if "fold_scorers" not in self.by_products:
            return np.asarray(self.clock.score(inputs), dtype=float)
        folds, scorers = self.by_products["fold_scorers"]
        values, fold = np.empty(len(inputs)), folds.fold[inputs.index]
        for number, scorer in (dict(enumerate(scorers)) | {TEST: self.clock.score}).items():
            if (rows := fold == number).any():
                values[rows] = scorer(inputs[rows])
        return values

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The median acceleration, less and plus five robust standard deviations."""
        median = float(self.unlimited.median())
        # An overfitted clock's tiny training errors would put most other rows out of bounds.
        typical = self.unlimited if self.unseen is None else self.unlimited[self.unseen]
        robust_sd = _SD_PER_MAD * float((typical - median).abs().median())
        reach = LIMIT_IN_SDS * robust_sd or np.inf
        return median - reach, median + reach

    @cached_property
    def acceleration(self) -> pd.Series:
        """Acceleration within `limits`, so that no handful of people decides an estimate."""
        return self.unlimited.clip(*self.limits)

    @property
    def limited(self) -> pd.Series:
        """True for each row whose acceleration lay beyond `limits`."""
        return self.unlimited.notna() & self.unlimited.ne(self.acceleration)


def each_persons_ages(cohort: Cohort, clocks: Sequence[Scores]) -> pd.DataFrame:
    """Return each row's values on every clock, the headline first, for the folder private/.

    A person's own acceleration is given whole, without the limit that models apply.
    """
    people, headline = cohort.people, clocks[0]
    ratio = log2_ratio(headline.predicted, people["age"])
    ages = people[["id", "visit", "age", "sex", "split"]].assign(
        visit=visits_as_given(people),
        biological_age=headline.predicted,
        acceleration=headline.unlimited,
        log2_ratio=ratio if headline.clock.in_years else np.nan,
        percentile=headline.curve.percentile(headline.unlimited, people["age"], people["sex"]),
    )
    others: dict[str, pd.Series] = {}
    for scores in clocks:
        if scores.name != headline.name:
            others[scores.name] = scores.predicted
            others[f"{scores.name}_acceleration"] = scores.unlimited
    return ages.assign(**others)


def each_once(clocks: Iterable[Scores | None]) -> list[Scores]:
    """Return these scores in order, without any None and with each clock's only once."""
    return list({scores.name: scores for scores in clocks if scores}.values())
