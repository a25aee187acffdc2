from math import inf, nan

import pytest

from bioage.documents import formats
from bioage.documents.claims import claim
from bioage.documents.figures.theme import colours
from bioage.documents.labels import Labels
from bioage.documents.markdown import paragraph, sentence


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (formats.number(-0.001), "0.00"),
        (formats.number(-1234.5, 1), "−1,234.5"),
        (formats.number(inf), "–"),
        (formats.significant(0.08123), "0.0812"),
        (formats.percent(nan), "–"),
        (formats.estimate(1, nan, nan), "1.00"),
        (formats.estimate_in_words(2, -1, 3, 1, "years"), "2.0 years (95% CI −1.0 to 3.0)"),
        (formats.p_value(0.0004, "q"), "q < 0.001"),
        (formats.p_value(0.0499), "<0.05"),
        (formats.p_value(0.032, "p"), "p = 0.032"),
        (formats.listed("abc"), "a, b and c"),
    ],
)
def test_formats(written, expected):
    assert written == expected


def test_claims_follow_the_interval():
    assert claim(1.2, 1.1, 1.3, null=1) == "higher"
    assert claim(0.8, 0.7, 0.9, null=1) == "lower"
    assert claim(2, 0, 4) == "unclear"
    assert claim(2, nan, nan) == "not estimable"


def test_values_are_escaped_once_and_templates_never():
    inner = sentence("*{name}*", name="*")
    assert paragraph(sentence("{inner} {gap:.1f}", inner=inner, gap=nan), "@") == "*&#42;* – &#64;"


def test_a_group_keeps_its_colour_in_any_company():
    labels = Labels(levels=("never", "current", "former"))
    assert colours(["former"], labels)["former"] == colours(labels.levels, labels)["former"]
    assert len(set(colours(["a", "stack", "b", "kdm"]).values())) == 4


def test_a_withheld_count_says_so_in_a_sentence():
    assert sentence("{gap:.1f}, n = {n:.0f}", gap=nan, n=nan) == "–, n = withheld"
