"""TRANSITIONAL: what the old text modules use."""

import math
import re
import string
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

from bioage.documents import formats
from bioage.documents.markdown import Markdown, escape

WITHHELD = "withheld"


def is_count(name: str) -> bool:
    return name in ("n", "deaths", "events", "cases", "excluded") or name.startswith("n_")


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
