"""Replaces the report in a folder: all of it or none, and never a file of the user's."""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from bioage.errors import BioageError
from bioage.running.checksum import checksum

_STATE = ".bioage"  # Holds the manifest, the lock and files on their way in or out.
Manifest = dict[str, list[str]]  # For each file that we wrote, the digests it may have.


@contextmanager
def plain_errors(out: Path) -> Iterator[None]:
    """Turns a failure to write `out` into an error that says what to do."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise BioageError(
                f"The disk is full. Free some space for {out} and {tempfile.gettempdir()}, and "
                "run again. Any earlier report is unchanged."
            ) from error
        raise BioageError(
            f"Cannot write the report to {out}: {error}. Close any of its files that are open, "
            "or choose another --out."
        ) from error


def check_replaceable(out: Path, names: Iterable[str]) -> None:
    """Refuses a folder that cannot be written, or where one of `names` is the user's."""
    with plain_errors(out):
        existing = next(path for path in (out, *out.absolute().parents) if path.exists())
        if not existing.is_dir():
            raise BioageError(f"{existing} is a file. Give --out a folder.")
        if not os.access(existing, os.W_OK | os.X_OK):
            raise BioageError(f"{existing} is read-only. Choose another --out.")
        manifest = _read_manifest(out)
        problems = [
            f"{path} is in the way: bioage did not write it, or it has been edited since. "
            "Move it, or choose another --out."
            for name in names
            if (path := _obstacle(out, name, manifest))
        ]
    if problems:
        raise BioageError(*dict.fromkeys(problems))


def deliver(source: Path, out: Path) -> None:
    """Puts the files of `source` in `out`, and removes what is left of our earlier report."""
    files = [path for path in sorted(source.rglob("*")) if path.is_file()]
    new = {path.relative_to(source).as_posix(): [checksum(path)] for path in files}
    state = out / _STATE
    with plain_errors(out):
        state.mkdir(parents=True, exist_ok=True)
        with FileLock(state / "lock"):
            check_replaceable(out, new)
            old = _read_manifest(out)
            staging = state / "staging"
            shutil.rmtree(staging, ignore_errors=True)  # A killed run may have left one.
            staging.mkdir(mode=0o700)
            try:
                for name in new:
                    _with_folder(staging / "new" / name)
                    shutil.copy(source / name, staging / "new" / name)
                # Both sets count as ours meanwhile, so the next run can finish a killed swap.
                _write_manifest(out, {n: old.get(n, []) + new.get(n, []) for n in old | new})
                _swap(out, staging, [name for name in old if _is_ours(out, name, old)], list(new))
                _write_manifest(out, new)
                shutil.rmtree(staging / "old", ignore_errors=True)
            finally:
                # If putting the old report back failed too, what is left of it is only here.
                if not any(path.is_file() for path in (staging / "old").rglob("*")):
                    shutil.rmtree(staging)


def _swap(out: Path, staging: Path, outgoing: list[str], incoming: list[str]) -> None:
    moves = [(out / name, staging / "old" / name) for name in outgoing]
    moves += [(staging / "new" / name, out / name) for name in incoming]
    begun = []
    try:
        for origin, target in moves:
            begun.append((origin, _with_folder(target)))
            origin.rename(target)
    except BaseException:
        for origin, target in reversed(begun):
            if not origin.exists():
                target.rename(origin)
        raise
    for folder in {(out / name).parent for name in outgoing}:
        with suppress(OSError):
            folder.rmdir()  # Succeeds only where nothing is left.


def _with_folder(path: Path) -> Path:
    mode = 0o700 if path.parent.name == "private" else 0o777
    path.parent.mkdir(mode=mode, parents=True, exist_ok=True)
    return path


def _obstacle(out: Path, name: str, manifest: Manifest) -> Path | None:
    path = out / name
    if path.parent.is_file():
        return path.parent
    return path if os.path.lexists(path) and not _is_ours(out, name, manifest) else None


def _is_ours(out: Path, name: str, manifest: Manifest) -> bool:
    path = out / name
    is_inside = path.resolve().is_relative_to(out.resolve()) and not path.is_symlink()
    return is_inside and path.is_file() and name in manifest and checksum(path) in manifest[name]


def _read_manifest(out: Path) -> Manifest:
    try:
        return json.loads((out / _STATE / "manifest.json").read_bytes())
    except (FileNotFoundError, ValueError):
        return {}  # Then nothing there is known to be ours.


def _write_manifest(out: Path, manifest: Manifest) -> None:
    draft = out / _STATE / "staging" / "manifest.json"
    draft.write_text(json.dumps(manifest, indent=1), encoding="utf-8")
    draft.replace(out / _STATE / "manifest.json")
