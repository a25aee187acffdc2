"""For each outcome that a clock's markers compute or diagnose, that clock without them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bioage.chapters.health.outcomes import HealthOutcome
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.scores import Scores


@dataclass(frozen=True)
class Omission:
    """The markers that some outcomes share with a clock, and its scores without them.

    scores: None if too little of the clock would remain.
    """

    markers: tuple[str, ...]
    outcomes: list[HealthOutcome]
    scores: Scores | None


def omissions(
    clocks: ClockSet, scores: Scores, outcomes: Sequence[HealthOutcome]
) -> list[Omission]:
    """Returns an omission for each distinct set of markers, named after its first outcome."""
    sharing: dict[tuple[str, ...], list[HealthOutcome]] = defaultdict(list)
    for outcome in outcomes:
        if markers := scores.clock.markers_among(outcome.ingredients):
            sharing[markers].append(outcome)
    return [
        Omission(markers, served, clocks.without(scores, served[0].ingredients, served[0].name))
        for markers, served in sharing.items()
    ]
