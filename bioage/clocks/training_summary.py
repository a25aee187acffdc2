"""What a clock remembers about the people it learned from: summaries, never a row."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from bioage.cohort.model import Cohort
from bioage.reading.catalogue import catalogue
from bioage.study.base import Settings

# A marker's trained range runs between the means of its few lowest and few highest values, so that
# nobody's own can be worked back, and reaches a share of that span further.
_FEW, _MARGIN = 5, 0.25
# Two studies of one table may differ in a few people, and so in a few of the ends of those ranges.
_SIZE_TOLERANCE, _SHARE_OF_ENDS = 0.02, 0.9


class MarkerSummary(Settings):
    """A marker's unit, and the values that the clock can be trusted with."""

    name: str
    unit: str
    trained_range: tuple[float, float]
    expected: bool  # Whether most people had it, so that lacking it counts against a row.


class Accuracy(Settings):
    """The clock's errors against age in one split."""

    split: str
    n: int
    mae: float | None
    rmse: float | None
    r2: float | None
    r: float | None


class TrainingSummary(Settings):
    """Whom a clock learned from, on which markers, and how well."""

    title: str
    simulated: bool
    effort: str
    people: int
    ages: tuple[float, float]
    sexes: list[str]
    markers: list[MarkerSummary]
    most_missing: float
    accuracy: list[Accuracy]

    def is_complete_enough(self, values: pd.DataFrame) -> pd.Series:
        """Return whether each row has as many of the usual markers as training rows had to."""
        expected = [m.name for m in self.markers if m.expected and m.name in values]
        missing = values[expected or list(values)].isna().mean(axis="columns")
        return (missing <= self.most_missing) & (missing < 1)

    def has_seen(self, cohort: Cohort) -> bool:
        """Return whether these summaries are of this cohort's training rows."""
        rows = cohort.people["split"].isin(["train"])
        people = cohort.people[rows]
        is_as_large = math.isclose(self.people, people["id"].nunique(), rel_tol=_SIZE_TOLERANCE)
        if not is_as_large or self.ages != _age_range(people):
            return False
        same_ends = [
            np.equal(known.trained_range, _marker(known.name, values[rows]).trained_range)
            for known in self.markers
            if (values := cohort.measured.get(known.name)) is not None
        ]
        return bool(np.sum(same_ends) >= _SHARE_OF_ENDS * 2 * len(self.markers))


def describe_training(
    cohort: Cohort, markers: Sequence[str], predicted: np.ndarray, learned: np.ndarray, effort: str
) -> TrainingSummary:
    """Return a summary of the rows that a clock of these markers `learned` from."""
    people = cohort.people[learned]
    return TrainingSummary(
        title=cohort.study.title,
        simulated=cohort.study.simulated,
        effort=effort,
        people=people["id"].nunique(),
        ages=_age_range(people),
        sexes=sorted(people["sex"].unique()),
        markers=[_marker(name, cohort.measured[name][learned]) for name in markers],
        most_missing=cohort.study.eligibility.person_missing,
        accuracy=_accuracy(cohort.people.assign(predicted=predicted), learned),
    )


def _age_range(people: pd.DataFrame) -> tuple[float, float]:
    return np.floor(people["age"].min()), np.floor(people["age"].max())


def _marker(name: str, values: pd.Series) -> MarkerSummary:
    known = catalogue().markers.get(name)
    low, high = np.nan_to_num([values.nsmallest(_FEW).mean(), values.nlargest(_FEW).mean()])
    if low > 0:  # On the log scale, where the long upper tails of blood tests are tame.
        stretch = (high / low) ** _MARGIN
        low, high = low / stretch, high * stretch
    else:
        low, high = low - _MARGIN * (high - low), high + (high - low)
    return MarkerSummary(
        name=name,
        unit=known.unit if known else "",
        trained_range=(_rounded(low, np.floor), _rounded(high, np.ceil)),
        expected=values.notna().mean() >= 0.5,
    )


def _rounded(value: float, direction: np.ufunc) -> float:
    step = 10 ** (np.floor(np.log10(abs(value) or 1)) - 1)
    return float(f"{direction(value / step) * step:.3g}")


def _accuracy(people: pd.DataFrame, learned: np.ndarray) -> list[Accuracy]:
    from bioage.stats.accuracy import age_accuracy

    rows = []
    for split, members in (("cv", learned), ("test", people["split"].eq("test"))):
        errors = age_accuracy(people[members], "predicted", age="age")
        found = errors.set_index("measure")["estimate"]
        errors = found[["mae", "rmse", "r2", "r"]].astype(object).where(found.notna(), None)
        rows.append(Accuracy(split=split, n=members.sum(), **errors))
    return rows
