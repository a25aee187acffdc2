import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bioage.stats.concordance import concordance, time_dependent_auc
from bioage.stats.cox import cox, fit_fine_gray, proportional_hazards
from bioage.stats.design import INDEPENDENT, Design
from bioage.stats.follow_up import FollowUp
from bioage.stats.incidence import cumulative_incidence, kaplan_meier, restricted_means
from bioage.stats.person_years import event_rates
from bioage.stats.terms import Spline

REFERENCE = Path(__file__).parents[1] / "data" / "reference"
# Our errors from influence values carry the n / (n - 1) that R's `survival` leaves out.
SMALL_SAMPLE = np.sqrt(799 / 800)
WEIGHTED = Design(weight="weight")
FAMILIES = Design(cluster="family")
AGE = Spline("age")
DEATH = FollowUp("months", "died")
PLAIN = FollowUp("time", "event")
LATE = FollowUp("time", "event", entry="entry")
COMPETING = FollowUp("time", "event", competing="other")
LATE_AND_COMPETING = FollowUp("time", "event", "entry", "other")
TIMES = [15, 40, 70]


@pytest.fixture(scope="module")
def in_r():
    return json.loads((REFERENCE / "follow_up.json").read_text())


@pytest.fixture(scope="module")
def followed():
    rows = pd.read_csv(REFERENCE / "follow_up.csv")
    return rows.assign(id=rows.index, event=rows.cause == 1, other=rows.cause == 2)


@pytest.fixture(scope="module")
def sampled(followed):
    return Design(weight="weight", stratum="stratum", psu="psu", sampling_units=followed)


def test_cox_equals_r(sample, survey, r, agrees):
    terms = ["clock", "age", "male"]
    agrees(cox(sample, DEATH, terms), r["coxph (Efron): clock + age + male"], log=True)
    agrees(cox(sample, DEATH, terms, design=survey), r["svycoxph"], log=True)
    clustered = cox(sample, DEATH, "clock", ["band", AGE], Design(cluster="person"))
    agrees(clustered, r["cox, clustered"], log=True)


def test_cox_with_entry_and_strata_equals_r(followed, sampled, in_r, agrees):
    cases = {
        "cox, entry": (LATE, INDEPENDENT, []),
        "cox, strata": (PLAIN, INDEPENDENT, ["site"]),
        "cox, entry, strata, clusters": (LATE, FAMILIES, ["site"]),
        "cox, entry, strata, survey": (LATE, sampled, ["site"]),
    }
    for name, (follow_up, design, strata) in cases.items():
        agrees(cox(followed, follow_up, ["x", "z"], (), design, strata), in_r[name], log=True)


def test_fine_gray_equals_r(followed, sampled, in_r, agrees):
    cases = {
        "finegray": (COMPETING, INDEPENDENT),
        "finegray, entry, clusters": (LATE_AND_COMPETING, FAMILIES),
        "finegray, survey": (COMPETING, sampled),
    }
    for name, (follow_up, design) in cases.items():
        fit = fit_fine_gray(followed, follow_up, ["x", "z"], design=design)
        agrees(fit.table(), in_r[name], log=True)


def test_a_term_that_orders_the_deaths_gives_no_ratio(sample):
    row = cox(sample.assign(x=sample.died * sample.clock), DEATH, "x").iloc[0]
    assert row.estimate > 1  # Only those who die have it, yet it doesn't say when.
    row = cox(sample.assign(x=-sample.months), DEATH, "x").iloc[0]
    assert np.isnan(row.estimate)
    assert "separated" in row.note


def test_proportional_hazards_equals_r(sample, followed, r, in_r, agrees):
    agrees(proportional_hazards(sample, DEATH, ["clock", "band"], [AGE]), r["cox.zph"], rel=1e-5)
    late = proportional_hazards(followed, LATE, ["x", "z"], strata=["site"])
    agrees(late, in_r["cox.zph, entry, strata"], rel=1e-5)


def test_the_robust_hazards_test_holds_its_level_and_has_power():
    rng = np.random.default_rng(1)

    def p(shape):
        x = rng.integers(0, 2, 300)
        rows = pd.DataFrame({"x": x, "time": rng.weibull(1 + shape * x) / (1 + x), "event": 1})
        twice = pd.concat([rows, rows]).reset_index(names="id")
        return proportional_hazards(twice, PLAIN, "x", design=Design(cluster="id")).p[0]

    assert 0.01 <= np.mean([p(0) < 0.05 for _ in range(100)]) <= 0.1
    assert p(2) < 0.001


def test_kaplan_meier_equals_r(sample, followed, r, in_r, agrees):
    agrees(kaplan_meier(sample, DEATH, [24, 60, 120]), r["survfit"])
    weighted = kaplan_meier(sample, DEATH, [24, 60, 120], design=WEIGHTED)
    agrees(weighted.assign(se=weighted.se * SMALL_SAMPLE), r["survfit, weighted"])
    agrees(kaplan_meier(followed, LATE_AND_COMPETING, TIMES), in_r["survfit, entry"])
    ends = kaplan_meier(sample, DEATH, [0, 999], by="sex")
    np.testing.assert_array_equal(ends.estimate, [1, np.nan, 1, np.nan])


def test_cumulative_incidence_equals_r(followed, sampled, in_r, agrees):
    agrees(cumulative_incidence(followed, COMPETING, TIMES), in_r["incidence"])
    agrees(cumulative_incidence(followed, LATE_AND_COMPETING, TIMES), in_r["incidence, entry"])
    surveyed = cumulative_incidence(followed, COMPETING, [40], design=sampled)
    agrees(surveyed, in_r["incidence, survey"])


