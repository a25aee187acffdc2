"""For each outcome that the stack's markers compute or diagnose, a stack without them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bioage.chapters.health.associations import Subject
from bioage.chapters.health.outcomes import Target
from bioage.clocks.clock import Clock

if TYPE_CHECKING:
    from bioage.clocks.clock_set import Clocks

WITHOUT = "stack_without_"


@dataclass(frozen=True)
class Omission:
    """A clock, by the inputs that it lacks and keeps, and the outcomes that it `serves`."""

    name: str
    markers: tuple[str, ...]
    remaining: tuple[str, ...]
    serves: tuple[Target, ...]

    def subject(self, clocks: "Clocks") -> Subject:
        scores, kept = clocks.stack_without(self.name, self.markers), frozenset(self.remaining)
        return Subject(
            self.name, scores.predicted, scores.acceleration, kept, family="stack", only=self.serves
        )

    def frozen(self, clocks: "Clocks") -> Clock:
        """The models of `subject`, ready to score other people."""
        scores = clocks.stack_without(self.name, self.markers)  # TRANSITIONAL
        return scores.clock


def omissions(inputs: Sequence[str], targets: Sequence[Target]) -> list[Omission]:
    """One for each distinct set of ingredients among the inputs. It may leave no marker."""
    sharing: dict[tuple[str, ...], list[Target]] = defaultdict(list)
    for target in targets:
        if overlap := tuple(name for name in inputs if name in target.ingredients):
            sharing[overlap].append(target)

    found: dict[str, Omission] = {}
    for markers, served in sharing.items():
        name = WITHOUT + served[0].name
        while name in found:  # Two cohorts' outcomes may share a name and not their ingredients.
            name += "_external"
        remaining = tuple(marker for marker in inputs if marker not in markers)
        found[name] = Omission(name, markers, remaining, tuple(served))
    return list(found.values())
