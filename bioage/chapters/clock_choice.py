"""Which clocks an exposure is set against, and which of them the conclusion is drawn from."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from bioage.clocks.clock_set import ClockSet
from bioage.clocks.scores import Scores, each_once


@dataclass(frozen=True)
class ClockChoice:
    """The clocks for one exposure or mixture.

    all: the headline first. Each that uses the exposure's own markers is followed by its version
        without them, if it can have one.
    leading: the headline, or its version without those markers.
    on_death: the same for the clock trained on death, if the cohort allows one.
    circular: for each clock that uses such markers, their names.
    """

    all: list[Scores]
    leading: Scores
    on_death: Scores | None
    circular: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, clocks: ClockSet, ingredients: Collection[str], subject: str) -> "ClockChoice":
        """Return the choice for a `subject` that is, or is computed from, these markers."""
        on_death = clocks.trained_on_death
        everyone: dict[str, Scores] = {}
        versions, circular = {}, {}
        for scores in clocks.reported:
            version = clocks.without(scores, ingredients, subject) or scores
            versions[scores.name] = version
            everyone |= {scores.name: scores, version.name: version}
            if shared := scores.clock.markers_among(ingredients):
                circular[scores.name] = shared
        return cls(
            list(everyone.values()),
            versions[clocks.headline.name],
            versions[on_death.name] if on_death else None,
            circular,
        )

    @property
    def main(self) -> list[Scores]:
        """The headline, the leading clock and the one trained on death, each once."""
        return each_once([self.all[0], self.leading, self.on_death])

    @property
    def facts(self) -> dict[str, Any]:
        """What the templates need to know of it."""
        return {
            "leading": self.leading.name,
            "on_death": self.on_death.name if self.on_death else None,
            "circular": self.circular,
            "units": {scores.name: scores.clock.unit for scores in self.all},
        }
