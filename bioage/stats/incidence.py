"""Cumulative incidence, survival and restricted means, under any design.

One estimator serves them all: Aalen and Johansen's, which is one minus Kaplan and Meier's where
nothing competes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.follow_up import (
    FollowUp,
    Spans,
    allowance_for,
    interval_allowance,
    robust_covariance,
)
from bioage.stats.groups import subgroups
from bioage.stats.model_matrix import FEWEST_EVENTS_IN_LEVEL
from bioage.stats.risk_sets import stretches_over
from bioage.stats.tidy import NotEstimable, Row, critical_value, interval, result, wald
from bioage.stats.unequal_weights import Allowance

NOBODY_LEFT = "nobody was followed this long"


class IncidenceCurve:
    """The steps by which the event's cumulative incidence rises.

    Each summary of the curve is a sum of its `steps` with `factors`, one for each of `times`:
    1 up to a time for the incidence then, and the time remaining for the time lost by then.
    """

    def __init__(self, spans: Spans, weights: np.ndarray) -> None:
        self.spans, self.weights = spans, weights
        self.times = np.unique(spans.time[spans.ended])
        self._stretches = stretches = stretches_over(self.times, spans.entry, spans.time)
        self._at_risk = stretches.total(weights)
        self._events, self._ended = (
            np.bincount(stretches.last, weights * among, len(self.times) + 1)[1:]
            for among in (spans.event, spans.ended)
        )
        self._spared = np.maximum(self._at_risk - self._ended, 0)
        self.survival_before = np.r_[1, np.cumprod(self._spared / self._at_risk)[:-1]]
        self.steps = self.survival_before * self._events / self._at_risk
        # Where each row ends, among the times without an event, with it, and with a competing one.
        self._ending = stretches.last + (len(self.times) + 1) * (spans.event + 2 * spans.competing)

    def influence(self, factors: np.ndarray) -> np.ndarray:
        """Return each row's influence on `factors @ steps`."""
        raised, lowered = self._sensitivities(factors)
        expected = (raised * self._events - lowered * self._ended) / self._at_risk
        running = np.r_[0, np.cumsum(expected)]
        by_ending = np.r_[0 * running, 0, raised - lowered, 0, -lowered] - np.tile(running, 3)
        influence = by_ending[self._ending]
        if self._stretches.before.any():
            influence += running[self._stretches.before]
        return self.weights * influence

    def greenwood(self, factors: np.ndarray) -> float:
        """Return the variance of `factors @ steps` for independent rows, if nothing competes."""
        raised, lowered = self._sensitivities(factors)
        return float((raised - lowered) ** 2 @ (self._events * self._spared / self._at_risk))

    def _sensitivities(self, factors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far one more event at each time raises its own step, and lowers the later ones."""
        parts = factors * self.steps
        later = parts.sum() - np.cumsum(parts)
        lowered = np.divide(later, self._spared, out=0 * later, where=self._spared > 1e-9)
        return factors * self.survival_before / self._at_risk, lowered


def cumulative_incidence(
    frame: pd.DataFrame,
    follow_up: FollowUp,
    times: Sequence[float] | np.ndarray,
    by: str | Sequence[str] = (),
    design: Design = INDEPENDENT,
) -> pd.DataFrame:
    """Return the share who have had the event by each of `times`, as R's `survfit`.

    The interval is the log-log interval of the share who haven't. Key: `by`, then `time`.
    Extras, which count people: `at_risk`, and the `events` up to that time.
    """
    rows = []
    for key, member in subgroups(frame, by):
        sample = follow_up.sample(frame[member], [], design)
        curve = IncidenceCurve(follow_up.spans(sample), sample.weights)
        allowed = interval_allowance(sample, curve.spans.event)
        rows += [key | {"time": t} | _incidence_at(t, curve, sample, allowed) for t in times]
    return pd.DataFrame(rows)


def kaplan_meier(
    frame: pd.DataFrame,
    follow_up: FollowUp,
    times: Sequence[float] | np.ndarray,
    by: str | Sequence[str] = (),
    design: Design = INDEPENDENT,
) -> pd.DataFrame:
    """Return the share surviving, in the rows of `cumulative_incidence`. Other events censor."""
    alone = FollowUp(follow_up.time, follow_up.event, follow_up.entry)
    risk = cumulative_incidence(frame, alone, times, by, design)
    return risk.assign(
        estimate=1 - risk["estimate"], ci_low=1 - risk["ci_high"], ci_high=1 - risk["ci_low"]
    )


def restricted_means(
    frame: pd.DataFrame,
    follow_up: FollowUp,
    horizon: float,
    by: str,
    design: Design = INDEPENDENT,
) -> pd.DataFrame:
    """Return each group's mean time up to `horizon`, less the time that it lost to the event.

    Where nothing competes, this is the restricted mean survival time. Key: `by, measure`, where
    `measure` is `mean`, or `difference` from the first group. Extra: `events` by the horizon.
    """
    sample = follow_up.sample(frame, [by], design)
    spans = follow_up.spans(sample)
    event = _by(horizon, spans)
    rows: list[Row] = []
    first = None
    for key, member in subgroups(sample.rows, by):
        curve = IncidenceCurve(spans.among(member), sample.weights[member])
        remaining, influence = np.maximum(horizon - curve.times, 0), np.zeros(sample.n)
        influence[member] = curve.influence(remaining)
        mean = _Mean(
            horizon - remaining @ curve.steps, influence, curve.greenwood(remaining), [member]
        )
        extras = {"events": sample.people(member & event)}
        rows.append(key | {"measure": "mean"} | mean.result(sample, spans, horizon) | extras)
        if first is not None:
            difference = mean.less(first).result(sample, spans, horizon)
            rows.append(key | {"measure": "difference"} | difference | extras)
        first = first or mean
    return pd.DataFrame(rows)


@dataclass(frozen=True)
class _Mean:
    """A group's restricted mean, or the difference of two, with what either kind of error needs."""

    value: float
    influence: np.ndarray
    greenwood: float
    groups: list[np.ndarray]

    def less(self, other: "_Mean") -> "_Mean":
        return _Mean(
            self.value - other.value,
            self.influence - other.influence,
            self.greenwood + other.greenwood,
            self.groups + other.groups,
        )

    def result(self, sample: Sample, spans: Spans, horizon: float) -> Row:
        n, event = sample.people(self.groups[0]), _by(horizon, spans)
        try:
            for member in self.groups:
                if not (spans.time[member] >= horizon).any():
                    raise NotEstimable(NOBODY_LEFT)
                if sample.people(member & event) < FEWEST_EVENTS_IN_LEVEL:
                    raise NotEstimable("too few events")
            df, note = allowance_for(sample, event, *self.groups)
        except NotEstimable as why:
            return result(n, str(why))
        se = _standard_error(sample, spans, self.influence, self.greenwood)
        return (wald if len(self.groups) > 1 else interval)(self.value, se, n, df, note)


def _by(time: float, spans: Spans) -> np.ndarray:
    """Who had the event by this time."""
    return spans.event & (spans.time <= time)


def _incidence_at(time: float, curve: IncidenceCurve, sample: Sample, allowed: Allowance) -> Row:
    spans = curve.spans
    at_risk = sample.people((spans.entry < time) & (spans.time >= time))
    row = result(sample.n, at_risk=at_risk, events=sample.people(_by(time, spans)))
    if not (spans.time >= time).any():
        return row | {"note": NOBODY_LEFT}
    reached = (curve.times <= time).astype(float)
    risk = min(float(reached @ curve.steps), 1)
    if not 1e-12 < risk < 1 - 1e-12:
        return row | {"estimate": risk, "note": "no interval, as none or all had an event"}
    influence = None if _uses_greenwood(sample, spans) else curve.influence(reached)
    se = _standard_error(sample, spans, influence, curve.greenwood(reached))
    reach = critical_value(allowed.df) * se / ((1 - risk) * -np.log1p(-risk))
    low, high = 1 - (1 - risk) ** np.exp([-reach, reach])
    return row | {"estimate": risk, "ci_low": low, "ci_high": high, "se": se, "note": allowed.note}


def _uses_greenwood(sample: Sample, spans: Spans) -> bool:
    return sample.design.is_independent and not spans.competing.any()


def _standard_error(
    sample: Sample, spans: Spans, influence: np.ndarray | None, greenwood: float
) -> float:
    """Greenwood's where R uses it, and otherwise that of the rows' influence under the design."""
    if influence is None or _uses_greenwood(sample, spans):
        return float(np.sqrt(greenwood))
    return float(np.sqrt(robust_covariance(sample, influence).item())) if sample.df else np.nan
