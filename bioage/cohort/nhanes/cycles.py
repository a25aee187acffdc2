"""NHANES's cycles, the names of their files, and the weights that pool them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from bioage.errors import BioageError

LAST_LINKED_YEAR = 2018  # The public mortality files follow nobody who was examined later.
FOUR_YEAR_CYCLES = {"1999-2000", "2001-2002"}


@dataclass(frozen=True)
class Cycle:
    """One release of the survey. `pattern` turns a stem into a file's name."""

    first: int
    last: int
    pattern: str
    years: float = 2.0  # How long it ran, which is its share of a pooled weight.

    @property
    def label(self) -> str:
        """Its name in the table and on the command line."""
        return f"{self.first}-{self.last}"

    @property
    def mortality_file(self) -> str | None:
        """The name of its file of deaths, if CDC has released one."""
        name = f"NHANES_{self.first}_{self.last}_MORT_2019_PUBLIC.dat"
        return name if self.last <= LAST_LINKED_YEAR else None

    def file_name(self, stem: str) -> str:
        """Return the name of its file with this stem."""
        return f"{self.pattern.format(stem)}.xpt"


CYCLES = (
    Cycle(1999, 2000, "{}"),
    *(
        Cycle(year, year + 1, f"{{}}_{letter}")
        for year, letter in zip(range(2001, 2019, 2), "BCDEFGHIJ", strict=True)
    ),
    Cycle(2017, 2020, "P_{}", years=3.2),
    Cycle(2021, 2023, "{}_L"),
)


def parse_cycles(text: str) -> list[Cycle]:
    """Return the cycles in "2001-2016" or "2001-2004,2009-2010".

    A span that reaches 2020 has 2017-2020 in place of 2017-2018, whose people it contains.
    """
    chosen: set[Cycle] = set()
    for span in text.split(","):
        match = re.fullmatch(r"\s*(\d{4})\s*[-–]\s*(\d{4})\s*", span)
        first, last = (int(match[1]), int(match[2])) if match else (0, 0)
        inside = {c.first: c for c in CYCLES if first <= c.first and c.last <= last}.values()
        if first not in {c.first for c in inside} or last not in {c.last for c in inside}:
            raise BioageError(
                f'--cycles: "{span}" is not a run of whole cycles, such as 2005-2010. They are '
                f"{', '.join(cycle.label for cycle in CYCLES)}."
            )
        chosen.update(inside)
    if len({cycle.first for cycle in chosen}) < len(chosen):
        raise BioageError(
            "--cycles: 2017-2020 contains the people of 2017-2018 under other ids, so the two "
            "can't be pooled. Choose one; only 2017-2018 has deaths."
        )
    return [cycle for cycle in CYCLES if cycle in chosen]


def spans(cycles: Sequence[Cycle]) -> str:
    """Return the cycles with neighbours run together, as in "2001-2004, 2009-2010"."""
    runs: list[list[int]] = []
    for cycle in cycles:
        if runs and runs[-1][1] + 1 == cycle.first:
            runs[-1][1] = cycle.last
        else:
            runs.append([cycle.first, cycle.last])
    return ", ".join(f"{first}-{last}" for first, last in runs)


def pooled_weight(weights: pd.DataFrame, cycle: Cycle, pooled: Sequence[Cycle]) -> pd.Series:
    """Return a file's weight, scaled to the cycle's share of the pooled years.

    `weights` has one sample's weights under CDC's names. When 1999-2002 is pooled whole, its
    four-year weight is used, since its two cycles were weighted to different censuses.
    """
    weights = weights.dropna(axis="columns", how="all")
    total = sum(each.years for each in pooled)
    four_year = [name for name in weights if str(name).endswith("4YR")]
    if four_year and {each.label for each in pooled} >= FOUR_YEAR_CYCLES:
        return weights[four_year[0]] * 4 / total
    others = weights.drop(columns=four_year)
    return others.iloc[:, :1].sum(axis="columns", min_count=1).astype(float) * cycle.years / total
