"""Cox's partial likelihood with Efron's ties and case weights, in time linear in the rows."""

from dataclasses import dataclass

import numpy as np

from bioage.stats.design import summing_matrix
from bioage.stats.follow_up import Spans
from bioage.stats.model_matrix import weighted_gram
from bioage.stats.risk_sets import Stretches, chance_of_being_followed, stretches_over


@dataclass(frozen=True)
class RiskSets:
    """At one set of coefficients: each row's risk, and each event's hazard and risk set's mean."""

    log_likelihood: float
    risk: np.ndarray
    hazard: np.ndarray
    means: np.ndarray


class PartialLikelihood:
    """The likelihood of a Cox model of the columns of `x`.

    `entry` delays entry, and `stratum` holds codes from 0. `factor`, in the methods, multiplies
    each event's contribution by a function of time.
    """

    def __init__(
        self,
        x: np.ndarray,
        time: np.ndarray,
        event: np.ndarray,
        weights: np.ndarray,
        entry: np.ndarray | None = None,
        stratum: np.ndarray | None = None,
    ) -> None:
        self.x = np.subtract(x, x.mean(axis=0), order="C")
        self.weights = weights
        events = np.flatnonzero(event & (weights > 0))
        self.times = np.unique(time[events])
        entry = np.full(len(time), -np.inf) if entry is None else entry
        self._stretches = stretches_over(self.times, entry, time)
        if stratum is not None:
            self._stretches = _within_strata(self._stretches, stratum, events)

        self.events = events[np.argsort(self._stretches.last[events], kind="stable")]
        self._time_of = self._stretches.last[self.events] - 1
        self._events_by_time = summing_matrix(self._time_of, self._stretches.count)
        tied = np.bincount(self._time_of)
        self._tied = tied[self._time_of]
        earlier = (np.cumsum(tied) - tied)[self._time_of]
        self._share_gone = (np.arange(len(events)) - earlier) / self._tied
        self._mean_weight = self._among_tied(weights[self.events]) / self._tied
        self._x_of_events = self.x[self.events]

    def __call__(self, coefficients: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """Return the log-likelihood, its gradient and the information."""
        sets = self.risk_sets(coefficients)
        return sets.log_likelihood, self.score(sets), self.information(sets)

    def risk_sets(self, coefficients: np.ndarray) -> RiskSets:
        """Return what the other methods need to know of these coefficients."""
        linear = self.x @ coefficients
        linear = np.where(self.weights > 0, linear - linear[self.weights > 0].max(), 0)
        risk = self.weights * np.exp(linear)
        # Tied events leave their risk set by equal shares.
        of_events = risk[self.events]
        total = self._total(risk)[self._time_of] - self._share_gone * self._among_tied(of_events)
        gone = self._share_gone[:, None] * self._among_tied(of_events[:, None] * self._x_of_events)
        means = (self._total(risk, self.x)[self._time_of] - gone) / total[:, None]
        value = (self.weights * linear)[self.events].sum() - self._mean_weight @ np.log(total)
        return RiskSets(value, risk, self._mean_weight / total, means)

    def score(self, sets: RiskSets, factor: np.ndarray | float = 1.0) -> np.ndarray:
        """Return the gradient of the log-likelihood."""
        observed = (self.weights[self.events] * factor) @ self._x_of_events
        return observed - (self._mean_weight * factor) @ sets.means

    def information(self, sets: RiskSets, factor: np.ndarray | float = 1.0) -> np.ndarray:
        """Return the observed information."""
        expected = sets.risk * self._while_at_risk((sets.hazard * factor)[:, None])[:, 0]
        of_means = weighted_gram(sets.means, self._mean_weight * factor)
        return weighted_gram(self.x, expected) - of_means

    def score_residuals(
        self, sets: RiskSets, onto: np.ndarray, factor: np.ndarray | float = 1.0
    ) -> np.ndarray:
        """Return each row's part of the score, multiplied by the matrix `onto`.

        Only a few combinations of the coefficients are ever wanted, and taking them first
        saves most of the work.
        """
        x, means, hazard = self.x @ onto, sets.means @ onto, (sets.hazard * factor)[:, None]
        expected = x * self._while_at_risk(hazard) - self._while_at_risk(hazard * means)
        residuals = -sets.risk[:, None] * expected
        observed = x[self.events] - self._among_tied(means) / self._tied[:, None]
        residuals[self.events] += (self.weights[self.events] * factor)[:, None] * observed
        return residuals

    def hazard_residuals(self, sets: RiskSets, factor: np.ndarray) -> np.ndarray:
        """Return each row's influence on `factor @ sets.hazard`, with the coefficients held."""
        per_weight = factor * sets.hazard / self._mean_weight
        residuals = -sets.risk * self._while_at_risk((per_weight * sets.hazard)[:, None])[:, 0]
        observed = self._among_tied(per_weight) / self._tied
        residuals[self.events] += self.weights[self.events] * observed
        return residuals

    def _among_tied(self, by_event: np.ndarray) -> np.ndarray:
        return (self._events_by_time @ by_event)[self._time_of]

    def _while_at_risk(self, by_event: np.ndarray) -> np.ndarray:
        """For each row, the sum over the events at which it was at risk."""
        totals = self._accumulated(self._events_by_time @ by_event)
        totals[self.events] -= self._among_tied(self._share_gone[:, None] * by_event)
        return totals

    def _total(self, risk: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        return self._stretches.total(risk, values)

    def _accumulated(self, by_time: np.ndarray) -> np.ndarray:
        return self._stretches.accumulated(by_time)


class SubdistributionLikelihood(PartialLikelihood):
    """Fine and Gray's likelihood, in which people stay at risk after a competing event.

    They stay with a weight: the chance of still being followed, relative to that at their event.
    This is a factor of the row times a factor of the time, so no rows need to be added. As in R's
    `finegray`, the chances are estimated without case weights.
    """

    def __init__(self, x: np.ndarray, spans: Spans, weights: np.ndarray) -> None:
        super().__init__(x, spans.time, spans.event, weights, spans.entry)
        self._kept = np.flatnonzero(spans.competing)
        count = len(self.times)
        chances = chance_of_being_followed(
            spans, np.ones(len(weights)), np.r_[self.times, spans.time[self._kept]]
        )
        self._by_time, self._by_row = chances[:count], 1 / chances[count:]
        after_event = self._stretches.last[self._kept]
        self._afterwards = Stretches(after_event, np.full(len(self._kept), count), count)

    def _total(self, risk: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        of_kept = None if values is None else values[self._kept]
        kept = self._afterwards.total(risk[self._kept] * self._by_row, of_kept)
        return super()._total(risk, values) + (kept.T * self._by_time).T

    def _accumulated(self, by_time: np.ndarray) -> np.ndarray:
        totals = super()._accumulated(by_time)
        afterwards = self._afterwards.accumulated(self._by_time[:, None] * by_time)
        totals[self._kept] += self._by_row[:, None] * afterwards
        return totals


def _within_strata(pooled: Stretches, stratum: np.ndarray, events: np.ndarray) -> Stretches:
    """Renumber the event times, with each stratum's own following those of the one before."""
    offset = stratum.astype(np.int64) * (pooled.count + 1)
    times = np.unique((offset + pooled.last)[events])
    return stretches_over(times, offset + pooled.before, offset + pooled.last)
