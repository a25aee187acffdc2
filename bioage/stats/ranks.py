"""Rank tests, correlations and q-values. None is weighted, and all assume one row a person."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bioage.stats.design import INDEPENDENT
from bioage.stats.groups import subgroups
from bioage.stats.tidy import FEWEST_PEOPLE, Row, bounded, result, wald


def mann_whitney(
    frame: pd.DataFrame,
    value: str,
    group: str,
    level: Any,
    reference: Any,
    by: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Return R's `wilcox.test` of `value` where `group` is `level` against where it is `reference`.

    `estimate` is the rank-biserial correlation, positive if `level` is higher, and `statistic`
    is W. Key: `by`. Extras: `n_exposed, n_reference`. Fewer than five in a group gives no test.
    """
    values = frame[value].to_numpy(float)
    first, second = (
        frame[group].isin([name]).to_numpy() & np.isfinite(values) for name in (level, reference)
    )
    return pd.DataFrame(
        key | _rank_sum(values[member & first], values[member & second])
        for key, member in subgroups(frame, by)
    )


def _rank_sum(x: np.ndarray, y: np.ndarray) -> Row:
    n, counts = len(x) + len(y), {"n_exposed": len(x), "n_reference": len(y)}
    if min(len(x), len(y)) < FEWEST_PEOPLE:
        return result(n, "too few people") | counts
    distinct = len(np.unique(np.r_[x, y]))
    if distinct == 1:
        return result(n, "every value is the same") | counts
    from scipy import stats

    exact = max(len(x), len(y)) < 50 and distinct == n
    test = stats.mannwhitneyu(x, y, method="exact" if exact else "asymptotic")
    above, se = delong(x, y)
    effect = bounded(2 * above - 1, 2 * se, n, low=-1)
    return effect | {"statistic": test.statistic, "p": test.pvalue} | counts


def share_below(
    values: np.ndarray, others: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """Return the share of `others` below each value, with ties counting half."""
    order = np.argsort(others)
    running = np.r_[0, np.cumsum(np.ones(len(others)) if weights is None else weights[order])]
    left, right = (np.searchsorted(others[order], values, side) for side in ("left", "right"))
    return (running[left] + running[right]) / (2 * running[-1])


def delong(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Return the chance that an x exceeds a y, and DeLong's standard error."""
    of_x, of_y = share_below(x, y), share_below(y, x)
    return of_x.mean(), np.sqrt(of_x.var(ddof=1) / len(x) + of_y.var(ddof=1) / len(y))


def pearson(frame: pd.DataFrame, columns: Sequence[str], against: str) -> pd.DataFrame:
    """Return R's `cor.test` of each column with `against`, pairwise complete. Key: `variable`."""
    return _correlations(frame, columns, against, robust=False)


def bicor(frame: pd.DataFrame, columns: Sequence[str], against: str) -> pd.DataFrame:
    """Return WGCNA's biweight midcorrelation, with Pearson's test. Key: `variable`."""
    return _correlations(frame, columns, against, robust=True)


def _correlations(
    frame: pd.DataFrame, columns: Sequence[str], against: str, robust: bool
) -> pd.DataFrame:
    rows = []
    for column in columns:
        sample = INDEPENDENT.sample(frame, [column, against])
        x, y, n = sample.values(column), sample.values(against), sample.n
        if n < FEWEST_PEOPLE:
            row = result(n, "too few people")
        elif np.ptp(x) == 0 or np.ptp(y) == 0:
            row = result(n, "every value is the same")
        else:
            r = float(np.clip(_unit_vector(x, robust) @ _unit_vector(y, robust), -1, 1))
            test = wald(r, max(np.sqrt((1 - r**2) / (n - 2)), 1e-100), n, n - 2)
            row = bounded(r, (1 - r**2) / np.sqrt(n - 3), n, low=-1)
            row.update(statistic=test["statistic"], p=test["p"])
        rows.append({"variable": column} | row)
    return pd.DataFrame(rows)


def _unit_vector(values: np.ndarray, robust: bool) -> np.ndarray:
    centred = values - np.median(values)
    spread = np.median(np.abs(centred))
    if robust and spread > 0:
        centred *= np.maximum(1 - (centred / (9 * spread)) ** 2, 0) ** 2
    else:
        centred = values - values.mean()
    return centred / np.linalg.norm(centred)


def q_values(p: ArrayLike) -> np.ndarray:
    """Return one family's Benjamini-Hochberg q-values. A NaN stays so, and is no test."""
    from statsmodels.stats.multitest import fdrcorrection

    q = np.array(p, dtype=float)
    known = ~np.isnan(q)
    if known.any():
        q[known] = fdrcorrection(q[known])[1]
    return q
