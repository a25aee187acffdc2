import pytest

from bioage.clocks.clock_set import ClockSet
from bioage.clocks.runner import Runner
from bioage.running.workers import Workers


@pytest.fixture(scope="session")
def runner():
    return Runner(Workers(1))


@pytest.fixture(scope="session")
def clocks_of(runner):
    return lambda cohort, **options: ClockSet(cohort, runner, "quick", **options)
