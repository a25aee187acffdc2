"""Divides an exposure's gap among a clock's markers, as in Gelbach's decomposition.

The clock is approximated by a sum of curves, one for each marker and sex. A marker's part is the
gap in its own curve, under the model of `gap_years`. That model is linear in its outcome, so the
parts and a remainder (interactions, and whatever else the curves miss) add up to the gap exactly.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg

from bioage.stats.compared import Compared
from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.fit import invert
from bioage.stats.model_matrix import model_matrix
from bioage.stats.splines import choose_knots, natural_basis
from bioage.stats.terms import (
    Adjusters,
    columns_of,
    labels_of,
    levels_of,
)
from bioage.stats.tidy import NotEstimable, Row, critical_value, result, wald
from bioage.stats.unequal_weights import Levers

REMAINDER, TOTAL = "remainder", "total"
CURVE_DF = 4
# Markers that determine one another (haemoglobin, MCV, MCHC and red cells) would otherwise get
# huge parts of opposite sign. What this shrinks away goes to the remainder.
RIDGE = 0.01


def gap_by_marker(
    frame: pd.DataFrame,
    compared: Compared,
    markers: pd.DataFrame,
    predicted: str,
    acceleration: str,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
) -> pd.DataFrame:
    """Return each marker's part of the gap, then `remainder` and `total`.

    `markers` has the rows of `frame`.
    Errors count the uncertainty of the curves as well as of the gaps in them. Key: `level,
    marker`. Extras: `share` of the total, with Fieller's interval `share_low, share_high`, where
    the total is clearly not zero; `r2`, how much of the predictions' variance the curves explain.
    """
    rows = []
    for level, pair in compared.pairs(
        frame, [predicted, acceleration, *columns_of(adjust)], design
    ):
        sample = Sample(pair, design)
        try:
            inputs = markers.iloc[pair.index]
            parts = _parts(sample, compared, inputs, predicted, acceleration, adjust)
        except NotEstimable as why:
            parts = {TOTAL: result(sample.n, str(why))}
        rows += [{"level": level, "marker": name} | row for name, row in parts.items()]
    table = pd.DataFrame(rows)
    extras = [name for name in ("share", "share_low", "share_high", "r2") if name not in table]
    return table.assign(**dict.fromkeys(extras, np.nan))


class _GapModel:
    """The regression of `gap_years`, for many outcomes at once."""

    def __init__(self, sample: Sample, compared: Compared, adjust: Adjusters) -> None:
        (label,) = labels_of(sample.rows, [compared.exposure])
        matrix = model_matrix(sample, [label], [compared.age_by_sex, *adjust])
        if matrix.refused:
            raise NotEstimable(matrix.refused[label])
        self.x, column = matrix.x, matrix.position[label]
        self._solver = invert(matrix.gram) @ (self.x.T * matrix.weights)
        # An outcome's gap is `lever @ outcome`.
        self.lever = self._solver[column] / matrix.scale[column]
        self.df = sample.residual_df(self.x.shape[1])[0] if sample.design.is_survey else sample.df
        self.df = Levers.of(sample, matrix).allowance({label: 1}, self.df).df
        self._inflation = np.ones(sample.n)
        if sample.design.is_independent:  # HC3, as for the gap itself.
            self._inflation /= np.maximum(1 - np.einsum("ij,ji->i", self.x, self._solver), 1e-7)

    def influence(self, outcomes: np.ndarray) -> np.ndarray:
        residuals = outcomes - self.x @ (self._solver @ outcomes)
        return (self.lever * self._inflation)[:, None] * residuals


@dataclass
class _Curves:
    """values, influence: rows by markers. The second is on each part, through the fitted curves."""

    values: np.ndarray
    influence: np.ndarray
    residual: np.ndarray


def _parts(
    sample: Sample,
    compared: Compared,
    markers: pd.DataFrame,
    predicted: str,
    acceleration: str,
    adjust: Adjusters,
) -> dict[str, Row]:
    model = _GapModel(sample, compared, adjust)
    clock, total = sample.values(predicted), sample.values(acceleration)
    exposed, sex = compared.is_exposed(sample.rows), levels_of(sample.rows[compared.sex])[0]
    inputs = markers.to_numpy(float)
    values, through_curves = np.zeros((2, *inputs.shape))
    residual = np.zeros(sample.n)
    for of_sex in (sex == code for code in np.unique(sex)):
        curves = _fit_curves(inputs[of_sex], clock[of_sex], model.lever[of_sex])
        values[of_sex], through_curves[of_sex] = curves.values, curves.influence
        residual[of_sex] = curves.residual

    outcomes = np.column_stack([values, total - values.sum(axis=1), total])
    influence = model.influence(outcomes)
    influence[:, :-1] += np.column_stack([through_curves, -through_curves.sum(axis=1)])
    gaps, covariance = model.lever @ outcomes, sample.covariance(influence)
    df = min(model.df, sample.people(exposed) - 1, sample.people(~exposed) - 1)
    r2 = 1 - residual.var() / clock.var() if clock.var() > 0 else np.nan
    return {
        name: wald(gaps[j], np.sqrt(covariance[j, j]), sample.n, df)
        | _share(gaps[[j, -1]], covariance[np.ix_([j, -1], [j, -1])], df)
        | {"r2": r2}
        for j, name in enumerate([*markers, REMAINDER, TOTAL])
    }


def _fit_curves(inputs: np.ndarray, clock: np.ndarray, lever: np.ndarray) -> _Curves:
    blocks = [_basis(values) for values in inputs.T]
    # Like the clock, the curves see neither age nor the exposure.
    x = np.column_stack(blocks)
    owner = linalg.block_diag(*(np.ones((block.shape[1], 1)) for block in blocks))
    bread = invert(x.T @ x + RIDGE * len(x) * np.eye(x.shape[1]))
    coefficients = bread @ (x.T @ (clock - clock.mean()))
    residual = clock - clock.mean() - x @ coefficients
    influence = residual[:, None] * (x @ (bread @ (owner * (lever @ x)[:, None])))
    return _Curves(
        x @ (owner * coefficients[:, None]), influence - influence.mean(axis=0), residual
    )


def _basis(values: np.ndarray) -> np.ndarray:
    """A spline that is flat beyond the 0.5th and 99.5th percentiles, and a term for missing."""
    known = np.isfinite(values)
    if not known.any():
        return np.empty((len(values), 0))
    low, middle, high = np.quantile(values[known], [0.005, 0.5, 0.995])
    filled = np.where(known, np.clip(values, low, high), middle)
    spline = natural_basis(filled, choose_knots(filled[known], CURVE_DF))
    return _whitened(np.column_stack([spline, ~known]))


def _whitened(columns: np.ndarray) -> np.ndarray:
    """Uncorrelated columns of unit variance and the same span, so that the ridge is even."""
    centred = columns - columns.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred / len(centred))
    keep = variances > 1e-10
    return centred @ (directions[:, keep] / np.sqrt(variances[keep]))


def _share(gaps: np.ndarray, covariance: np.ndarray, df: float) -> Row:
    (part, total), spread = gaps, critical_value(df) ** 2 * covariance
    a, b, c = total**2 - spread[1, 1], part * total - spread[0, 1], part**2 - spread[0, 0]
    if not a > 0:
        return {}
    reach = np.sqrt(max(b**2 - a * c, 0))
    return {"share": part / total, "share_low": (b - reach) / a, "share_high": (b + reach) / a}
