"""One-to-one matching without replacement, and the balance that it achieves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from bioage.stats.compared import Compared
from bioage.stats.design import INDEPENDENT
from bioage.stats.groups import quantile_groups
from bioage.stats.terms import is_numeric, levels_of
from bioage.stats.tidy import result

NUMERIC_GROUPS = 5


def match(
    frame: pd.DataFrame,
    compared: Compared,
    level: Any,
    on: Sequence[str] = (),
    seed: int = 0,
    years: float = 2.0,
) -> pd.Series:
    """Return a pair number for each matched row of `frame`, and NaN for the rest.

    Rows whose exposure is `level` are paired with rows of the reference (its first level) that
    have the same sex and the same values of `on`, and an age at most `years` away, closest
    ages first. Numeric columns with more than five values are matched by fifth. Incomplete rows
    stay unmatched. Pass one visit for each person.
    """
    rows = INDEPENDENT.sample(frame.reset_index(drop=True), [*compared, *on]).rows
    reference = levels_of(frame[compared.exposure])[1][0]
    rows = rows[rows[compared.exposure].isin([reference, level])].sample(frac=1, random_state=seed)
    cells = pd.DataFrame({j: _coarsened(rows[name]) for j, name in enumerate([compared.sex, *on])})
    cell = cells.groupby(list(cells.columns)).ngroup().to_numpy()
    age, exposed = rows[compared.age].to_numpy(float), (rows[compared.exposure] == level).to_numpy()
    waiting = np.lexsort((age, cell))
    pairs: list[tuple[int, int]] = []
    for reach in years * np.array([0, 0.125, 0.25, 0.5, 1]):
        found = _sweep(waiting.tolist(), cell.tolist(), age.tolist(), exposed.tolist(), reach)
        waiting = waiting[~np.isin(waiting, found)]
        pairs += found
    numbers = np.full(len(frame), np.nan)
    positions = rows.index.to_numpy()[np.array(pairs, dtype=int).reshape(-1, 2)]
    numbers[positions] = np.arange(1, len(pairs) + 1)[:, None]
    return pd.Series(numbers, index=frame.index, name="pair")


def _coarsened(values: pd.Series) -> np.ndarray:
    if is_numeric(values) and values.nunique() > NUMERIC_GROUPS:
        return quantile_groups(values.to_numpy(float), NUMERIC_GROUPS)
    return levels_of(values)[0]


def _sweep(
    order: list[int], cell: list[int], age: list[float], exposed: list[bool], reach: float
) -> list[tuple[int, int]]:
    """Goes up the ages, pairing each row with the last unpaired one of the other group."""
    pairs = []
    unpaired: tuple[list[int], list[int]] = ([], [])
    for row in order:
        others = unpaired[not exposed[row]]
        if others and cell[others[-1]] == cell[row] and age[row] - age[others[-1]] <= reach:
            pairs.append((others.pop(), row))
        else:
            unpaired[exposed[row]].append(row)
    return pairs


def balance(
    frame: pd.DataFrame, compared: Compared, level: Any, pairs: pd.Series, on: Sequence[str] = ()
) -> pd.DataFrame:
    """Return standardised differences in age, sex and `on`, exposed less reference.

    Both stages are scaled by the pooled SD before matching. Key: `variable, level, stage`, which
    is `before` or `after`. Extras: `mean_exposed, mean_reference, n_exposed, n_reference`.
    """
    codes, levels = levels_of(frame[compared.exposure])
    groups = [codes == levels.index(level), codes == 0]
    rows = []
    for name in dict.fromkeys([compared.age, compared.sex, *on]):
        for label, values in _indicators(frame[name]).items():
            before = [values[group].dropna() for group in groups]
            after = [values[group & pairs.notna().to_numpy()].dropna() for group in groups]
            sd = np.sqrt((before[0].var() + before[1].var()) / 2)
            for stage, (x, y) in {"before": before, "after": after}.items():
                row = result(len(x) + len(y), "too few people, or no variation")
                if sd > 0 and len(x) and len(y):
                    row = result(len(x) + len(y), estimate=(x.mean() - y.mean()) / sd)
                row.update(mean_exposed=x.mean(), mean_reference=y.mean())
                row.update(n_exposed=len(x), n_reference=len(y))
                rows.append({"variable": name, "level": label, "stage": stage} | row)
    return pd.DataFrame(rows)


def _indicators(values: pd.Series) -> dict[Any, pd.Series]:
    if is_numeric(values):
        return {"": values.astype(float)}
    codes, levels = levels_of(values)
    return {
        level: pd.Series(np.where(codes < 0, np.nan, codes == code))
        for code, level in enumerate(levels)
    }
