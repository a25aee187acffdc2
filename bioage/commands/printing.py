"""Printing text and tables that hold users' words to a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Column, Table

console = Console(markup=False, emoji=False, highlight=False)


def show(title: str, headers: list[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a table under its title, unless it has no rows."""
    if not rows:
        return
    columns = (Column(header, overflow="fold") for header in headers)
    table = Table(*columns, box=None)
    for row in rows:
        table.add_row(*map(_printable, row))
    console.print(title, style="bold")
    console.print(table, "")


def say(text: str) -> None:
    """Print text without wrapping its lines."""
    console.print("\n".join(map(_printable, text.split("\n"))), soft_wrap=True)


def _printable(text: str) -> str:
    """No control codes from a file reach the terminal, nor letters that it can't show."""
    shown = "".join(c if c.isprintable() else " " for c in text)
    return shown.encode(console.encoding, "backslashreplace").decode(console.encoding)
