"""bioage nhanes"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def nhanes(
    out: Annotated[Path, Option(help="Folder for nhanes.parquet and study.yml.")],
    cycles: Annotated[
        str, Option(help="Whole cycles from 1999 to 2023, such as 2001-2004,2009-2010.")
    ] = "2001-2018",
    source: Annotated[
        Path | None, Option(help="A folder of CDC's files, to read in place of downloading.")
    ] = None,
    cache: Annotated[Path | None, Option(help="Where downloads are kept.")] = None,
    add: Annotated[
        list[str] | None,
        Option(
            metavar="FILE:VARIABLE",
            help="Another of CDC's variables, such as PBCD:LBXBCD. Repeat it for more.",
        ),
    ] = None,
) -> None:
    """Turn CDC's NHANES files into one harmonised table and its study file."""
    from rich.console import Console

    from bioage.cohort.nhanes.additions import add_variables, parse_request
    from bioage.cohort.nhanes.cycles import parse_cycles
    from bioage.cohort.nhanes.files import download_source, folder_source
    from bioage.cohort.nhanes.harmonise import harmonise
    from bioage.cohort.nhanes.study import write_nhanes
    from bioage.running.cache import Cache
    from bioage.study.questions import Variable

    chosen, requests = parse_cycles(cycles), [parse_request(text) for text in add or []]
    find = folder_source(source) if source else download_source(Cache(cache).folder / "nhanes")
    added: dict[str, Variable] = {}
    with Console(stderr=True).status("NHANES") as status:

        def find_and_show(name: str, year: int) -> Path | None:
            status.update(name)
            return find(name, year)

        data = harmonise(chosen, find_and_show)
        for request in requests:
            data, entries = add_variables(data, request, find_and_show)
            added |= entries
    for gap in data.gaps:
        typer.echo(gap)
    study = write_nhanes(data, out, added)
    for name, variable in added.items():
        unit = f" ({variable.unit})" if variable.unit else ""
        weight = f", weighted by {variable.weight}" if variable.weight else ""
        typer.echo(f"Added {name}: {variable.label}{unit}{weight}.")
        if codes := ", ".join(variable.suspected_codes):
            typer.echo(
                f'  Question: do {codes} mean "refused" or "don\'t know"? Before using it, write '
                f"`missing: {{{name}: [{codes}]}}` in the study file if so, and otherwise "
                f"`confirmed: [{name}]`."
            )
    typer.echo(f"Wrote {len(data.table):,} adults and {study}.")
