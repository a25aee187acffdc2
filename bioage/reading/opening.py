"""The study behind a path that the user gave."""

from pathlib import Path

import pyarrow

from bioage.reading.formats import load_table
from bioage.reading.panels import as_panels
from bioage.reading.propose import propose
from bioage.study.file import is_study_file, load_study
from bioage.study.settings import Study


def open_study(path: Path | str) -> Study:
    """A study file's settings, or for a table, those that its columns leave in no doubt."""
    study = load_study(path)
    if is_study_file(Path(path)):
        return study
    sure = propose(as_panels(load_table(study), study)).sure
    pyarrow.default_memory_pool().release_unused()  # The table is about to be read again.
    return Study.model_validate({"data": study.data} | sure)
