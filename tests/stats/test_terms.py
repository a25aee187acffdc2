"""Splines and interactions as terms, against R, and the rules about too few people."""

import numpy as np
import pandas as pd
import pytest

from bioage.stats.coding import AmountCoding
from bioage.stats.cox import fit_cox
from bioage.stats.design import Design
from bioage.stats.follow_up import FollowUp
from bioage.stats.regression import fit_regression, regress
from bioage.stats.terms import Interaction, Spline

MODELS = ["linear", "logistic", "cox"]


def fit(model, rows, terms, adjust, design):
    if model == "cox":
        return fit_cox(rows, FollowUp("months", "died"), terms, adjust, design)
    outcome = "clock" if model == "linear" else "disease"
    return fit_regression(rows, outcome, terms, adjust, design, model)


@pytest.mark.parametrize("model", MODELS)
def test_a_splines_curve_and_its_nonlinearity_equal_r(sample, survey, r, agrees, model):
    coding = AmountCoding.of(survey.sample(sample, ["urea"]), "urea")
    fitted, expected = fit(model, sample, coding.spline, ["age"], survey), r["spline"][model]
    curve = fitted.curve(coding.spline, r["spline"]["at"], coding.median)
    agrees(curve, expected["curve"], log=model != "linear")
    test = fitted.nonlinearity(coding.spline)
    agrees(test, {"statistic": expected["nonlinearity"]["statistic"]})
    # Only an allowance for unequal weights may raise a p-value above R's.
    assert test.p[0] == pytest.approx(expected["nonlinearity"]["p"]) or "widened" in test.note[0]


@pytest.mark.parametrize("model", MODELS)
def test_an_interaction_equals_r(sample, survey, r, agrees, model):
    product, expected = Interaction("urea", "band"), r["interaction"][model]
    fitted = fit(model, sample, product, ["urea", "band", "age"], survey)
    agrees(fitted.table(), expected["products"], log=model != "linear")
    agrees(fitted.joint_test(product), {"statistic": expected["test"]["statistic"]})


def test_an_interaction_of_groups_is_a_difference_of_differences(sample):
    means = sample.groupby(["exposure", "sex"]).clock.mean().unstack()
    by_hand = means.diff().diff(axis=1).iloc[1, 1]
    table = regress(sample, "clock", Interaction("exposure", "sex"), ["exposure", "sex"])
    assert table.estimate[0] == pytest.approx(by_hand)


def test_a_spline_as_a_term_needs_its_knots(sample):
    with pytest.raises(ValueError, match="knots"):
        regress(sample, "clock", Spline("urea"))


def visits_of(people, cases):
    """Three visits each, with relatives in pairs."""
    person = np.repeat(np.arange(people), 3)
    noise = np.random.default_rng(1).normal(size=len(person))
    ill = (person < cases) * 1.0
    rows = {"person": person, "home": person // 2, "x": noise, "disease": ill, "died": ill}
    return pd.DataFrame(rows | {"months": 1.0 + person % 7})


@pytest.mark.parametrize("model", ["logistic", "cox"])
@pytest.mark.parametrize("family", [None, "home"])
@pytest.mark.parametrize(("cases", "is_given"), [(4, False), (9, False), (10, True)])
def test_the_ten_event_rule_counts_people(model, family, cases, is_given):
    rows = visits_of(200, cases)
    row = fit(model, rows, "x", [], Design.of(rows, person="person", family=family)).table().iloc[0]
    assert (np.isfinite(row.estimate), row.note) == (is_given, "" if is_given else "too few events")


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda d: d.assign(disease=d.person < 196), "too few people without the outcome"),
        (lambda d: d.assign(x=d.person % 25 == 0), "too few events in one of the two groups"),
        (lambda d: d.assign(x=np.nan), "nobody has every value"),
    ],
)
def test_a_refusal_gives_its_true_reason(change, why):
    rows = change(visits_of(200, 60))
    assert why in fit("logistic", rows, "x", [], Design(cluster="person")).table().note[0]


def test_relatives_share_a_cluster(sample, agrees):
    rows = sample[["id", "clock", "smoker"]].assign(home=np.arange(len(sample)) // 4)
    found = regress(rows, "clock", "smoker", design=Design.of(rows, person="id", family="home"))
    agrees(found, {"se": regress(rows, "clock", "smoker", design=Design(cluster="home")).se})
    assert found.se[0] != pytest.approx(regress(rows, "clock", "smoker").se[0])
