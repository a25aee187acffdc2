"""The demonstration study: the same files as analysis/demo.yml and analysis/demo/."""

from functools import partial
from pathlib import Path

from bioage.cohort.folder import write_files, write_settings
from bioage.cohort.simulate import simulate
from bioage.running.spreadsheets import write_csv


def write_demo(folder: Path) -> Path:
    """Write a simulated cohort, an external one and their study files; return the main study."""
    main = simulate(rows=2000, seed=1, smoking_years=5, patchy_markers=1)
    external = simulate(rows=800, seed=2, smoking_years=5, sites=2, lab_shift=0.25)
    study = main.settings | {"data": "demo/cohort.csv", "external": "demo/external.yml"}
    external_study = external.settings | {
        "title": "A simulated cohort from another laboratory",
        "data": "external.csv",
    }
    writers = {
        "demo/cohort.csv": partial(write_csv, main.table),
        "demo/external.csv": partial(write_csv, external.table),
        "demo/external.yml": partial(write_settings, external_study),
        "demo.yml": partial(write_settings, study),
    }
    write_files(folder, writers)
    return folder / "demo.yml"
