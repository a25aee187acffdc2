"""What every document's templates can call: figures, tables and the title."""

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from bioage.documents.data_files import DataFiles
from bioage.documents.markdown import Markdown, div, escape, escape_metadata, one_line
from bioage.documents.printed_tables import PrintedTable
from bioage.documents.templates import Templates, as_block, built_in_templates
from bioage.errors import BioageError

FIGURE_FOLDER = "_figures"  # Beside the document, since Typst reads nothing outside the project.
Caption = Callable[[], Markdown]  # The body of a template's `call` block.


@contextmanager
def located_faults() -> Iterator[None]:
    """Turns any fault in filling a template into an error that names its file and line."""
    try:
        yield
    except Exception as error:
        # Jupyter would read the templates in the traceback as Python, and report that failure.
        frames = traceback.extract_tb(error.__traceback__)
        places = [f for f in frames if f.filename.endswith(".md")] or frames
        place = f"{places[-1].filename.rpartition('/reports/')[2]}, line {places[-1].lineno}"
        raise BioageError(f"{type(error).__name__}: {error} ({place})") from None


class Page:
    """One document.

    figures: for every figure that it may name, whether it was drawn.
    data: the files that its tables and figures link to, if it has such files.
    displays: the Markdown of each table and figure so far, by its anchor.
    """

    def __init__(
        self,
        figures: Mapping[str, bool],
        templates: Templates | None = None,
        data: DataFiles | None = None,
    ) -> None:
        self.figures = figures
        self.templates = templates or built_in_templates()
        self.data = data
        self.displays: dict[str, str] = {}
        self._set_aside: list[str] = []
        self._sections: dict[str, Markdown] = {}

    def names(self) -> dict[str, Any]:
        """What its templates can use. Each kind of document adds its own."""
        return {
            "title": self.title,
            "figure": self.figure,
            "drawn": self.drawn,
            "table": self.table,
            "further_tables": self.further_tables,
        }

    def fill(self, template: str, /, **values: Any) -> Markdown:
        """A template, by its path under reports/, filled in."""
        return self.templates.fill(template, **self.names() | values)

    def section(self, template: str) -> Markdown:
        """One of the templates that the Quarto document shows. Each is filled only once."""
        if template not in self._sections:
            self._sections[template] = self.fill(template)
        return self._sections[template]

    def show(self, template: str) -> None:
        """Prints a section, from a cell of a Quarto document."""
        with located_faults():
            print(f"\n{self.section(template)}\n")

    def title(self, title: str, authors: Sequence[str] = ()) -> Markdown:
        """Blocks from which style/report.lua sets the document's title and authors."""
        blocks = [div(".bioage-title", escape_metadata(title))]
        blocks += [div(".bioage-author", escape_metadata(author)) for author in authors]
        return Markdown("\n\n".join(blocks))

    def drawn(self, name: str) -> bool:
        """Whether the results held enough to draw this figure."""
        if name not in self.figures:
            raise KeyError(f"There is no figure named {name!r}.")
        return self.figures[name]

    def figure(self, name: str, alt: str, *, caller: Caption) -> str:
        """The figure over its caption, if it was drawn. Cite it as @fig-NAME, with hyphens."""
        if not self.drawn(name):
            return ""
        anchor = f"fig-{_anchor(name)}"
        caption = self._with_links(caller(), self.data.of_figure(name) if self.data else [])
        attributes = f'#{anchor} fig-alt="{escape_metadata(alt)}"'
        self.displays[anchor] = f"![{caption}]({FIGURE_FOLDER}/{name}.png){{{attributes}}}"
        return self.placed(self.displays[anchor])

    def table(
        self,
        name: str,
        printed: PrintedTable,
        note: str = "",
        appendix: bool = False,
        data: Sequence[str] = (),
        *,
        caller: Caption,
    ) -> str:
        """The table under its caption, if it has rows. Cite it as @tbl-NAME, with hyphens.

        With `appendix`, it waits for `further_tables`. `data` names the result tables behind it,
        where its own name doesn't.
        """
        if printed.rows.empty:
            return ""
        anchor, (body, widths) = f"tbl-{_anchor(name)}", printed.markdown()
        caption = self._with_links(caller(), self.data.of_table(name, data) if self.data else [])
        block: str = div(f'#{anchor} tbl-colwidths="{widths}"', f"{body}\n\n{caption}")
        footnote = self.templates.fill(
            "parts/table-note.md", note=escape(note), withheld=printed.has_withheld
        )
        if footnote:
            block += "\n\n" + div('.table-note custom-style="Table Note"', one_line(footnote))
        self.displays[anchor] = block
        return self.placed(block, appendix)

    def placed(self, block: str, appendix: bool = False) -> str:
        """What stands where a template calls for a table or figure."""
        if not appendix:
            return as_block(block)
        self._set_aside.append(block)
        return ""

    def further_tables(self) -> Markdown:
        """The tables that have been set aside for the appendix."""
        return Markdown("\n\n".join(self._set_aside))

    def _with_links(self, caption: Markdown, tables: list[str]) -> Markdown:
        if not tables:
            return one_line(caption)
        links = [Markdown(f"[{escape(name)}.csv](tables/{name}.csv)") for name in tables]
        return one_line(self.templates.fill("parts/data-links.md", caption=caption, links=links))


def _anchor(name: str) -> str:
    return name.replace("_", "-")
