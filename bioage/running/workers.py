"""Runs independent tasks in spawned processes or on a Dask cluster, each on one thread."""

import errno
import os
import pickle
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from functools import cache
from typing import Any

import joblib
from joblib.externals.loky import process_executor
from rich.console import Console
from rich.progress import track
from threadpoolctl import ThreadpoolController

from bioage.errors import BioageError
from bioage.running.environment import PACKAGE, fitting_environment, source_hash

# Loky replaces a worker that grows by 300 MB, which importing JAX and the boosters does alone.
# Each replacement costs seconds of imports and compiling, and loses no task. Loky has no
# public setting for the limit.
process_executor._MAX_MEMORY_LEAK_SIZE = 1500 * 2**20
warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)


@cache
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """Finding the pools is slow, and only a new import can add one."""
    return ThreadpoolController()


def _run(index: int, function: Callable[..., Any], arguments: tuple) -> tuple[int, Any]:
    # Sums split over threads round differently, and results must not depend on the machine's size.
    with _thread_pools(len(sys.modules)).limit(limits=1):
        return index, function(*arguments)


def _installed() -> tuple:
    return source_hash(PACKAGE), fitting_environment()


class Workers:
    """`jobs` local processes, or the Dask cluster at `scheduler`. `seconds` times each stage.

    With `progress`, each stage prints one line, however many batches of tasks it has.
    """

    def __init__(
        self, jobs: int | None = None, scheduler: str | None = None, progress: bool = False
    ) -> None:
        self.jobs = jobs or joblib.cpu_count()  # Honours affinity and container quotas.
        self.scheduler = scheduler
        self.progress = progress
        self.seconds: dict[str, float] = defaultdict(float)
        self._announced: set[str] = set()

    def map[T](
        self, function: Callable[..., T], argument_tuples: Sequence[tuple], description: str
    ) -> list[T]:
        """Return each task's result, in order."""
        finished = dict(self.as_finished(function, argument_tuples, description))
        return [finished[index] for index in range(len(finished))]

    def as_finished[T](
        self, function: Callable[..., T], argument_tuples: Sequence[tuple], description: str
    ) -> Iterator[tuple[int, T]]:
        """Each task's position and result, as soon as it ends."""
        if not argument_tuples:
            return
        # Kept in a tuple, arguments travel with each task. Dask would otherwise park them on one
        # worker, and lose them with it.
        tasks = (
            joblib.delayed(_run)(index, function, arguments)
            for index, arguments in enumerate(argument_tuples)
        )
        with self.timing(description), _plain_errors(description), self._backend():
            finished = joblib.Parallel(return_as="generator_unordered", batch_size=1)(tasks)
            if self.progress:
                finished = self._with_bar(finished, description, len(argument_tuples))
            yield from finished

    @contextmanager
    def timing(self, description: str) -> Iterator[None]:
        """Add the time spent in the block to this stage's `seconds`."""
        start = time.perf_counter()
        yield
        self.seconds[description] += time.perf_counter() - start

    def _with_bar(self, finished: Iterator, description: str, total: int) -> Any:
        console = Console(stderr=True)
        if description not in self._announced:
            self._announced.add(description)
            console.print(description, markup=False, highlight=False)
        hidden = not console.is_interactive
        return track(finished, "", total=total, console=console, transient=True, disable=hidden)

    @contextmanager
    def _backend(self) -> Iterator[None]:
        if self.scheduler is None:
            with joblib.parallel_config("loky", n_jobs=self.jobs, inner_max_num_threads=1):
                yield
        else:
            with _cluster(self.scheduler), joblib.parallel_config("dask", n_jobs=-1):
                yield


@contextmanager
def _plain_errors(step: str) -> Iterator[None]:
    try:
        yield
    except (BrokenExecutor, MemoryError) as error:
        raise BioageError(
            f'A worker was killed during "{step}", most likely for lack of memory. '
            "Run again with a smaller --jobs: finished steps are kept."
        ) from error
    except pickle.PicklingError as error:
        if os.strerror(errno.ENOSPC) not in str(error.__cause__):  # Loky passes it on as text.
            raise
        raise BioageError(
            f'The disk for temporary files filled up during "{step}". Make room, or name another '
            "folder in JOBLIB_TEMP_FOLDER, and run again: finished steps are kept."
        ) from error


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError

        client = Client(address, timeout=10)
    except ImportError as error:
        raise BioageError(
            "--scheduler needs Dask. Install bioage with its `cluster` extra."
        ) from error
    except (OSError, ValueError) as error:
        raise BioageError(f"No Dask scheduler answers at {address}.") from error
    try:
        with client:
            # The cache would file other code's results under this machine's.
            ours, theirs = _installed(), client.run(_installed, on_error="ignore")
            differing = any(installed != ours for installed in theirs.values())
            if differing or (not theirs and client.nthreads()):
                raise BioageError(
                    f"The workers at {address} need this machine's bioage, library versions "
                    "and KERAS_BACKEND."
                )
            yield
    except (KilledWorker, CommClosedError, CancelledError, TimeoutError) as error:
        raise BioageError(
            f"The cluster at {address} has no workers, or lost them. "
            "Run again when it has some: finished steps are kept."
        ) from error
