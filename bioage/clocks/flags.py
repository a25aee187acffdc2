"""Why a person's score can't be trusted."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock
from bioage.cohort.model import Cohort
from bioage.reading.measurements import Measurement


def flags(
    clock: Clock,
    cohort: Cohort,
    predicted: pd.Series,
    as_read: Mapping[str, Measurement] | None = None,
) -> pd.Series:
    """Return each row's reasons, with "; " between them. A row that can be trusted has none.

    `as_read` are the markers of a table that was read for scoring, and so kept doubtful values.
    """
    people, values = cohort.people, clock.marker_values(cohort.measured)
    lowest, highest = clock.possible
    reasons = {
        **_lacking(clock, values, people["sex"]),
        "age missing": people["age"].isna(),
        "age outside the training range": people["age"].notna() & ~clock.covers_age(people["age"]),
        **dict(outside_training(clock, values).add_suffix(" outside the training range").items()),
        **_doubted(clock, cohort, as_read or {}),
        "score impossible in a living person": predicted.lt(lowest) | predicted.gt(highest),
    }
    # A formula that takes a marker's logarithm gives no score for a zero.
    unexplained = predicted.isna() & ~np.any(list(reasons.values()), axis=0)
    zeros = {f"{name} is zero": unexplained & values[name].le(0) for name in clock.markers}
    reasons |= zeros | {"no score": unexplained & ~values.le(0).any(axis="columns")}
    joined = np.full(len(people), "", dtype=object)
    for reason, rows in reasons.items():
        joined[rows.to_numpy(dtype=bool)] += f"; {reason}"
    return pd.Series(joined, people.index, dtype="str").str.removeprefix("; ")


def _lacking(clock: Clock, values: pd.DataFrame, sex: pd.Series) -> dict[str, pd.Series]:
    if clock.fewest_markers is None:
        reasons = {f"{name} missing": values[name].isna() for name in clock.markers}
    else:
        reasons = {"too few markers": ~clock.has_enough(values)}
    if clock.takes_sex:
        reasons["sex missing or not in the training data"] = ~sex.isin(clock.sexes)
    return reasons


def _doubted(
    clock: Clock, cohort: Cohort, as_read: Mapping[str, Measurement]
) -> dict[str, pd.Series]:
    """Return the doubts about each value that the clock uses, be it a marker or its stand-in."""
    used = dict.fromkeys(clock.markers, np.ones(len(cohort), dtype=bool))
    lacked = cohort.measured.reindex(columns=list(clock.stand_ins)).isna()
    used |= {stand_in: lacked[name].to_numpy() for name, stand_in in clock.stand_ins.items()}
    return {
        reason: pd.Series(rows.to_numpy() & used[name], cohort.people.index)
        for name, measurement in as_read.items()
        if name in used
        for reason, rows in measurement.flags.items()
    }


def outside_training(clock: Clock, values: pd.DataFrame) -> pd.DataFrame:
    """Return, for each marker of a clock that bioage trained, the rows far outside its range."""
    ranges = {m.name: m.trained_range for m in clock.training.markers} if clock.training else {}
    outside = {
        name: values[name].lt(low) | values[name].gt(high)
        for name, (low, high) in ranges.items()
        if name in values
    }
    return pd.DataFrame(outside, values.index)
