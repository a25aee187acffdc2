"""No result depends on the order of a table's rows, or on which other chapters ran."""

import numpy as np
import pandas as pd
import pytest

from bioage.cohort.simulate import simulate
from bioage.pipeline import load_cohort, run_study
from bioage.study.settings import Study

pytestmark = pytest.mark.slow


def study_and_table(layout):
    simulation = simulate(400, visits=2 if layout == "visits" else 1)
    table = simulation.table.assign(dose=np.sqrt(simulation.table["id"] * 37 % 101))
    settings = simulation.settings | {
        "clock": "phenoage",
        "clocks": ["kdm_cohort"],
        "scan": ["dose"],
        "mediation": ["death"],
    }
    if layout == "no ids":
        table, settings = table.drop(columns="id"), settings | {"id": None}
    else:
        table["arm"] = np.where(table["id"] % 2, "drug", "placebo")
        settings["trial"] = {"arm": "arm", "reference": "placebo"}
    return Study.model_validate(settings), table


def run(study, table, cache, chapters=None):
    return run_study(load_cohort(study, table), chapters, "quick", cache, jobs=1)


def assert_same(tables, expected):
    for name, table in tables.items():
        pd.testing.assert_frame_equal(table, expected[name], rtol=1e-9, obj=name)


@pytest.fixture(scope="module", params=["no ids", "visits"])
def whole(request, tmp_path_factory):
    study, table = study_and_table(request.param)
    return study, table, run(study, table, tmp_path_factory.mktemp("cache"))


def test_shuffling_the_rows_changes_no_table(whole, tmp_path):
    study, table, results = whole
    shuffled = run(study, table.sample(frac=1, random_state=1), tmp_path)
    assert {"exposure_models", "hazard_ratios", "scan", "mediation"} <= set(results.tables)
    assert set(shuffled.tables) == set(results.tables)
    assert_same(shuffled.tables, results.tables)
    np.testing.assert_array_equal(shuffled.ages["biological_age"], results.ages["biological_age"])


def test_a_chapter_alone_gives_the_same_tables(whole, tmp_path):
    study, table, results = whole
    seen = set()
    for chapter in reversed(results.chapters):
        alone = run(study, table, tmp_path, [chapter]).tables
        assert_same(alone, results.tables)
        seen |= set(alone)
    assert seen == set(results.tables)
