"""Keeps users' text as text: a `str` is always escaped, and only `Markdown` is trusted."""

import math
import re
import string
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

from bioage.documents import formats
from bioage.tables.disclosure import WITHHELD, is_count

_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in string.punctuation}
_SHORTCODE_STAND_IN = "b58fc729-690b"  # Quarto's reader turns text that starts so into a shortcode.
_BREAKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")


class Markdown(str):
    """Markup of our own. `+` and f-strings give a plain `str`, which is escaped again."""


def escape(text: str) -> Markdown:
    if isinstance(text, Markdown):
        return text
    text = text.replace(_SHORTCODE_STAND_IN, f"{_SHORTCODE_STAND_IN}\N{WORD JOINER}")
    return Markdown(_BREAKS.sub(" ", text).strip().translate(_ENTITIES))


def escape_metadata(text: str) -> Markdown:
    """For titles and attributes, where Quarto looks for shortcodes after decoding entities."""
    return escape(re.sub(r"([{}])(?=\1)", r"\1 ", text))


class _EscapingFormatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec:
            decimals = re.fullmatch(r"(\+?)\.(\d)f", format_spec)
            if not decimals:
                raise ValueError(f"Use .1f, +.2f or bioage.documents.formats, not {format_spec!r}")
            return formats.number(value, int(decimals[2]), signed=bool(decimals[1]))
        if isinstance(value, Integral):
            return formats.count(int(value))
        if isinstance(value, Real):
            return formats.number(float(value))
        return formats.ABSENT if value is None else escape(value)


def sentence(template: str, /, **values: Any) -> Markdown:
    """Fills a Markdown template, which must be a literal, with escaped and formatted values."""
    for name, value in values.items():
        if is_count(name) and isinstance(value, float) and math.isnan(value):
            template = re.sub(rf"{{{name}(:\.0f)?}}", WITHHELD, template)
    return Markdown(_EscapingFormatter().format(template, **values))


def paragraph(*sentences: str | None) -> Markdown:
    return Markdown(" ".join(escape(text) for text in sentences if text))


def paragraphs(*blocks: str | None) -> Markdown:
    return Markdown("\n\n".join(escape(text) for text in blocks if text))


def bullets(items: Iterable[str]) -> Markdown:
    return Markdown("\n".join(f"- {escape(item)}" for item in items))
