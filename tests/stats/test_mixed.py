import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bioage.stats.design import Design
from bioage.stats.mixed import fit_mixed, icc_interval
from bioage.stats.power import people_per_arm
from bioage.stats.terms import Interaction

REFERENCE = Path(__file__).parents[1] / "data" / "reference"
VISITS = pd.read_csv(REFERENCE / "mixed.csv")
LME4 = json.loads((REFERENCE / "mixed.json").read_text())
TERMS = ["years", "arm", Interaction("years", "arm")]


def balanced(people, visits, seed=0, pace_sd=0.0):
    rng = np.random.default_rng(seed)
    person, years = np.divmod(np.arange(people * visits), visits)
    level, pace = rng.normal(0, 3, people), rng.normal(1, pace_sd, people)
    y = level[person] + pace[person] * years + rng.normal(0, 2, len(person))
    return pd.DataFrame({"id": person, "years": years * 1.0, "y": y})


@pytest.mark.parametrize(
    ("model", "outcome", "slope"),
    [("intercepts", "y", None), ("slopes", "y", "years"), ("boundary", "flat", None)],
)
def test_it_equals_lme4(model, outcome, slope):
    fit, expected = (
        fit_mixed(VISITS, outcome, TERMS, ["age"], person="id", slope=slope),
        LME4[model],
    )
    table, size = fit.fixed.table(), 2 if slope else 1
    np.testing.assert_allclose(table["estimate"], expected["estimates"], rtol=1e-5)
    np.testing.assert_allclose(table["se"], expected["errors"], rtol=1e-5)
    np.testing.assert_allclose(
        fit.covariance[:size, :size].ravel(), expected["covariance"], rtol=1e-5, atol=1e-8
    )
    assert fit.residual_variance == pytest.approx(expected["residual_variance"], rel=1e-5)


def test_the_icc_and_its_interval_agree_with_the_analysis_of_variance():
    from scipy.stats import f

    visits = balanced(300, 2)
    first, second = visits["y"].to_numpy().reshape(-1, 2).T
    ratio = np.var(first + second) / np.var(first - second)
    ratios = ratio * np.array([1, *f.ppf([0.025, 0.975], 299, 299)])
    icc = fit_mixed(visits, "y", "years", person="id").icc
    assert icc["estimate"] == pytest.approx((ratio - 1) / (ratio + 1), abs=1e-6)
    assert list(icc_interval(icc["estimate"], 300).values()) == pytest.approx(
        ((ratios - 1) / (ratios + 1))[1:], abs=1e-6
    )


def test_a_low_icc_has_an_interval_that_reaches_zero():
    assert icc_interval(0.05, 30) == pytest.approx({"ci_low": 0, "ci_high": 0.398}, abs=0.001)


def test_the_interval_for_the_spread_of_slopes_is_as_wide_as_the_estimates_vary():
    fits = [
        fit_mixed(balanced(150, 4, seed, 1.0), "y", "years", person="id", slope="years")
        for seed in range(40)
    ]
    found = pd.DataFrame(fit.slope_sd for fit in fits)
    assert found["estimate"].mean() == pytest.approx(1, abs=0.05)
    assert found["se"].mean() == pytest.approx(np.log(found["estimate"]).std(), rel=0.25)


def test_robust_errors_of_two_visits_are_those_of_a_paired_t_test():
    visits = balanced(50, 2)
    changes = np.diff(visits["y"].to_numpy().reshape(-1, 2))
    row = (
        fit_mixed(visits, "y", "years", person="id", slope="years", robust=True)
        .fixed.table()
        .iloc[0]
    )
    assert row["estimate"] == pytest.approx(changes.mean())
    assert row["se"] == pytest.approx(changes.std(ddof=1) / np.sqrt(50), rel=0.02)


def test_a_weight_of_two_counts_as_two_people():
    weighted = VISITS.assign(weight=1.0 + VISITS["id"] % 2)
    twice = VISITS[weighted["weight"].eq(2)]
    copied = pd.concat([VISITS, twice.assign(id=-twice["id"])], ignore_index=True)
    with_weights = fit_mixed(
        weighted,
        "y",
        "years",
        design=Design.of(weighted, person="id", weight="weight"),
        person="id",
    )
    with_copies, unweighted = (
        fit_mixed(each, "y", "years", person="id") for each in (copied, VISITS)
    )
    assert with_weights.fixed.coefficients == pytest.approx(
        with_copies.fixed.coefficients, abs=1e-3
    )
    assert with_weights.fixed.coefficients != pytest.approx(unweighted.fixed.coefficients, abs=1e-2)


def test_the_order_of_rows_and_the_unit_of_time_change_nothing():
    in_days = VISITS.sample(frac=1, random_state=1).assign(years=VISITS["years"] * 365)
    one, other = (
        fit_mixed(each, "y", "years", person="id", slope="years") for each in (VISITS, in_days)
    )
    assert other.fixed.coefficients * 365 == pytest.approx(one.fixed.coefficients, rel=1e-6)
    assert other.slope_sd["ci_low"] * 365 == pytest.approx(one.slope_sd["ci_low"], rel=1e-4)


@pytest.mark.parametrize(
    ("visits", "why"),
    [(balanced(9, 3), "too few people"), (balanced(30, 2).eval("y = id * 1.0"), "nobody's value")],
)
def test_what_cannot_be_estimated_says_why(visits, why):
    row = fit_mixed(visits, "y", "years", person="id", slope="years").fixed.table().iloc[0]
    assert np.isnan(row["estimate"]) and why in row["note"]


def test_trial_sizes_are_those_of_r():
    # ceiling(power.t.test(delta = 1, sd = sd, power = 0.8)$n)
    assert [people_per_arm(sd, 1) for sd in (1, 2, 5)] == [17, 64, 394]
