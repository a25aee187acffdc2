"""The short way to a document whose .qmd file is ours: no Jupyter, and no Quarto if none changed.

The cells of our .qmd files do nothing but show templates, so those can be filled here.
"""

import datetime
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from bioage.documents.page import Page
from bioage.documents.project import BUILT_IN
from bioage.running.checksum import checksum

_CELL = re.compile(r"^```\{python\}\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def is_unedited(sources: Mapping[str, str]) -> bool:
    """Return whether each document's source, by name, is the one that ships with bioage."""
    return all(
        source == (BUILT_IN / "reports" / f"{name}.qmd").read_text("utf-8")
        for name, source in sources.items()
    )


def filled(source: str, page: Page, name: str) -> str:
    """Return a document, with each cell replaced by the templates that it shows and its label.

    `name` is what the cells call the page.
    """
    shown = rf"""(?m)^\s*{name}\.show\(["'](.+?)["']\)|^#\| *label: *([\w-]+)"""

    def printed_by(cell: re.Match[str]) -> str:
        return "\n\n".join(
            page.section(template) if template else f"{{#{label}}}"
            for template, label in re.findall(shown, cell[1])
        )

    return _CELL.sub(printed_by, source)


def all_but_words(project: Path, pages: Collection[Page]) -> list[object]:
    """Return what Quarto makes these pages' documents from, besides their Markdown.

    That is every file of the project but the templates that were filled, and the date.
    """
    loaded = [template for page in pages for template in (page.templates.cache or {}).values()]
    templates = {Path(template.filename or "") for template in loaded}
    files = sorted(path for path in project.rglob("*") if path.is_file() and path not in templates)
    digests = [(path.relative_to(project), checksum(path)) for path in files]
    return [*digests, datetime.date.today()]  # For `date: today` in the project's settings.
