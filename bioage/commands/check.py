"""`bioage check`: how a cohort was understood, and what would stop its report."""

from pathlib import Path
from typing import Annotated

import typer


def check(
    study: Annotated[Path, typer.Argument(help="A study file, or a table.")],
    export: Annotated[
        Path | None, typer.Option(help="Write every row as it was understood to this CSV.")
    ] = None,
) -> None:
    """Show how the data were understood and which chapters will run, without training."""
    from bioage.cohort.assembly import read_in_detail
    from bioage.commands import check_columns, check_report
    from bioage.commands.printing import say
    from bioage.errors import BioageError
    from bioage.reading.opening import open_study

    settings = open_study(study)
    if export and export.exists() and settings.data.exists() and export.samefile(settings.data):
        raise BioageError(f"{export} is the study's own file. Give `--export` another name.")
    reading = read_in_detail(settings)
    check_columns.show_columns(reading)
    if export:
        check_columns.export(reading.cohort, export)
        say(f"Wrote {export}.\n")
    check_report.show_report(reading.cohort)
