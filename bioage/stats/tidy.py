"""The shape of every result: key columns, then `COLUMNS`, then any extras.

Intervals are 95% and tests two-sided. A ratio's `se` is that of its logarithm. `n` counts rows.
`note` is "" unless there is something to say; where `estimate` is NaN it says why.
"""

from typing import Any

import numpy as np

Row = dict[str, Any]
COLUMNS = ["estimate", "ci_low", "ci_high", "se", "statistic", "p", "n", "note"]
FEWEST_PEOPLE = 5
SIGNIFICANCE = 0.05  # A p-value or q-value below this counts as a finding.


class NotEstimable(Exception):
    """Why the data give no number. Public functions turn it into a `note`."""


def result(n: int, note: str = "", **values: Any) -> Row:
    """Return a row that has NaN in each of `COLUMNS` that is not given."""
    return dict.fromkeys(COLUMNS, np.nan) | {"n": int(n), "note": note} | values


def critical_value(df: float = np.inf) -> float:
    """Return how many standard errors a 95% interval reaches."""
    from scipy import special

    return float(special.ndtri(0.975) if np.isinf(df) else special.stdtrit(df, 0.975))


def interval(estimate: float, se: float, n: int, df: float = np.inf, note: str = "") -> Row:
    """Return an estimate with its interval, and no test."""
    reach = critical_value(df) * se
    return result(
        n, note, estimate=estimate, ci_low=estimate - reach, ci_high=estimate + reach, se=se
    )


def wald(
    estimate: float, se: float, n: int, df: float = np.inf, note: str = "", null: float = 0.0
) -> Row:
    """Return an interval with a t-test, or a z-test when `df` is infinite."""
    from scipy import special

    statistic = (estimate - null) / se if se > 0 else np.nan
    tail = special.ndtr(-abs(statistic)) if np.isinf(df) else special.stdtr(df, -abs(statistic))
    return interval(estimate, se, n, df, note) | {"statistic": statistic, "p": 2 * tail}


def bounded(
    estimate: float, se: float, n: int, df: float = np.inf, low: float = 0.0, high: float = 1.0
) -> Row:
    """Return an interval on the logit scale, which for a correlation is Fisher's z."""
    from scipy import special

    share = (estimate - low) / (high - low)
    if not 1e-12 < share < 1 - 1e-12:
        return result(n, "no interval, as the estimate is at its limit", estimate=estimate)
    reach = critical_value(df) * se / ((high - low) * share * (1 - share))
    ends = low + (high - low) * special.expit(special.logit(share) + np.array([-reach, reach]))
    return result(n, estimate=estimate, ci_low=ends[0], ci_high=ends[1], se=se)


def exponentiated(row: Row) -> Row:
    """Return a logarithm's row as a ratio's. `se` stays that of the logarithm."""
    with np.errstate(over="ignore"):
        return row | {name: np.exp(row[name]) for name in ("estimate", "ci_low", "ci_high")}


def joint_wald(values: np.ndarray, covariance: np.ndarray, n: int, df: float) -> Row:
    """Return the test that all `values` are zero: F, or chi-squared when `df` is infinite."""
    from scipy import special

    count = len(values)
    scale = np.sqrt(np.diag(covariance))
    if not (scale > 0).all():
        return result(n, "nothing varies, so there is no test")
    correlation = covariance / np.outer(scale, scale)
    if np.linalg.matrix_rank(correlation, tol=1e-11) < count:
        return result(n, "too few sampling units for a joint test")
    squared = (values / scale) @ np.linalg.solve(correlation, values / scale)
    if np.isinf(df):
        return result(n, statistic=squared, p=special.chdtrc(count, squared))
    return result(n, statistic=squared / count, p=special.fdtrc(count, df, squared / count))


def notes(*parts: str) -> str:
    """Return several notes as one."""
    return "; ".join(part for part in parts if part)


def as_columns(name: str, row: Row) -> Row:
    """Return a result's estimate and interval under the keys NAME, NAME_low and NAME_high."""
    return {name: row["estimate"], f"{name}_low": row["ci_low"], f"{name}_high": row["ci_high"]}
