"""Which markers a column was computed from, as its values show, whatever it is called."""

from itertools import pairwise

import numpy as np
import pandas as pd

ROWS_EXAMINED = 1000
FEWEST_ROWS = 20
ROWS_FOR_EACH_TERM = 10
MOST_TERMS = 6
MOST_GROUPS = 5  # A column of so few numbers is taken for groups.
# A formula leaves only rounding unexplained. No measurement follows a few markers this closely.
MOST_UNEXPLAINED = 0.01
LEAST_GAIN = 0.2  # A term belongs if it explains this share of what the others leave.
KNOWN_IN = 0.98  # An ingredient is known almost wherever its product is.


def markers_behind(values: pd.Series, measured: pd.DataFrame) -> tuple[str, ...]:
    """Return the markers that determine a column, or none.

    This finds a marker under another name or unit, groups cut from one marker, and sums, products
    and ratios of a few, such as the triglyceride-glucose index. It does not find a score of points.
    """
    known = np.flatnonzero(values.notna())
    rows = known[:: len(known) // ROWS_EXAMINED + 1]
    if len(rows) < FEWEST_ROWS:
        return ()
    markers = measured.iloc[rows].dropna(axis="columns", thresh=int(KNOWN_IN * len(rows)))
    values = values.iloc[rows]
    if not pd.api.types.is_numeric_dtype(values) or values.nunique() <= MOST_GROUPS:
        return tuple(name for name in markers if _is_cut_from(values, markers[name]))
    complete = markers.notna().all(axis="columns").to_numpy()
    if markers.empty or complete.sum() < FEWEST_ROWS:
        return ()
    terms, places = _with_logarithms(markers.to_numpy(float)[complete])
    targets, _ = _with_logarithms(values.to_numpy(float)[complete, None])
    left, chosen = min((_formula(target, terms) for target in targets.T), default=(1, []))
    return tuple(markers.columns[np.unique(places[chosen])]) if left < MOST_UNEXPLAINED else ()


def _is_cut_from(groups: pd.Series, marker: pd.Series) -> bool:
    """Whether the groups, of which two are large enough to rule out chance, never overlap in it."""
    ranges = marker.groupby(groups, observed=True).agg(["min", "max", "count"]).dropna()
    ends = sorted(zip(ranges["min"], ranges["max"], strict=True))
    are_apart = all(lower[1] < upper[0] for lower, upper in pairwise(ends))
    return are_apart and ranges["count"].ge(FEWEST_ROWS).sum() > 1


def _with_logarithms(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns that vary and the positive ones' logarithms, standardised, and their places."""
    varied = np.flatnonzero(np.ptp(columns, axis=0) > 0)
    positive = varied[columns[:, varied].min(axis=0) > 0]
    both = np.hstack([columns[:, varied], np.log(columns[:, positive])])
    return (both - both.mean(axis=0)) / both.std(axis=0), np.r_[varied, positive]


def _formula(target: np.ndarray, terms: np.ndarray) -> tuple[float, list[int]]:
    """The share of the target that stepwise regression leaves unexplained, and its terms."""

    def left_by(chosen: list[int]) -> float:
        fitted = terms[:, chosen] @ np.linalg.lstsq(terms[:, chosen], target)[0]
        return max(float(np.mean((target - fitted) ** 2)), 1e-12)

    chosen: list[int] = []
    residual, others = target, terms
    for _ in range(min(MOST_TERMS, len(target) // ROWS_FOR_EACH_TERM, terms.shape[1])):
        sizes = np.maximum(np.einsum("ij,ij->j", others, others), 1e-6)
        gains = (residual @ others) ** 2 / sizes
        best = int(gains.argmax())
        if gains[best] <= LEAST_GAIN / 2 * (residual @ residual):
            break
        chosen.append(best)
        direction = others[:, best] / np.sqrt(sizes[best])
        residual = residual - direction * (direction @ residual)
        others = others - np.outer(direction, direction @ others)
    # An early term may only have stood in for those that came after it.
    for term in list(chosen):
        rest = [other for other in chosen if other != term]
        if left_by(chosen) > (1 - LEAST_GAIN) * left_by(rest):
            chosen = rest
    return left_by(chosen), chosen
