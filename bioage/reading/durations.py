"""Units of time, as headers, cells and study files spell them."""

import re

from bioage.reading.headers import TERMS, words
from bioage.reading.table import Table, quoted

IN_A_YEAR = {"days": 365.25, "weeks": 365.25 / 7, "months": 12.0, "years": 1.0}


def time_unit(text: str) -> str | None:
    """The one unit of time that a text such as "fuDays" or "Month 6" names, if there is one."""
    parts = set(words(re.sub(r"(?<=[a-z])(?=[A-Z])|\d+", " ", text)))
    named = [unit for unit in IN_A_YEAR if parts & TERMS[unit]]
    return named[0] if len(named) == 1 else None


def time_unit_of(table: Table, column: str, stated: dict[str, str]) -> str | None:
    """A column's unit of time: from the study's `units`, the row of units, or its header."""
    texts = [text for name, text in stated.items() if table.lookup(name) == column]
    if texts and time_unit(texts[0]) is None:
        raise table.fault(
            column, f"{quoted(texts[0])} is not one of {', '.join(IN_A_YEAR)}. Correct `units`."
        )
    texts += [table.units.get(column, ""), column]
    return next(filter(None, map(time_unit, texts)), None)
