"""Markers that whole groups lack, such as one that some survey cycles never measured."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from bioage.chapters.cohort.jumps import fewest_in_level, grouping_label
from bioage.cohort.frames import named_levels
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.reading.catalogue import marker_named

ABSENT_BELOW = 0.02  # Not zero, so that a few stray values neither hide a gap nor are revealed.
USUAL_FROM = 0.25  # A marker that is rarer than this in every group is simply rare.


def absence_cautions(cohort: Cohort, markers: Sequence[str]) -> Iterator[str]:
    """Yields a caution for each set of groups that lack some of these markers."""
    present = cohort.measured[list(markers)].notna()
    for label, values in _groupings(cohort).items():
        levels = named_levels(values)
        people = cohort.people["id"].groupby(levels, observed=True).nunique()
        shares = present.groupby(levels, observed=True).mean()[people >= fewest_in_level(cohort)]
        lacked_by: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for marker, share in shares.items():
            if share.max() >= USUAL_FROM and (lacking := tuple(share.index[share < ABSENT_BELOW])):
                lacked_by[lacking].append(marker_named(str(marker)).label)
        for lacking, names in lacked_by.items():
            yield message("cohort", "absent", grouping=label, levels=lacking, markers=names)


def _groupings(cohort: Cohort) -> dict[str, pd.Series]:
    compared = [e for e in [*cohort.exposures, cohort.arm] if e and not e.is_continuous]
    return (
        {grouping_label(cohort, name): cohort.columns[name] for name in cohort.study.groups}
        | {each.label: cohort.people[each.column] for each in compared}
        | {"sex": cohort.people["sex"]}
    )
