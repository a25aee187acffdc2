"""The shift in age that puts a group on the reference curve, by inverting a test.

At the true shift the group's mean excess over the curve is zero. Each trial shift is tested on
the people whose shifted age the reference covers, so age alone chooses them and nothing is
extrapolated. With a straight curve the interval is Fieller's.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy import linalg, optimize

from bioage.stats.groups import quantile_groups
from bioage.stats.reference_curve import ReferenceCurve
from bioage.stats.tidy import NotEstimable, Row, critical_value, joint_wald, result, wald

LARGEST_SHIFT = 40
FEWEST_EXPOSED = 10
FEWEST_IN_CELL = 30
# Strict, so that a true constant shift is refused about once in a thousand cohorts.
CONTRADICTED_BELOW = 0.001
FLAT = "the reference curve is too flat at these ages"
RUNS_OUT = "the reference curve is too flat, or ends, before the interval does"


def estimate_shift(curve: ReferenceCurve, rows: np.ndarray) -> Row:
    """Return the shift in age that fits the people at positions `rows`, or why there is none."""
    if curve.people(curve.covered(rows, 0)) < FEWEST_EXPOSED:
        return result(len(rows), "too few exposed people within the reference group's ages")
    try:
        most_df, note = curve.allowance(curve.covered(rows, 0))
    except NotEstimable as why:
        return result(len(rows), str(why))

    @cache
    def test(shift: float) -> Row:
        used = curve.covered(rows, shift)
        people = curve.people(used)
        if people < FEWEST_EXPOSED or abs(shift) > LARGEST_SHIFT:
            raise NotEstimable(RUNS_OUT)
        excess, deviations = curve.excess(used, shift)
        df = min(most_df, people - 1)
        se = max(float(np.linalg.norm(deviations)), 1e-12)
        return wald(excess, se, len(used), df) | {"df": df}

    try:
        shift = _crossing(lambda shift: test(shift)["estimate"], 0.0, 2.0)
        used, at_shift = curve.covered(rows, shift), test(shift)
        critical = critical_value(at_shift["df"])
        slope, slope_se = curve.slope(used, shift)
        if slope <= critical * slope_se:
            raise NotEstimable(FLAT)
        step = min(2.0, 1.1 * critical * at_shift["se"] / slope)
        low = _crossing(lambda shift: test(shift)["ci_low"], shift, step)
        high = _crossing(lambda shift: test(shift)["ci_high"], shift, step)
    except NotEstimable as why:
        return result(len(rows), str(why))
    p_constant = _test_constancy(curve, used, shift, most_df)
    extras = {"p_constant": p_constant, "closest_shift": shift}
    if p_constant < CONTRADICTED_BELOW:
        return result(len(used), "no single shift fits every age and sex") | extras
    found = {"estimate": shift, "ci_low": low, "ci_high": high, "se": (high - low) / (2 * critical)}
    return (
        result(len(used), note, statistic=test(0.0)["statistic"], p=test(0.0)["p"]) | found | extras
    )


def _crossing(falling: Callable[[float], float], start: float, step: float) -> float:
    """The nearest zero of a falling function, which raises beyond the shifts that it can test."""
    direction = 1 if falling(start) > 0 else -1
    near, step = start, max(step, 0.02)
    while True:
        far = near + direction * step
        try:
            if falling(far) * direction <= 0:
                return float(optimize.brentq(falling, near, far, xtol=1e-3))
            near = far
        except NotEstimable:
            if step < 0.1:
                raise
            step /= 2


def _test_constancy(curve: ReferenceCurve, rows: np.ndarray, shift: float, most_df: float) -> float:
    """Whether excesses by sex and third of age differ by more than another shift could mend."""
    cell = 2 * quantile_groups(curve.age[rows], 3) + curve.sex[rows]
    cells = [rows[cell == number] for number in np.unique(cell)]
    cells = [members for members in cells if curve.people(members) >= FEWEST_IN_CELL]
    if len(cells) < 2:
        return np.nan
    excesses, deviations = zip(*(curve.excess(members, shift) for members in cells), strict=True)
    contrasts = linalg.null_space([[curve.slope(members, shift)[0] for members in cells]])
    spread = np.column_stack(deviations) @ contrasts
    # Hotelling's correction, as a covariance from few sampling units is noisy.
    units = min(most_df, curve.people(rows) - len(cells))
    df = units - len(cells) + 2
    if df < 1:
        return np.nan
    covariance = spread.T @ spread * units / df
    return joint_wald(np.array(excesses) @ contrasts, covariance, len(rows), df)["p"]
