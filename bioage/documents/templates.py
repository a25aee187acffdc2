"""Fills the Jinja templates in reports/. Values are escaped, and an undefined name is an error."""

import re
from collections.abc import Iterable
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import jinja2

from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.markdown import Markdown, escape, one_line, plain
from bioage.documents.project import BUILT_IN

# Marks the blank lines that an author typed. Those that a tag leaves behind are dropped, so that
# a sentence can be left out without splitting its paragraph. `escape` removes it from values.
_BREAK = "\x01"
_DISPLAY = re.compile(r":::|!\[")  # How a table and a figure begin.
# After an opening bracket, or before closing punctuation, whether or not that was escaped.
_SPACE_LEFT_BY_A_TAG = re.compile(r"(?<=\()[ \n]+|[ \n]+(?=([,.;:)]|&#(44|46|58|59);)(\s|$))")


class Message(str):
    """A caution or a need. It reads as the built-in wording, and a document prints the author's.

    Its words are the macro `name` in reports/chapters/CHAPTER/messages.md, given `values`.
    """

    chapter: str
    name: str
    values: dict[str, Any]


def message(chapter: str, name: str, /, **values: Any) -> Message:
    """The message of that name, from a chapter's messages.md."""
    made = Message(plain(built_in_templates().message(chapter, name, values)))
    made.chapter, made.name, made.values = chapter, name, values
    return made


def as_block(markdown: str) -> str:
    """Markdown as paragraphs of its own, for a function that a template uses with `call`."""
    return _with_breaks_marked(f"\n\n{markdown}\n\n")


class Templates(jinja2.Environment):
    """The templates of one reports/ folder."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            loader=jinja2.FileSystemLoader(folder),
            undefined=jinja2.StrictUndefined,
            finalize=self._finalized,
            # Jinja's own {# opens Quarto's anchors.
            comment_start_string="<!--",
            comment_end_string="-->",
        )
        self.filters |= {
            "number": formats.number,
            "significant": formats.significant,
            "general": formats.general,
            "count": formats.count,
            "percent": formats.percent,
            "p_value": formats.p_value,
            "inline": formats.inline,
            "capital": _capital,
            "listed": self._listed,
            "citation": _citation,
            "one_line": one_line,
        }
        self.globals["Estimate"] = Estimate

    def fill(self, name: str, /, **values: Any) -> Markdown:
        """The template of this name, filled in."""
        return Markdown(self.get_template(name).render(values))

    def has(self, name: str) -> bool:
        """Whether there is a template of this name."""
        try:
            self.get_template(name)
        except jinja2.TemplateNotFound:
            return False
        return True

    def source(self, name: str) -> str:
        """The text of a file in the folder, as it stands."""
        assert self.loader is not None
        return self.loader.get_source(self, name)[0]

    def message(self, chapter: str, name: str, values: dict[str, Any]) -> Markdown:
        """One macro of a chapter's messages.md, filled in."""
        macros = self.get_template(f"chapters/{chapter}/messages.md").module
        return one_line(getattr(macros, name)(**values))

    def printed(self, value: Any) -> Markdown:
        """A value as it goes into a document."""
        if isinstance(value, Message):
            return self.message(value.chapter, value.name, value.values)
        if isinstance(value, str):
            return escape(value)
        if isinstance(value, Estimate | jinja2.Undefined):  # The second raises its error here.
            return escape(str(value))
        if isinstance(value, Integral) and not isinstance(value, bool):
            return Markdown(formats.count(int(value)))
        if isinstance(value, Real) and not isinstance(value, bool):
            return Markdown(formats.number(float(value)))
        raise TypeError(f"A template can't print a {type(value).__name__}.")

    def preprocess(self, source: str, name: str | None = None, filename: str | None = None) -> str:
        """Lets authors indent their templates, which Markdown would take for code."""
        return "\n".join(line.strip() or _BREAK for line in source.splitlines())

    @staticmethod
    def concat(parts: Iterable[str]) -> Markdown:  # type: ignore[override]
        """Joins the output of a template, a macro or a block, which is all trusted by now."""
        text = re.sub(r"[ \n]*\n[ \n]*", "\n", "".join(parts))
        text = _SPACE_LEFT_BY_A_TAG.sub("", re.sub(" +", " ", text))
        paragraphs = (paragraph.strip() for paragraph in text.split(_BREAK))
        return Markdown("\n\n".join(filter(None, paragraphs)))

    def _finalized(self, value: Any) -> str:
        """A macro's figure or table stands apart, even if no blank line was typed around it."""
        markdown = self.printed(value)
        return as_block(markdown) if _DISPLAY.match(markdown) else _with_breaks_marked(markdown)

    def _listed(self, items: Iterable[Any], conjunction: str = "and") -> Markdown:
        return Markdown(formats.listed(map(self.printed, items), escape(conjunction)))


@cache
def built_in_templates() -> Templates:
    """The templates that ship with bioage."""
    return Templates(BUILT_IN / "reports")


def _with_breaks_marked(markdown: str) -> str:
    return markdown.replace("\n\n", f"\n{_BREAK}\n")


def _capital(text: str) -> str:
    """For the start of a sentence. Jinja's `capitalize` would lower the rest."""
    capitalised = formats.capital(text)
    return Markdown(capitalised) if isinstance(text, Markdown) else capitalised


def _citation(key: str) -> Markdown:
    """A reference to the entry of references.bib that has this key."""
    return Markdown(f"[@{key}]" if re.fullmatch(r"\w+", key) else "")
