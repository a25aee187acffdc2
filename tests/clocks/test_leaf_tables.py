import numpy as np
import pytest
from lightgbm import LGBMRegressor

from bioage.clocks.leaf_tables import LeafTables, as_leaf_tables


def fitted(leaves, signal=1.0):
    rng = np.random.default_rng(leaves)
    inputs = rng.normal(size=(1500, 4)).round(1).astype("f4")
    age = 50 + signal * (10 * np.sin(inputs[:, 0]) * inputs[:, 1] + rng.normal(size=1500))
    model = LGBMRegressor(n_estimators=8, num_leaves=leaves, min_child_samples=3, verbose=-1)
    return model.set_params(n_jobs=1).fit(inputs, age), inputs


@pytest.mark.parametrize(("leaves", "signal"), [(2, 1), (8, 1), (9, 1), (32, 1), (64, 1), (8, 0)])
def test_the_tables_give_lightgbms_own_predictions(leaves, signal):
    model, inputs = fitted(leaves, signal)
    root = model.booster_.dump_model()["tree_info"][0]["tree_structure"]
    inputs = np.vstack([inputs, np.full((1, 4), root.get("threshold", 0)), 99 * inputs[:20]])
    tables = as_leaf_tables(model)
    assert isinstance(tables, LeafTables)
    np.testing.assert_allclose(tables.predict(inputs), model.booster_.predict(inputs), rtol=1e-13)


def test_trees_with_more_leaves_than_bits_stay_with_lightgbm():
    model, _ = fitted(65)
    assert as_leaf_tables(model) is model
