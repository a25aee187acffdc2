"""What each column of a result table holds. Withholding reads this and never guesses from names."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

import pandas as pd

POOLED = "all"
WITHHELD = "withheld"
ESTIMATE_COLUMNS = ("estimate", "ci_low", "ci_high", "se", "p", "q")


@dataclass(frozen=True)
class Levels:
    """A key that holds the levels of one of the cohort's variables, or `all` for everyone.

    of: the variable, if the key is not called after it: `sex`, `age_band`, `split`, `arm`, or
        `exposure` for the first exposure.
    named_in: instead, another key that names the variable in each row, by the study's column or
        label, or as `sex` or `age_band`.
    """

    key: str
    _: KW_ONLY
    of: str | None = None
    named_in: str | None = None


@dataclass(frozen=True, kw_only=True)
class Contrast(Levels):
    """A key that holds a level that is compared with the reference, or a term such as `trend`.

    These name the counts of the level alone, of the reference alone, and of the two together.
    Any other count is of the whole model, with every level in it.
    """

    level_count: str | None = None
    reference_count: str | None = None
    pair_count: str | None = None


@dataclass(frozen=True, eq=False)
class ResultTable:
    """The declared shape of a tidy table. A frame may lack any column but its keys.

    keys: the columns that tell rows apart.
    counts: numbers of people (or visits) that a row's statistics rest on. If one is small, the
        row loses them. Where `n` counts visits, add a count of people, such as `n_people`.
    incidental_counts: numbers of people that the statistics do not rest on, such as those
        lacking a value. A small one is withheld, and the statistics stay.
    parts: for a count of events or cases, the count that it is part of: `{"deaths": "n"}`.
    statistics: other numbers, including numbers of things other than people.
    shares: numbers that give a count away, such as a percentage, a rate or a rank sum. They are
        withheld whenever a count in their row is.
    text: words and flags. They are published as they are, so they must never quote a count.
    groups: the keys that hold levels of the cohort's variables.
    totals: the other keys whose levels share out the same people, such as a quartile, a bin or
        a risk group. A row that says `all` is their total. Several keys that make one
        histogram are listed together, as a tuple.
    about: the keys that name what was measured, such as an endpoint, outcome or marker. Rows
        about different things are not of the same people, so their counts aren't subtracted.
    restricted_by: variables of which only some levels are counted, though no key says so.
    """

    name: str
    _: KW_ONLY
    keys: Sequence[str] = ()
    counts: Sequence[str] = ()
    incidental_counts: Sequence[str] = ()
    parts: Mapping[str, str] = field(default_factory=dict)
    statistics: Sequence[str] = ()
    shares: Sequence[str] = ()
    text: Sequence[str] = ()
    groups: Sequence[Levels] = ()
    totals: Sequence[str | tuple[str, ...]] = ()
    about: Sequence[str] = ()
    restricted_by: Sequence[str] = ()

    def __post_init__(self) -> None:
        if twice := [name for name, times in Counter(self.columns).items() if times > 1]:
            raise ValueError(f"The table {self.name} declares {twice} twice.")
        used_as_keys = [
            *self.about,
            *(key for keys in self.total_keys for key in keys),
            *(key for group in self.groups for key in (group.key, group.named_in) if key),
        ]
        used_as_counts = [*self.parts, *self.parts.values()]
        for group in self.groups:
            if isinstance(group, Contrast):
                named = (group.level_count, group.reference_count, group.pair_count)
                used_as_counts += [name for name in named if name]
        if unknown := set(used_as_keys) - set(self.keys):
            raise ValueError(f"The table {self.name} lacks the keys {sorted(unknown)}.")
        if unknown := set(used_as_counts) - set(self.all_counts):
            raise ValueError(f"The table {self.name} lacks the counts {sorted(unknown)}.")

    @property
    def all_counts(self) -> list[str]:
        """Every column that counts people."""
        return [*self.counts, *self.incidental_counts]

    @property
    def columns(self) -> list[str]:
        """Every declared column."""
        return [*self.keys, *self.all_counts, *self.statistics, *self.shares, *self.text]

    @property
    def total_keys(self) -> list[tuple[str, ...]]:
        """Each entry of `totals` as a tuple of keys."""
        return [(keys,) if isinstance(keys, str) else keys for keys in self.totals]

    def check(self, frame: pd.DataFrame) -> None:
        """Raises ValueError if the frame lacks a key or has a column that is not declared."""
        if undeclared := [name for name in frame if name not in (*self.columns, WITHHELD)]:
            raise ValueError(f"The table {self.name} has the undeclared columns {undeclared}.")
        if len(frame) and (absent := [key for key in self.keys if key not in frame]):
            raise ValueError(f"The table {self.name} lacks its keys {absent}.")


def with_bounds(*statistics: str) -> list[str]:
    """Returns each statistic's name, followed by those of its interval's ends."""
    return [f"{name}{end}" for name in statistics for end in ("", "_low", "_high")]
