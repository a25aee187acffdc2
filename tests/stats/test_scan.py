"""A scan must give what `regress` gives for each column alone, and what R's svyglm gives."""

import numpy as np
import pandas as pd
import pytest

from bioage.stats.design import INDEPENDENT, Design
from bioage.stats.halves import halves
from bioage.stats.regression import regress
from bioage.stats.scan import scan
from bioage.stats.terms import Spline

ADJUST = [Spline("age", by="sex", knots=(20, 35, 50, 65, 80)), "site"]
NUMBERS = ["estimate", "se", "n"]


@pytest.fixture(scope="module")
def people():
    rng, n = np.random.default_rng(3), 900
    person = np.arange(n) // 3
    frame = pd.DataFrame(
        {
            "id": person,
            "age": rng.uniform(20, 80, n),
            "sex": pd.Categorical(rng.choice(["f", "m"], n)),
            "site": pd.Categorical(rng.choice(list("abc"), n)),
            "stratum": person % 30,
            "psu": person // 30 % 2,
            "weight": rng.lognormal(0, 0.7, n),
        }
    )
    noise = pd.Series(rng.normal(size=n))
    columns = {
        "whole": noise,
        "gaps": (noise + frame["age"]).mask(rng.random(n) < 0.2),
        "mostly_absent": noise.mask(rng.random(n) < 0.7),
        "skewed": np.exp(2 * noise),
        "binary": noise.gt(0.8) * 1.0,
        "far_from_zero": noise + 1e6,
        "no_site_a": noise.mask(frame["site"].eq("a")),
        "older_women": noise.where(frame["age"].gt(52) & frame["sex"].eq("f")),
        "some_units": noise.mask(frame["stratum"].lt(4) | frame["stratum"].eq(7) & frame["psu"]),
        "copy_of_age": 2 * frame["age"],
    }
    y = (noise / 4 + rng.normal(size=n)).mask(rng.random(n) < 0.05)
    return frame.assign(y=y, **columns), list(columns)


def designs(frame):
    return {
        "independent": INDEPENDENT,
        "visits": Design.of(frame, person="id"),
        "weights": Design.of(frame, person="id", weight="weight"),
        "survey": Design.of(frame, person="id", weight="weight", stratum="stratum", psu="psu"),
    }


@pytest.mark.parametrize("kind", ["independent", "visits", "weights", "survey"])
def test_each_column_gets_the_result_of_its_own_regression(people, kind):
    frame, columns = people
    design = designs(frame)[kind]
    found = scan(frame, "y", columns, ADJUST, design)
    alone = pd.concat([regress(frame, "y", name, ADJUST, design) for name in columns])
    np.testing.assert_allclose(found[NUMBERS], alone[NUMBERS], rtol=1e-6)
    alike = found["note"].to_numpy() == alone["note"].to_numpy()
    np.testing.assert_allclose(found["p"][alike], alone["p"][alike], rtol=1e-6)
    # With equal weights, only a scan widens the interval of a column with a few extreme values.
    assert alike.all() if design.weight else not alike[columns.index("skewed")]
    assert alike[0]
    assert (found["p"].to_numpy() > alone["p"].to_numpy())[~alike].all()
    assert found["estimate"].count() >= 7


def test_the_designs_degrees_of_freedom_can_be_kept(people):
    frame = people[0].assign(weight=1.0)
    row = scan(frame, "y", ["whole"], ADJUST, designs(frame)["survey"], design_df=True).iloc[0]
    assert row["ci_high"] - row["estimate"] == pytest.approx(2.042272 * row["se"])  # 30 df.


def test_columns_that_cannot_be_tested_say_why(people):
    frame = people[0].assign(empty=np.nan, constant=3.0, copy=people[0]["y"])
    frame["ten_people"] = frame["id"].lt(10) * 1.0
    columns = ["empty", "constant", "ten_people", "copy", "binary"]
    found = scan(frame, "y", columns, ADJUST, designs(frame)["visits"]).set_index("term")
    assert found["estimate"].notna().tolist() == [False] * 4 + [True]
    assert "nobody" in found["note"]["empty"]
    assert "too few participants differ" in found["note"]["ten_people"]
    assert "determined exactly" in found["note"]["copy"]
    assert found["two_valued"]["binary"]
    assert scan(frame.assign(y=np.nan), "y", ["whole"], ADJUST)["n"].item() == 0


@pytest.mark.parametrize("kind", ["visits", "survey"])
def test_halves_share_no_unit_and_ignore_the_order_of_rows(people, kind):
    frame = people[0]
    design = designs(frame)[kind]
    (first, _), (second, _) = halves(frame, design, frame["id"], seed=1)
    assert len(first) == len(second) == 450
    assert not set(first["id"]) & set(second["id"])
    if kind == "survey":
        assert first.groupby("stratum")["psu"].nunique().tolist() == [1] * 30
    assert set(halves(frame[::-1], design, frame["id"], seed=1)[0][0].index) == set(first.index)
    assert set(halves(frame, design, frame["id"], seed=2)[0][0].index) != set(first.index)
