import numpy as np
import pandas as pd
import pytest

from bioage.stats.compared import Compared
from bioage.stats.matching import balance, match
from bioage.stats.pooling import pool

COMPARED = Compared("exposure", "age", "sex")


def test_pairs_are_alike_and_restore_balance(sample):
    rows = sample.set_axis(sample.index[::-1] + 7)
    pairs = match(rows, COMPARED, "current", ["band"], seed=1)
    within = rows.groupby(pairs)
    assert within.ngroups > 0.7 * rows.smoker.sum()
    assert (within.size() == 2).all()
    assert (within.smoker.sum() == 1).all()
    assert (within[["sex", "band"]].nunique() == 1).all(axis=None)
    assert (within.age.max() - within.age.min()).max() <= 2
    assert pairs.equals(match(rows, COMPARED, "current", ["band"], seed=1))
    assert not pairs.equals(match(rows, COMPARED, "current", ["band"], seed=2))

    table = balance(rows, COMPARED, "current", pairs, ["band"])
    ages = rows.groupby("smoker").age
    assert table.estimate[0] == pytest.approx(ages.mean().diff()[1] / ages.var().mean() ** 0.5)
    assert table.query("stage == 'after'").estimate.abs().max() < 0.02


def test_nobody_to_match(sample):
    assert match(sample[sample.smoker == 0], COMPARED, "current").isna().all()
    assert match(sample.assign(x=np.nan), COMPARED, "current", ["x"]).isna().all()


@pytest.mark.parametrize("name", ["rma, heterogeneous", "rma, homogeneous"])
def test_pooling_equals_metafor(r, agrees, name):
    cohorts = pd.DataFrame(
        {"estimate": [*r[name]["y"], np.nan], "se": [*r[name]["ses"], 1], "n": 9}
    )
    agrees(pool(cohorts), r[name]["result"])
    ratios = pool(cohorts.assign(estimate=np.exp(cohorts.estimate)), ratio=True)
    assert np.log(ratios.ci_low[0]) == pytest.approx(r[name]["result"]["ci_low"])
    assert "fewer than two" in pool(cohorts[:1]).note[0]
