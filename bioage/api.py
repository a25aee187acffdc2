"""What the commands do, for Python. `import bioage` offers all of it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from bioage.clocks.clock import Clock
from bioage.clocks.prediction import predictions, with_other_columns
from bioage.clocks.registry import clock_to_save, clocks_to_apply
from bioage.cohort.assembly import Reading, read_in_detail
from bioage.errors import BioageError
from bioage.pipeline import Source, clocks_of
from bioage.results import Results
from bioage.running.cache import Cache
from bioage.running.workers import Workers
from bioage.study.clocks import Effort
from bioage.study.file import load_study
from bioage.study.settings import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def train(
    study: Source,
    out: Path | str | None = None,
    effort: Effort = "standard",
    cache: Cache | Path | str | None = None,
    jobs: Workers | int | None = None,
    clock: str | None = None,
) -> Clock:
    """Return a clock cross-fitted to the study, having saved it to `out` if that is given.

    `clock` is "stack" or "mortality". By default it is the study's own, if that is one of them.
    """
    _require_type("out", out, PathLike | str | None, "a path")
    _require_type("clock", clock, str | None, "a clock's name")
    clocks = clocks_of(study, effort, cache, jobs)
    recipe = clock_to_save(clock, clocks.cohort.study)
    if out is None:
        return replace(clocks.get(recipe).clock, train=None)

    from bioage.clocks.saving import require_replaceable, require_saveable, save_clock

    require_replaceable(Path(out))
    if recipe.imputes:
        require_saveable(clocks.imputer)
    trained = replace(clocks.get(recipe).clock, train=None)
    save_clock(trained, out)
    return trained


def predict(
    clock: Clock | Path | str | Sequence[Clock | Path | str],
    table: pd.DataFrame | Study | Path | str,
    keep_columns: bool = False,
) -> pd.DataFrame:
    """Return the scores of every row, in order.

    `clock` is a clock, a ready-made clock's name, a saved file, or a list of them. `table` is a
    frame, a file, or a study that names its columns and units. `keep_columns` adds its columns.
    """
    choices: Sequence[Any] = clock if isinstance(clock, list | tuple) and clock else [clock]
    for choice in choices:
        _require_type("clock", choice, Clock | PathLike | str, "a clock, its name or its file")
    _require_type("table", table, pd.DataFrame | Study | PathLike | str, "a frame, path or Study")
    clocks = clocks_to_apply(choices)
    reading = read_for_scoring(table, clocks, any(clock.takes_sex for clock in clocks))
    scores = predictions(clocks, reading)
    if not keep_columns:
        return scores
    repeated = [role for role, column in asdict(reading.identity).items() if role == column]
    others = reading.cells.drop(columns=scores.columns.intersection(repeated))
    return with_other_columns(scores, others)


def explain(
    clock: Clock | Path | str,
    table: pd.DataFrame | Study | Path | str,
    out: Path | str,
    person_id: str | int | None = None,
    formats: Sequence[str] = ("html", "pdf"),
    templates: Path | str | None = None,
) -> list[Path]:
    """Write one person's page into the folder `out`, and return its files.

    `person_id` chooses the person, if the table has several.
    """
    from bioage.clocks.explanation import explain_person
    from bioage.documents.person.publish import publish_person

    _require_type("clock", clock, Clock | PathLike | str, "a clock, its name or its file")
    _require_type("table", table, pd.DataFrame | Study | PathLike | str, "a frame, path or Study")
    (chosen,) = clocks_to_apply([clock])
    reading = read_for_scoring(table, [chosen], chosen.takes_sex)
    person = explain_person(chosen, reading, None if person_id is None else str(person_id))
    return publish_person(person, Path(out), formats, Path(templates) if templates else None)


def read_for_scoring(
    table: pd.DataFrame | Study | Path | str, clocks: Sequence[Clock], needs_sex: bool
) -> Reading:
    """Return every row of the table, read only as far as these clocks need."""
    wanted = {name for clock in clocks for name in (*clock.markers, *clock.stand_ins.values())}
    if isinstance(table, pd.DataFrame):
        study, frame = Study(data=Path("The data frame")), table
    else:
        study, frame = table if isinstance(table, Study) else load_study(table), None
    return read_in_detail(study, frame, scoring=True, wanted=wanted, needs_sex=needs_sex)


def figure(results: Results, name: str) -> "Figure":
    """One of the report's figures, by its name in figures/, to show or restyle."""
    from bioage.documents.figures.registry import draw

    _require_type("results", results, Results, "what `run_study` returns")
    return draw(results, name)


def write_report(
    results: Results,
    out: Path | str,
    formats: Sequence[str] = ("html", "pdf", "docx"),
    templates: Path | str | None = None,
) -> list[Path]:
    """Writes the folder that `bioage report` does, and returns the documents in it."""
    from bioage.documents.publish import publish

    _require_type("results", results, Results, "what `run_study` returns")
    _require_type("out", out, PathLike | str, "a folder's path")
    _require_type("formats", formats, list | tuple, 'a list, such as ["html"]')
    return publish(
        results, Path(out), formats, Workers(), None, Path(templates) if templates else None
    )


def _require_type(argument: str, value: object, allowed: Any, expected: str) -> None:
    if not isinstance(value, allowed):
        raise BioageError(f"`{argument}` must be {expected}, not a {type(value).__name__}.")
