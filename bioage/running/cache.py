"""Finished steps on disk, so that a rerun or a resumed run fits nothing twice."""

import hashlib
import os
import pickle
import re
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import joblib
import platformdirs

from bioage.errors import BioageError
from bioage.running.environment import source_hash

_OUR_FILE = re.compile(r"[0-9a-f]{40}\.step(\..+)?")
_DIGEST_BYTES = 32


class Cache:
    """Entries hold participants' data and are pickled, so only their owner reads or writes them."""

    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder) if folder else platformdirs.user_cache_path("bioage")

    def key(self, *things: Any, code: Iterable[Path | str] = ()) -> str:
        """Return a key that changes with `things` and with the source under `code`."""
        sources = [source_hash(place) for place in code]
        return joblib.hash((things, sources), "sha1", coerce_mmap=True)

    def load(self, key: str) -> Any:
        """Return an entry. Raise KeyError if it is absent, damaged or another user's."""
        try:
            with self._path(key).open("rb") as file:
                owner = os.fstat(file.fileno()).st_uid
                digest, payload = file.read(_DIGEST_BYTES), file.read()
        except OSError:
            raise KeyError(key) from None
        foreign = hasattr(os, "getuid") and owner != os.getuid()
        if foreign or hashlib.sha256(payload).digest() != digest:
            raise KeyError(key)
        return pickle.loads(payload)

    def load_or_make[T](self, key: str, make: Callable[[], T]) -> T:
        """Return an entry, having made and stored it if there was none."""
        with suppress(KeyError):
            return cast(T, self.load(key))
        made = make()
        self.store(key, made)
        return made

    def store(self, key: str, value: Any) -> None:
        """Write an entry, whole or not at all."""
        payload = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        path = self._path(key)
        partial = None
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            descriptor, partial = tempfile.mkstemp(prefix=f"{path.name}.", dir=self.folder)
            with os.fdopen(descriptor, "wb") as file:
                file.write(hashlib.sha256(payload).digest())
                file.write(payload)
            Path(partial).replace(path)  # Atomic, so that runs can share the folder.
        except OSError as error:
            if isinstance(error, PermissionError) and partial and path.exists():
                return  # Windows won't replace an entry that another run is reading.
            raise BioageError(
                f"Can't write to the cache in {self.folder}: {error.strerror}. "
                "Make room there, run `bioage clear-cache`, or name another folder with --cache."
            ) from error
        finally:
            if partial:
                Path(partial).unlink(missing_ok=True)

    def clear(self) -> int:
        """Deletes bioage's own entries, and returns how many there were."""
        entries = [file for file in self.folder.glob("*") if _OUR_FILE.fullmatch(file.name)]
        try:
            for entry in entries:
                entry.unlink(missing_ok=True)
        except OSError as error:
            raise BioageError(f"Can't delete {error.filename}: {error.strerror}.") from error
        return len(entries)

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.step"
