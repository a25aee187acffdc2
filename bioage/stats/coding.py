"""The ways in which an amount enters a model: by its SD, in quartiles, or as a spline.

>>> coding = AmountCoding.of(design.sample(frame, needed), "log cadmium", measured="cadmium")
>>> frame.assign(quartile=coding.quartiles(frame), trend=coding.trend(frame))

Make the coding once, from the people whom every nested model uses.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioage.stats.describe import weighted_quantiles, weighted_sd
from bioage.stats.design import Sample
from bioage.stats.terms import Spline

QUARTILES = 4
# Harrell's, by the fewest people or events that they need. A large sample's band is too narrow to
# hide the shapes that four knots can't follow.
KNOT_PERCENTILES = {0: (10, 50, 90), 100: (5, 35, 65, 95), 1000: (5, 27.5, 50, 72.5, 95)}
SMALLEST_PILE = 0.05  # As a share of the sample's weight.
PILE_OVER_NEIGHBOURS = 3
MOST_BELOW_PILE = 0.15  # As a share of the pile.


@dataclass(frozen=True)
class AmountCoding:
    """How one amount is divided and scaled, with the survey's weights.

    term: the column that enters models, on whose scale are `sd`, `median` and the spline.
    measured: the same amount as it was measured, on whose scale are `edges` and `pile`.
    edges: the highest value of each group but the last. Ties can leave fewer than four groups.
    pile: zero or a detection limit, if many people have it. They are then Q1, and the others are
        divided into thirds.
    spline: a restricted cubic spline with its knots above any pile, or None if values are too few.
    """

    term: str
    measured: str
    sd: float
    median: float
    edges: tuple[float, ...]
    pile: float | None
    spline: Spline | None

    @classmethod
    def of(
        cls, sample: Sample, term: str, measured: str | None = None, events: int | None = None
    ) -> "AmountCoding":
        """Return the coding of a sample that has both columns. `measured` defaults to `term`.

        For a model of `events`, their number decides how many knots there are, not the people's.
        """
        measured = measured or term
        if not sample.n:
            return cls(term, measured, np.nan, np.nan, (), None, None)
        values, weights = sample.values(measured), sample.weights
        pile = _pile(values, weights)
        above = np.ones(sample.n, dtype=bool) if pile is None else values > pile
        groups = QUARTILES if pile is None else QUARTILES - 1
        cuts = weighted_quantiles(values[above], weights[above], np.arange(1, groups) / groups)
        edges = np.unique(cuts if pile is None else [pile, *cuts])
        if edges[-1] == values.max():  # Those who share the highest value are the last group.
            lower = values[values < values.max()]
            edges = np.unique([*edges[:-1], lower.max()]) if len(lower) else edges[:0]

        scaled = sample.values(term)
        size = sample.people(above) if events is None else events
        shares = np.array(KNOT_PERCENTILES[max(n for n in KNOT_PERCENTILES if n <= size)]) / 100
        median, *knots = weighted_quantiles(scaled[above], weights[above], [0.5, *shares]).tolist()
        knots = sorted(set(knots))
        spline = Spline(term, knots=tuple(knots)) if len(knots) > 2 else None
        sd = weighted_sd(scaled, weights)
        return cls(term, measured, sd, median, tuple(edges.tolist()), pile, spline)

    @property
    def names(self) -> list[str]:
        """The groups' names, from Q1."""
        return [f"Q{number}" for number in range(1, len(self.edges) + 2)]

    def quartiles(self, frame: pd.DataFrame) -> pd.Series:
        """Return each row's group as a categorical, whose first level is Q1."""
        return pd.cut(frame[self.measured], [-np.inf, *self.edges, np.inf], labels=self.names)

    def trend(self, frame: pd.DataFrame) -> pd.Series:
        """Return each row's group as a number from 1, whose slope is the test of trend."""
        codes = self.quartiles(frame).cat.codes
        return (codes + 1.0).where(codes >= 0)

    def ranges(self) -> pd.DataFrame:
        """Return each `quartile` with the value that it lies `above`, and the one it goes `up_to`.

        The outer ends are NaN, since each would be one person's value.
        """
        ends = {"above": [np.nan, *self.edges], "up_to": [*self.edges, np.nan]}
        return pd.DataFrame({"quartile": self.names} | ends)


def _pile(values: np.ndarray, weights: np.ndarray) -> float | None:
    """The commonest value, if it is at the bottom and towers over the values just above it.

    A few values may lie below it, as when a laboratory lowers its detection limit.
    """
    distinct, place = np.unique(values, return_inverse=True)
    shares = np.bincount(place, weights) / weights.sum()
    commonest = int(shares.argmax())
    share, next_shares = shares[commonest], shares[commonest + 1 : commonest + 6]
    if (
        share < SMALLEST_PILE
        or shares[:commonest].sum() > share * MOST_BELOW_PILE
        or len(next_shares) < 2
    ):
        return None
    towers = share >= PILE_OVER_NEIGHBOURS * np.median(next_shares)
    return float(distinct[commonest]) if towers else None
