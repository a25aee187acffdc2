"""The Python functions, as someone meets them in a notebook."""

import pandas as pd
import pytest

import bioage
from bioage.cohort.simulate import simulated_cohort


@pytest.fixture(scope="module")
def cohort():
    return simulated_cohort(200, study={"clock": "phenoage", "clocks": []})


@pytest.fixture(scope="module")
def results(cohort):
    return bioage.run_study(cohort, ["cohort"], jobs=1)


def test_a_cohort_and_its_results_print_as_one_line_without_anyones_row(cohort, results):
    assert repr(cohort).startswith(f"<Cohort: {len(cohort)} people")
    assert "chapters: cohort; clocks: phenoage" in repr(results)
    assert len(repr(cohort) + repr(results)) < 200


def test_a_wrong_type_gets_a_plain_error(cohort, results, tmp_path):
    calls = {
        "not a DataFrame": lambda: bioage.run_study(pd.DataFrame({"age": [50]})),
        "takes a list": lambda: bioage.run_study(cohort, "cohort"),
        "takes a pandas DataFrame": lambda: bioage.load_cohort(cohort.study, {"age": [50]}),
        "what `run_study` returns": lambda: bioage.figure(cohort, "flow_diagram"),
        "must be a list": lambda: bioage.write_report(results, tmp_path, "html"),
    }
    for words, call in calls.items():
        with pytest.raises(bioage.BioageError, match=words):
            call()
