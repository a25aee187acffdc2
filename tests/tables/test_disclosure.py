import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp

from bioage.tables.disclosure import printable, protect


def two_way(counts):
    """Cells and margins, with the matrix that makes each row from the cells."""
    levels = [[*map(str, range(size)), "all"] for size in counts.shape]
    table = pd.DataFrame(itertools.product(*levels), columns=["sex", "age_band"])
    design = np.kron(*(np.vstack([np.eye(size), np.ones(size)]) for size in counts.shape))
    return table.assign(n=(design @ counts.ravel()).astype(int), mean=1.5), design


@pytest.mark.parametrize("seed", range(40))
def test_integer_programming_recovers_no_small_count(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, 5, 2)
    counts = np.where(
        rng.random(shape) < 0.25, rng.integers(0, 6, shape), rng.integers(6, 60, shape)
    )
    table, design = two_way(counts)
    safe = protect(table, 5)
    printed = printable(safe)["n"]
    small = table["n"].between(1, 4)
    assert (printed == "<5").equals(small)
    assert safe.loc[small, "mean"].isna().all()
    assert (safe["n"].isna() | (safe["n"] == table["n"])).all()

    ranges = [{"<5": (1, 4), "withheld": (5, 1e4)}.get(cell, (cell, cell)) for cell in printed]
    known = LinearConstraint(design, *np.transpose(ranges))
    for row in design[small]:
        low, high = (
            sign * milp(sign * row, constraints=known, integrality=1, bounds=Bounds(0)).fun
            for sign in (1, -1)
        )
        assert high - low > 0.5


def test_a_protecting_row_keeps_its_model_but_not_its_share():
    table = pd.DataFrame(
        {"level": list("abc"), "estimate": [1.0, 2, 3], "n": [3, 20, 77], "percent": [3.0, 20, 77]}
    )
    shown = printable(protect(table, 5))
    assert list(shown["n"]) == ["<5", "withheld", 77]
    assert list(shown["estimate"].isna()) == [True, False, False]
    assert list(shown["percent"].isna()) == [True, True, False]


def test_few_events_or_few_without_one_are_withheld_without_harming_other_outcomes():
    table = pd.DataFrame({"outcome": list("abc"), "estimate": 2.0, "n": 100, "events": [2, 98, 50]})
    shown = printable(protect(table, 5))
    assert list(shown["events"]) == ["<5", "withheld", 50]
    assert list(shown["estimate"].isna()) == [True, True, False]


@pytest.mark.parametrize(
    ("excluded", "printed", "remaining"),
    [
        ([0, 3, 0], [0, "<5", 0], ["withheld", 497, 497]),
        ([0, 3, 40, 10], [0, "<5", 40, "withheld"], [500, "withheld", "withheld", 447]),
    ],
)
def test_a_flow_does_not_give_a_small_exclusion_away(excluded, printed, remaining):
    flow = pd.DataFrame({"reason": list("abcd")[: len(excluded)], "excluded": excluded})
    shown = printable(protect(flow.assign(remaining=500 - np.cumsum(excluded)), 5))
    assert list(shown["excluded"]) == printed
    assert list(shown["remaining"]) == remaining


def test_cleaned_values_zeros_and_a_limit_of_one_are_left_alone():
    for column, count, limit in [("values", 2, 5), ("n", 0, 5), ("n", 1, 1)]:
        table = pd.DataFrame({"level": ["a", "b"], column: [count, 9]})
        pd.testing.assert_frame_equal(protect(table, limit), table)
