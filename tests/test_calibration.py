"""A small run of benchmarks/calibration.py. The bounds allow for 60 cohorts' chance."""

import runpy
from pathlib import Path

import pytest

from bioage.running.workers import Workers

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def calibrate():
    script = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "calibration.py"))
    return lambda scenario: script["calibrate"](scenario, "ridge", 60, Workers(1))


@pytest.mark.parametrize("scenario", ["null", "null-visits"])
def test_without_an_effect_the_gap_rarely_rejects_and_the_papers_test_usually_does(
    calibrate, scenario
):
    found = calibrate(scenario)
    assert found["gap_rejects"] <= 0.13
    assert abs(found["mean_gap"]) < 0.2
    assert found["paper_rejects"] > 0.5


def test_equivalent_years_recovers_five_years_and_the_gap_falls_short(calibrate):
    found = calibrate("five-years")
    assert found["mean_shift"] == pytest.approx(5, abs=0.4)
    assert found["shift_covers"] >= 0.87
    assert found["mean_gap"] < 4
