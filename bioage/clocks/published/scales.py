"""From the catalogue's units to the scales on which clocks were published."""

import numpy as np
import pandas as pd

# One mg/dL, in the catalogue's unit.
CREATININE_MG_DL = 88.4
CRP_MG_DL = 10.0

GLUCOSE_STAND_IN = {"glucose": "fasting_glucose"}


def log(values: pd.Series) -> pd.Series:
    """Return the natural logarithm, which is missing for a value of zero or less."""
    return np.log(values.where(values > 0))