def test_restricted_means_equal_r(followed, sampled, in_r, agrees):
    for name, follow_up in {"rmean": PLAIN, "rmean, entry": LATE}.items():
        table = restricted_means(followed, follow_up, 60, "z")
        agrees(table[table.measure == "mean"], in_r[name])
        difference = {
            "estimate": np.diff(in_r[name]["estimate"]),
            "se": np.hypot(*in_r[name]["se"]),
        }
        agrees(table[table.measure == "difference"], difference)
    table = restricted_means(followed, COMPETING, 60, "z", sampled)
    agrees(table[table.measure == "difference"], in_r["rmean, difference, competing, survey"])
    assert restricted_means(followed, PLAIN, 999, "z").estimate.isna().all()


def test_event_rates_equal_r(followed, sampled, in_r, agrees):
    rates = event_rates(followed, LATE_AND_COMPETING)
    agrees(rates, in_r["rate"])
    assert rates.person_time.item() == (followed.time - followed.entry).sum()
    assert rates.competing_events.item() == followed.other.sum()
    agrees(event_rates(followed, LATE, design=sampled), in_r["rate, survey"])


def test_concordance_equals_r(sample, followed, r, in_r, agrees):
    table = concordance(sample, DEATH, "clock", baseline="age")
    age, clock = r["concordance"]["c"]
    assert list(table.measure) == ["c_index", "c_index", "c_gain"]
    assert list(table.estimate) == pytest.approx([age, clock, clock - age])
    expected = [*r["concordance"]["se"], r["concordance"]["gain_se"]]
    assert list(table.se * SMALL_SAMPLE) == pytest.approx(expected)
    weighted = concordance(sample, DEATH, "clock", WEIGHTED)
    agrees(weighted.assign(se=weighted.se * SMALL_SAMPLE), r["concordance, weighted"])
    late = concordance(followed, LATE, "x")
    agrees(late.assign(se=late.se * np.sqrt(399 / 400)), in_r["concordance, entry"])


def test_time_dependent_auc_equals_a_count_of_pairs_in_r(followed, sampled, in_r, agrees):
    table = time_dependent_auc(followed, COMPETING, "x", 40, sampled, baseline="z")
    agrees(table.iloc[[1]], in_r["auc, survey"])
    agrees(table.iloc[[2]], in_r["auc, gain, survey"])


def test_censoring_and_late_entry_leave_the_auc_of_complete_follow_up():
    rng = np.random.default_rng(3)
    x = rng.normal(size=40_000)
    death = rng.exponential(8 * np.exp(-x))
    everyone = pd.DataFrame({"x": x, "time": death, "event": True})
    truth = time_dependent_auc(everyone, PLAIN, "x", 5).estimate.item()
    entry = rng.uniform(-3, 6, len(x)).clip(0)
    censored = entry + rng.uniform(0, 12, len(x))
    seen = everyone.assign(entry=entry, time=np.minimum(death, censored), event=death < censored)
    found = time_dependent_auc(seen, LATE, "x", 5).iloc[0]
    assert abs(found.estimate - truth) < 3 * found.se < 0.015


@pytest.mark.parametrize("follow_up", [PLAIN, LATE_AND_COMPETING])
def test_the_order_of_rows_and_the_origin_of_time_change_nothing(followed, sampled, follow_up):
    def estimates(rows, origin):
        rows = rows.assign(time=origin + rows.time / 12, entry=origin + rows.entry / 12)
        tables = [
            cox(rows, follow_up, "x", ["z"], sampled, ["site"]),
            fit_fine_gray(rows, follow_up, "x", ["z"], sampled).table(),
            cumulative_incidence(rows, follow_up, [origin + 3], design=sampled),
            concordance(rows, follow_up, "x", sampled),
            time_dependent_auc(rows, follow_up, "x", origin + 3, sampled),
        ]
        return pd.concat(tables)[["estimate", "se"]].to_numpy(float)

    expected = estimates(followed, 0)
    assert np.isfinite(expected).all()
    np.testing.assert_allclose(estimates(followed.sample(frac=1, random_state=0), 50), expected)


def test_fine_gray_is_cox_where_nothing_competes(followed, sampled):
    rows, follow_up = followed.assign(other=0), replace(LATE, competing="other")
    found = fit_fine_gray(rows, follow_up, "x", design=sampled).table()
    pd.testing.assert_frame_equal(found, cox(rows, follow_up, "x", design=sampled))


def test_a_few_huge_weights_leave_no_interval_and_no_test(followed):
    rows = followed.assign(weight=np.where(followed.index < 4, 1e4, 1))
    tables = [
        proportional_hazards(rows, LATE, "x", design=WEIGHTED),
        concordance(rows, LATE, "x", WEIGHTED),
        cumulative_incidence(rows, LATE, [40], design=WEIGHTED),
        restricted_means(rows, LATE, 40, "z", WEIGHTED).tail(1),
        event_rates(rows, LATE, design=WEIGHTED),
    ]
    table = pd.concat(tables)
    assert table[["ci_low", "p"]].isna().all(axis=None)
    assert table.note.str.contains("unequal weights").all()


@pytest.mark.parametrize("rows", [0, 1, 30])
def test_no_events_give_reasons_and_no_numbers(followed, rows):
    few = followed.head(rows).assign(event=False, other=False)
    tables = [
        cox(few, LATE, "x"),
        fit_fine_gray(few, LATE_AND_COMPETING, "x").table(),
        proportional_hazards(few, LATE, "x"),
        concordance(few, LATE, "x"),
        time_dependent_auc(few, LATE, "x", 40),
        cumulative_incidence(few, LATE, [40]),
        restricted_means(few, LATE, 40, "z"),
    ]
    table = pd.concat(tables)
    assert table.ci_low.isna().all() and table.note.ne("").all()
