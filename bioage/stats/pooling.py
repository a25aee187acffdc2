"""Random-effects pooling of cohorts' estimates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from bioage.stats.groups import subgroups
from bioage.stats.tidy import Row, exponentiated, result, wald


def pool(results: pd.DataFrame, by: str | Sequence[str] = (), ratio: bool = False) -> pd.DataFrame:
    """Return the pool of rows with `estimate, se, n`, one a cohort, skipping any without a number.

    With `ratio`, estimates are ratios and `se` is that of their logarithm, as `regress` gives.
    This is metafor's `rma(method = "PM", test = "adhoc")`: Paule-Mandel, with a Hartung-Knapp
    error that is never below the usual one. Key: `by`, in the combinations that occur.
    Extras: `cohorts, tau2`, `i2` (0 to 1) and `p_heterogeneity` (Cochran's Q).
    """
    estimate, se = results["estimate"].to_numpy(float), results["se"].to_numpy(float)
    estimate = np.log(estimate) if ratio else estimate
    known = np.isfinite(estimate) & np.isfinite(se) & (se > 0)
    rows = []
    for key, member in subgroups(results, by):
        if member.any():
            used = member & known
            row = _random_effects(estimate[used], se[used] ** 2, results["n"][used].sum())
            rows.append(key | (exponentiated(row) if ratio else row))
    return pd.DataFrame(rows)


def _random_effects(y: np.ndarray, variance: np.ndarray, n: int) -> Row:
    df = len(y) - 1
    if df < 1:
        blanks = dict.fromkeys(["tau2", "i2", "p_heterogeneity"], np.nan)
        return result(n, "fewer than two cohorts have an estimate", cohorts=len(y), **blanks)

    from statsmodels.stats.meta_analysis import combine_effects

    # A stricter tolerance lets rounding carry statsmodels' search past the root, and it then
    # reports no heterogeneity at all.
    with np.errstate(invalid="ignore", divide="ignore"):  # Identical estimates have no I² there.
        pooled = combine_effects(y, variance, "pm", atol=1e-6)
    fixed = 1 / variance
    typical = df * fixed.sum() / (fixed.sum() ** 2 - fixed @ fixed)
    # Paule-Mandel makes Hartung and Knapp's factor at most 1, so only their t remains.
    return wald(pooled.mean_effect_re, pooled.sd_eff_w_re, n, df) | {
        "cohorts": len(y),
        "tau2": pooled.tau2,
        "i2": pooled.tau2 / (pooled.tau2 + typical),
        "p_heterogeneity": special.chdtrc(df, max(pooled.q, 0)),
    }
