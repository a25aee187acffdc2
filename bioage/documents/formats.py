"""Numbers as a journal prints them. Everything here returns plain text."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

MINUS = "\N{MINUS SIGN}"
ABSENT = "\N{EN DASH}"
WITHHELD = "withheld"


def is_known(value: Any) -> bool:
    """Whether this is a finite number."""
    return not pd.isna(value) and math.isfinite(value)


def number(value: float, digits: int = 2, signed: bool = False) -> str:
    """With thousands separated and a true minus sign. A missing number is a dash."""
    if not is_known(value):
        return ABSENT
    sign = "+" if signed and round(value, digits) > 0 else ""
    return sign + f"{value:z,.{digits}f}".replace("-", MINUS)


def significant(value: float, figures: int = 3) -> str:
    """For a column that mixes scales, such as markers in their own units."""
    if not is_known(value) or value == 0:
        return number(value, 0)
    return number(value, min(6, max(0, figures - 1 - math.floor(math.log10(abs(value))))))


def general(value: float) -> str:
    """For a setting, with as many decimals as it has: 2, 0.25."""
    return f"{value:g}".replace("-", MINUS)


def count(value: float) -> str:
    """A number of people or events. One that is missing from a table has been withheld."""
    return number(value, 0) if is_known(value) else WITHHELD


def percent(share: float, digits: int = 1) -> str:
    """A share from 0 to 1, as a percentage."""
    return f"{number(100 * share, digits)}%" if is_known(share) else ABSENT


def p_value(value: float, name: str = "") -> str:
    """0.032 or <0.001; with a name, p = 0.032 or p < 0.001."""
    if not is_known(value):
        return f"{name} not estimable" if name else ABSENT
    if value < 0.001:
        relation, shown = "<", "0.001"
    elif value > 0.99:
        relation, shown = ">", "0.99"
    elif 0.0495 <= value < 0.05:  # Rounding would carry it across the usual threshold.
        relation, shown = "<", "0.05"
    else:
        relation, shown = "=", number(value, 3 if value < 0.1 else 2)
    return f"{name} {relation} {shown}" if name else relation.strip("=") + shown


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """a, b and c."""
    words = list(items)
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def capital(text: str) -> str:
    """For a heading or the start of a sentence. "eGFR" and "pH" keep their case."""
    return text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text


def inline(label: str) -> str:
    """For the middle of a sentence: "albumin", but "HbA1c" and "C-reactive protein"."""
    word, _, rest = label.partition(" ")
    if word == "A" and rest.islower():  # The article, as in "A body shape index".
        return f"a {rest}"
    is_plain = (
        word[1:2].isalpha() and word[1:].islower() and word.strip(",").replace("-", "").isalpha()
    )
    return label[0].lower() + label[1:] if is_plain else label
