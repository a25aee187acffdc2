"""How well scores tell who has an event: Harrell's C, and the time-dependent AUC.

Both take O(n log n), and have errors from each row's influence under the design.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.follow_up import FollowUp, Spans, allowance_for
from bioage.stats.risk_sets import chance_of_being_followed
from bioage.stats.terms import FEWEST_EVENTS, as_list
from bioage.stats.tidy import NotEstimable, bounded, result, wald

# For each row: the weight of the pairs that it is in, and of those that the score orders rightly.
Pairs = tuple[np.ndarray, np.ndarray]


def concordance(
    frame: pd.DataFrame,
    follow_up: FollowUp,
    scores: str | Sequence[str],
    design: Design = INDEPENDENT,
    baseline: str | None = None,
) -> pd.DataFrame:
    """Return Harrell's C for each score, of which a higher value means an earlier event.

    All are taken on the rows that have every score. Key: `score, measure`; `measure` is
    `c_index`, and given a `baseline` score also `c_gain`, the paired difference from it.
    Extra: `events`.
    """
    names = _with_baseline(scores, baseline)
    sample = follow_up.sample(frame, names, design)
    spans = follow_up.spans(sample)
    pairs = _HarrellPairs(spans, sample.weights)
    measures = ("c_index", "c_gain" if baseline else None)
    return _compare(sample, names, pairs, spans.event, measures)


def time_dependent_auc(
    frame: pd.DataFrame,
    follow_up: FollowUp,
    scores: str | Sequence[str],
    horizon: float,
    design: Design = INDEPENDENT,
    baseline: str | None = None,
) -> pd.DataFrame:
    """Return each score's AUC for having the event by `horizon`, in the rows of `concordance`.

    Cases are set against everyone known to be without the event then, including those who had a
    competing one. Each is weighted by the inverse of the chance of having been followed, which
    the errors take as known. `measure` is `auc` or `auc_gain`.
    """
    names = _with_baseline(scores, baseline)
    sample = follow_up.sample(frame, names, design)
    spans = follow_up.spans(sample)
    over, beyond = spans.time <= horizon, (spans.entry <= horizon) & (spans.time > horizon)
    known_until = np.where(over, spans.time, np.nextafter(horizon, np.inf))
    weights = sample.weights / chance_of_being_followed(spans, sample.weights, known_until)
    cases, controls = weights * (over & spans.event), weights * (beyond | over & spans.competing)

    def pairs(score: np.ndarray) -> Pairs:
        rank = np.unique(score, return_inverse=True)[1]
        below, above = _weight_below(rank, controls), cases.sum() - _weight_below(rank, cases)
        if not beyond.any():
            raise NotEstimable("nobody was followed this long")
        return cases * controls.sum() + controls * cases.sum(), cases * below + controls * above

    measures = ("auc", "auc_gain" if baseline else None)
    return _compare(sample, names, pairs, cases > 0, measures)


def _with_baseline(scores: str | Sequence[str], baseline: str | None) -> list[str]:
    return list(dict.fromkeys([*([baseline] if baseline else []), *as_list(scores)]))


def _compare(
    sample: Sample,
    names: list[str],
    pairs_of: Callable[[np.ndarray], Pairs],
    event: np.ndarray,
    measures: tuple[str, str | None],
) -> pd.DataFrame:
    """Each score's share of rightly ordered pairs, then its difference from the first score's."""
    (level, gain), n, events = measures, sample.n, sample.people(event)
    keys = [(name, level) for name in names] + [(name, gain) for name in names[1:] if gain]
    try:
        if events < FEWEST_EVENTS:
            raise NotEstimable("too few events")
        df, note = allowance_for(sample, event)
        df = min(df, sample.df)
        shares = [_share_in_order(*pairs_of(sample.values(name))) for name in names]
        rows = [bounded(share, sample.se(influence), n, df) for share, influence in shares]
        (first, first_influence), *others = shares
        for share, influence in others if gain else []:
            rows.append(wald(share - first, sample.se(influence - first_influence), n, df, note))
    except NotEstimable as why:
        rows = [result(n, str(why))] * len(keys)
    return pd.DataFrame(
        {"score": name, "measure": measure} | row | {"events": events}
        for (name, measure), row in zip(keys, rows, strict=True)
    )


def _share_in_order(pairs: np.ndarray, in_order: np.ndarray) -> tuple[float, np.ndarray]:
    if pairs.sum() <= 0:
        raise NotEstimable("no pair of people can be compared")
    share = in_order.sum() / pairs.sum()
    return share, 2 * (in_order - share * pairs) / pairs.sum()


def _weight_below(rank: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row, the weight of lower ranks and half that of its own."""
    totals = np.bincount(rank, weights)
    return (np.cumsum(totals) - totals / 2)[rank]


