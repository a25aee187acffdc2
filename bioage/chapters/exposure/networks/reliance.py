"""What the preferred networks rely on: permutation importance and partial dependence.

The folds' networks share training rows, so their plain standard error would be too small.
"""

import numpy as np
import pandas as pd

from bioage.chapters.exposure.networks.fitting import Network
from bioage.stats.tidy import Row, interval

_ESTIMATE = ["estimate", "ci_low", "ci_high", "n"]


def reliance_tables(preferred: dict[str, Network]) -> dict[str, pd.DataFrame]:
    """Each network's importances, and its dependence on the inputs that are yes or no."""
    importance = [_importance(network) for network in preferred.values()]
    found = {"network_importance": pd.concat(importance, ignore_index=True)}
    if dependence := [row for network in preferred.values() for row in _dependence(network)]:
        found["network_dependence"] = pd.DataFrame(dependence)
    return found


def _importance(network: Network) -> pd.DataFrame:
    """The mean over folds, with Nadeau and Bengio's corrected standard error."""
    rises = np.array([fold["importance"] for fold in network.inspections], dtype=float)
    folds, n = len(rises), sum(fold["n"] for fold in network.inspections)
    errors = rises.std(axis=0, ddof=1) * np.sqrt(1 / folds + 1 / (folds - 1))
    table = pd.DataFrame(
        {"network": network.task, "input": "sex" if name == "male" else name}
        | _kept(interval(mean, se, n, df=folds - 1))
        for name, mean, se in zip(network.inputs, rises.mean(axis=0), errors, strict=True)
    )
    return table.sort_values("estimate", ascending=False, kind="stable")


def _dependence(network: Network) -> list[Row]:
    """The change from no to yes. Each network leaves out a fold, so the error is a jackknife's."""
    rows = []
    for position, name in enumerate(network.switches):
        seen = [f for f in network.inspections if np.isfinite(f["dependence"][position]).all()]
        if len(seen) < 2:
            continue
        no, yes = np.array([fold["dependence"][position] for fold in seen]).T
        se = np.std(yes - no) * np.sqrt(len(network.inspections) - 1)
        change = interval((yes - no).mean(), se, sum(fold["n"] for fold in seen), len(seen) - 1)
        key = {"network": network.task, "input": "sex" if name == "male" else name}
        rows.append(key | _kept(change) | {"mean_at_0": no.mean(), "mean_at_1": yes.mean()})
    return rows


def _kept(row: Row) -> Row:
    return {name: row[name] for name in _ESTIMATE}
