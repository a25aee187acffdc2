"""bioage build-panelage"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from bioage.commands.options import JobsOption


def build_panelage(
    out: Annotated[
        Path, Option(help="The file to write, such as bioage/clocks/panelage/parameters.npz.")
    ],
    source: Annotated[
        Path | None, Option(help="A folder of CDC's files, to read in place of downloading.")
    ] = None,
    cache: Annotated[Path | None, Option(help="Where downloads are kept.")] = None,
    jobs: JobsOption = None,
) -> None:
    """Fit PanelAge's parameters again from CDC's NHANES files."""
    from bioage.clocks.panelage.build import build_parameters
    from bioage.clocks.runner import Runner
    from bioage.cohort.nhanes.files import download_source, folder_source
    from bioage.running.cache import Cache
    from bioage.running.workers import Workers

    find = folder_source(source) if source else download_source(Cache(cache).folder / "nhanes")
    people = build_parameters(find, out, Runner(Workers(jobs, progress=True)))
    typer.echo(f"Wrote {out}, from {len(people):,} adults and {people['died'].sum():,.0f} deaths.")
