"""The one curve of biological on chronological age that every visit is set against.

It is fitted to baseline visits alone. A curve through every visit would take up part of a change
that everyone shared, and all of it in a cohort of one age.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from bioage.clocks.scores import Scores
from bioage.stats.design import Design
from bioage.stats.splines import choose_knots
from bioage.stats.terms import Spline, adjuster_columns

NARROWEST_AGES = 2.0  # The SD of ages at baseline, below which they give no slope.
FEWEST_FOR_A_BEND = 200  # People at baseline, and of each sex for a curve of its own.
MOST_BEYOND = 0.1  # The share of visits past the oldest baseline age that a spline may reach for.
_SPLINE_DF = 3


@dataclass(frozen=True, eq=False)
class BaselineCurve:
    """The usual value of one clock at each age and sex.

    shape: "age" means that a year of age is taken to add a year, as baseline can't tell.
    expected: the curve at each of the cohort's rows.
    basis: the curve's columns at those rows.
    influence: each baseline visit's influence on the columns' coefficients.
    """

    shape: Literal["spline", "line", "age"]
    expected: pd.Series
    basis: np.ndarray
    influence: np.ndarray

    @classmethod
    def of(cls, people: pd.DataFrame, scores: Scores, baseline_rows: pd.Index) -> "BaselineCurve":
        """Return the most flexible curve that these baseline visits support."""
        ages, sexes = people["age"][baseline_rows], people["sex"][baseline_rows]
        shape = _shape(ages, people["age"])
        terms: list[str | Spline] = ["sex"]
        if shape != "age":
            knots = choose_knots(ages.to_numpy(float), _SPLINE_DF if shape == "spline" else 1)
            by_sex = shape == "spline" and sexes.value_counts().min() >= FEWEST_FOR_A_BEND
            terms.append(Spline("age", by="sex" if by_sex else None, knots=tuple(knots)))
        offset = people["age"] * (shape == "age" and scores.clock.in_years)
        basis = np.column_stack([np.ones(len(people)), *adjuster_columns(people, terms)])
        # Limited values, so that no handful of people bends the curve.
        limited = scores.predicted - scores.unlimited + scores.acceleration
        values, x = (limited - offset)[baseline_rows].to_numpy(), basis[baseline_rows]
        solver = np.linalg.pinv(x, rtol=1e-10)
        coefficients = solver @ values
        influence = solver.T * (values - x @ coefficients)[:, None]
        return cls(shape, offset + basis @ coefficients, basis, influence)

    def slope_se(self, baseline: pd.DataFrame, later: pd.DataFrame, design: Design) -> float:
        """Return the standard error of the curve's mean yearly rise between people's visits."""
        later = later.dropna(subset="elapsed")
        rises = self.basis[later.index] - self.basis[later["baseline_row"]]
        elapsed = later["elapsed"].to_numpy(float)
        on_slope = self.influence @ (elapsed @ rises) / (elapsed @ elapsed)
        sample = design.sample(baseline[design.columns].assign(on_slope=on_slope), ["on_slope"])
        return sample.se(sample.values("on_slope"))


def _shape(at_baseline: pd.Series, at_any_visit: pd.Series) -> Literal["spline", "line", "age"]:
    if not at_baseline.std() >= NARROWEST_AGES:
        return "age"
    beyond = at_any_visit.gt(at_baseline.max()).mean()
    return "spline" if len(at_baseline) >= FEWEST_FOR_A_BEND and beyond <= MOST_BEYOND else "line"
