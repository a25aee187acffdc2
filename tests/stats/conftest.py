import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from designs import design_from

REFERENCE = Path(__file__).parents[1] / "data" / "reference"


@pytest.fixture(scope="session")
def r():
    """R's results, by name."""
    files = [REFERENCE / f"{name}.json" for name in ("expected", "further", "terms")]
    return {name: values for file in files for name, values in json.loads(file.read_text()).items()}


@pytest.fixture
def sample():
    rows = pd.read_csv(REFERENCE / "sample.csv")
    return rows.assign(
        id=rows.index.astype(str),
        time=rows.months,
        event=rows.died,
        sex=np.where(rows.male, "male", "female"),
        exposure=pd.Categorical.from_codes(rows.smoker, ["never", "current"]),
        band=pd.cut(rows.sbp, [0, 115, 135, 999], labels=["low", "mid", "high"]),
        rare=(rows.disease == 0) & (rows.died == 0) & (rows.person < 20),
    )


@pytest.fixture
def survey(sample):
    return design_from(sample)


@pytest.fixture(scope="session")
def agrees():
    """Compares a table's columns with R's values; `log` is for ratios against coefficients."""

    def check(table, expected, log=False, rel=1e-6):
        for name in expected.keys() - {"df", "dispersion", "concordance"}:
            values = expected[name]
            if isinstance(values, dict):
                values = [values[term] for term in table.term]
            found = np.log(table[name]) if log and name == "estimate" else table[name]
            np.testing.assert_allclose(found, values, rtol=rel, atol=1e-12, err_msg=name)

    return check
