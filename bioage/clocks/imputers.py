"""Ways to fill gaps in standardised markers. None of them sees age."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from bioage.clocks.folds import sample_rows
from bioage.clocks.networks.estimators import AutoencoderImputer
from bioage.study.clocks import Imputer

# With every marker as a predictor, time would grow as the fourth power of their number.
MOST_PREDICTORS = 128


def _means(inputs: np.ndarray) -> np.ndarray:
    present = (~np.isnan(inputs)).sum(axis=0)
    return np.nansum(inputs, axis=0, dtype=float) / np.maximum(present, 1)


class MeanImputer(TransformerMixin, BaseEstimator):
    """Fills each gap with that marker's mean."""

    def fit(self, inputs: np.ndarray, target: Any = None) -> "MeanImputer":
        """Learn each marker's mean, and return self."""
        self.means_ = _means(inputs)
        return self

    def transform(self, inputs: np.ndarray) -> np.ndarray:
        """Return the inputs with their gaps filled."""
        return np.where(np.isnan(inputs), self.means_, inputs).astype(inputs.dtype)


class RoundRobinImputer(TransformerMixin, BaseEstimator):
    """Regresses each marker on the others in turn, for several rounds.

    All regressions share one matrix of cross-products, corrected for the rows that lack the
    marker, so a round costs in proportion to the gaps. With `draw`, coefficients and values are
    drawn from their posterior, which makes this one chain of MICE.
    """

    def __init__(
        self,
        rounds: int = 6,
        draw: bool = False,
        max_rows: int = 20_000,
        random_state: int | None = None,
    ) -> None:
        self.rounds = rounds
        self.draw = draw
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, target: Any = None) -> "RoundRobinImputer":
        """Learn every round's regressions, and return self."""
        inputs = inputs[sample_rows(len(inputs), self.max_rows, self.random_state)]
        rng = np.random.default_rng(self.random_state)
        width = inputs.shape[1]
        self.means_ = _means(inputs)
        self.order_ = np.argsort(np.isnan(inputs).sum(axis=0), kind="stable")
        self.weights_ = np.zeros((self.rounds, width, width + 1))
        self.noise_ = np.zeros((self.rounds, width))
        filled, gaps = self._start(inputs)
        products = filled.T @ filled
        # A filled value is smoother than a true one. Adding back the variance that it lacks stops
        # markers from learning to predict each other through each other's guesses.
        unexplained = np.zeros(width + 1)
        related = _related_columns(products)
        for turn in range(self.rounds):
            for marker in self.order_:
                lacking, used = filled[gaps[marker]], related[marker]
                observed = products[np.ix_(used, used)] - lacking[:, used].T @ lacking[:, used]
                observed += np.diag(unexplained[used] * (used != marker))
                self.weights_[turn, marker, used], self.noise_[turn, marker] = self._regress(
                    observed, int(np.searchsorted(used, marker)), rng
                )
                if not self.draw:
                    share = len(lacking) / len(filled)
                    unexplained[marker] = (
                        self.noise_[turn, marker] ** 2 * len(lacking) * (1 - share)
                    )
                products[marker] -= lacking[:, marker] @ lacking
                lacking[:, marker] = self._estimate(lacking, turn, marker, rng)
                filled[gaps[marker], marker] = lacking[:, marker]
                products[marker] += lacking[:, marker] @ lacking
                products[:, marker] = products[marker]
        return self

    def transform(self, inputs: np.ndarray) -> np.ndarray:
        """Return the inputs with their gaps filled by replaying those rounds."""
        rng = np.random.default_rng(self.random_state)
        filled, gaps = self._start(inputs)
        for turn in range(len(self.weights_)):
            for marker in self.order_:
                rows = gaps[marker]
                filled[rows, marker] = self._estimate(filled[rows], turn, marker, rng)
        return np.where(np.isnan(inputs), filled[:, :-1] + self.means_, inputs).astype(inputs.dtype)

    def _start(self, inputs: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """Centred inputs with a last column of ones, and the rows that lack each marker."""
        missing = np.isnan(inputs)
        filled = np.ones((len(inputs), inputs.shape[1] + 1))
        filled[:, :-1] = np.where(missing, 0, inputs - self.means_)
        return filled, [np.flatnonzero(column) for column in missing.T]

    def _regress(
        self, products: np.ndarray, marker: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, float]:
        others = np.arange(len(products)) != marker
        count = products[-1, -1]
        # The ridge steadies small samples, and markers that are computed from one another.
        ridge = (0.5 * len(products) + 5e-4 * count) * np.eye(len(products) - 1)
        precision, shared = products[others][:, others] + ridge, products[others, marker]
        slopes = np.linalg.solve(precision, shared)
        noise = np.sqrt(max(products[marker, marker] - slopes @ shared, 0) / max(count - 1, 1))
        if self.draw:
            root = np.linalg.cholesky(precision)
            slopes += noise * np.linalg.solve(root.T, rng.standard_normal(len(slopes)))
        weights = np.zeros(len(products))
        weights[others] = slopes
        return weights, noise

    def _estimate(
        self, rows: np.ndarray, turn: int, marker: int, rng: np.random.Generator
    ) -> np.ndarray:
        expected = rows @ self.weights_[turn, marker]
        if self.draw:
            expected += self.noise_[turn, marker] * rng.standard_normal(len(rows))
        return expected


def _related_columns(products: np.ndarray) -> np.ndarray:
    """Return, for each marker, itself, the markers most correlated with it, and the constant."""
    spread = np.sqrt(np.diag(products)[:-1]).clip(min=1e-12)
    likeness = np.abs(products[:-1, :-1]) / np.outer(spread, spread)
    np.fill_diagonal(likeness, np.inf)
    nearest = np.sort(np.argsort(-likeness, kind="stable")[:, :MOST_PREDICTORS])
    return np.column_stack([nearest, np.full(len(nearest), len(nearest))])


class MiceImputer(TransformerMixin, BaseEstimator):
    """The mean of several chains of chained equations, each fitted on its own sample of rows."""

    def __init__(
        self, chains: int = 5, max_rows: int = 5_000, random_state: int | None = None
    ) -> None:
        self.chains = chains
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, target: Any = None) -> "MiceImputer":
        """Fit each chain, and return self."""
        seeds = np.random.default_rng(self.random_state).integers(2**31, size=self.chains)
        self.chains_ = [
            RoundRobinImputer(draw=True, max_rows=self.max_rows, random_state=int(seed)).fit(inputs)
            for seed in seeds
        ]
        return self

    def transform(self, inputs: np.ndarray) -> np.ndarray:
        """Return the inputs with their gaps filled."""
        drawn = sum(chain.transform(inputs) for chain in self.chains_) / self.chains
        return np.where(np.isnan(inputs), drawn, inputs)


