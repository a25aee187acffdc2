import pytest

from bioage.cohort.simulate import simulate
from bioage.pipeline import load_cohort, run_study
from bioage.study.settings import Study


@pytest.mark.slow
def test_a_caution_gives_the_true_reason_why_participants_are_left_out(tmp_path):
    simulation = simulate(300, missing=0)
    table = simulation.table.assign(w=[0, 1, 1, 1, 1] * 60)
    table["smoking"] = ["never", "current", "former"] * 100
    settings = {
        "clock": "phenoage",
        "clocks": [],
        "survey": {"weight": "w"},
        "exposure": {"column": "smoking", "reference": "never", "exposed": ["current"]},
    }
    cohort = load_cohort(Study.model_validate(simulation.settings | settings), table)
    cautions = " ".join(run_study(cohort, ["mortality"], "quick", tmp_path, jobs=1).cautions)
    assert "had no survey weight or no follow-up" in cautions
    assert "were in none of the compared groups of smoking" in cautions
