"""A column that is computed from markers is known by its values."""

import numpy as np
import pandas as pd
import pytest

from bioage.cohort.computed_from import markers_behind


@pytest.fixture(scope="module")
def markers():
    random = np.random.default_rng(0)
    logs = (random.normal(size=(3000, 5)) + random.normal(size=(3000, 1))) * 0.2
    frame = pd.DataFrame(100 * np.exp(logs), columns=["fat", "sugar", "size", "salt", "rare"])
    return frame.mask(random.random(frame.shape) < [0.01, 0.01, 0.01, 0.01, 0.7])


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (lambda m: np.log(m.fat * m.sugar / 2).round(1), ("fat", "sugar")),
        (lambda m: np.log(m.fat * m.sugar / 2) * m["size"], ("fat", "sugar", "size")),
        (lambda m: m.fat / m.rare, ("fat", "rare")),
        (lambda m: m.fat - m.salt, ("fat", "salt")),
        (lambda m: m.sugar / 18, ("sugar",)),
        (lambda m: pd.cut(m["size"], [0, 90, 120, np.inf], labels=list("bac")), ("size",)),
        (lambda m: m["size"].gt(120).astype(float).where(m["size"].notna()), ("size",)),
    ],
)
def test_a_formula_is_traced_to_its_markers(markers, formula, expected):
    assert markers_behind(formula(markers), markers) == expected


@pytest.mark.parametrize("rows", [5, 25, 3000])
def test_a_column_that_only_goes_with_a_marker_is_not(markers, rows):
    markers = markers.head(rows)
    for seed in range(10):
        related = markers.fat * np.random.default_rng(seed).lognormal(0, 0.1, rows)
        for values in (related, pd.cut(related, [0, 100, np.inf]), related * 0):
            assert markers_behind(values, markers) == ()
            assert markers_behind(values, markers[[]]) == ()
