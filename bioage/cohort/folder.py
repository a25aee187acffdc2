"""Writes tables and study files into a folder without harming anyone else's work."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from bioage.errors import BioageError
from bioage.running.checksum import checksum

CHECKSUMS = ".bioage-checksums"
_EMPTY = hashlib.sha256().hexdigest()


def write_files(
    folder: Path, writers: Mapping[str, Callable[[Path], object]], record: str = CHECKSUMS
) -> None:
    """Write every file or none. A file is replaced only if it is still as bioage wrote it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".bioage-") as staging:
            drafts = {folder / name: Path(staging, name) for name in writers}
            for draft, write in zip(drafts.values(), writers.values(), strict=True):
                draft.parent.mkdir(parents=True, exist_ok=True)
                write(draft)
            _publish(drafts, folder / record)
    except OSError as error:
        raise BioageError(
            f"{folder}: cannot write here ({error.strerror or error}). Choose another folder."
        ) from None


def write_settings(settings: dict[str, Any], path: Path) -> None:
    """Write the settings as a study file."""
    text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def _publish(drafts: dict[Path, Path], record: Path) -> None:
    ours = set(record.read_text(encoding="utf-8").split()) if record.exists() else set()
    ours |= {_EMPTY, *map(checksum, drafts.values())}
    if foreign := [path for path in drafts if path.exists() and checksum(path) not in ours]:
        raise BioageError(
            *(
                f"{path} was edited, or bioage didn't write it, so nothing was replaced. "
                "Move it, or choose another place."
                for path in foreign
            )
        )
    record.write_text("\n".join(sorted(ours)), encoding="utf-8")
    for path, draft in drafts.items():
        path.parent.mkdir(exist_ok=True)
        draft.replace(path)
