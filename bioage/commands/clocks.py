"""bioage clocks, bioage train, bioage predict and bioage clear-cache"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from bioage.commands.options import CacheOption, EffortOption, JobsOption, SchedulerOption

if TYPE_CHECKING:
    import pandas as pd

    from bioage.clocks.clock import Clock
    from bioage.cohort.assembly import Reading


def clocks(
    table: Annotated[Path | None, Argument(help="A table or a study file.")] = None,
) -> None:
    """List the ready-made clocks, and which of them a table can score."""
    from bioage.api import read_for_scoring
    from bioage.clocks.registry import ready_made

    listed = ready_made()
    reading = read_for_scoring(table, listed, needs_sex=False) if table else None
    for clock in listed:
        typer.echo(f"{clock.name:<15}{clock.label}, in {clock.unit}; {_origin(clock)}.")
        typer.echo(f"{'':<15}{_reach(clock, reading) if reading else _requirements(clock)}")


def train(
    study: Annotated[Path, Argument(help="A study file or a table.")],
    out: Annotated[Path, Option(help="File for the clock.")],
    effort: EffortOption = "standard",
    jobs: JobsOption = None,
    cache: CacheOption = None,
    scheduler: SchedulerOption = None,
    clock: Annotated[
        str | None,
        Option(help="stack or mortality. By default the study's clock if it is one, else stack."),
    ] = None,
) -> None:
    """Cross-fit one clock and save it."""
    from bioage import api
    from bioage.running.workers import Workers

    trained = api.train(study, out, effort, cache, Workers(jobs, scheduler, progress=True), clock)
    # A clock that takes age is never judged by its error against age.
    if trained.training and not trained.takes_age:
        typer.echo(f"{'split':<6}{'n':>9}{'MAE':>9}{'RMSE':>9}{'R2':>9}{'r':>9}")
        for row in trained.training.accuracy:
            errors = (row.mae, row.rmse, row.r2, row.r)
            shown = "".join(f"{'-':>9}" if value is None else f"{value:9.3f}" for value in errors)
            typer.echo(f"{row.split:<6}{row.n:9,}{shown}")
    others = "age, sex" if trained.takes_age else "sex"
    typer.echo(f"Wrote {out}, a clock of {others} and {len(trained.markers)} markers.")


def predict(
    clock: Annotated[
        list[str], Argument(help="Names from `bioage clocks`, or files from `bioage train`.")
    ],
    table: Annotated[Path, Argument(help="A table, or a study file that states its units.")],
    out: Annotated[Path, Option(help="CSV file for the scores.")],
    keep_columns: Annotated[
        bool, Option("--keep-columns", "--keep", help="Also write the table's own columns.")
    ] = False,
) -> None:
    """Score new people with one clock or several."""
    from bioage import api
    from bioage.cohort.folder import write_files
    from bioage.running.spreadsheets import write_csv

    names = [name for given in clock for name in _split_at_commas(given)]
    scores = api.predict(names, table, keep_columns)
    rounded = scores.round(dict.fromkeys(scores.attrs["score_columns"], 4))
    writer = partial(write_csv, rounded, private=True)
    write_files(out.parent, {out.name: writer}, ".bioage-exports")
    if len(flag_columns := scores.attrs["flag_columns"]) > 1:
        typer.echo(f"Wrote {out}.")
    for name, column in flag_columns.items():
        _count_flags(name if len(flag_columns) > 1 else f"Wrote {out}", scores[column])
    for note in scores.attrs["notes"]:
        typer.echo(f"{note}.")


def clear_cache(cache: CacheOption = None) -> None:
    """Delete the cached steps, which hold participants' data."""
    from bioage.running.cache import Cache

    store = Cache(cache)
    typer.echo(f"Deleted {store.clear():,} entries from {store.folder}.")


def _split_at_commas(given: str) -> list[str]:
    return [given] if Path(given).exists() else [name.strip() for name in given.split(",")]


def _count_flags(heading: str, flag: "pd.Series") -> None:
    raised = flag[flag != ""]
    typer.echo(f"{heading}: {len(flag) - len(raised):,} scored, {len(raised):,} flagged.")
    for reason, count in raised.str.split("; ").explode().value_counts().items():
        typer.echo(f"{count:9,}  {reason}")


def _origin(clock: "Clock") -> str:
    target = "young, healthy people" if clock.trained_on == "health" else clock.trained_on
    return f"trained on {target} in {clock.population}"


def _requirements(clock: "Clock") -> str:
    count = "" if clock.fewest_markers is None else f"at least {clock.fewest_markers} of "
    return f"Needs age{', sex' * clock.takes_sex} and {count}{', '.join(clock.markers)}."


def _reach(clock: "Clock", reading: "Reading") -> str:
    from bioage.clocks.prediction import scores_of_new_people

    present = clock.markers_in(reading.cohort.measured)
    if lacking := clock.lacking(present):
        return f"No: {lacking}"
    flag = scores_of_new_people(clock, reading)["flag"]
    if flag.ne("").all():
        return f"No: {flag.str.split('; ').explode().mode()[0]}."
    return (
        f"Yes: it scores {flag.eq('').sum():,} of {len(flag):,} rows, from {len(present)} of its "
        f"{len(clock.markers)} markers."
    )
