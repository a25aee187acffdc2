"""bioage explain"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bioage.commands.options import split_at_commas


def explain(
    clock: Annotated[
        str, Argument(help="A name from `bioage clocks`, or a file from `bioage train`.")
    ],
    table: Annotated[Path, Argument(help="A table, or a study file that states its units.")],
    out: Annotated[Path, Option(help="Folder for person.html and person.pdf.")],
    person_id: Annotated[
        str | None, Option("--id", help="The person's id, if the table has several people.")
    ] = None,
    to: Annotated[str, Option(help="Any of html,pdf,docx.")] = "html,pdf",
    templates: Annotated[
        Path | None, Option(help="Folder of your edited documents, from `init --templates`.")
    ] = None,
) -> None:
    """Write a page that explains one person's biological age."""
    from bioage import api

    written = api.explain(clock, table, out, person_id, split_at_commas(to), templates)
    typer.echo(f"Wrote {' and '.join(map(str, written))}.")
