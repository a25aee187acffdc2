import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bioage.stats.coding import AmountCoding
from bioage.stats.design import INDEPENDENT
from bioage.stats.e_values import e_values
from bioage.stats.regression import regress


def coded(values):
    rows = pd.DataFrame({"x": np.asarray(values, dtype=float)})
    coding = AmountCoding.of(INDEPENDENT.sample(rows, ["x"]), "x")
    return coding, coding.quartiles(rows)


def test_weighted_quartiles_knots_and_sd_equal_r(sample, survey, r, agrees):
    coding, expected = AmountCoding.of(survey.sample(sample, ["urea"]), "urea"), r["coding"]
    assert list(coding.edges) == expected["edges"]
    assert list(coding.spline.knots) == expected["knots"]
    assert (coding.sd, coding.median) == pytest.approx((expected["sd"], expected["median"]))
    rows = sample.assign(quartile=coding.quartiles(sample))
    agrees(regress(rows, "clock", "quartile", ["age"], survey), r["quartiles"])


@pytest.mark.parametrize(
    ("people", "events", "knots"), [(99, None, 3), (999, None, 4), (1000, None, 5), (1000, 99, 3)]
)
def test_knots_grow_with_people_or_with_events(people, events, knots):
    sample = INDEPENDENT.sample(pd.DataFrame({"x": np.arange(people, dtype=float)}), ["x"])
    assert len(AmountCoding.of(sample, "x", events=events).spline.knots) == knots


@pytest.mark.parametrize("below", [[], [0.005] * 20])
def test_a_detection_limit_is_a_group_and_the_rest_are_thirds(below):
    coding, groups = coded([*below, *[0.011] * 400, *np.linspace(0.02, 300, 600)])
    assert coding.pile == 0.011
    assert list(groups.value_counts(sort=False)) == [400 + len(below), 200, 200, 200]
    assert min(coding.spline.knots) > 0.011


@pytest.mark.parametrize(
    "counts", [[300, 250, 200, 150, 100], [20, 80, 500, 80, 20, 10], [100, 100, 100, 100]]
)
def test_a_scores_commonest_value_is_no_pile(counts):
    assert coded(np.repeat(np.arange(len(counts)), counts))[0].pile is None


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([0, 0, 0, 1, 2, 2.5, 7, 9, 9]), min_size=1, max_size=60))
def test_groups_are_never_empty_and_match_their_ranges(values):
    coding, groups = coded(values)
    assert groups.value_counts().min() > 0
    assert len(coding.names) > 1 or len(set(values)) == 1
    ranges = coding.ranges().set_index("quartile").loc[groups]
    assert not (ranges.above >= values).any()
    assert not (ranges.up_to < values).any()


def test_e_values_follow_the_formula():
    double = np.log(2) / 0.91  # The difference that stands for a risk ratio of 2.
    assert e_values(-double, -2 * double, 0.1) == pytest.approx((2 + np.sqrt(2), 1))
    assert e_values(2 * double, double, 9) == pytest.approx((4 + np.sqrt(12), 2 + np.sqrt(2)))
    assert np.isnan(e_values(np.nan, np.nan, np.nan)).all()
