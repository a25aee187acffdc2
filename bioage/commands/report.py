"""bioage report, and bioage demo"""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bioage.commands.options import (
    CacheOption,
    ChaptersOption,
    EffortOption,
    FormatsOption,
    JobsOption,
    SchedulerOption,
    split_at_commas,
)

OutOption = Annotated[Path, Option(help="Folder for the documents, figures and tables.")]


def report(
    studies: Annotated[list[Path], Argument(metavar="STUDY...", help="Study files or tables.")],
    out: OutOption,
    to: FormatsOption = "html,pdf,docx",
    chapters: ChaptersOption = None,
    effort: EffortOption = "standard",
    jobs: JobsOption = None,
    cache: CacheOption = None,
    scheduler: SchedulerOption = None,
    templates: Annotated[
        Path | None, Option(help="Folder of your edited documents, from `init --templates`.")
    ] = None,
) -> None:
    """Train the clocks, run the analyses and write the report.

    Several studies, or one with `by`, give a report each and a comparison.
    """
    from bioage.commands.several_cohorts import Options, write_reports
    from bioage.pipeline import require_chapters
    from bioage.running.cache import Cache

    formats = [] if split_at_commas(to) == ["none"] else split_at_commas(to)
    wanted = split_at_commas(chapters)
    require_chapters(wanted)
    options = Options(out, formats, wanted, effort, Cache(cache), jobs, scheduler, templates)
    write_reports(studies, options)


def demo(
    out: OutOption = Path("demo-report"),
    to: FormatsOption = "html,pdf,docx",
    chapters: ChaptersOption = None,
    effort: EffortOption = "standard",
    jobs: JobsOption = None,
    cache: CacheOption = None,
) -> None:
    """Write the whole report on a simulated cohort, offline."""
    from bioage.cohort.demo import write_demo

    with tempfile.TemporaryDirectory(prefix="bioage-demo-") as folder:
        report([write_demo(Path(folder))], out, to, chapters, effort, jobs, cache)
