"""The `bioage` command."""

import io
import sys

import typer

from bioage.commands.build_panelage import build_panelage
from bioage.commands.check import check
from bioage.commands.clocks import clear_cache, clocks, predict, train
from bioage.commands.explain import explain
from bioage.commands.init import init
from bioage.commands.nhanes import nhanes
from bioage.commands.report import demo, report
from bioage.commands.simulate import simulate
from bioage.errors import BioageError

app = typer.Typer(
    help="Turn a table of routine blood tests into a report on biological age.",
    no_args_is_help=True,
    add_completion=False,
    # Its tracebacks can print local variables, and so participants' data.
    pretty_exceptions_enable=False,
)
for command in (
    demo,
    init,
    check,
    report,
    clocks,
    train,
    predict,
    explain,
    nhanes,
    build_panelage,
    simulate,
    clear_cache,
):
    app.command()(command)


def main() -> None:
    """Run the command, and print any problem of the user's without a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected on Windows, it can't take Chinese.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except BioageError as error:
        for problem in error.problems:
            typer.echo(f"Error: {problem}", err=True)
        sys.exit(1)
