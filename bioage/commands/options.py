"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

EffortOption = Annotated[
    Literal["quick", "standard", "thorough"],
    Option(help="quick is a first look; thorough also tunes the learners."),
]
JobsOption = Annotated[
    int | None, Option(min=1, help="Processes to use. By default, one for each usable core.")
]
CacheOption = Annotated[
    Path | None, Option(help="Folder for fitted steps. By default, your user cache folder.")
]
SchedulerOption = Annotated[
    str | None, Option(help="Address of a Dask scheduler, whose workers will receive the data.")
]
FormatsOption = Annotated[str, Option(help="Any of html,pdf,docx, or none for the tables alone.")]
ChaptersOption = Annotated[
    str | None,
    Option(help="Any of cohort,imputation,clocks,exposure,health,mortality,external."),
]


def split_at_commas(text: str | None) -> list[str]:
    """Return the items of an option that separates them with commas."""
    return (text or "").lower().replace(",", " ").split()
