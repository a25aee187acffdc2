"""Keeps users' text as text: a `str` is always escaped, and only `Markdown` is trusted."""

import html
import re
import string

_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in string.punctuation}
_SHORTCODE_STAND_IN = "b58fc729-690b"  # Quarto's reader turns text that starts so into a shortcode.
_BREAKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")


class Markdown(str):
    """Markup from a template. Any operation on it gives a plain `str`, which is escaped again."""


def escape(text: str) -> Markdown:
    """The text on one line, with every punctuation mark as a character reference."""
    if isinstance(text, Markdown):
        return text
    text = text.replace(_SHORTCODE_STAND_IN, f"{_SHORTCODE_STAND_IN}\N{WORD JOINER}")
    return Markdown(_BREAKS.sub(" ", text).translate(_ENTITIES))


def escape_metadata(text: str) -> Markdown:
    """For titles and attributes, where Quarto looks for shortcodes after decoding entities."""
    words = plain(text) if isinstance(text, Markdown) else text
    return escape(re.sub(r"([{}])(?=\1)", r"\1 ", words))


def one_line(text: str) -> Markdown:
    """Markdown without line breaks, for a caption, a cell or a list's item."""
    return Markdown(" ".join(escape(text).split()))


def plain(markdown: str) -> str:
    """The words on one line, with escaped characters restored, for a terminal or a test."""
    return html.unescape(" ".join(markdown.split()))


def div(attributes: str, content: str) -> Markdown:
    """A fenced block around content that is already Markdown."""
    return Markdown(f"::: {{{attributes}}}\n{content}\n:::")
