"""bioage nhanes"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def nhanes(
    out: Annotated[Path, Option(help="Folder for nhanes.parquet and study.yml.")],
    cycles: Annotated[
        str, Option(help="Whole cycles from 2001 to 2018, such as 2001-2004,2009-2010.")
    ] = "2001-2018",
    source: Annotated[
        Path | None, Option(help="A folder of CDC's files, to read in place of downloading.")
    ] = None,
    cache: Annotated[Path | None, Option(help="Where downloads are kept.")] = None,
) -> None:
    """Turn CDC's NHANES files into one harmonised table and its study file."""
    from rich.console import Console
    from rich.progress import Progress

    from bioage.cohort.nhanes.files import download_source, folder_source
    from bioage.cohort.nhanes.harmonise import harmonise
    from bioage.cohort.nhanes.study import write_nhanes
    from bioage.cohort.nhanes.variables import parse_cycles
    from bioage.running.cache import Cache

    years = parse_cycles(cycles)
    find = folder_source(source) if source else download_source(Cache(cache).folder / "nhanes")
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("NHANES", total=len(years))

        def find_and_show(name: str, year: int) -> Path | None:
            progress.update(task, description=f"{name:<38}", completed=years.index(year))
            return find(name, year)

        result = harmonise(years, find_and_show)
    for gap in result.gaps:
        typer.echo(gap)
    study = write_nhanes(result.table, out)
    typer.echo(f"Wrote {len(result.table):,} adults and {study}.")
