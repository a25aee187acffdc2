"""How many people a trial would need to detect a difference on a clock."""

import numpy as np
import pandas as pd
from scipy import special

from bioage.chapters.change.pace import AGE_AND_SEX
from bioage.chapters.change.paired import Paired
from bioage.stats.power import people_per_arm
from bioage.stats.terms import adjuster_columns

DIFFERENCE = 1.0  # Years.
_FEWEST_DF = 5


def trial_size(paired: Paired) -> pd.DataFrame:
    """Return the people in each arm of a trial with one visit after baseline, as here.

    It rests on the SD of change that baseline, age, sex and any arm leave unexplained.
    """
    adjust = ["before", *AGE_AND_SEX, *(each.term for each in [paired.cohort.arm] if each)]
    rows = paired.second_visits.dropna(subset=adjust)
    if len(rows) <= _FEWEST_DF or not paired.scores.clock.in_years:
        return pd.DataFrame()
    x = np.column_stack([np.ones(len(rows)), *adjuster_columns(rows, adjust)])
    coefficients, _, rank, _ = np.linalg.lstsq(x, rows["change"])
    if (df := len(rows) - rank) < _FEWEST_DF:
        return pd.DataFrame()
    squares = float(((rows["change"] - x @ coefficients) ** 2).sum())
    divisors = {"": df, "_low": special.chdtri(df, 0.025), "_high": special.chdtri(df, 0.975)}
    sizes = {
        f"per_arm{end}": people_per_arm(np.sqrt(squares / divisor), DIFFERENCE)
        for end, divisor in divisors.items()
    }
    row = {"n": len(rows), "years": rows["elapsed"].median(), "sd": np.sqrt(squares / df)}
    return pd.DataFrame([row | sizes])
