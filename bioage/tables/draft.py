"""One table on its way to publication, with the rules that look at it alone."""

import numpy as np
import pandas as pd

from bioage.tables.census import Census, Group
from bioage.tables.counts import Count, Place, counts_of, lines, places_of
from bioage.tables.groupings import NO
from bioage.tables.marks import marks, record
from bioage.tables.shape import WITHHELD, Contrast, ResultTable
from bioage.tables.suppression import hide_more, is_small


class DraftTable:
    """A frame, with the counts and the rows' statistics that are to be withheld so far."""

    def __init__(self, shape: ResultTable, frame: pd.DataFrame, census: Census) -> None:
        self.shape, self.census, self.smallest_group = shape, census, census.smallest_group
        places = places_of(shape, frame, census)
        is_kept = [not self._would_describe_small_group(place) for place in places]
        self.frame = frame if all(is_kept) else frame[is_kept].reset_index(drop=True)
        self.places = [place for place, kept in zip(places, is_kept, strict=True) if kept]
        self.counts = counts_of(shape, self.frame, self.places, census)
        self.loses_statistics = np.array(
            [any(map(census.small_groups_around, place.groups)) for place in self.places], bool
        )
        self._loses_shares = np.zeros(len(self.places), bool)
        self._reads_small = {name: np.zeros(len(self.places), bool) for name in self.counts}
        for count in self.counts.values():
            self._hide_census_groups(count)
        self._census_hides = {name: count.hidden.copy() for name, count in self.counts.items()}
        for count in self.counts.values():
            self._hide_small_counts(count)
        self._hide_revealing_causes()

    def cover(self) -> None:
        """Hides further counts, until no sum in the table gives a secret one away."""
        self._hide_within_rows()
        for count in self.counts.values():
            self._hide_small_remainders(count)
            # The choice of covers is published, so it must not depend on what the census hides.
            sizes = np.where(self._census_hides[count.name], 2 * self.smallest_group, count.values)
            cover = hide_more(count.hidden, count.secret, count.sums, sizes, self.smallest_group)
            count.hidden, count.secret[:] = cover.hidden, False
            self._reads_small[count.name] &= ~cover.blurred

    def published(self) -> pd.DataFrame:
        """Returns the frame with NaN for what is withheld, and the column that says why."""
        frame, marked = self.frame, {}
        for name, count in self.counts.items():
            is_hidden = count.hidden & ~np.isnan(count.values)
            mark = np.where(self._reads_small[name], f"<{self.smallest_group}", WITHHELD)
            marked[name] = np.where(is_hidden, mark, "").astype(object)
            for row, earlier in marks(frame, name).items():
                marked[name][row] = earlier
        row_marks = pd.DataFrame(marked, frame.index)
        has_mark = row_marks.ne("").any(axis=1).to_numpy()
        if not (has_mark.any() or self.loses_statistics.any()):
            return frame
        blanks = {name: row_marks[name].ne("").to_numpy() for name in self.counts}
        blanks |= dict.fromkeys(self.shape.statistics, self.loses_statistics)
        blanks |= dict.fromkeys(
            self.shape.shares, self.loses_statistics | self._loses_shares | has_mark
        )
        numbers = {
            name: frame[name].astype(float).mask(rows)
            for name, rows in blanks.items()
            if name in frame and rows.any()
        }
        entries = [record(row) for row in row_marks.to_dict("records")] or ""
        return frame.assign(**numbers, **{WITHHELD: entries})

    def _would_describe_small_group(self, place: Place) -> bool:
        """Whether the row would name a rare level, or tell what a small group's people are like.

        Such a row goes altogether, since even an empty or absent cell says something of them.
        """
        for group in place.groups:
            for small in self.census.small_groups_around(group):
                if (
                    small != group
                    or place.is_own_grouping
                    or (len(small) == 1 and not _is_yes_or_no(small))
                ):
                    return True
        return False

    def _hide_census_groups(self, count: Count) -> None:
        census = self.census
        restricted = [each for name in self.shape.restricted_by for each in census.named(name)]
        if any(census.levels_in(census.hidden, grouping) for grouping in restricted):
            count.hidden[:] = True
        for row, whom in enumerate(count.whom if census.hidden else []):
            count.hidden[row] |= any(map(census.is_hidden, whom.cases))
            if any(map(census.small_groups_around, whom.cases)):
                self.loses_statistics[row] = True

    def _hide_small_counts(self, count: Count) -> None:
        small = is_small(count.values, self.smallest_group)
        # In a group that the census hides, the mark must not depend on the count.
        self._reads_small[count.name] = small & ~count.hidden
        for row, whom in enumerate(count.whom if self.census.small else []):
            if around := [each for g in whom.cases for each in self.census.small_groups_around(g)]:
                is_whole_group = around == whom.cases and not self.places[row].is_own_grouping
                self._reads_small[count.name][row] = (
                    is_whole_group and count.name in self.shape.counts
                )
        if whole := self.counts.get(self.shape.parts.get(count.name, "")):
            self._reads_small[count.name] &= ~is_small(whole.values, self.smallest_group)
            small |= is_small(whole.values - count.values, self.smallest_group)
        count.keep_secret(small)
        if count.name in self.shape.counts:
            self.loses_statistics |= small
            is_whole = count.name not in self.shape.parts
            for other in self.counts.values() if is_whole else ():
                if (
                    self.shape.parts.get(other.name) == count.name
                    or other.name in self.shape.incidental_counts
                ):
                    other.keep_secret(small)

    def _hide_revealing_causes(self) -> None:
        other_keys = [key for key in self.shape.keys if key not in self.shape.about]
        for count in (self.counts[name] for name in self.shape.counts if name in self.counts):
            endpoints = [whom.endpoint for whom in count.whom]
            for rows in lines(self.frame, other_keys) if any(endpoints) else ():
                shown = {each: row for row in rows[~count.hidden[rows]] if (each := endpoints[row])}
                events = {endpoint: count.values[row] for endpoint, row in shown.items()}
                for cause in self.census.revealing_causes(events):
                    count.keep_secret(shown[cause])

    def _hide_within_rows(self) -> None:
        """A level and its reference add up to their pair, as do events and competing events."""
        for contrast in (each for each in self.shape.groups if isinstance(each, Contrast)):
            level, reference, pair = (
                self.counts.get(name or "")
                for name in (contrast.level_count, contrast.reference_count, contrast.pair_count)
            )
            sides = [side for side in (level, reference) if side]
            if pair and sides:
                has_hidden_side = np.any([side.hidden for side in sides], axis=0)
                sides[0].keep_secret(pair.hidden & ~has_hidden_side)
                pair.keep_secret(has_hidden_side)
            elif level and reference:  # With two levels, the whole model's count is their sum.
                reference.keep_secret(level.secret)
        parts = [self.counts[name] for name in self.shape.parts if name in self.counts]
        for part in parts[1:]:
            if self.shape.parts[part.name] == self.shape.parts[parts[0].name]:
                part.keep_secret(parts[0].hidden)

    def _hide_small_remainders(self, count: Count) -> None:
        """Hides a part where a total exceeds its parts by a few people, whose level is unknown."""
        for each in count.sums:
            if count.hidden[each.rows].any():
                continue
            if each.total is not None:
                totals: tuple[float, ...] = (count.values[each.total],)
            else:
                shared = frozenset.intersection(*(count.whom[row].cases[0] for row in each.parts))
                totals = self.census.size(shared)
            remainders = np.array(totals) - np.nansum(count.values[each.parts])
            if is_small(remainders, self.smallest_group).any() and remainders.all():
                count.keep_secret(self._least_wanted(count, each.parts))
                self._loses_shares[each.parts] = True  # Any of them gives the parts' total.

    def _least_wanted(self, count: Count, rows: np.ndarray) -> int:
        """The row of those without a condition, or else the smallest that is not empty."""

        def worth(row: int) -> tuple[bool, bool, float]:
            is_no = any(level == NO for _, level in self.places[row].group)
            return not count.values[row] > 0, not is_no, count.values[row]

        return int(min(rows, key=worth))


def _is_yes_or_no(group: Group) -> bool:
    return all(grouping.is_yes_or_no for grouping, _ in group)
