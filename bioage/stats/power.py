"""How many people a trial needs."""

import numpy as np
from scipy import special

from bioage.stats.tidy import SIGNIFICANCE

POWER = 0.8


def people_per_arm(sd: float, difference: float) -> float:
    """Return the size of each of two arms for a two-sided t-test, or NaN if `sd` is unknown.

    This is the normal formula with Guenther's (1981) allowance for an estimated variance.
    """
    z_alpha, z_power = special.ndtri([1 - SIGNIFICANCE / 2, POWER])
    return float(np.ceil(2 * ((z_alpha + z_power) * sd / difference) ** 2 + z_alpha**2 / 4))
