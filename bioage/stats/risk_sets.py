"""Sums over the people at risk at each event time, in time linear in the rows."""

import numpy as np
import pandas as pd
from scipy import sparse

from bioage.stats.follow_up import Spans


def onwards(totals: np.ndarray) -> np.ndarray:
    """Return each entry plus all later ones."""
    return np.cumsum(totals[::-1], axis=0)[::-1]


class Stretches:
    """For each row, the unbroken run of event times at which it is at risk.

    Event times are numbered from 1 to `count`. A row is at risk at those above its `before` and
    up to its `last`. Numbering one stratum's times after another's makes strata such runs too.
    """

    def __init__(self, before: np.ndarray, last: np.ndarray, count: int) -> None:
        self.before, self.last, self.count = before, last, count
        self._is_delayed = bool(before.any())
        self._ends = np.column_stack([before, last] if self._is_delayed else [last])

    def total(self, weights: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """Return, for each event time, the sum of `weights` (times `values`) over those at risk."""
        rows, width = self._ends.shape
        signed = np.column_stack([-weights, weights]) if self._is_delayed else weights
        if values is None:
            changes = np.bincount(self._ends.ravel(), signed.ravel(), self.count + 1)
        else:
            parts = signed.ravel(), self._ends.ravel(), np.arange(0, rows * width + 1, width)
            changes = sparse.csc_array(parts, shape=(self.count + 1, rows)) @ values
        return onwards(changes[1:])

    def accumulated(self, by_time: np.ndarray) -> np.ndarray:
        """Return, for each row, the sum of `by_time` over the times at which it is at risk."""
        running = np.cumsum(np.insert(by_time, 0, 0, axis=0), axis=0)
        if self._is_delayed:
            return running[self.last] - running[self.before]
        return running[self.last]


def stretches_over(times: np.ndarray, entry: np.ndarray, time: np.ndarray) -> Stretches:
    """Return who is at risk at each of the sorted `times`: after `entry`, and up to `time`."""
    # Follow-up is counted in days or months, so searching once for each value saves most searches.
    ends = (pd.factorize(end, use_na_sentinel=False) for end in (entry, time))
    before, last = (np.searchsorted(times, values, side="right")[row] for row, values in ends)
    return Stretches(before, last, len(times))


def chance_of_being_followed(spans: Spans, weights: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Return the chance of having entered, and not yet been censored, just before each time.

    Both parts are product-limit estimates, and an event precedes censoring at the same time
    (Geskus, 2011). A moment at which nobody is left under observation is passed over, since it
    would make every ratio of these chances 0/0.
    """
    censored = ~spans.ended
    moments = np.unique(spans.time[censored])
    stretches = stretches_over(moments, spans.entry, spans.time)
    leaving = np.bincount(stretches.last, weights * censored, len(moments) + 1)[1:]
    chance = np.r_[1, np.cumprod(_share_staying(leaving, _weight_beyond(spans, weights, moments)))]
    chance = chance[np.searchsorted(moments, times)]
    if not spans.is_delayed:
        return chance
    # Entry is censoring with time reversed.
    moments, moment = np.unique(spans.entry, return_inverse=True)
    entering = np.bincount(moment, weights)
    shares = _share_staying(entering, _weight_beyond(spans, weights, moments))
    return chance * np.r_[np.cumprod(shares[::-1])[::-1], 1][np.searchsorted(moments, times)]


def _weight_beyond(spans: Spans, weights: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """The weight of those followed from before each moment until after it."""
    before = np.searchsorted(moments, spans.entry, side="right")
    return Stretches(before, np.searchsorted(moments, spans.time), len(moments)).total(weights)


def _share_staying(moving: np.ndarray, staying: np.ndarray) -> np.ndarray:
    return np.where(staying > 1e-9, staying / (staying + moving), 1)
