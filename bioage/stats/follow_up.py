"""Which columns say how long people were followed, and for what."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioage.stats.design import Design, Sample
from bioage.stats.tidy import NotEstimable
from bioage.stats.unequal_weights import Allowance, allowance

# Sums such as age + months / 12 differ in their last bits, which must not break a tie.
_DECIMALS = 10


@dataclass(frozen=True)
class FollowUp:
    """Names of the columns of one endpoint's follow-up.

    Attributes:
        time: When follow-up ended.
        event: 1 if it ended in the event, and otherwise 0.
        entry: When it began, if later than time zero. People are at risk after `entry` and up to
            `time`, so age is the time scale if both are ages.
        competing: 1 if another event ended follow-up first. Cox models and the C-index treat it
            as censoring, which makes them cause-specific.
    """

    time: str
    event: str
    entry: str | None = None
    competing: str | None = None

    @property
    def columns(self) -> list[str]:
        """Every column that is named."""
        return [name for name in (self.time, self.event, self.entry, self.competing) if name]

    def sample(self, frame: pd.DataFrame, columns: list[str], design: Design) -> Sample:
        """Return the rows that were at risk for some time and have all of `columns`."""
        sample = design.sample(frame, [*self.columns, *columns])
        spans = self.spans(sample)
        at_risk = spans.time > spans.entry
        return sample if at_risk.all() else Sample(sample.rows[at_risk], design)

    def spans(self, sample: Sample) -> "Spans":
        """Return the sample's follow-up as arrays."""
        event, nobody = sample.values(self.event) > 0, np.zeros(sample.n, dtype=bool)
        return Spans(
            sample.values(self.time).round(_DECIMALS),
            event,
            sample.values(self.entry).round(_DECIMALS) if self.entry else nobody - np.inf,
            (sample.values(self.competing) > 0) & ~event if self.competing else nobody,
        )


@dataclass(frozen=True)
class Spans:
    """The values of a `FollowUp`. Entry is at minus infinity where it isn't delayed."""

    time: np.ndarray
    event: np.ndarray
    entry: np.ndarray
    competing: np.ndarray

    @property
    def ended(self) -> np.ndarray:
        """Who had either the event or a competing one."""
        return self.event | self.competing

    @property
    def is_delayed(self) -> bool:
        """Whether anyone has a time of entry."""
        return bool(np.isfinite(self.entry).any())

    def among(self, members: np.ndarray) -> "Spans":
        """Return the follow-up of the rows marked by `members`."""
        return Spans(
            self.time[members], self.event[members], self.entry[members], self.competing[members]
        )


def allowance_for(sample: Sample, event: np.ndarray, *groups: np.ndarray) -> Allowance:
    """Return the degrees of freedom of a summary of everyone, or of a difference of `groups`.

    They are the design's, or fewer if weights are unequal. Raise `NotEstimable` if too few remain.
    """
    weights = [sample.weights * member for member in groups] or [sample.weights]
    shares = np.sum([each / each.sum() for each in weights], axis=0)
    return allowance(
        sample, shares, shares, sample.df if sample.design.is_survey else np.inf, event
    )


def interval_allowance(sample: Sample, event: np.ndarray) -> Allowance:
    """Return `allowance_for` everyone. Where that refuses, the df are NaN: no interval."""
    try:
        return allowance_for(sample, event) if event.any() else Allowance(np.nan, "")
    except NotEstimable as why:
        return Allowance(np.nan, str(why))


def robust_covariance(sample: Sample, influence: np.ndarray) -> np.ndarray:
    """Return the design's covariance of estimates, from each row's influence on them.

    R's `survey` package corrects for a small number of clusters, and its `survival` doesn't.
    """
    return sample.covariance(influence) * (1 if sample.design.is_survey else 1 - 1 / sample.units)
