"""An exposure: something that a study sets against biological age."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Exposure:
    """An exposure, and the columns of `analysis_frame(cohort)` that hold it.

    name: its column in the study file, which result tables use.
    column: its values as measured. A categorical exposure has `levels` as its categories.
    term: what enters a model. It is `column`, or its logarithm if `scale` is "log2".
    levels: the reference, then the exposed levels with the headline comparison first.
    weight: the column of its own survey weight. `design_of(cohort, exposure)` applies it.
    dose: the column of an amount that goes with a categorical exposure, such as pack-years.
    match: columns to match on besides age and sex, or None for no matching.
    marker: the catalogue's name for it, if it is itself one of the cohort's markers.
    ingredients: the markers that the study says it is computed from, or None if it doesn't say.
    computed_from: where it doesn't say, the markers that determine the exposure's values.
    """

    name: str
    label: str
    kind: Literal["categorical", "continuous"]
    column: str
    term: str
    levels: tuple[str, ...] = ()
    unit: str | None = None
    scale: Literal["linear", "log2"] = "linear"
    definition: str | None = None
    weight: str | None = None
    dose: str | None = None
    match: tuple[str, ...] | None = None
    marker: str | None = None
    ingredients: tuple[str, ...] | None = None
    computed_from: tuple[str, ...] = ()

    @property
    def is_continuous(self) -> bool:
        """Whether it is an amount, and not a set of levels."""
        return self.kind == "continuous"

    @property
    def reference(self) -> str:
        """The level of a categorical exposure that the others are compared with."""
        return self.levels[0]

    @property
    def exposed(self) -> tuple[str, ...]:
        """The levels other than the reference."""
        return self.levels[1:]
