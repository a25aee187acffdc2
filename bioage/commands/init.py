"""`bioage init`: a study file to finish by hand, and the report's templates."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console

from bioage.errors import BioageError

if TYPE_CHECKING:
    from bioage.study.settings import Study


def init(
    table: Annotated[Path | None, typer.Argument(help="The cohort's table.")] = None,
    out: Annotated[Path, typer.Option(help="The study file to write.")] = Path("study.yml"),
    sheet: Annotated[str | None, typer.Option(help="A workbook's sheet to read.")] = None,
    people: Annotated[
        Path | None, typer.Option(help="A second table, with a row for each person, to join by id.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The text's encoding, such as cp949.")
    ] = None,
    accept_suggestions: Annotated[
        bool,
        typer.Option("--accept-suggestions", help="Use the markers suggested for unknown headers."),
    ] = False,
    templates: Annotated[
        Path | None, typer.Option(help="Copy the report's templates to this folder, to edit.")
    ] = None,
) -> None:
    """Write a commented study file from the columns and units that bioage recognises."""
    if table is None and templates is None:
        raise BioageError("Give a table, as in `bioage init cohort.xlsx`, or `--templates FOLDER`.")
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    if table is not None:
        source = {"data": table, "sheet": sheet, "encoding": encoding, "people": people}
        text = _write_study(source, out, accept_suggestions)
        questions, suggestions = text.count("# QUESTION"), text.count("# SUGGESTED")
        todo = f"Answer its open questions ({questions})" if questions else "Check its guesses"
        console.print(f"Wrote {out}. {todo}, then run: bioage check {out}")
        if suggestions and not accept_suggestions:
            console.print(
                f"It suggests markers for unknown headers ({suggestions}). To use them, switch on "
                "its `markers` list, or draft it again with --accept-suggestions."
            )
    if templates is not None:
        from bioage.documents.project import copy_templates

        copy_templates(templates)
        console.print(f"Copied the templates to {templates}.")


def _write_study(source: dict[str, Any], out: Path, accept_suggestions: bool) -> str:
    from bioage.reading.draft import draft_study
    from bioage.study.file import is_study_file, load_study, validated

    table = source["data"]
    if is_study_file(table):
        raise BioageError(f"{table} is a study file. Give the cohort's table.")
    if not is_study_file(out):
        raise BioageError(f"{out} can't be a study file. Give `--out` a name that ends in .yml.")
    if out.exists():
        raise BioageError(f"{out} exists already. Move it, or give `--out` another name.")
    load_study(table)  # It refuses a path that is no file.
    folder = out.resolve().parent
    source = {name: value for name, value in source.items() if value is not None}
    paths = {
        name: _from(folder, value) for name, value in source.items() if isinstance(value, Path)
    }
    text = draft_study(
        validated(source, "bioage init"), source | paths, _problems_of, accept_suggestions
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise BioageError(f"Can't write {out}: {error.strerror}. Choose another path.") from error
    return text


def _from(folder: Path, path: Path) -> str:
    """A path as a study file in this folder should spell it."""
    path = path.resolve()
    on_same_drive = path.anchor == folder.anchor  # No relative path leads to another drive.
    return (path.relative_to(folder, walk_up=True) if on_same_drive else path).as_posix()


def _problems_of(study: "Study") -> tuple[str, ...]:
    from bioage.cohort.assembly import read_cohort

    try:
        read_cohort(study)
    except BioageError as error:
        return error.problems
    return ()
