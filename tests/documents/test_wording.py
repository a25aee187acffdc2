from math import inf, nan

import pytest

from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.figures.theme import colours
from bioage.documents.labels import Labels


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (formats.number(-0.001), "0.00"),
        (formats.number(-1234.5, 1), "−1,234.5"),
        (formats.number(inf), "–"),
        (formats.significant(0.08123), "0.0812"),
        (formats.percent(nan), "–"),
        (Estimate(1, nan, nan).cell, "1.00"),
        (str(Estimate(2, -1, 3, unit="years", digits=1)), "2.0 years (95% CI −1.0 to 3.0)"),
        (Estimate(-2, -3, -1, digits=0).size.brief, "2, 95% CI 1 to 3"),
        (str(Estimate(0.25, 0.2, 0.3, unit="%", digits=0)), "25% (95% CI 20 to 30)"),
        (str(Estimate(nan, nan, nan, note="too few events")), "not estimable (too few events)"),
        (formats.p_value(0.0004, "q"), "q < 0.001"),
        (formats.p_value(0.0499), "<0.05"),
        (formats.p_value(0.032, "p"), "p = 0.032"),
        (formats.listed("abc"), "a, b and c"),
    ],
)
def test_formats(written, expected):
    assert written == expected


def test_estimates_disagree_only_when_both_are_known():
    higher, unclear, unknown = Estimate(2, 1, 3), Estimate(2, -1, 5), Estimate(nan, nan, nan)
    assert higher.disagrees_with(unclear) and unclear.disagrees_with(higher)
    assert not higher.disagrees_with(Estimate(9, 8, 10))
    assert not higher.disagrees_with(unknown) and not unknown.disagrees_with(higher)


def test_an_estimates_direction_follows_its_interval():
    assert Estimate(1.2, 1.1, 1.3, null=1).direction == "higher"
    assert Estimate(0.8, 0.7, 0.9, null=1).direction == "lower"
    assert Estimate(2, 0, 4).direction == "unclear"
    assert Estimate(2, nan, nan).word("up", "down", "level") == "not estimable"


def test_a_users_column_is_never_given_one_of_our_labels():
    labels = Labels({"cv": "Cross-validation", "stack": "Stack"})
    assert (labels("cv"), labels.variable("cv")) == ("Cross-validation", "Cv")


def test_a_group_keeps_its_colour_in_any_company():
    labels = Labels(levels=("never", "current", "former"))
    assert colours(["former"], labels)["former"] == colours(labels.levels, labels)["former"]
    assert len(set(colours(["a", "stack", "b", "kdm"]).values())) == 4
