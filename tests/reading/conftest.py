from pathlib import Path

import pandas as pd
import pytest

from bioage.cohort.assembly import read_cohort
from bioage.errors import BioageError
from bioage.study.settings import Study


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parents[1] / "data" / "inputs"


@pytest.fixture
def clean(inputs):
    return pd.read_csv(inputs / "clean.csv", dtype={"id": str})


@pytest.fixture
def expected(inputs):
    return pd.read_csv(inputs / "expected.csv", dtype={"id": str}).drop(columns="phenoage")


@pytest.fixture
def read():
    def read(source, scoring=False, **settings):
        frame = source if isinstance(source, pd.DataFrame) else None
        study = Study(data=source if frame is None else "frame", **settings)
        return read_cohort(study, frame, scoring=scoring)

    return read


@pytest.fixture
def refusal(read):
    def refusal(source, **settings):
        with pytest.raises(BioageError) as raised:
            read(source, **settings)
        assert all("\n" not in problem for problem in raised.value.problems)
        return str(raised.value)

    return refusal


@pytest.fixture
def is_expected(expected):
    def is_expected(cohort):
        found = cohort.people.join(cohort.measured)[expected.columns]
        pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=0.005)
        return True

    return is_expected


@pytest.fixture
def counted():
    def counted(cohort, kind, column=""):
        return sum(n.count for n in cohort.notes if (n.kind, n.column) == (kind, column))

    return counted
