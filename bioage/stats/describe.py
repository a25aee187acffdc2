"""Summaries for Table 1, weighted and with standard errors as the design requires."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.terms import levels_of
from bioage.stats.tidy import Row, bounded, critical_value, interval, result

NOBODY = "nobody has a value"


def means(
    frame: pd.DataFrame, columns: Sequence[str], design: Design = INDEPENDENT
) -> pd.DataFrame:
    """Return the mean of each column's known values. Key: `variable`. Extra: `sd`."""
    return pd.DataFrame(
        {"variable": column} | _mean(design.sample(frame, [column]), column) for column in columns
    )


def summary(frame: pd.DataFrame, column: str, design: Design = INDEPENDENT) -> Row:
    """Return `n`, the `mean` and `median` with their intervals, `sd` and the outer quartiles."""
    sample = design.sample(frame, [column])
    mean, median, quartiles = _mean(sample, column), result(0, NOBODY), np.full(2, np.nan)
    if sample.n:
        values = sample.values(column)
        (median,) = _woodruff(sample, values, [0.5])
        quartiles = weighted_quantiles(values, sample.weights, [0.25, 0.75])
    return {
        "n": sample.n,
        "mean": mean["estimate"],
        "mean_low": mean["ci_low"],
        "mean_high": mean["ci_high"],
        "sd": mean["sd"],
        "median": median["estimate"],
        "median_low": median["ci_low"],
        "median_high": median["ci_high"],
        "lower_quartile": quartiles[0],
        "upper_quartile": quartiles[1],
    }


def _mean(sample: Sample, column: str) -> Row:
    if not sample.n:
        return result(0, NOBODY, sd=np.nan)
    values = sample.values(column)
    mean, influence = sample.mean(values)
    row = interval(mean, sample.se(influence), sample.n, sample.df)
    return row | {"sd": weighted_sd(values, sample.weights)}


def proportions(
    frame: pd.DataFrame, columns: Sequence[str], design: Design = INDEPENDENT
) -> pd.DataFrame:
    """Return each level's share of the known values, with a logit interval.

    Key: `variable, level`. `n` is the denominator; the extra `count` is the level's own rows.
    """
    rows = []
    for column in columns:
        sample = design.sample(frame, [column])
        if not sample.n:
            rows.append({"variable": column, "level": ""} | result(0, NOBODY, count=0))
            continue
        codes, levels = levels_of(sample.rows[column])
        for code, level in enumerate(levels):
            share, influence = sample.mean(codes == code)
            row = bounded(share, sample.se(influence), sample.n, sample.df)
            rows.append(
                {"variable": column, "level": level} | row | {"count": (codes == code).sum()}
            )
    return pd.DataFrame(rows)


def quantiles(
    frame: pd.DataFrame,
    columns: Sequence[str],
    design: Design = INDEPENDENT,
    at: Sequence[float] = (0.25, 0.5, 0.75),
) -> pd.DataFrame:
    """Return quantiles with Woodruff's intervals, as in R. Key: `variable, quantile`."""
    rows = []
    for column in columns:
        sample = design.sample(frame, [column])
        found = (
            _woodruff(sample, sample.values(column), at)
            if sample.n
            else [result(0, NOBODY)] * len(at)
        )
        for level, row in zip(at, found, strict=True):
            rows.append({"variable": column, "quantile": level} | row)
    return pd.DataFrame(rows)


def _woodruff(sample: Sample, values: np.ndarray, at: Sequence[float]) -> list[Row]:
    estimates, critical = weighted_quantiles(values, sample.weights, at), critical_value(sample.df)
    below = [sample.mean(values <= estimate) for estimate in estimates]
    ends = [
        share + critical * sample.se(influence) * np.array([-1, 1]) for share, influence in below
    ]
    limits = weighted_quantiles(values, sample.weights, ends)
    return [
        result(sample.n, estimate=found, ci_low=low, ci_high=high, se=(high - low) / (2 * critical))
        for found, (low, high) in zip(estimates, limits, strict=True)
    ]


def weighted_quantiles(values: np.ndarray, weights: np.ndarray, shares: ArrayLike) -> np.ndarray:
    """Return the lowest value with at least each share of the weight at or below it.

    This is the rule of R's `svyquantile`. A share outside 0 to 1 gives NaN.
    """
    shares, order = np.asarray(shares, dtype=float), np.argsort(values)
    below = np.cumsum(weights[order]) / weights.sum()
    places = np.minimum(np.searchsorted(below, shares - 1e-12), len(values) - 1)
    return np.where((shares >= 0) & (shares <= 1), values[order[places]], np.nan)


def weighted_sd(values: np.ndarray, weights: np.ndarray) -> float:
    """Return the standard deviation, as the root of R's `svyvar`, or NaN for a single value."""
    if len(values) < 2:
        return np.nan
    variance = np.average((values - np.average(values, weights=weights)) ** 2, weights=weights)
    return float(np.sqrt(variance * len(values) / (len(values) - 1)))
