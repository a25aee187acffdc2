"""What every document's templates can call: figures, tables and the title."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bioage.documents.markdown import Markdown, div, escape, escape_metadata, one_line
from bioage.documents.printed_tables import PrintedTable
from bioage.documents.templates import Templates, as_block, built_in_templates

FIGURE_FOLDER = "_figures"  # Beside the document, since Typst reads nothing outside the project.
Caption = Callable[[], Markdown]  # The body of a template's `call` block.


class Page:
    """One document. `figures` says, for every figure that it may name, whether it was drawn."""

    def __init__(self, figures: Mapping[str, bool], templates: Templates | None = None) -> None:
        self.figures = figures
        self.templates = templates or built_in_templates()
        self._set_aside: list[str] = []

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

    def show(self, template: str) -> None:
        """Prints a filled template, from a cell of a Quarto document."""
        print(f"\n{self.fill(template)}\n")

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
        attributes = f'#fig-{_anchor(name)} fig-alt="{escape_metadata(alt)}"'
        return as_block(f"![{one_line(caller())}]({FIGURE_FOLDER}/{name}.png){{{attributes}}}")

    def table(
        self,
        name: str,
        printed: PrintedTable,
        note: str = "",
        appendix: bool = False,
        *,
        caller: Caption,
    ) -> str:
        """The table under its caption, if it has rows. Cite it as @tbl-NAME, with hyphens.

        With `appendix`, it waits for `further_tables`.
        """
        if printed.rows.empty:
            return ""
        body, widths = printed.markdown()
        attributes = f'#tbl-{_anchor(name)} tbl-colwidths="{widths}"'
        block: str = div(attributes, f"{body}\n\n{one_line(caller())}")
        footnote = self.templates.fill(
            "parts/table-note.md", note=escape(note), withheld=printed.has_withheld
        )
        if footnote:
            block += "\n\n" + div('.table-note custom-style="Table Note"', one_line(footnote))
        if not appendix:
            return as_block(block)
        self._set_aside.append(block)
        return ""

    def further_tables(self) -> Markdown:
        """The tables that have been set aside for the appendix."""
        return Markdown("\n\n".join(self._set_aside))


def _anchor(name: str) -> str:
    return name.replace("_", "-")
