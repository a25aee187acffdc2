import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bioage.stats.fit import Fit
from bioage.stats.imputed import impute, rubins_rules
from bioage.stats.regression import fit_regression


def pooled(r, df):
    pairs = zip(r["MIcombine"]["estimates"], r["MIcombine"]["variances"], strict=True)
    fits = [Fit([("x", "")], 800, np.array([b]), np.array([[v]]), {}, df) for b, v in pairs]
    return rubins_rules(fits).contrast([1])


def test_rubins_rules_equal_r(r):
    row, expected = pooled(r, np.inf), r["MIcombine"]
    assert (row["estimate"], row["se"]) == pytest.approx((expected["estimate"], expected["se"]))
    reach = stats.t.ppf(0.975, expected["df"]) * expected["se"]
    assert row["ci_high"] - row["estimate"] == pytest.approx(reach)


def test_a_small_design_has_barnard_and_rubins_degrees_of_freedom(r):
    row, expected = pooled(r, 15), r["MIcombine"]
    kept = np.mean(expected["variances"]) / expected["se"] ** 2
    df = 1 / (1 / expected["df"] + 1 / (16 / 18 * 15 * kept))
    assert row["p"] == pytest.approx(2 * stats.t.sf(abs(row["statistic"]), df))


def with_gaps(n=20_000):
    """Two confounders are often missing where the outcome is high, which biases complete cases."""
    random = np.random.default_rng(3)
    income, school = random.normal(size=n), random.integers(0, 3, n)
    x = income + (school == 1) + random.normal(size=n)
    y = x + 2 * income + 3 * (school == 1) + random.normal(0, 2, n)
    rows = pd.DataFrame({"x": x, "y": y, "income": income, "same": 1.0})
    rows["school"] = pd.Categorical.from_codes(school, ["low", "mid", "high", "unused"])
    for name in ("income", "school"):
        rows[name] = rows[name].mask(random.random(n) < np.where(y > 2, 0.55, 0.05))
    return rows


def test_imputation_removes_the_bias_of_complete_cases():
    rows, covariates = with_gaps(), ["income", "school"]
    complete = fit_regression(rows, "y", "x", covariates).contrast([1])
    draws = [impute(rows, covariates, ["x", "y", "same"], seed) for seed in range(5)]
    fits = [fit_regression(rows.assign(**draw), "y", "x", covariates) for draw in draws]
    imputed = rubins_rules(fits).contrast([1])
    assert complete["ci_high"] < 1
    assert imputed["ci_low"] < 1 < imputed["ci_high"]
    assert imputed["se"] > fits[0].contrast([1])["se"]


def test_only_gaps_are_filled_and_only_with_values_that_occur():
    rows = with_gaps(400)
    filled = impute(rows, ["income", "school"], ["x", "y"], seed=1)
    for name in filled:
        assert filled[name].isin(rows[name].dropna()).all()
        assert filled[name].eq(rows[name])[rows[name].notna()].all()
    assert filled.equals(impute(rows, ["income", "school"], ["x", "y"], seed=1))
    assert not filled.equals(impute(rows, ["income", "school"], ["x", "y"], seed=2))
