import pytest

from bioage.clocks.clock_set import Clocks
from bioage.clocks.runner import Runner
from bioage.running.workers import Workers


@pytest.fixture(scope="session")
def runner():
    return Runner(Workers(1))


@pytest.fixture(scope="session")
def clocks_of(runner):
    return lambda cohort, **options: Clocks(cohort, runner, "quick", **options)
