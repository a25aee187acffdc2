"""Each marker's part in one person's score, for any clock."""

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock
from bioage.clocks.panelage.parameters import shipped_scorer
from bioage.reading.catalogue import marker_named

ORDERS = 64


def typical_values(markers: list[str], age: float, sex: object) -> pd.Series:
    """Return what is typical of each marker at this age and sex in NHANES.

    A marker that NHANES lacks gets the middle of its usual range, or NaN if it has none.
    """
    scorer, sexes = shipped_scorer(), {"female": [0], "male": [1]}.get(str(sex), [0, 1])
    by_sex = [scorer.models[0].basis.typical_values(male, age) for male in sexes]
    in_nhanes = dict(zip(scorer.markers, np.mean(by_sex, axis=0), strict=True))
    return pd.Series({name: in_nhanes.get(name, _middle(name)) for name in markers}, dtype=float)


def marker_parts(clock: Clock, person: pd.DataFrame, typical: pd.Series) -> pd.Series:
    """Return how much each marker in `typical` adds to the score of one row of `Clock.inputs`.

    A clock that has `parts` gives them. For any other they are Shapley values: the markers are
    moved one by one from typical to the person's own, and each is credited with its mean step
    over many orders. They add up to the score less that of a person with typical values.
    """
    if clock.parts is not None:
        return clock.parts(person).iloc[0][typical.index]
    assert clock.score is not None
    count, rng = len(typical), np.random.default_rng(0)
    turns = rng.permuted(np.tile(np.arange(count), (ORDERS // 2, 1)), axis=1)
    turns = np.vstack([turns, count - 1 - turns])  # Reversing each order cancels most of the noise.
    has_moved = turns[:, None, :] < np.arange(count + 1)[:, None]
    values = np.where(has_moved, person[typical.index].to_numpy(float), typical.to_numpy())
    steps = person.iloc[np.zeros(ORDERS * (count + 1), dtype=int)].reset_index(drop=True)
    steps[typical.index] = values.reshape(-1, count)
    changes = np.diff(np.asarray(clock.score(steps), dtype=float).reshape(ORDERS, -1))
    return pd.Series(np.take_along_axis(changes, turns, axis=1).mean(axis=0), typical.index)


def _middle(marker: str) -> float:
    low, high = marker_named(marker).usual or (np.nan, np.nan)
    return float(np.sqrt(low * high) if low > 0 else (low + high) / 2)
