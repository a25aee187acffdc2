"""bioage train, bioage predict and bioage clear-cache"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bioage.commands.options import CacheOption, EffortOption, JobsOption, SchedulerOption
from bioage.errors import BioageError

# Whole lines, since a column that the user has added makes the file theirs.
_SCORES_HEADERS = {
    b"id,visit,age,sex,biological_age,acceleration,log2_ratio,%b,flag,flagged_age\n" % own
    for own in (b"percentile,markers_missing", b"phenoage,age_gap")
}


def train(
    study: Annotated[Path, Argument(help="A study file or a table.")],
    out: Annotated[Path, Option(help="File for the clock.")],
    effort: EffortOption = "standard",
    jobs: JobsOption = None,
    cache: CacheOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Cross-fit the stack alone, print its errors and save it."""
    from bioage import api
    from bioage.running.workers import Workers

    training = api.train(
        study, out, effort, cache, Workers(jobs, scheduler, progress=True)
    ).training
    typer.echo(f"{'split':<6}{'n':>9}{'MAE':>9}{'RMSE':>9}{'R2':>9}{'r':>9}")
    for row in training.accuracy:
        errors = (row.mae, row.rmse, row.r2, row.r)
        shown = "".join(f"{'-':>9}" if value is None else f"{value:9.3f}" for value in errors)
        typer.echo(f"{row.split:<6}{row.n:9,}{shown}")
    typer.echo(f"Wrote {out}, a clock of sex and {len(training.markers)} markers.")


def predict(
    clock: Annotated[str, Argument(help="A file from `bioage train`, or phenoage.")],
    table: Annotated[Path, Argument(help="A table, or a study file that states its units.")],
    out: Annotated[Path, Option(help="CSV file for the scores.")],
) -> None:
    """Score new people with a saved clock or with PhenoAge."""
    from bioage import api
    from bioage.tables.spreadsheets import write_csv

    _require_scores_or_nothing(out)
    scores = api.predict(clock, table)
    write_csv(scores.round(4), out, private=True)
    flags = scores["flag"][scores["flag"] != ""]
    typer.echo(f"Wrote {out}: {len(scores) - len(flags):,} scored, {len(flags):,} flagged.")
    for reason, count in flags.str.split("; ").explode().value_counts().items():
        typer.echo(f"{count:9,}  {reason}")
    for note in scores.attrs["notes"]:
        typer.echo(f"{note}.")


def clear_cache(cache: CacheOption = None) -> None:
    """Delete the cached steps, which hold participants' data."""
    from bioage.running.cache import Cache

    store = Cache(cache)
    typer.echo(f"Deleted {store.clear():,} entries from {store.folder}.")


def _require_scores_or_nothing(out: Path) -> None:
    if not out.exists():
        return
    if out.is_file():
        with suppress(OSError), out.open("rb") as file:
            if file.readline(1000) in {b"", *_SCORES_HEADERS}:
                return
    raise BioageError(f"{out} exists and is not a file that `predict` wrote. Choose another path.")
