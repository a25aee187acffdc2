"""A trained clock, which scores new people and flags those it can't vouch for."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import joblib
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bioage.clocks.clock import log2_ratio
from bioage.clocks.phenoage import phenoage, phenoage_inputs
from bioage.clocks.training_summary import TrainingSummary
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.stats.age_curve import AgeCurve

if TYPE_CHECKING:
    from bioage.clocks.stack import FrozenStack

_BLOCK = 8192
_PHENOAGE_AGES = (20, 84)  # Those of NHANES III's adults, on whom it was fitted.


@dataclass
class Clock:
    training: TrainingSummary
    stack: "FrozenStack"
    curve: AgeCurve

    @property
    def markers(self) -> list[str]:
        return [marker.name for marker in self.training.markers]

    def predicted_ages(self, cohort: Cohort, threads: int = 1) -> np.ndarray:
        """For every row, flagged or not. Markers that the cohort lacks are imputed."""
        male = cohort.people["sex"].eq("male").fillna(False)
        inputs = cohort.measured.reindex(columns=self.markers).assign(male=male).to_numpy(float)
        blocks = [inputs[start : start + _BLOCK] for start in range(0, len(inputs), _BLOCK)]
        with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(self.stack.predict, blocks)))

    def flags(self, cohort: Cohort) -> pd.Series:
        """Why each row's score can't be trusted. Empty for the rest."""
        training, people = self.training, cohort.people
        values = cohort.measured.reindex(columns=self.markers)
        expected = [marker.name for marker in training.markers if marker.expected] or self.markers
        missing = values[expected].isna().mean(axis=1)
        reasons = {
            "too few markers": (missing > training.most_missing) | (missing == 1),
            "sex missing or not in the training data": ~people["sex"].isin(training.sexes),
            **_age_flags(people["age"], training.ages),
        }
        for marker in training.markers:
            low, high = marker.trained_range
            outside = (values[marker.name] < low) | (values[marker.name] > high)
            reasons[f"{marker.name} outside the training range"] = outside
        return _joined(reasons | _impossible(values))

    def score(self, cohort: Cohort) -> pd.DataFrame:
        """A flagged row has no score. Where it has markers enough, `flagged_age` is a guess.

        `attrs["notes"]` says what was converted, blanked or lacking in the table.
        """
        absent = [name for name in self.markers if name not in cohort.measured]
        if absent == self.markers:
            raise BioageError(
                f"{cohort.study.data.name} has none of this clock's markers: "
                f"{', '.join(self.markers)}."
            )
        people, flag = cohort.people, self.flags(cohort)
        predicted = pd.Series(self.predicted_ages(cohort, joblib.cpu_count()))
        trusted = predicted.where(flag == "")
        acceleration = self.curve.acceleration(trusted, people["age"], people["sex"])
        notes = [f"Not in the table, so imputed: {', '.join(absent)}"] if absent else []
        notes += ["This clock was trained on simulated people"] if self.training.simulated else []
        return _scored(cohort, trusted, acceleration, notes).assign(
            percentile=self.curve.percentile(acceleration, people["age"], people["sex"]),
            markers_missing=cohort.measured.reindex(columns=self.markers).isna().sum(axis=1),
            flag=flag,
            flagged_age=predicted.where((flag != "") & ~flag.str.contains("too few|sex missing")),
        )


def score_phenoage(cohort: Cohort) -> pd.DataFrame:
    """Acceleration needs a population to compare with, so PhenoAge gives only `age_gap`."""
    people, inputs = cohort.people, phenoage_inputs(cohort.measured)
    known = set(cohort.measured.rename(columns={"fasting_glucose": "glucose"}))
    if absent := [name for name in inputs if name not in known]:
        raise BioageError(
            f"{cohort.study.data.name}: PhenoAge needs all of its nine markers, and the table "
            f"lacks {', '.join(absent)}."
        )
    reasons = {f"{name} missing": inputs[name].isna() for name in inputs}
    reasons["crp is zero"] = inputs["crp"] <= 0
    flag = _joined(reasons | _impossible(inputs) | _age_flags(people["age"], _PHENOAGE_AGES))
    ages = phenoage(cohort.measured, people["age"])
    trusted = ages.where(flag == "")
    return _scored(cohort, trusted, np.nan, []).assign(
        phenoage=trusted,
        age_gap=trusted - people["age"],
        flag=flag,
        flagged_age=ages.where(flag != ""),
    )


def _scored(
    cohort: Cohort, predicted: pd.Series, acceleration: np.ndarray | float, notes: list[str]
) -> pd.DataFrame:
    scores = cohort.people[["id", "visit", "age", "sex"]].assign(
        biological_age=predicted,
        acceleration=acceleration,
        log2_ratio=log2_ratio(predicted, cohort.people["age"]),
    )
    scores.attrs["notes"] = notes + [
        f"{note.column or 'Table'}: {note.count:,} {note.kind} ({note.detail.rstrip('.')})"
        for note in cohort.notes
        if note.kind != "unused"
    ]
    return scores


def _impossible(values: pd.DataFrame) -> dict[str, pd.Series]:
    known = catalogue().markers
    return {
        f"{name} impossible": values[name].notna() & ~values[name].between(*limits)
        for name in values
        if name in known and (limits := known[name].possible)
    }


def _age_flags(age: pd.Series, trained: tuple[float, float]) -> dict[str, pd.Series]:
    outside = (age < trained[0]) | (age >= trained[1] + 1)
    return {"age missing": age.isna(), "age outside the training range": outside}


def _joined(reasons: dict[str, pd.Series]) -> pd.Series:
    flags = np.full(len(next(iter(reasons.values()))), "", dtype=object)
    for reason, rows in reasons.items():
        flags[rows.to_numpy(dtype=bool)] += f"; {reason}"
    return pd.Series(flags, dtype="str").str.removeprefix("; ")
