"""One linear model for each of many exposures, each on its own complete cases.

Estimates and errors are those of `regress`, a column at a time. They come quickly because the
adjusters are shared: their cross-products are worked out once and corrected for each column's
missing rows, and the columns are then freed of them a block at a time (Frisch-Waugh-Lovell).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from scipy import linalg

from bioage.stats.describe import weighted_sd
from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.model_matrix import independent_columns, weighted_gram
from bioage.stats.regression import corrected_scores, fit_regression
from bioage.stats.splines import choose_knots
from bioage.stats.terms import Adjusters, Spline, adjuster_columns, columns_of
from bioage.stats.tidy import FEWEST_PEOPLE, NotEstimable, Row, notes, result, wald
from bioage.stats.unequal_weights import ENOUGH_EFFECTIVE_DF, allowance, effective_df

# A scan reads far into the tails of its tests, which a handful of people can't support.
FEWEST_DIFFERING = 20
_COLUMNS_IN_BLOCK = 32
# A share of a column's squares under the first is rounding error, and one over the second is real.
_ROUNDING, _REAL = 1e-12, 1e-7


def scan(
    frame: pd.DataFrame,
    outcome: str,
    columns: Sequence[str],
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    fewest: int = FEWEST_DIFFERING,
    design_df: bool = False,
) -> pd.DataFrame:
    """Return the difference in `outcome` for one unit of each numeric column. Key: `term`.

    A column is tested if at least `fewest` people differ from its median. Splines' knots are set
    once, among all who have the outcome and the adjusters. Extras: `n_people`, the weighted `sd`
    of the column among its complete cases, and whether it is `two_valued`.

    As in R, each coefficient costs a survey's tests one degree of freedom. With `design_df` none
    does, which is R's `df.resid = degf(design)`.
    """
    frame = frame.reset_index(drop=True)
    sample = design.sample(frame, [outcome, *columns_of(adjust)])
    positions, rows = sample.rows.index.to_numpy(), []
    model = _SharedModel(sample, outcome, adjust, fewest, design_df)
    for start in range(0, len(columns), _COLUMNS_IN_BLOCK):
        block = columns[start : start + _COLUMNS_IN_BLOCK]
        rows += model.fit(np.array([frame[name].to_numpy(float)[positions] for name in block]))
    return pd.DataFrame({"term": name} | row for name, row in zip(columns, rows, strict=True))


@dataclass(frozen=True)
class _Cases:
    """One column's complete cases, and the adjusters among them.

    root: its product with its own transpose inverts the adjusters' cross-products. It has a
        column for each adjuster that these rows can tell apart.
    smallest: the smallest eigenvalue of those cross-products that isn't rounding error.
    leverage: gives each row's leverage in a model of the adjusters alone.
    """

    present: np.ndarray
    n: int
    people: int
    units: int
    df: int
    root: np.ndarray
    smallest: float
    leverage: Callable[[], np.ndarray]


class _SharedModel:
    """The outcome and the adjusters, in a basis whose weighted cross-products are the identity."""

    def __init__(
        self, sample: Sample, outcome: str, adjust: Adjusters, fewest: int, design_df: bool
    ) -> None:
        self.sample, self.outcome, self.fewest, self.design_df = sample, outcome, fewest, design_df
        self.adjust = [_with_knots(item, sample) for item in adjust]
        self.y, self.basis = sample.values(outcome), np.zeros((sample.n, 0))
        try:
            if sample.n:
                self.basis = _orthonormal_basis(sample, self.adjust)
        except NotEstimable:
            pass  # No column is then fitted in a block, and `regress` gives each the reason.
        self.leverage = sample.weights * np.einsum("ij,ij->i", self.basis, self.basis)

    def fit(self, values: np.ndarray) -> list[Row]:
        """Return a result for each row of `values`, which holds one exposure."""
        present = np.isfinite(values)
        distinct = {mask.tobytes(): mask for mask in present}
        known = {key: self._cases(mask) for key, mask in distinct.items()}
        cases = [known[mask.tobytes()] for mask in present]
        x = np.where(present, values, 0)
        freed_x = self._freed(x, present, cases)
        freed_y = self._freed(present * self.y, present, cases)
        return [self._result(*each) for each in zip(x, freed_x, freed_y, cases, strict=True)]

    def _cases(self, present: np.ndarray) -> _Cases:
        sample, basis, absent = self.sample, self.basis, np.flatnonzero(~present)
        if 2 * len(absent) < sample.n:
            gram = np.eye(basis.shape[1]) - weighted_gram(basis[absent], sample.weights[absent])
        else:
            gram = weighted_gram(basis[present], sample.weights[present])
        eigenvalues, vectors = np.linalg.eigh(gram)
        real = eigenvalues > _ROUNDING
        root = vectors[:, real] / np.sqrt(eigenvalues[real])

        @cache
        def leverage() -> np.ndarray:
            rotated = basis @ root
            return present * sample.weights * np.einsum("ij,ij->i", rotated, rotated)

        n, smallest = sample.n - len(absent), eigenvalues[real].min(initial=1) * real.any()
        units, df = sample.units_and_df(present)
        return _Cases(present, n, sample.people(present), units, df, root, smallest, leverage)

    def _freed(self, values: np.ndarray, present: np.ndarray, cases: list[_Cases]) -> np.ndarray:
        """Each row of `values`, less its regression on the adjusters among its own cases."""
        products = (values * self.sample.weights) @ self.basis
        slopes = [each.root @ (row @ each.root) for row, each in zip(products, cases, strict=True)]
        return (values - np.array(slopes) @ self.basis.T) * present

    def _result(
        self, x: np.ndarray, freed_x: np.ndarray, freed_y: np.ndarray, cases: _Cases
    ) -> Row:
        sample, values = self.sample, x[cases.present]
        extras = {"n_people": cases.people, "sd": np.nan, "two_valued": False}
        if not cases.n:
            return result(0, "nobody has it together with the model's other values") | extras
        median = np.partition(values, cases.n // 2)[cases.n // 2]
        if sample.people(cases.present & (x != median)) < self.fewest:
            return result(cases.n, "it is constant, or too few participants differ") | extras
        extras["sd"] = weighted_sd(values, sample.weights[cases.present])
        extras["two_valued"] = bool(((values == values.min()) | (values == values.max())).all())
        try:
            row = self._from_residuals(x, freed_x, freed_y, cases)
        except NotEstimable as why:
            row = result(cases.n, str(why))
        return (row or self._alone(np.where(cases.present, x, np.nan))) | extras

    def _from_residuals(
        self, x: np.ndarray, freed_x: np.ndarray, freed_y: np.ndarray, cases: _Cases
    ) -> Row | None:
        """None if people are few or columns nearly redundant, which `regress` has the rules for."""
        sample, design, weights = self.sample, self.sample.design, self.sample.weights
        parameters, weighted = cases.root.shape[1] + 1, weights * freed_x
        spread = weighted @ freed_x
        if (
            cases.smallest < _REAL
            or cases.df < 1
            or cases.people < parameters + 2 * FEWEST_PEOPLE
            or spread < _REAL * (weights * x) @ x
        ):
            return None
        lever = weighted / spread
        slope = lever @ freed_y
        residuals, own_leverage = freed_y - slope * freed_x, lever * freed_x
        if residuals @ residuals <= _ROUNDING * (self.y @ self.y):
            return None

        def leverage() -> np.ndarray:
            return cases.leverage() + own_leverage

        influence = corrected_scores(lever * residuals, design, cases.n, parameters, leverage)
        df: float
        df, note = cases.df, ""
        if design.is_independent:
            se, df = np.sqrt(influence @ influence), cases.n - parameters
        elif design.is_survey:
            charged = 1 if self.design_df else parameters
            se, (df, note) = sample.se(influence), sample.residual_df(charged, cases.df)
        else:
            # Outside a survey, a cluster with no complete case isn't counted as having been drawn.
            se = sample.se(influence) * np.sqrt((1 - 1 / sample.units) / (1 - 1 / cases.units))
        enough, widened = min(df, ENOUGH_EFFECTIVE_DF), ""
        if sample.has_unequal_weights:
            # An upper bound on leverage is quick, and mostly shows that no allowance is needed.
            most_leverage = self.leverage / cases.smallest + own_leverage
            if effective_df(sample, lever, most_leverage, None) < enough:
                df, widened = allowance(sample, lever, leverage(), df, among=cases.present)
        elif (effective := effective_df(sample, lever, own_leverage, None)) < enough:
            # `regress` makes no such allowance. A few extreme values matter little at p = 0.05,
            # but they double a scan's false discoveries.
            df, widened = effective, "widened, as few people carry the estimate"
        return wald(slope, se, cases.n, df, notes(note, widened))

    def _alone(self, values: np.ndarray) -> Row:
        term = f"{max(self.sample.rows.columns, key=len)} scanned"  # No other column has this name.
        rows = self.sample.rows.assign(**{term: values})
        return fit_regression(rows, self.outcome, term, self.adjust, self.sample.design).contrast(
            [1]
        )


def _with_knots(item: str | Spline, sample: Sample) -> str | Spline:
    if not isinstance(item, Spline) or item.knots:
        return item
    return replace(item, knots=tuple(choose_knots(sample.values(item.column), item.df)))


def _orthonormal_basis(sample: Sample, adjust: Adjusters) -> np.ndarray:
    basis = np.array([np.ones(sample.n), *adjuster_columns(sample.rows, adjust)], dtype=float).T
    basis = basis[:, independent_columns(weighted_gram(basis, sample.weights))]
    for _ in range(2):  # The second pass recovers the digits that the first loses.
        root = linalg.cholesky(weighted_gram(basis, sample.weights))
        basis = basis @ linalg.solve_triangular(root, np.eye(len(root)))
    return basis
