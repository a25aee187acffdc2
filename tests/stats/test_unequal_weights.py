"""benchmarks/unequal_weights.py has the error rates over a thousand draws."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bioage.stats.compared import Compared
from bioage.stats.design import Design
from bioage.stats.effects import equivalent_years, gap_years
from bioage.stats.regression import fit_regression
from bioage.stats.terms import Spline

WEIGHTED = Design(weight="w")


def null_cohort(seed, spread, n=400):
    random = np.random.default_rng(seed)
    age = random.uniform(20, 80, n)
    return pd.DataFrame({"age": age, "w": random.lognormal(0, spread, n)}).assign(
        sex=pd.Categorical.from_codes(random.integers(0, 2, n), ["female", "male"]),
        group=pd.Categorical.from_codes((random.random(n) < 0.3) * 1, ["never", "current"]),
        y=age + random.normal(0, 8, n),
    )


def contrast(rows):
    return fit_regression(rows, "y", "group", [Spline("age", by="sex")], WEIGHTED).contrast([1])


@pytest.mark.slow
def test_the_null_is_seldom_rejected_where_the_usual_test_fails():
    found = pd.DataFrame(contrast(null_cohort(seed, 1.3)) for seed in range(300)).dropna(subset="p")
    assert len(found) > 200
    assert (found.statistic.abs() > stats.norm.ppf(0.975)).mean() > 0.08
    assert (found.p < 0.05).mean() < 0.07


def test_mild_weights_change_nothing():
    row = contrast(null_cohort(1, 0.4, n=2000))
    assert row["note"] == ""
    assert row["p"] == pytest.approx(2 * stats.t.sf(abs(row["statistic"]), 2000 - 11))


@pytest.mark.parametrize("measure", [gap_years, equivalent_years])
def test_a_tiny_effective_sample_gets_no_estimate_and_is_stated(measure):
    rows = null_cohort(1, 0, n=1000)
    rows["w"] = np.where(rows.index < 8, 1e6, 1)
    row = measure(rows, Compared("group", "age", "sex"), "y", design=WEIGHTED).iloc[0]
    assert np.isnan(row.estimate)
    assert row.note.endswith("effective sample size 8")


def test_one_extreme_value_widens_the_interval_and_is_not_blamed_on_the_weights():
    rows = null_cohort(1, 0.3)
    rows["group"] = np.where(rows.index == 0, 1000, rows.index % 7)
    row = contrast(rows)
    assert row["note"] == "widened, as extreme values carry the estimate"
    assert row["ci_high"] - row["estimate"] == pytest.approx(stats.t.ppf(0.975, 3) * row["se"])
