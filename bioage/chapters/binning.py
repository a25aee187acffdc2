"""Counts of people in bins of age, which stand in for plots with a point for each person."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

WIDTHS = (2, 3, 4, 5, 10, 15, 20)  # Whole years, since ages often are.
SHOWN_SHARE = 0.9


def bin_centres(years: pd.Series, width: int) -> pd.Series:
    """The middle of the bin that each value falls in."""
    return (np.floor(years / width) + 0.5) * width


def binned_counts(
    predictions: Mapping[str, pd.Series],
    keys_of: Callable[[pd.Series, int], dict[str, pd.Series]],
    fewest: int,
) -> pd.DataFrame:
    """Counts in the narrowest bins that leave nearly everyone in one large enough to publish.

    `keys_of(predicted, width)` gives the columns to count by. They follow `clock` and `width`.
    """
    for width in WIDTHS:
        counts = pd.concat(
            {
                (clock, width): pd.DataFrame(keys_of(predicted, width)).value_counts().sort_index()
                for clock, predicted in predictions.items()
            },
            names=["clock", "width"],
        )
        if counts[counts >= fewest].sum() >= SHOWN_SHARE * counts.sum():
            break
    return counts[counts > 0].reset_index(name="n")
