"""Which scanned columns a clock is computed from, and the clock without them."""

from collections.abc import Mapping

from bioage.clocks.clock_set import ClockSet
from bioage.clocks.ingredients import exposure_ingredients, ingredients_of
from bioage.clocks.scores import Scores
from bioage.cohort.computed_from import markers_behind
from bioage.cohort.model import Cohort
from bioage.study.questions import Outcome

SCANNED = "the scanned exposures"


def scanned_ingredients(cohort: Cohort) -> dict[str, frozenset[str]]:
    """Return the markers that each scanned column is, or is computed from.

    Labels play no part: a diet's "Iron (mg)" is not the blood's iron.
    """
    study, measured, found = cohort.study, list(cohort.measured), {}
    stated = {entry.column: entry for entry in [*study.outcomes, *study.diseases]}
    exposures = {exposure.name: exposure for exposure in cohort.exposures}
    for name in study.scan:
        same_as = markers_behind(cohort.columns[name], cohort.measured)
        found[name] = ingredients_of(stated.get(name, Outcome(column=name)), measured, same_as)
        if name in exposures:
            found[name] |= exposure_ingredients(exposures[name], measured)
    return found


def versions_without(
    clocks: ClockSet, scores: Scores, circular: Mapping[str, frozenset[str]]
) -> list[tuple[Scores, list[str]]]:
    """Return the clock without these columns' markers, with the columns that each version serves.

    A clock that has to be trained is trained once, without all of them.
    """
    if scores.clock.needs_training and len(circular) > 1:
        markers = frozenset[str]().union(*circular.values())
        versions = [(clocks.without(scores, markers, SCANNED), list(circular))]
    else:
        versions = [(clocks.without(scores, each, name), [name]) for name, each in circular.items()]
    return [(version, names) for version, names in versions if version]
