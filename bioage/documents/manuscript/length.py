"""A journal's limits on words, and how a manuscript keeps within them."""

import re
from collections.abc import Callable, Mapping

from bioage.documents.markdown import Markdown, plain

MOST_ABSTRACT_WORDS = 300
MOST_TEXT_WORDS = 3500
MOST_ROOM = 3
_MARKUP = re.compile(r"\{[#.][^}]*\}|^#+ |^:::.*$|\]\([^)]*\)", re.MULTILINE)


def count_words(markdown: str) -> int:
    """Return the number of words, as a word processor counts them: whatever spaces set apart."""
    return len(plain(_MARKUP.sub("", markdown)).split())


def within(limit: int, fill: Callable[[int], Markdown]) -> Markdown:
    """Return the fullest version of a text that keeps to the limit, or else its shortest.

    `fill` is given the `room`, from MOST_ROOM down to 0, by which templates leave out detail.
    """
    for room in range(MOST_ROOM, -1, -1):
        text = fill(room)
        if count_words(text) <= limit:
            break
    return text


def fitting(definitions: Mapping[str, str], limit: int) -> dict[str, str]:
    """Return the labels and definitions, in order, that fit in this many words."""
    kept = {}
    for label, definition in definitions.items():
        if (length := len(f"{label} {definition}".split())) <= limit:
            kept[label] = definition
            limit -= length
    return kept
