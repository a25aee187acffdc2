"""Mediation against R's fits (tests/data/reference/mediation.R), and against formulas."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from designs import design_from
from scipy.special import expit

from bioage.stats.design import INDEPENDENT, Design
from bioage.stats.follow_up import FollowUp
from bioage.stats.mediation import TOTAL_UNCLEAR, Risk, mediate
from bioage.stats.regression import regress
from bioage.stats.scan import scan

REFERENCE = Path(__file__).parents[1] / "data" / "reference"
R = json.loads((REFERENCE / "mediation.json").read_text())
BY_FIFTY = Risk(FollowUp("time", "event", competing="other"), 50)


@pytest.fixture
def followed():
    rows = pd.read_csv(REFERENCE / "follow_up.csv").drop(columns="family")
    return rows.assign(
        id=rows.index,
        a=rows["z"].astype("category"),
        m=rows["x"] + rows["z"] / 2,
        covariate=rows["site"].eq("a"),
        event=rows["cause"].eq(1),
        other=rows["cause"].eq(2),
    )


def simulated(n, first_path, second_path, direct=0.8):
    rng = np.random.default_rng(4)
    x = rng.integers(2, size=n)
    m = first_path * x + rng.normal(size=n)
    y = rng.random(n) < expit(direct * x + second_path * m - 0.5)
    return pd.DataFrame({"id": np.arange(n), "x": pd.Categorical(x), "m": m, "y": y * 1.0})


def test_a_disease_and_an_amount_agree_with_r(sample, survey, agrees):
    rows = sample.assign(m=sample["clock"] - sample["age"])
    disease = mediate(rows, "exposure", "m", "disease", ["age"], survey)
    agrees(disease[:3], R["disease"], rel=1e-5)
    agrees(mediate(rows, "albumin", "m", "sbp", ["age"], survey, size=2)[:3], R["amount"], rel=1e-5)


def test_a_scan_agrees_with_r(sample, survey, agrees):
    found = scan(sample, "clock", ["glucose", "ferritin", "smoker"], ["age", "male"], survey)
    agrees(found, {name: R["scan"][name] for name in ("estimate", "se")})
    assert found["note"].str.startswith("widened").tolist() == [False, True, False]
    assert found["p"][::2].tolist() == pytest.approx(R["scan"]["p"][::2], rel=1e-6)


def test_an_endpoint_with_a_competing_event_agrees_with_r(followed, agrees):
    found = mediate(followed, "a", "m", BY_FIFTY, ["covariate"], design_from(followed))
    agrees(found[:3], R["endpoint"], rel=3e-3)  # R steps at every event, and we in ten spans.
    total, direct, indirect, _ = found["estimate"]
    assert total == pytest.approx(direct + indirect, rel=1e-12)


def test_a_linear_indirect_effect_is_the_product_of_two_slopes(sample):
    found = mediate(sample, "age", "clock", "sbp").set_index("effect")["estimate"]
    first = regress(sample, "clock", "age")["estimate"].item()
    second = regress(sample, "sbp", "clock", ["age"])["estimate"].item()
    assert found["indirect"] == pytest.approx(first * second)
    assert found["total"] == pytest.approx(regress(sample, "sbp", "age")["estimate"].item())


def test_a_strong_risk_factor_that_mediates_nothing_has_no_indirect_effect():
    frame = simulated(20_000, first_path=0, second_path=2)
    crude, adjusted = (
        regress(frame, "y", "x", adjust, family="logistic")["estimate"].item()
        for adjust in ([], ["m"])
    )
    assert adjusted > 1.25 * crude  # Comparing odds ratios would have found an effect.
    share = mediate(frame, "x", "m", "y").iloc[3]
    assert -0.15 < share["ci_low"] < 0 < share["ci_high"] < 0.15


def test_the_proportion_needs_a_clear_total():
    found = mediate(simulated(2000, 1, 0.8, direct=-0.8), "x", "m", "y").set_index("effect")
    assert found["p"]["indirect"] < 1e-6 and found["p"]["total"] > 0.05
    assert np.isnan(found["estimate"]["proportion"])
    assert found["note"]["proportion"] == TOTAL_UNCLEAR


def test_repeating_each_visit_adds_no_information():
    once = simulated(600, 0.5, 0.8)
    thrice = pd.concat([once] * 3, ignore_index=True)
    single = mediate(once, "x", "m", "y", design=INDEPENDENT)
    repeated = mediate(thrice, "x", "m", "y", design=Design.of(thrice, person="id"))
    np.testing.assert_allclose(repeated["ci_low"], single["ci_low"], rtol=0.01)
    assert repeated["events"].equals(single["events"])


def test_a_level_without_events_leaves_the_others_alone():
    frame = simulated(1000, 0.5, 0.8)
    spared = frame[:300].assign(x=2, y=0.0)
    both = pd.concat([frame, spared], ignore_index=True).astype({"x": "category"})
    found = mediate(both, "x", "m", "y")
    np.testing.assert_allclose(found["estimate"][:4], mediate(frame, "x", "m", "y")["estimate"])
    assert found["estimate"][4:].isna().all() and "separated" in found["note"][4]


def test_few_events_give_a_reason_and_few_competing_events_a_note(followed):
    few = followed.index < 12
    refused = mediate(followed.assign(event=followed["event"] & few), "a", "m", BY_FIFTY)
    assert refused["estimate"].isna().all() and set(refused["note"]) == {"too few events"}
    scarce = mediate(followed.assign(other=followed["other"] & few), "a", "m", BY_FIFTY)
    none = mediate(followed.assign(other=False), "a", "m", BY_FIFTY)
    assert "too few to model" in scarce["note"][0]
    assert 0.9 < scarce["reference"][0] / none["reference"][0] < 1
