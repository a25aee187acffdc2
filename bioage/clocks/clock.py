"""What a clock is. All other code asks this description, and never tests a clock's name."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bioage.cohort.model import Cohort
from bioage.stats.age_curve import AgeCurve

if TYPE_CHECKING:
    from bioage.clocks.training import Training
    from bioage.clocks.training_summary import TrainingSummary

# Takes the frame of `Clock.inputs`, and returns a value for each row: NaN where it has none.
Scorer = Callable[[pd.DataFrame], ArrayLike]
# Cross-fits a clock to a cohort. It uses the clock's markers, and no others.
Trainer = Callable[["Training", "Clock"], "Trained"]

OLDEST_POSSIBLE = 125.0  # Nobody is known to have lived past 122.
_LONGEST_LIST = 25  # Of absent markers, in a message.


@dataclass(frozen=True, eq=False)
class Clock:
    """A measure of biological age. It has `score`, `train` or `column`.

    Attributes:
        name: Its key in study files and tables.
        label: What documents call it.
        markers: Those that it uses, by catalogue name. For a clock that is still to be trained,
            none means all of the cohort's inputs.
        score: How to score anyone. A trained clock gains this from its training.
        details: For `predict`, in place of `score`: `biological_age`, `acceleration`,
            `percentile` and whatever else it can say of each person.
        parts: Each marker's part of each person's acceleration, in years.
        train: How to fit it to a cohort, for a clock that is not ready-made.
        column: The table's column that already holds it.
        unit: "years", or "SD" for a score that is not an age.
        takes_age: Whether chronological age is an input. If so, it is never ranked by its error.
        takes_sex: Whether sex is an input.
        trained_on: What it learned from. "health" is likeness to young and healthy people.
        population: Whom it learned from, for a ready-made clock.
        citation: Its key in reports/references.bib.
        fewest_markers: How many of its markers a person needs. None means all of them.
        imputes: Whether it fills in the markers that a person lacks.
        stand_ins: For a marker, another that takes its place in someone who lacks it.
        ages: The youngest and oldest ages, in whole years, at which it can be trusted.
        possible: The lowest and highest score that a living person could have.
        in_sample: Whether it scores the people whom it learned from, to show overfitting.
        systems: A clock for each system of the body, if it has them.
        curve: Its usual value by age and sex among the people whom it learned from, if known.
        training: What a clock that bioage trained remembers about those people.
    """

    name: str
    label: str
    markers: tuple[str, ...] = ()
    score: Scorer | None = field(default=None, repr=False)
    details: Callable[[pd.DataFrame], pd.DataFrame] | None = field(default=None, repr=False)
    parts: Callable[[pd.DataFrame], pd.DataFrame] | None = field(default=None, repr=False)
    train: Trainer | None = field(default=None, repr=False)
    column: str | None = None
    unit: Literal["years", "SD"] = "years"
    takes_age: bool = True
    takes_sex: bool = False
    trained_on: Literal["age", "death", "health", "unknown"] = "unknown"
    population: str | None = None
    citation: str | None = None
    fewest_markers: int | None = None
    imputes: bool = False
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    ages: tuple[float, float] = (18, OLDEST_POSSIBLE)
    possible: tuple[float, float] = (0, OLDEST_POSSIBLE)
    in_sample: bool = False
    systems: tuple["Clock", ...] = field(default=(), repr=False)
    curve: AgeCurve | None = field(default=None, repr=False)
    training: "TrainingSummary | None" = field(default=None, repr=False)

    @property
    def in_years(self) -> bool:
        """Whether its values are ages, so that its gaps are in years."""
        return self.unit == "years"

    @property
    def predicts_age(self) -> bool:
        """Whether it estimates age without being told it, and so can be judged by its error."""
        return self.trained_on == "age" and not self.takes_age

    @property
    def needs_training(self) -> bool:
        """Whether it is fitted to each cohort that it is used in."""
        return self.train is not None

    @property
    def learns_age(self) -> bool:
        """Whether it is trained here to predict age from markers, as the two papers' clocks are."""
        return self.needs_training and self.predicts_age

    @property
    def markers_needed(self) -> int:
        """How many of its markers a person must have."""
        return len(self.markers) if self.fewest_markers is None else self.fewest_markers

    @property
    def sexes(self) -> list[str]:
        """The sexes that it learned from."""
        return self.training.sexes if self.training else ["female", "male"]

    def has_seen(self, cohort: Cohort) -> bool:
        """Return whether it is a saved clock that learned from many of this cohort's people."""
        return not self.needs_training and bool(self.training and self.training.has_seen(cohort))

    def covers_age(self, age: pd.Series) -> pd.Series:
        """Return whether each age, in whole years, is one at which it can be trusted."""
        return age.ge(self.ages[0]) & age.lt(self.ages[1] + 1)

    def has_enough(self, values: pd.DataFrame) -> pd.Series:
        """Return whether each row of these `marker_values` has markers enough for a score."""
        if self.imputes and self.training is not None:
            return self.training.is_complete_enough(values)
        return values.count(axis="columns") >= self.markers_needed

    def marker_values(self, measured: pd.DataFrame) -> pd.DataFrame:
        """Return a column for each of its markers, which is empty for one that wasn't measured."""
        values = measured.reindex(columns=list(self.markers))
        for marker, stand_in in self.stand_ins.items():
            if marker in values and stand_in in measured:
                values[marker] = values[marker].fillna(measured[stand_in])
        return values

    def markers_in(self, measured: pd.DataFrame) -> tuple[str, ...]:
        """Return those of its markers that anyone has."""
        used = [name for name in (*self.markers, *self.stand_ins.values()) if name in measured]
        return self.markers_among([name for name in used if measured[name].notna().any()])

    def markers_among(self, names: Collection[str]) -> tuple[str, ...]:
        """Return those of its markers that are among these, or whose stand-ins are."""
        return tuple(m for m in self.markers if m in names or self.stand_ins.get(m) in names)

    def lacking(self, measured: Collection[str]) -> str:
        """Return a sentence on the markers that it needs beyond these, or nothing if none."""
        absent = [marker for marker in self.markers if marker not in measured]
        present = [marker for marker in self.markers if marker in measured]
        if len(present) >= self.markers_needed:
            return ""
        if len(absent) > _LONGEST_LIST:
            has = f"only {', '.join(present)}" if present else "none"
            return (
                f"{self.label} needs at least {self.markers_needed} of its markers, and the table "
                f"has {has}."
            )
        needed = "all" if self.fewest_markers is None else f"at least {self.fewest_markers}"
        return (
            f"{self.label} needs {needed} of its {len(self.markers)} markers, and the table "
            f"lacks {', '.join(absent)}."
        )

    def inputs(self, cohort: Cohort) -> pd.DataFrame:
        """Return what `score` takes: its markers in catalogue units, `id`, `age` and `sex`."""
        return self.marker_values(cohort.measured).join(cohort.people[["id", "age", "sex"]])

    def can_score(self, cohort: Cohort) -> pd.Series:
        """Return whether each row of a cohort has the markers, and the sex, for a score."""
        has_markers = self.has_enough(self.marker_values(cohort.measured))
        has_sex = cohort.people["sex"].isin(self.sexes)
        return has_markers & has_sex if self.takes_sex else has_markers

    def predict(self, cohort: Cohort) -> pd.Series:
        """Return its value for each row of a cohort that it `can_score`."""
        if self.column is not None:
            return cohort.columns[self.column].astype(float)
        if self.score is None:
            raise ValueError(f"{self.label} can't score other people.")
        inputs = self.inputs(cohort)
        scores = pd.Series(np.asarray(self.score(inputs), float), inputs.index)
        return scores.where(self.can_score(cohort))


@dataclass(frozen=True)
class Trained:
    """What a trainer returns.

    Attributes:
        clock: The clock with the markers that it used, and `score` if it can score other people.
        predicted: A value for each row, from models that never saw that row.
        learned_from: The rows that it learned from, if those aren't all the training rows.
        by_products: Whatever else a chapter needs from the fit.
    """

    clock: Clock
    predicted: np.ndarray
    learned_from: np.ndarray | None = None
    by_products: Mapping[str, object] = field(default_factory=dict)


def log2_ratio(predicted: pd.Series, age: pd.Series) -> pd.Series:
    """Return Mamoshina et al.'s ageing ratio, which is missing unless both ages are positive."""
    return np.log2(predicted.where(predicted > 0) / age.where(age > 0))
