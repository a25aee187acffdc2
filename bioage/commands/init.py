"""`bioage init`: a study file to finish by hand, and the report's templates."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from bioage.errors import BioageError


def init(
    table: Annotated[Path | None, typer.Argument(help="The cohort's table.")] = None,
    out: Annotated[Path, typer.Option(help="The study file to write.")] = Path("study.yml"),
    sheet: Annotated[str | None, typer.Option(help="A workbook's sheet to read.")] = None,
    templates: Annotated[
        Path | None, typer.Option(help="Copy the report's templates to this folder, to edit.")
    ] = None,
) -> None:
    """Write a commented study file from the columns and units that bioage recognises."""
    if table is None and templates is None:
        raise BioageError("Give a table, as in `bioage init cohort.xlsx`, or `--templates FOLDER`.")
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    if table is not None:
        questions = _write_study(table, out, sheet).count("# QUESTION")
        todo = f"Answer its open questions ({questions})" if questions else "Check its guesses"
        console.print(f"Wrote {out}. {todo}, then run: bioage check {out}")
    if templates is not None:
        from bioage.documents.project import copy_templates

        copy_templates(templates)
        console.print(f"Copied the templates to {templates}.")


def _write_study(table: Path, out: Path, sheet: str | None) -> str:
    from bioage.reading.draft import draft_study
    from bioage.study.file import is_study_file, load_study

    if is_study_file(table):
        raise BioageError(f"{table} is a study file. Give the cohort's table.")
    if not is_study_file(out):
        raise BioageError(f"{out} can't be a study file. Give `--out` a name that ends in .yml.")
    if out.exists():
        raise BioageError(f"{out} exists already. Move it, or give `--out` another name.")
    study = load_study(table).model_copy(update={"sheet": sheet})
    data, folder = table.resolve(), out.resolve().parent
    if data.anchor == folder.anchor:  # No relative path leads to another drive.
        data = data.relative_to(folder, walk_up=True)
    text = draft_study(study, data.as_posix())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise BioageError(f"Can't write {out}: {error.strerror}. Choose another path.") from error
    return text
