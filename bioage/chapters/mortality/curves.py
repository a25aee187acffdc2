"""Survival or cumulative incidence by quartile, in steps that show nobody's own time of event."""

from bisect import bisect
from collections.abc import Sequence

import numpy as np
import pandas as pd

from bioage.chapters.mortality.followed import Followed
from bioage.chapters.mortality.hazards import EARLY_YEARS
from bioage.chapters.mortality.rates import quartile_number
from bioage.stats.incidence import cumulative_incidence, restricted_means

FEWEST_AT_RISK = 10
LONGEST_RESTRICTED_MEAN = 10  # Years.
_TICK_SPACINGS = (0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20)
_MOST_TICKS = 8
_STEPS_IN_A_TICK = 20  # Finer steps than these could not be seen.


def quartile_curves(in_quartiles: Followed) -> pd.DataFrame:
    """Return each quartile's curve, or no rows if the rule on small groups allows none.

    Each step rests on at least `smallest_group` events. Counts are given only at round times, and
    only where they differ from the counts before and after by nobody or by that many.
    """
    endpoint, smallest_group = in_quartiles.endpoint, in_quartiles.cohort.study.smallest_group
    groups = dict(list(in_quartiles.rows.groupby("quartile", observed=True)))
    tallies = {name: _Tally(rows, in_quartiles) for name, rows in groups.items()}
    if any(0 < tally.events_by(np.inf) < smallest_group for tally in tallies.values()):
        return pd.DataFrame()
    ticks = round_times(in_quartiles.rows[endpoint.time])
    # The early events of all quartiles together can be worked out from the hazard ratios' counts.
    if not all(tally.allows_counts(EARLY_YEARS, [0.0]) for tally in tallies.values()):
        ticks = ticks[ticks != EARLY_YEARS]
    fine = _fine_times(in_quartiles.rows[endpoint.time])

    curves = []
    for name, tally in tallies.items():
        counted, steps = tally.publishable_times(ticks, fine)
        if len(steps) < 2:
            return pd.DataFrame()
        curve = cumulative_incidence(
            groups[name], endpoint.since_visit, steps, (), in_quartiles.design
        )
        # The curve starts before any event, even one recorded at time zero.
        curve.loc[0, ["estimate", "ci_low", "ci_high", "events"]] = [0, np.nan, np.nan, 0]
        counts = curve[["n", "at_risk", "events"]].where(curve["time"].isin(counted), axis=0)
        curves.append(curve.assign(quartile=quartile_number(str(name)), **counts))
    is_survival = endpoint.is_death and not in_quartiles.has_competing_events
    return _as_published(pd.concat(curves, ignore_index=True), is_survival)


def quartile_means(in_quartiles: Followed) -> pd.DataFrame:
    """Return restricted means and their differences from Q1, to a time that all quartiles saw."""
    rows, time = in_quartiles.rows, in_quartiles.endpoint.time
    reached = [
        tick
        for tick in round_times(rows[time])[1:]
        if rows[time].ge(tick).groupby(rows["quartile"], observed=False).sum().min()
        >= FEWEST_AT_RISK
    ]
    if not reached:
        return pd.DataFrame()
    horizon = min(reached[-1], LONGEST_RESTRICTED_MEAN)
    follow_up = in_quartiles.endpoint.since_visit
    means = restricted_means(rows, follow_up, horizon, "quartile", in_quartiles.design)
    means = means.assign(horizon=horizon, quartile=means["quartile"].map(quartile_number))
    is_small = means["events"].lt(in_quartiles.cohort.study.smallest_group)
    numbers = ["estimate", "ci_low", "ci_high", "se", "p"]
    is_hidden = is_small | (is_small.iloc[0] & means["measure"].eq("difference"))
    means.loc[is_hidden, [*numbers, "note"]] = [*[np.nan] * len(numbers), "too few events"]
    return means[["horizon", "quartile", "measure", *numbers, "note"]]


def round_times(time: pd.Series) -> np.ndarray:
    """Return round times from zero that span the follow-up."""
    longest, spacing = time.quantile(0.99) if len(time) else 0, _tick_spacing(time)
    return np.round(spacing * np.arange(min(longest // spacing, _MOST_TICKS) + 1), 2)


def _tick_spacing(time: pd.Series) -> float:
    longest = time.quantile(0.99)
    wide_enough = (each for each in _TICK_SPACINGS if longest < each * (_MOST_TICKS + 1))
    return next(wide_enough, _TICK_SPACINGS[-1])


def _fine_times(time: pd.Series) -> np.ndarray:
    step = _tick_spacing(time) / _STEPS_IN_A_TICK
    return np.round(np.arange(step, time.quantile(0.99), step), 4)


def _as_published(curves: pd.DataFrame, is_survival: bool) -> pd.DataFrame:
    """Only survival curves count their events, or causes could be subtracted from them."""
    curves = curves.assign(
        measure="cumulative_incidence", n_at_risk=curves["at_risk"], deaths=np.nan
    )
    if is_survival:
        curves = curves.assign(
            measure="survival",
            estimate=1 - curves["estimate"],
            ci_low=1 - curves["ci_high"],
            ci_high=1 - curves["ci_low"],
            deaths=curves["events"],
        )
    keys = ["measure", "quartile", "time"]
    return curves[[*keys, "estimate", "ci_low", "ci_high", "n", "n_at_risk", "deaths"]]


class _Tally:
    """One quartile's times, for choosing where its curve may be shown."""

    def __init__(self, rows: pd.DataFrame, followed: Followed) -> None:
        time, event = rows[followed.endpoint.time].round(10), rows[followed.endpoint.event]
        self.times, self.event_times = np.sort(time), np.sort(time[event.eq(1)])
        self.smallest_group = followed.cohort.study.smallest_group

    def publishable_times(
        self, ticks: np.ndarray, fine: np.ndarray
    ) -> tuple[list[float], list[float]]:
        """Return the times that may have counts, and those that may have a step."""
        counted = [0.0]
        for tick in ticks[1:].tolist():
            if self._has_enough_at_risk(tick) and self.allows_counts(tick, counted):
                counted.append(tick)
        steps = list(counted)
        for time in fine.tolist():
            before, after = self._changes(time, steps)[:, 0]
            if before and self._has_enough_at_risk(time) and self._are_safe([before, after]):
                steps.insert(bisect(steps, time), time)
        return counted, steps

    def allows_counts(self, time: float, shown: list[float]) -> bool:
        """Whether none or enough had the event, and left the risk set, on either side."""
        return self._are_safe(self._changes(time, shown).ravel().tolist())

    def events_by(self, time: float) -> int:
        """The events up to this time, of which there are none at the curve's start."""
        return int(np.searchsorted(self.event_times, time, side="right")) if time else 0

    def _changes(self, time: float, shown: list[float]) -> np.ndarray:
        """Events and all exits, since the last time shown and until the next or the end."""
        place = bisect(shown, time)
        around = [shown[place - 1], time, shown[place] if place < len(shown) else np.inf]
        events = np.diff([self.events_by(each) for each in around])
        left = np.diff(np.searchsorted(self.times, around))
        return np.column_stack([events, left])

    def _has_enough_at_risk(self, time: float) -> bool:
        at_risk = len(self.times) - np.searchsorted(self.times, time)
        return bool(at_risk >= max(FEWEST_AT_RISK, self.smallest_group))

    def _are_safe(self, counts: Sequence[int]) -> bool:
        return not any(0 < count < self.smallest_group for count in counts)
