"""Reports on biological age from routine blood tests. docs/python.md describes these names."""

from importlib import import_module
from typing import Any

# Imported on first use, so that the command starts at once.
_HOMES = {
    "BioageError": "errors",
    "Study": "study.settings",
    "load_cohort": "pipeline",
    "load_cohorts": "pipeline",
    "run_study": "pipeline",
    "figure": "api",
    "write_report": "api",
    "train": "api",
    "predict": "api",
    "explain": "api",
    "load_clock": "clocks.saving",
    "save_clock": "clocks.saving",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bioage' has no attribute {name!r}")
    return getattr(import_module(f"bioage.{_HOMES[name]}"), name)
