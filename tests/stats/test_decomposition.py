import numpy as np
import pandas as pd
import pytest

from bioage.stats.compared import Compared
from bioage.stats.decomposition import gap_by_marker
from bioage.stats.design import Design
from bioage.stats.effects import gap_years

COMPARED = Compared("exposure", "age", "sex")


def draw(seed, rows=1500, interaction=0.0):
    """The exposure moves `a` by 1 and `b` by -0.5, which the clock weighs by 3 and 2."""
    rng = np.random.default_rng(seed)
    age = rng.uniform(20, 80, rows)
    exposed = rng.random(rows) < 0.5 - age / 200
    shared = age / 30 + rng.normal(size=rows)
    markers = pd.DataFrame({name: shared + rng.normal(size=rows) for name in "abc"})
    markers["a"] += exposed
    markers["b"] -= 0.5 * exposed
    clock = markers @ [3, 2, 4] + interaction * markers["a"] * markers["b"]
    frame = pd.DataFrame(
        {
            "age": age,
            "sex": rng.choice(["female", "male"], rows),
            "exposure": pd.Categorical.from_codes(exposed * 1, ["no", "yes"]),
            "clock": clock + rng.normal(size=rows),
            "income": rng.normal(size=rows),
            "weight": rng.uniform(1, 4, rows),
            "psu": rng.integers(40, size=rows),
        }
    )
    return frame, markers


def parts_of(frame, markers, **model):
    return gap_by_marker(frame, COMPARED, markers, "clock", "clock", **model).set_index("marker")


@pytest.mark.parametrize("design", [Design(), Design(weight="weight", psu="psu")])
def test_parts_add_up_to_the_gap_of_the_ordinary_regression(design):
    frame, markers = draw(1, interaction=1)
    markers = markers.mask(np.random.default_rng(2).random(markers.shape) < 0.1)
    markers = markers.assign(never_measured=np.nan, constant=1.0)
    parts = parts_of(frame, markers, adjust=["income"], design=design)
    gap = gap_years(frame, COMPARED, "clock", ["income"], design).iloc[0]
    assert parts["estimate"].drop("total").sum() == pytest.approx(gap["estimate"])
    assert parts["share"].drop("total").sum() == pytest.approx(1)
    assert parts.loc["total", "se"] == pytest.approx(gap["se"], rel=1e-3)
    assert (parts.loc[["never_measured", "constant"], "estimate"] == 0).all()


def test_intervals_cover_the_planted_parts_and_shares():
    found = pd.concat(parts_of(*draw(seed, rows=800)).loc[["a", "b", "c"]] for seed in range(100))
    truth = found.index.map({"a": 3, "b": -1, "c": 0}).to_numpy()
    assert 0.91 < ((found["ci_low"] < truth) & (truth < found["ci_high"])).mean() < 0.99
    large = parts_of(*draw(0, rows=30_000)).loc["a"]
    assert large["share_low"] < 1.5 < large["share_high"] < 2


def test_a_gap_that_may_be_zero_has_no_shares():
    frame, markers = draw(3)
    frame["exposure"] = frame["exposure"].sample(frac=1, random_state=0).array
    parts = parts_of(frame, markers)
    assert parts.loc["total", "ci_low"] < 0 < parts.loc["total", "ci_high"]
    assert parts["share"].isna().all()
