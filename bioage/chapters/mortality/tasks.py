"""Runs the chapter's independent analyses, on the workers where a cohort is large."""

from collections.abc import Callable, Sequence
from operator import call

from bioage.clocks.training import Training

# Below this many rows, the models take less time than sending them to the workers.
FEWEST_ROWS_FOR_WORKERS = 10_000


def run_tasks[T](training: Training, description: str, tasks: Sequence[Callable[[], T]]) -> list[T]:
    """Return each task's result, in order."""
    if len(training.cohort) < FEWEST_ROWS_FOR_WORKERS:
        return [task() for task in tasks]
    return training.runner.workers.map(call, [(task,) for task in tasks], description)
