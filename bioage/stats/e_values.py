"""VanderWeele and Ding's E-value for a difference in a continuous outcome."""

import numpy as np

LOG_RISK_RATIO_PER_SD = 0.91  # Their approximation.


def e_values(estimate: float, low: float, high: float) -> tuple[float, float]:
    """Return the E-values of a difference in SDs of the outcome, and of its interval.

    Each is the risk ratio that a confounder would need, with both exposure and outcome, to move
    the estimate or the interval's nearer end to zero. An interval that holds zero gives 1.
    """
    nearer_end = 0.0 if low <= 0 <= high else np.minimum(abs(low), abs(high))
    ratios = np.exp(LOG_RISK_RATIO_PER_SD * np.abs([estimate, nearer_end]))
    point, interval = ratios + np.sqrt(ratios * (ratios - 1))
    return float(point), float(interval)
