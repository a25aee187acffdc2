"""Runs fitting tasks in the workers, skipping those that the cache already holds."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from bioage.running.cache import Cache
from bioage.running.environment import code_behind, fitting_environment
from bioage.running.workers import Workers


@dataclass
class Runner:
    """Without a cache, every task runs."""

    workers: Workers
    cache: Cache | None = None
    seed: int = 1

    def seed_for(self, *step: object) -> int:
        """The same for a step wherever and in whatever order it runs."""
        return zlib.crc32(repr((self.seed, *step)).encode()) >> 1

    def each[T](
        self, description: str, function: Callable[..., T], shared: tuple, items: Sequence[Any]
    ) -> list[T]:
        """`function(*shared, item)` for each item. Each is stored as it ends, so runs resume.

        The key covers the arguments, the fitting libraries and the code that the tasks can reach.
        """
        if self.cache is None:
            return self.workers.map(function, [(*shared, item) for item in items], description)
        code = code_behind(function, shared, items)
        step = self.cache.key(function, shared, fitting_environment(), code=code)
        keys = [self.cache.key(step, item) for item in items]
        results: dict[int, T] = {}
        pending = []
        for position, key in enumerate(keys):
            try:
                results[position] = self.cache.load(key)
            except KeyError:
                pending.append(position)
        tasks = [(*shared, items[position]) for position in pending]
        for index, result in self.workers.as_finished(function, tasks, description):
            self.cache.store(keys[pending[index]], result)
            results[pending[index]] = result
        return [results[position] for position in range(len(items))]
