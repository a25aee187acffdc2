"""The code and libraries that a result depends on."""

import ast
import hashlib
import io
import os
import pickle
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from bioage.errors import BioageError

PACKAGE = Path(__file__).parents[1]
FITTING_LIBRARIES = (
    "numpy",
    "pandas",
    "scipy",
    "scikit-learn",
    "lightgbm",
    "xgboost",
    "xgboost-cpu",
    "catboost",
    "pygam",
    "keras",
    "jax",
    "tensorflow",
    "tensorflow-cpu",
    "optuna",
)
_OTHER_LIBRARIES = ("statsmodels", "matplotlib", "seaborn")
_SOURCE_SUFFIXES = (".py", ".yml", ".json", ".npz")  # The last two hold clocks' parameters.
_loaded: dict[Path, str] = {}


def keras_backend() -> str:
    """Return the backend that networks train on. JAX is the default, as it is the faster."""
    return os.environ.get("KERAS_BACKEND") or "jax"


@cache
def library_versions(names: tuple[str, ...] = (*FITTING_LIBRARIES, *_OTHER_LIBRARIES)) -> dict:
    """Return the version of each of these libraries that is installed."""
    versions = {}
    for name in names:
        try:
            versions[name] = version(name)
        except PackageNotFoundError:  # Some have one of two names, depending on the platform.
            continue
    return versions


def fitting_environment() -> tuple[dict[str, str], str]:
    """Return what a fitted model depends on besides its data and bioage's own code."""
    return library_versions(FITTING_LIBRARIES), keras_backend()


def source_hash(place: Path | str) -> str:
    """Return the hash of a file or folder of bioage, which must be the code that is running."""
    path = PACKAGE / place
    files = [path] if path.is_file() else sorted(path.rglob("*"))
    sources = [file.read_bytes() for file in files if file.suffix in _SOURCE_SUFFIXES]
    digest = hashlib.sha256(b"".join(sources)).hexdigest()
    if _loaded.setdefault(path, digest) != digest:
        raise BioageError(f"{path} has changed since Python started. Start again, to run it.")
    return digest


def code_behind(*things: Any) -> list[Path]:
    """Return the files that define these functions and objects, and all of bioage they import."""
    finder = _ModuleFinder(io.BytesIO())
    finder.dump(things)
    found: set[Path] = set()
    waiting = set(_files_of(finder.modules))
    while waiting:
        found |= waiting
        waiting = {file for importer in waiting for file in _imported_by(importer)} - found
    return sorted(found)


class _ModuleFinder(pickle.Pickler):
    """Walks objects as pickling does, and notes the module of each class and function."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def persistent_id(self, thing: Any) -> int | None:
        if isinstance(thing, type | FunctionType):
            self.modules.add(thing.__module__)
        return 0 if isinstance(thing, type | FunctionType | np.ndarray) else None


def _files_of(modules: Iterable[str]) -> Iterator[Path]:
    for module in modules:
        package, *parts = module.split(".")
        path = PACKAGE.joinpath(*parts)
        if package == PACKAGE.name and parts:
            yield from filter(Path.is_file, [path.with_suffix(".py"), path / "__init__.py"])


@cache
def _imported_by(file: Path) -> tuple[Path, ...]:
    return tuple(_files_of(_imports(ast.parse(file.read_bytes()))))


def _imports(node: ast.AST) -> Iterator[str]:
    """Yield what may be imported modules, apart from those for type checkers alone."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}{end}" for end in ["", *(f".{a.name}" for a in node.names)])
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imports(child)
