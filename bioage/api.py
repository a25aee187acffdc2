"""What the commands do, for Python. `import bioage` offers all of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from bioage.clocks.scoring import Clock, score_phenoage
from bioage.cohort.assembly import read_cohort
from bioage.pipeline import Source, clocks_of
from bioage.results import Results
from bioage.running.cache import Cache
from bioage.running.workers import Workers
from bioage.study.clocks import Effort
from bioage.study.file import load_study
from bioage.study.settings import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def train(
    study: Source,
    out: Path | str | None = None,
    effort: Effort = "standard",
    cache: Cache | Path | str | None = None,
    jobs: Workers | int | None = None,
) -> Clock:
    """Cross-fits the headline stack alone, and saves it to `out` if that is given."""
    clocks = clocks_of(study, effort, cache, jobs)
    if out is None:
        return clocks.frozen()

    from bioage.clocks.saving import require_replaceable, require_saveable, save_clock

    require_replaceable(Path(out))
    require_saveable(clocks.imputer)
    clock = clocks.frozen()
    save_clock(clock, out)
    return clock


def predict(clock: Clock | Path | str, table: pd.DataFrame | Study | Path | str) -> pd.DataFrame:
    """Scores every row, in order. `clock` may be a saved file or "phenoage".

    `table` may be a frame, a file, or a study that names its columns and units.
    """
    if isinstance(clock, Clock) or clock == "phenoage":
        score: Any = clock.score if isinstance(clock, Clock) else score_phenoage
    else:
        from bioage.clocks.saving import load_clock

        score = load_clock(clock).score
    if isinstance(table, pd.DataFrame):
        return score(read_cohort(Study(data=Path("The data frame")), table, scoring=True))
    study = table if isinstance(table, Study) else load_study(table)
    return score(read_cohort(study, scoring=True))


def figure(results: Results, name: str) -> "Figure":
    """One of the report's figures, by its name in figures/, to show or restyle."""
    from bioage.documents.figures.registry import draw

    return draw(results, name)


def write_report(
    results: Results,
    out: Path | str,
    formats: Sequence[str] = ("html", "pdf", "docx"),
    templates: Path | str | None = None,
) -> list[Path]:
    """Writes the folder that `bioage report` does, and returns the documents in it."""
    from bioage.documents.publish import publish

    return publish(
        results, Path(out), formats, Workers(), None, Path(templates) if templates else None
    )
