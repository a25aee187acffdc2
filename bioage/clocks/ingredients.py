"""Which markers would make a clock's association with an outcome or exposure circular."""

from collections.abc import Callable, Collection

import pandas as pd

from bioage.cohort.exposure import Exposure
from bioage.reading.catalogue import catalogue
from bioage.reading.headers import key, recognise, words
from bioage.study.questions import Outcome

# One measurement under two names.
_SAME = {"glucose": "fasting_glucose", "fasting_glucose": "glucose"}


def ingredients_of(
    outcome: Outcome, measured: Collection[str], same_as: Collection[str] = ()
) -> frozenset[str]:
    """Return its ingredients, their sources, and whatever is computed from any of those.

    same_as: markers that determine the outcome's values, whatever its column is called.
    """
    names = [outcome.column, *filter(None, [outcome.label])]
    itself = {match.marker for name in names for match in recognise(name)} | set(same_as)
    if outcome.ingredients is not None:
        listed = traced = itself | set(outcome.ingredients)
    else:
        listed = itself | {marker for name in names for marker in _catalogued(name)}
        # The catalogue lists alternatives. One that this cohort lacks implicates nothing else.
        traced = itself | (listed & set(measured))
    sources = listed | _closure(traced, _sources)
    sources |= {_SAME[name] for name in sources & _SAME.keys()}
    return frozenset(_closure(sources, _derivatives))


def exposure_ingredients(exposure: Exposure, measured: Collection[str]) -> frozenset[str]:
    """Return the markers that an exposure is, or is computed from, as for an outcome."""
    listed = None if exposure.ingredients is None else list(exposure.ingredients)
    outcome = Outcome(column=exposure.name, label=exposure.label, ingredients=listed)
    behind = [exposure.marker] if exposure.marker else exposure.computed_from
    return ingredients_of(outcome, measured, behind)


def markers_equal_to(values: pd.Series, measured: pd.DataFrame) -> list[str]:
    """Return the markers that hold these very values, whatever their column is called."""
    return [name for name in measured if values.count() and measured[name].equals(values)]


def _catalogued(name: str) -> list[str]:
    """Matches part of a name too ("has_diabetes"): a needless check does no harm."""
    phrase = f" {' '.join(words(name))} "

    def is_mentioned(synonym: str) -> bool:
        if not synonym.isascii():  # Chinese has no spaces between words.
            return key(synonym) in key(name)
        return key(synonym) == key(name) or f" {' '.join(words(synonym))} " in phrase

    return [
        marker
        for known, outcome in catalogue().outcomes.items()
        if any(map(is_mentioned, [known, outcome.label, *outcome.synonyms]))
        for marker in outcome.ingredients
    ]


def _sources(names: set[str]) -> set[str]:
    markers = catalogue().markers
    found = {source for name in names & markers.keys() for source in markers[name].computed_from}
    return found & markers.keys()  # Not age or sex.


def _derivatives(names: set[str]) -> set[str]:
    markers = catalogue().markers
    return {name for name, marker in markers.items() if names.intersection(marker.computed_from)}


def _closure(names: set[str], neighbours: Callable[[set[str]], set[str]]) -> set[str]:
    while further := neighbours(names) - names:
        names = names | further
    return names
