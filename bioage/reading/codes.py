"""Sex, yes and no, and other categories, in their usual spellings."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bioage.reading.catalogue import VOCABULARY, parted
from bioage.reading.headers import key
from bioage.reading.numbers import MISSING, tidy
from bioage.reading.table import Table, how_to_confirm, quoted
from bioage.study.table import SexColumn

# A column with one label and few gaps is a constant, such as the only site, and not a tick.
USUAL_SHARE_EMPTY = 0.05


SEXES = {word: sex for sex in ("female", "male") for word in parted(VOCABULARY["sex"][sex])}
OTHER_SEXES = set(parted(VOCABULARY["sex"]["other"]))
ANSWERS = {meaning: parted(listing) for meaning, listing in VOCABULARY["answers"].items()}
YES_NO = dict.fromkeys(ANSWERS["yes"], 1.0) | dict.fromkeys(ANSWERS["no"], 0.0)
DEATH = YES_NO | dict.fromkeys(ANSWERS["dead"], 1.0) | dict.fromkeys(ANSWERS["alive"], 0.0)
UNKNOWN = set(ANSWERS["unknown"])
SEX_BY_HEADER = {
    "riagendr": {"1": "male", "2": "female"},
    **{
        header: {word: sex if truth else other for word, truth in YES_NO.items()}
        for sex, other in [("male", "female"), ("female", "male")]
        for header in (sex, f"is{sex}")
    },
}


def as_text(cell: object) -> str:
    """Return one spelling for a code, whether a format stored it as 2, 2.0 or "2"."""
    text = str(cell).strip()
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)


def code(cell: object) -> str:
    """Return a cell as lower-case text with single spaces, for comparing it with others."""
    return re.sub(r"^([a-z]+)\.$", r"\1", " ".join(tidy(as_text(cell)).split()))


def each_distinct(
    column: pd.Series, translate: Callable[[Any], Any], dtype: Any = object
) -> pd.Series:
    """Return the column translated, with one call for each distinct value."""
    positions, distinct = pd.factorize(column)
    meanings = pd.Series([*map(translate, distinct.tolist()), None], dtype=dtype)
    return meanings.take(positions).set_axis(column.index)  # Missing cells are at -1.


def read_codes(table: Table, column: str) -> pd.Series:
    """Return the code of each cell, or None where it is missing."""
    return each_distinct(table.cells[column], lambda c: None if code(c) in MISSING else code(c))


def stated_code(table: Table, column: str, stated: str) -> str:
    """Return the code of a value that a study gives by its number or by its label."""
    labels = {code(value): label for value, label in table.value_labels.get(column, {}).items()}
    return code(labels.get(code(stated), stated))


def listed(codes: pd.Series) -> str:
    """Return the commonest codes, quoted for a message."""
    common = codes.value_counts().index
    if common.empty:
        return "nothing"
    return ", ".join(map(quoted, sorted(common[:6]))) + (" and more" if len(common) > 6 else "")


def read_sex(table: Table, column: str, setting: SexColumn | None) -> pd.Series:
    """Return "female" or "male" for each row, by its word, a legend or the study's codes."""
    codes = read_codes(table, column)
    meanings = SEXES | SEX_BY_HEADER.get(key(column), {})
    legend = tidy(f"{column} {table.descriptions.get(column, '')}")
    pairs = re.findall(r"(\d)\s*[=:]\s*([^\W\d]+)", legend)
    pairs += [pair[::-1] for pair in re.findall(r"([^\W\d]+)\s*=\s*(\d)", legend)]
    meanings |= {number: SEXES[word] for number, word in pairs if word in SEXES}
    stated = {"female": setting.female, "male": setting.male} if setting else {}
    meanings |= {stated_code(table, column, c): sex for sex, c in stated.items() if c is not None}
    if setting and setting.female is not None and setting.female == setting.male:
        raise table.fault(column, "`sex` gives female and male the same code. Correct one.")
    sex = codes.map(meanings)
    strange = sex.isna() & codes.notna() & ~codes.isin(UNKNOWN | OTHER_SEXES)
    if strange.sum() > 0.1 * codes.count():
        raise table.fault(
            column,
            f"which of {listed(codes)} is female and which male? Write "
            f"`sex: {{column: {quoted(column)}, female: CODE, male: CODE}}` in the study file.",
            strange.idxmax(),
        )
    table.note("blanked", column, "neither female nor male", codes.count() - sex.count())
    return sex.astype("str").where(sex.notna())


