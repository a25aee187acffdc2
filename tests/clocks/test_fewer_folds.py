import pytest

from bioage.cohort.simulate import simulated_cohort
from bioage.pipeline import clocks_of


@pytest.mark.slow
def test_only_a_stack_without_some_markers_takes_fewer_folds(tmp_path, monkeypatch):
    monkeypatch.setattr("bioage.clocks.training.ROWS_FOR_FEWER_FOLDS", 200)
    monkeypatch.setattr("bioage.clocks.training.FEWER_FOLDS", 2)
    clocks = clocks_of(simulated_cohort(300), "quick", tmp_path, jobs=1)
    whole, narrowed = clocks.headline, clocks.without(clocks.headline, ["glucose"], "diabetes")
    assert [len(each.clock.score.stack.folds) for each in (whole, narrowed)] == [3, 2]
    assert whole.by_products["details"]["folds_without_markers"] == 2
    again = narrowed.score_again(narrowed.inputs(clocks.cohort))
    assert again[clocks.folds.test] == pytest.approx(
        narrowed.predicted[clocks.folds.test], abs=1e-3
    )
