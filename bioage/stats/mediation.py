"""Total, direct and indirect effects, as differences in a standardised risk or mean.

Odds and hazard ratios change when a mediator is adjusted for even if it mediates nothing, so they
are not decomposed. Everyone's outcome is predicted instead, with the exposure and the mediator each
at its reference or its exposed value, and the four predictions are averaged. Direct and indirect
effects are each the mean of their two versions, so they add up to the total exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.follow_up import FollowUp
from bioage.stats.outcome_models import (
    OutcomeModel,
    Predictor,
    incidence_model,
    linear_model,
    logistic_model,
)
from bioage.stats.terms import Adjusters, Label, columns_of, labels_of, term_columns
from bioage.stats.tidy import NotEstimable, Row, critical_value, notes, result, wald
from bioage.stats.unequal_weights import Allowance, Levers

EFFECTS = ("total", "direct", "indirect", "proportion")
TOTAL_UNCLEAR = "not given, as the total effect is not clear"
# The columns are the four means: neither changed, the mediator, the exposure, and both.
_CONTRASTS = np.array([[-1, 0, 0, 1], [-0.5, -0.5, 0.5, 0.5], [-0.5, 0.5, -0.5, 0.5]])


@dataclass(frozen=True)
class Risk:
    """An outcome that is the chance of an event by `horizon`."""

    follow_up: FollowUp
    horizon: float


def mediate(
    frame: pd.DataFrame,
    exposure: str,
    mediator: str,
    outcome: str | Risk,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    size: float = 1.0,
) -> pd.DataFrame:
    """Return each of `EFFECTS`, on complete cases. Key: `level, effect`.

    A numeric exposure rises by `size` from each row's own value. Any other has each level set
    against the first. A column of 0 and 1 has a logistic model, and any other a linear one.
    Extras: `reference` (the risk or mean with nothing changed), `n_people` and `events`.
    """
    sample = outcome_sample(frame, outcome, [exposure, mediator, *columns_of(adjust)], design)
    labels = labels_of(frame, [exposure])
    counts: Row = {"n_people": sample.people()}
    if (events := _events(sample, frame, outcome)) is not None:
        counts["events"] = sample.people(events)
    try:
        with_mediator = [*labels, (mediator, "")]
        if isinstance(outcome, Risk):
            spans = outcome.follow_up.spans(sample)
            model = incidence_model(sample, spans, outcome.horizon, with_mediator, adjust)
        else:
            fit = linear_model if events is None else logistic_model
            model = fit(sample, outcome, with_mediator, adjust)
        paths = _Paths(sample, with_mediator, linear_model(sample, mediator, labels, adjust), model)
        found = [paths.effects(position, size) for position in range(len(labels))]
    except NotEstimable as why:
        found = [_refused(sample, why)] * len(labels)
    return pd.DataFrame(
        {"level": level, "effect": effect} | row | counts
        for (_, level), rows in zip(labels, found, strict=True)
        for effect, row in zip(EFFECTS, rows, strict=True)
    )


def outcome_sample(
    frame: pd.DataFrame, outcome: str | Risk, columns: list[str], design: Design
) -> Sample:
    """Return the rows that have the outcome, or follow-up for it, and all of `columns`."""
    if isinstance(outcome, Risk):
        return outcome.follow_up.sample(frame, columns, design)
    return design.sample(frame, [outcome, *columns])


def _events(sample: Sample, frame: pd.DataFrame, outcome: str | Risk) -> np.ndarray | None:
    if isinstance(outcome, Risk):
        return outcome.follow_up.spans(sample).event
    return sample.values(outcome) > 0 if frame[outcome].dropna().isin([0, 1]).all() else None


def _refused(sample: Sample, why: NotEstimable) -> list[Row]:
    return [result(sample.n, str(why), reference=np.nan)] * len(EFFECTS)


class _Paths:
    """The two fitted models. `labels` are the exposure's, and then the mediator's."""

    def __init__(
        self, sample: Sample, labels: Sequence[Label], mediator: OutcomeModel, outcome: OutcomeModel
    ) -> None:
        self.sample, self.labels, self.mediator, self.outcome = sample, labels, mediator, outcome
        exposure, levels = labels[0][0], [level for _, level in labels[:-1]]
        columns = term_columns(sample.rows, exposure, levels)
        self.exposure = np.column_stack([column.values for column in columns.values()]).astype(
            float
        )
        self.has_levels = levels != [""]
        self.levers = [Levers.of(sample, model.matrix) for model in (mediator, outcome)]
        # A level without a coefficient has no prediction at any other level.
        unfitted = [label not in outcome.matrix.position for label in labels[:-1]]
        self.averaged_over = ~self.exposure[:, unfitted].any(axis=1)

    def effects(self, position: int, size: float) -> list[Row]:
        """Return a row for each of `EFFECTS`, for the exposure's label at this position."""
        try:
            df, note = self._degrees_of_freedom(self.labels[position])
        except NotEstimable as why:
            return _refused(self.sample, why)
        to_reference = -self.exposure if self.has_levels else np.zeros_like(self.exposure)
        to_exposed = to_reference.copy()
        to_exposed[:, position] += 1 if self.has_levels else size
        changes = product([to_reference, to_exposed], repeat=2)
        means, influences = zip(*(self._mean(*pair) for pair in changes), strict=True)
        effects = _CONTRASTS @ means
        covariance = self.sample.covariance((_CONTRASTS @ np.array(influences)).T)
        n, errors = self.sample.n, np.sqrt(np.diag(covariance))
        rows = [wald(effect, se, n, df, note) for effect, se in zip(effects, errors, strict=True)]
        rows.append(_proportion(rows[2], rows[0], covariance[0, 2], df))
        return [row | {"reference": means[0]} for row in rows]

    def _mean(self, of_exposure: np.ndarray, of_mediator: np.ndarray) -> tuple[float, np.ndarray]:
        """The mean outcome and each row's influence on it, after two changes of the exposure.

        The first acts on the outcome directly, and the second only by moving the mediator.
        """
        path: Predictor = self.mediator.predictors[0]
        change = np.column_stack([of_exposure, of_mediator @ path.of_terms])
        weights = self.sample.weights * self.averaged_over
        shares, predictors = weights / weights.sum(), self.outcome.predictors
        expected = self.outcome.expected([change @ each.of_terms for each in predictors], shares)
        mean, influence = self.sample.mean(expected.values, self.averaged_over)
        by_mediator = np.zeros(self.sample.n)
        for predictor, slopes in zip(predictors, expected.slopes, strict=True):
            pull = shares * slopes
            influence += predictor.influence(
                pull @ predictor.x + pull @ change @ predictor.selector
            )
            by_mediator += pull * predictor.of_terms[-1]
        influence += path.influence(by_mediator @ of_mediator @ path.selector)
        return mean, influence + expected.baseline_influence

    def _degrees_of_freedom(self, label: Label) -> Allowance:
        """The fewest that any of the three coefficients behind the effects would have."""
        sample = self.sample
        for model in (self.mediator, self.outcome):
            if why := model.matrix.refused.get(label):
                raise NotEstimable(why)
        parameters = self.mediator.matrix.x.shape[1] + 1
        df, note = sample.residual_df(parameters) if sample.design.is_survey else (sample.df, "")
        of_mediator, of_outcome = self.levers
        fewest = min(
            of_mediator.allowance({label: 1}, df),
            of_outcome.allowance({label: 1}, df),
            of_outcome.allowance({self.labels[-1]: 1}, df),
        )
        return Allowance(fewest.df, notes(note, fewest.note, self.outcome.note))


def _proportion(indirect: Row, total: Row, covariance: float, df: float) -> Row:
    """Their ratio with Fieller's interval, which is finite exactly when the total is clear."""
    squared = critical_value(df) ** 2
    clearness = total["estimate"] ** 2 - squared * total["se"] ** 2
    if not clearness > 0:
        return result(total["n"], TOTAL_UNCLEAR)
    centre = (indirect["estimate"] * total["estimate"] - squared * covariance) / clearness
    product_of_ends = (indirect["estimate"] ** 2 - squared * indirect["se"] ** 2) / clearness
    reach = np.sqrt(max(centre**2 - product_of_ends, 0))
    ratio = indirect["estimate"] / total["estimate"]
    ends = {"ci_low": centre - reach, "ci_high": centre + reach}
    return result(total["n"], total["note"], estimate=ratio, p=indirect["p"], **ends)