class _HarrellPairs:
    """Pairs of someone who had the event and someone else who was still at risk afterwards."""

    def __init__(self, spans: Spans, weights: np.ndarray) -> None:
        self.event, self.weights = spans.event, weights
        # Someone censored at the time of an event outlived it; tied events can't be compared.
        times = np.unique(spans.time[spans.event])
        self.moment = np.searchsorted(times, spans.time[spans.event])
        outlived = np.searchsorted(times, spans.time, side="right") - spans.event
        # Each row is compared with the events that it outlived, less those before its entry.
        self.limits = [(1, outlived)]
        if spans.is_delayed:
            self.limits.append((-1, np.searchsorted(times, spans.entry, side="right")))

    def __call__(self, score: np.ndarray) -> Pairs:
        event, weights = self.event, self.weights
        # Only the order against the events' scores matters, and fewer ranks mean fewer passes.
        levels = np.unique(score[event])
        rank = np.searchsorted(levels, score) + np.searchsorted(levels, score, side="right")
        reverse = 2 * len(levels) - rank
        events = _Pool(self.moment, reverse[event], weights[event])
        totals = np.zeros((2, len(score)))
        for sign, limit in self.limits:
            totals += sign * events.before_and_below(limit, reverse)
            others = _Pool(-limit, rank, weights)
            totals[:, event] += sign * others.before_and_below(-self.moment, rank[event])
        return weights * totals[0], weights * totals[1]


@dataclass(frozen=True)
class _Pool:
    """Weighted rows, each with a key and a rank."""

    key: np.ndarray
    rank: np.ndarray
    weights: np.ndarray

    def before_and_below(self, key: np.ndarray, rank: np.ndarray) -> np.ndarray:
        """For each query, the weight with a smaller key, and how much ranks lower (ties half).

        A wavelet matrix: each pass partitions the pool by one bit of its ranks, and narrows every
        query's range [start, stop) to the rows that share its bits so far.
        """
        order = np.argsort(self.key, kind="stable")
        start, stop = np.zeros(len(key), dtype=int), np.searchsorted(self.key[order], key)
        ranks, weights = self.rank[order], self.weights[order]
        before, below = _running(weights)[stop], np.zeros(len(key))
        for bit in reversed(range(int(max(rank.max(), ranks.max())).bit_length())):
            clear, is_set = (ranks >> bit) & 1 == 0, (rank >> bit) & 1 == 1
            count, weight = _running(clear), _running(weights * clear)
            below += is_set * (weight[stop] - weight[start])
            # Where a position moves to if the query's bit is clear, and then if it is set.
            moves = np.r_[count, count[-1] + np.arange(len(count)) - count]
            offset = is_set * len(count)
            start, stop = moves[start + offset], moves[stop + offset]
            order = np.r_[np.flatnonzero(clear), np.flatnonzero(~clear)]
            ranks, weights = ranks[order], weights[order]
        tied = _running(weights)
        return np.array([before, below + (tied[stop] - tied[start]) / 2])


def _running(values: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(values)])