class NeighbourImputer(TransformerMixin, BaseEstimator):
    """The mean of the K nearest donors who have the marker, with K tuned on training rows."""

    def __init__(
        self,
        neighbours: tuple[int, ...] = (5, 10, 20, 30),
        max_rows: int = 12_000,
        random_state: int | None = None,
    ) -> None:
        self.neighbours = neighbours
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, target: Any = None) -> "NeighbourImputer":
        """Keep a sample of donors, choose K by hiding known values, and return self."""
        rng = np.random.default_rng(self.random_state)
        self.means_ = _means(inputs)
        donors = (inputs[rng.permutation(len(inputs))[: self.max_rows]] - self.means_).astype("f4")
        self.donors_ = donors

        trial, rest = np.split(donors, [min(400, len(donors) // 5)])
        hidden = ~np.isnan(trial) & (rng.random(trial.shape) < 0.15)
        guesses = _fill_from(rest, np.where(hidden, np.nan, trial), self.neighbours)
        errors = [np.sum((guess - trial)[hidden] ** 2) for guess in guesses]
        self.neighbours_ = self.neighbours[int(np.argmin(errors))]
        return self

    def transform(self, inputs: np.ndarray) -> np.ndarray:
        """Return the inputs with their gaps filled."""
        missing = np.isnan(inputs)
        rows = missing.any(axis=1)
        filled = inputs.copy()
        centred = (inputs[rows] - self.means_).astype("f4")
        guess = _fill_from(self.donors_, centred, (self.neighbours_,))[0] + self.means_
        filled[missing] = guess[missing[rows]]
        return filled


def _fill_from(donors: np.ndarray, rows: np.ndarray, counts: tuple[int, ...]) -> np.ndarray:
    """A filled copy of the centred `rows` for each number of neighbours."""
    known = np.nan_to_num(donors)
    # Squared distance over the row's own markers, less a constant, as one matrix product.
    # Where a donor lacks the marker it counts at its expected square, the marker's variance.
    squares = np.where(np.isnan(donors), _means(donors**2), known**2)
    donor_terms = np.hstack([squares, -2 * known]).astype("f4").T
    reach = min(len(donors), 2 * max(counts))
    filled = np.repeat(rows[None], len(counts), axis=0)
    for start in range(0, len(rows), 128):
        block = rows[start : start + 128]
        distance = np.hstack([~np.isnan(block), np.nan_to_num(block)]) @ donor_terms
        nearest = np.argpartition(distance, reach - 1, axis=1)[:, :reach]
        order = np.take_along_axis(distance, nearest, axis=1).argsort(axis=1)
        row, marker = np.nonzero(np.isnan(block))
        values = donors[np.take_along_axis(nearest, order, axis=1)[row], marker[:, None]]
        has = ~np.isnan(values)
        for copy, count in zip(filled, counts, strict=True):
            used = has & (has.cumsum(axis=1) <= count)
            copy[start + row, marker] = values.sum(axis=1, where=used) / used.sum(axis=1).clip(1)
    return filled


IMPUTERS: dict[Imputer, BaseEstimator] = {
    "mean": MeanImputer(),
    "knn": NeighbourImputer(),
    "mice": MiceImputer(),
    "autoencoder": AutoencoderImputer(),
    "regression": RoundRobinImputer(),
}