def is_yes_no(codes: pd.Series, meanings: Mapping[str, float] = YES_NO) -> bool:
    """Return whether every code means yes, no or unknown."""
    return set(codes.dropna().unique()) - UNKNOWN <= set(meanings)


def read_yes_no(
    table: Table,
    column: str,
    stated: Mapping[str, Sequence[str]],
    meanings: Mapping[str, float] = YES_NO,
    lone_yes: bool = False,
) -> pd.Series:
    """Return 1 for yes, 0 for no and NaN for unknown.

    `stated` has the study's two keys, for yes and then for no, each with its codes. `lone_yes`
    accepts a column that is only yes or empty, for a caller that treats empty as no.
    """
    codes, (yes, no) = read_codes(table, column), stated
    if stated[yes] and stated[no]:
        meanings = {
            stated_code(table, column, text): truth
            for name, truth in ((yes, 1.0), (no, 0.0))
            for text in stated[name]
        }
        if len(meanings) < len(stated[yes]) + len(stated[no]):
            raise table.fault(column, f"a code is given twice in `{yes}` and `{no}`. Keep one.")
        if codes.isin(meanings).sum() < codes.count() / 2:
            raise table.fault(
                column, f"it holds {listed(codes)}, mostly not `{yes}` or `{no}`. Correct those."
            )
    elif stated[yes] or stated[no] or not is_yes_no(codes, meanings):
        strange = codes.notna() & ~codes.isin({*meanings, *UNKNOWN})
        raise table.fault(
            column,
            f"which of {listed(codes)} mean yes, and which no? Give both `{yes}: CODE` and "
            f"`{no}: CODE` beside it in the study file; other codes then count as unknown.",
            strange.idxmax(),
        )
    answers = codes.map(meanings).astype(float)
    table.note("blanked", column, "neither yes nor no", codes.count() - answers.count())
    if not lone_yes:
        no_code = next(iter(stated[no]), "0")
        require_both_answers(table, column, answers, no_code)
    return answers


def require_both_answers(table: Table, column: str, answers: pd.Series, no_code: str = "0") -> None:
    """Ask what the empty cells mean where all others are yes: 1, or one mark such as "x"."""
    empty = table.cells[column].isna()
    if isinstance(answers.dtype, pd.CategoricalDtype):
        only_yes = answers.nunique() == 1 and empty.mean() > USUAL_SHARE_EMPTY
    else:
        only_yes = answers.min() == answers.max() == 1 and empty.any()
    if only_yes and column not in table.confirmed:
        raise table.fault(
            column,
            f"it is only yes ({answers.count():,} cells) or empty ({empty.sum():,}). If empty "
            f"means no, write `empty: {{{quoted(column)}: {quoted(no_code)}}}` in the study file. "
            f"If it means unknown, {how_to_confirm(column)}.",
            empty.idxmax(),
        )


def read_categories(table: Table, column: str) -> pd.Series:
    """Return levels. Those that differ in case or spacing are one, under the commonest spelling."""
    codes = read_codes(table, column)
    texts = each_distinct(table.cells[column], as_text)[codes.notna()].value_counts()
    by_rarity = sorted(texts.index, key=lambda text: (texts[text], text))
    names = {code(text): text for text in by_rarity}
    return codes.map(names).astype(pd.CategoricalDtype(sorted(names.values(), key=_in_order)))


def _in_order(level: str) -> tuple[float, str]:
    number = re.match(r"-?\d+(\.\d+)?", level)
    return float(number[0]) if number else np.inf, level.casefold()
