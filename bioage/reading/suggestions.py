"""The marker that an unknown header may mean. A suggestion is never acted on unasked."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import pandas as pd

from bioage.reading.catalogue import VOCABULARY, catalogue, parted
from bioage.reading.headers import (
    MOST_WORDS,
    is_unit,
    markers_called,
    name_index,
    name_words,
    unit_in_header,
)
from bioage.reading.numbers import parse_numbers
from bioage.reading.table import Table, quoted
from bioage.reading.units import Units

LEAST_LIKENESS = 80  # Of 100, by RapidFuzz's ratio.
SHORTEST_ABBREVIATION = 3
SHORTEST_MISSPELLING = 5  # A near miss of a shorter word is usually another word.
MOST_MEANINGS = 4
FEWEST_DISTINCT = 5  # Fewer whole numbers than this are codes, not results.
MOST_VALUES = 2_000  # Enough to judge a range by.
# Where words meet without a space: "totChol", "HDLChol", "glucose1".
WORD_JOINS = re.compile(
    r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{3})(?=\d+$)"
)


@dataclass(frozen=True)
class Suggestion:
    """A marker for a column, its unit unless several fit, and why, as a clause for the draft."""

    marker: str
    unit: str | None
    reason: str

    def entry(self, column: str) -> dict[str, str]:
        """Return the entry under `markers` that accepts it for this column."""
        unit = {"unit": self.unit} if self.unit else {}
        return {"column": column, "marker": self.marker, **unit}


def suggest(table: Table, column: str, taken: Collection[str] = ()) -> Suggestion | None:
    """Return the marker whose name is most like the header, among those that the values fit.

    `taken` are the markers that other columns hold. A header most like one of those gets nothing.
    """
    values = sampled_numbers(table, column)
    if values.mod(1).eq(0).all() and values.nunique() < min(FEWEST_DISTINCT, max(len(values), 1)):
        return None
    header = f"{column} {table.descriptions.get(column, '')}".strip()
    for names in _likely_markers(header):
        fits = {name: units for name in names if (units := _fitting_units(name, column, values))}
        if len(fits) > 1 or fits.keys() & set(taken):
            return None
        for name, units in fits.items():
            label = catalogue().markers[name].label
            reason = (
                f"its header is like {quoted(label)}, and its median of {values.median():.3g} "
                f"fits {' or '.join(units)}"
            )
            return Suggestion(name, units[0] if len(units) == 1 else None, reason)
    return None


def holds_numbers(table: Table, column: str) -> bool:
    """Return whether most of the column's filled cells are numbers."""
    return len(sampled_numbers(table, column)) > min(table.cells[column].count(), MOST_VALUES) / 2


def markers_within(header: str) -> list[str]:
    """Return the markers that any run of the header's words names."""
    return [name for run, _ in _runs(_name_parts(header)) for name in markers_called(run)]


def sampled_numbers(table: Table, column: str) -> pd.Series:
    """Return the numbers in an even sample of the column's filled cells."""
    filled = table.cells[column].dropna()
    cells = parse_numbers(filled.iloc[:: len(filled) // MOST_VALUES + 1], table.decimal)
    is_result = cells["unit"].map(is_unit, na_action="ignore").ne(False)
    return cells["value"][is_result].dropna()


def _name_parts(header: str) -> list[str]:
    """Return the header's words without a unit at their end. A sign of % stays."""
    parts = name_words(WORD_JOINS.sub(" ", header))[:MOST_WORDS]
    cuts = (cut for cut in range(1, len(parts)) if is_unit(" ".join(parts[cut:])))
    return parts if parts[-1:] == ["pct"] else parts[: next(cuts, len(parts))]


def _runs(parts: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Yield each run of neighbouring words, longest first, with the words that it leaves."""
    for length in range(len(parts), 0, -1):
        for start in range(len(parts) - length + 1):
            yield parts[start : start + length], parts[:start] + parts[start + length :]


def _likely_markers(header: str) -> list[list[str]]:
    """Return groups of markers that are equally like the header, the likeliest first."""
    parts, other_meanings = _name_parts(header), set(parted(VOCABULARY["other_meanings"]))
    if _names_two_markers(parts):
        return []
    groups: dict[float, set[str]] = {}
    for run, rest in _runs(parts):
        length = len("".join(run))
        if other_meanings.isdisjoint(rest) and (length > 1 or not rest):
            for name, likeness in _likenesses(run).items():
                groups.setdefault(length * (likeness / 100) ** 3, set()).add(name)
    # If the values veto the best match, a much poorer one is no better a guess.
    scores = [score for score in sorted(groups, reverse=True) if score >= 0.7 * max(groups)]
    return [sorted(groups[score]) for score in scores]


def _names_two_markers(parts: list[str]) -> bool:
    """Return whether the header is a ratio or a product of two markers, such as AST/ALT."""
    for run, rest in _runs(parts):
        if first := markers_called(run):
            second = {n for words, _ in _runs(rest) if words[0][1:] for n in markers_called(words)}
            return bool(second) and second.isdisjoint(first)
    return False


def _likenesses(run: list[str]) -> dict[str, float]:
    """Return the markers that these words name, misspell or abbreviate, each scored out of 100."""
    from rapidfuzz import fuzz, process

    text, index, markers = "".join(run), name_index(), catalogue().markers
    if exact := markers_called(run) or VOCABULARY["short_forms"].get(text):
        return dict.fromkeys(exact, 100.0)
    if len(text) < SHORTEST_ABBREVIATION or text.isdigit() or text in ("pct", "abs"):
        return {}
    spellings = [spelling for spelling in index if " " not in spelling]
    longer = [spelling for spelling in spellings if spelling.startswith(text)]
    # A word that begins many markers' names, such as "total", abbreviates none of them.
    if len({name for spelling in longer for name in index[spelling]}) > MOST_MEANINGS:
        return {}
    alike = [(spelling, LEAST_LIKENESS + len(text) / len(spelling)) for spelling in longer]
    if len(text) >= SHORTEST_MISSPELLING:
        found = process.extract(text, spellings, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS)
        alike += [(spelling, likeness) for spelling, likeness, _ in found]
    return {
        name: likeness
        for spelling, likeness in sorted(alike, key=lambda pair: pair[1])
        for name in index[spelling]
        if not markers[name].is_ratio  # A near miss of a ratio is often its inverse.
    }


def _fitting_units(name: str, header: str, values: pd.Series) -> list[str]:
    """Return the units in which the median is a cohort's and most values are usual."""
    units = Units(name, header)
    stated = unit_in_header(units.marker, header)
    among = units.unclear.get(stated, [stated]) if stated else None
    fitting = units.fitting(values.median(), among) if units.marker.usual else []
    return [unit for unit in fitting if values.between(*units.span("usual", unit)).mean() >= 0.5]
