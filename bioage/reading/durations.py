"""Units of time, as headers, cells and study files spell them."""

import re

from bioage.reading.headers import keys, words
from bioage.reading.table import Table, quoted

IN_A_YEAR = {"days": 365.25, "weeks": 365.25 / 7, "months": 12.0, "years": 1.0}
SPELLINGS = {
    "days": keys("days, day, lbdy, ady, tage, dias, jours, дни, 天, 日, 일"),
    "weeks": keys("weeks, week, wk, wks, wochen, semanas, semaines, 周"),
    "months": keys(
        "months, month, mo, mos, monate, meses, mois, ridagemn, ridageex, permth, 月, 月龄, 개월"
    ),
    "years": keys("years, year, yrs, yr, y, jahre, anos, ans, лет, 年, 岁, 周岁, 歳, 세"),
}


def time_unit(text: str) -> str | None:
    """The one unit of time that a text such as "fuDays" or "Month 6" names, if there is one."""
    parts = set(words(re.sub(r"(?<=[a-z])(?=[A-Z])|\d+", " ", text)))
    named = [unit for unit, spellings in SPELLINGS.items() if parts & spellings]
    return named[0] if len(named) == 1 else None


def time_unit_of(table: Table, column: str, stated: dict[str, str]) -> str | None:
    """A column's unit of time: from the study's `units`, the row of units, or its header."""
    for name, text in stated.items():
        if table.lookup(name) == column and time_unit(text) is None:
            raise table.fault(
                column, f"{quoted(text)} is not one of {', '.join(IN_A_YEAR)}. Correct `units`."
            )
    texts = [text for name, text in stated.items() if table.lookup(name) == column]
    texts += [table.units.get(column, ""), column]
    return next(filter(None, map(time_unit, texts)), None)
