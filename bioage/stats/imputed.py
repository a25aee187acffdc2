"""Multiple imputation of covariates by chained equations, and Rubin's rules."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from bioage.stats.fit import Fit
from bioage.stats.model_matrix import weighted_gram
from bioage.stats.terms import Adjusters, adjuster_columns, is_numeric, levels_of
from bioage.stats.unequal_weights import Allowance

SWEEPS = 5
DONORS = 10
RIDGE = 1e-8  # Lets predictors be redundant.


def impute(
    rows: pd.DataFrame,
    incomplete: Sequence[str],
    predictors: Adjusters,
    seed: int,
    cluster: str | None = None,
) -> pd.DataFrame:
    """Return the `incomplete` columns with one random draw in each gap.

    `predictors` are complete, and must include the analysis's outcome and exposure. Numbers are
    drawn by predictive mean matching, and levels by linear discriminant analysis. A Bayesian
    bootstrap of rows, or of each `cluster`, makes draws differ as the models' uncertainty demands.
    Every column needs some known values. The draws follow the order of the rows.
    """
    random = np.random.default_rng(seed)
    unit = pd.factorize(rows[cluster])[0] if cluster else np.arange(len(rows))
    weights = random.exponential(size=unit.max() + 1)[unit]
    targets = [_Target(rows[name], random) for name in incomplete]
    fixed = np.array([np.ones(len(rows)), *adjuster_columns(rows, predictors)], dtype=float).T
    x = np.hstack([fixed, *(target.columns(target.values) for target in targets)])
    ends = fixed.shape[1] + np.cumsum([0, *(target.width for target in targets)])

    # Complete rows never change, so their cross-products are summed once.
    changing = np.any([target.missing for target in targets], axis=0)
    settled = weighted_gram(x[~changing], weights[~changing])
    for _ in range(SWEEPS if len(targets) > 1 else 1):
        for target, start, stop in zip(targets, ends, ends[1:], strict=False):
            known = changing & ~target.missing
            gram = settled + weighted_gram(x[known], weights[known])
            drawn = target.draw(x, gram, slice(start, stop), random)
            x[target.missing, start:stop] = target.columns(drawn)
    return pd.DataFrame({target.name: target.completed() for target in targets}, rows.index)


class _Target:
    """One incomplete column: its numbers, or its levels' codes, with the latest draws."""

    def __init__(self, column: pd.Series, random: np.random.Generator) -> None:
        self.name, self.missing = column.name, column.isna().to_numpy()
        values, self.levels = (
            (column.to_numpy(float), []) if is_numeric(column) else levels_of(column)
        )
        self.values, self.width = values.copy(), max(len(self.levels), 1)
        self.values[self.missing] = random.choice(values[~self.missing], self.missing.sum())

    def columns(self, values: np.ndarray) -> np.ndarray:
        return np.eye(self.width)[values] if self.levels else values[:, None]

    def completed(self) -> np.ndarray | pd.Categorical:
        return pd.Categorical.from_codes(self.values, self.levels) if self.levels else self.values

    def draw(
        self, x: np.ndarray, gram: np.ndarray, mine: slice, random: np.random.Generator
    ) -> np.ndarray:
        others = np.r_[: mine.start, mine.stop : len(gram)]
        among, against = gram[np.ix_(others, others)], gram[others, mine]
        if self.levels:
            drawn = _discriminant_draws(x[self.missing][:, others], among, against, random)
        else:
            coefficients = np.zeros(len(gram))
            coefficients[others] = _solve(among, against)[:, 0]
            drawn = self._matched_draws(x @ coefficients, random)
        self.values[self.missing] = drawn
        return drawn

    def _matched_draws(self, predicted: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """The known value of someone whose prediction is among the nearest in rank."""
        known = np.flatnonzero(~self.missing)
        donors = known[np.argsort(predicted[known])]
        places = np.searchsorted(predicted[donors], predicted[self.missing])
        reach = min(DONORS, len(donors))
        first = np.clip(places - reach // 2, 0, len(donors) - reach)
        return self.values[donors[first + random.integers(reach, size=len(first))]]


def _discriminant_draws(
    x: np.ndarray, among: np.ndarray, against: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """A level for each row of `x`, whose first column is the constant, from cross-products."""
    seen = np.flatnonzero(against[0] > 0)
    sizes = against[0, seen]
    means = against[1:, seen] / sizes
    within = (among[1:, 1:] - (means * sizes) @ means.T) / sizes.sum()
    slopes = _solve(within + np.diag(RIDGE * np.diag(among)[1:] / sizes.sum()), means)
    log_odds = x[:, 1:] @ slopes - (means * slopes).sum(axis=0) / 2 + np.log(sizes)
    return seen[(log_odds + random.gumbel(size=log_odds.shape)).argmax(axis=1)]


def _solve(gram: np.ndarray, right: np.ndarray) -> np.ndarray:
    diagonal = np.diag(gram)
    return np.linalg.solve(gram + np.diag(np.where(diagonal > 0, RIDGE * diagonal, 1)), right)


def rubins_rules(fits: Sequence[Fit]) -> Fit:
    """Return one fit from the same model's fits to two or more imputations.

    Each coefficient has Barnard and Rubin's degrees of freedom, and is refused if any fit refuses.
    """
    count, first = len(fits), fits[0]
    coefficients = np.array([fit.coefficients for fit in fits])
    between = (1 + 1 / count) * np.atleast_2d(np.cov(coefficients, rowvar=False))
    total = np.mean([fit.covariance for fit in fits], axis=0) + between
    refused = {label: why for fit in fits for label, why in fit.refused.items()}
    allowances = {}
    for j, label in enumerate(first.labels):
        if label in refused:
            continue
        complete, note = min(fit.allowances.get(label, Allowance(fit.df, "")) for fit in fits)
        lost = between[j, j] / total[j, j]
        observed = (1 - 2 / (complete + 3)) * complete * (1 - lost)
        df = 1 / max(lost**2 / (count - 1) + 1 / observed, 1e-12)
        allowances[label] = Allowance(df, note)
    return replace(
        first,
        coefficients=coefficients.mean(axis=0),
        covariance=total,
        refused=refused,
        allowances=allowances,
        levers=None,
    )
