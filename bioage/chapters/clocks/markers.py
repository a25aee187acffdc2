"""Which markers the paper's selection keeps, how they correlate, and which the stacks lean on."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from bioage.clocks.folds import sample_rows
from bioage.clocks.importance import PermutationImportance
from bioage.cohort.frames import first_visits
from bioage.cohort.model import Cohort
from bioage.stats.ranks import q_values
from bioage.stats.tidy import critical_value

if TYPE_CHECKING:
    from bioage.clocks.clock_set import ClockSet

MAX_ROWS = 50_000
MOST_CORRELATED = 100


def selection(clocks: "ClockSet") -> pd.DataFrame:
    """On all training rows, scaled and imputed. As in the paper, rows count as independent."""
    chosen, n = clocks.paper.selection, int(clocks.folds.learnable.sum())
    table = pd.DataFrame({"marker": clocks.features.columns, "n": n})
    return table.assign(
        coefficient=chosen.coefficients_,
        **_with_fisher_interval(chosen.r_, n),
        p=chosen.p_,
        q=q_values(chosen.p_),
        kept=chosen.kept_,
    )


def lasso_path(clocks: "ClockSet") -> pd.DataFrame:
    """Each input's coefficient at each penalty."""
    chosen = clocks.paper.selection
    keys = pd.MultiIndex.from_product([clocks.features.columns, chosen.penalties_])
    path = pd.Series(chosen.path_.ravel(), keys.set_names(["marker", "penalty"]))
    return path.reset_index(name="coefficient")


def lasso_error(clocks: "ClockSet") -> pd.DataFrame:
    """The cross-validated error at each penalty, and which was chosen."""
    chosen = clocks.paper.selection
    table = pd.DataFrame({"penalty": chosen.penalties_, "mse": chosen.errors_})
    return table.assign(chosen=table["penalty"] == chosen.penalty_)


def correlations(cohort: Cohort) -> pd.DataFrame:
    """Pearson's r of measured values, on each training person's first visit."""
    rows = first_visits(cohort.people[cohort.people["split"] == "train"]).index
    rows = rows[sample_rows(len(rows), MAX_ROWS, cohort.study.seed)]
    values = cohort.people[["age"]].join(cohort.features).loc[rows]
    if values.shape[1] > MOST_CORRELATED:  # The pairs grow as the square of the markers.
        strongest = values.corrwith(values["age"]).abs().nlargest(MOST_CORRELATED).index
        values = values.loc[:, values.columns.isin(strongest)]
    present = values.notna().to_numpy(float)
    later, earlier = np.tril_indices(values.shape[1], -1)
    n = (present.T @ present)[later, earlier].astype(int)
    r = np.where(n > 3, values.corr().to_numpy()[later, earlier], np.nan)
    p = special.betainc(np.maximum(n - 2, 1) / 2, 0.5, np.clip(1 - r**2, 0, 1))
    keys = {"marker": values.columns[later], "other": values.columns[earlier], "n": n}
    return pd.DataFrame(keys).assign(**_with_fisher_interval(r, n), p=p, q=q_values(p))


def importance(clocks: "ClockSet") -> pd.DataFrame:
    """The rise in MAE when a marker is shuffled, with an interval from the folds' spread.

    The member `all` is the average over a stack's members.
    """
    paper, folds = clocks.paper, clocks.folds
    stacks = {
        "stack": {name: fit.inspections for name, fit in clocks.stack.members.items()},
        "stk_ba": {name: paper.learners[name].inspections for name in paper.members},
    }
    n = np.bincount(folds.fold[folds.learnable]).clip(max=PermutationImportance().rows).sum()
    tables = []
    for clock, members in stacks.items():
        average = np.mean(list(members.values()), axis=0).tolist()
        for member, by_fold in ({"all": average} | members).items():
            mean, count = np.mean(by_fold, axis=0), len(by_fold)
            reach = critical_value(count - 1) * np.std(by_fold, axis=0, ddof=1) / np.sqrt(count)
            keys = {"clock": clock, "member": member, "marker": clocks.features.columns}
            found = {"estimate": mean, "ci_low": mean - reach, "ci_high": mean + reach, "n": n}
            tables.append(pd.DataFrame(keys | found))
    return pd.concat(tables, ignore_index=True)


def _with_fisher_interval(r: np.ndarray, n: np.ndarray | int) -> dict[str, np.ndarray]:
    z = np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12))
    reach = critical_value() / np.sqrt(np.maximum(n - 3, 1))
    return {"r": r, "r_low": np.tanh(z - reach), "r_high": np.tanh(z + reach)}
