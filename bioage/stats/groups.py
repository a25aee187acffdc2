"""Splitting rows into the subgroups that results are given for."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from bioage.stats.terms import as_list, levels_of
from bioage.stats.tidy import Row


def subgroups(frame: pd.DataFrame, by: str | Sequence[str]) -> Iterator[tuple[Row, np.ndarray]]:
    """Yield the key and row mask of every combination of levels, even an empty one."""
    names = as_list(by)
    coded = [levels_of(frame[name]) for name in names]
    for combination in product(*(range(len(levels)) for _, levels in coded)):
        key, member = {}, np.ones(len(frame), dtype=bool)
        for name, (codes, levels), code in zip(names, coded, combination, strict=True):
            key[name] = levels[code]
            member &= codes == code
        yield key, member


def quantile_groups(values: np.ndarray, groups: int) -> np.ndarray:
    """Return numbers from 1 for groups of about equal size. Equal values stay together."""
    if not len(values):
        return np.zeros(0, dtype=int)
    edges = np.quantile(values, np.arange(1, groups) / groups)
    return np.unique(np.searchsorted(edges, values), return_inverse=True)[1] + 1
