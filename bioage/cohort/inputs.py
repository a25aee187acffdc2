"""Which markers a cohort's own clocks get, and how many of them each row lacks."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bioage.cohort.guards import age_leaks
from bioage.cohort.model import Cohort
from bioage.cohort.presence import uneven_markers, values_to_hide
from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.reading.notes import Note

FEWEST_TO_JUDGE = 20  # Rows needed to call a value an outlier, or a marker absent from a group.


def with_chosen_inputs(cohort: Cohort, training: np.ndarray, are_needed: bool) -> Cohort:
    """Return the cohort with only those inputs that its training rows show to be safe and useful.

    If they `are_needed`, it is an error to have none, or to name one that gives age away.
    """
    table = cohort.study.data.name
    if not training.any():
        raise BioageError(f"{table}: every row is a test row. Check `split` in the study file.")
    markers = cohort.measured.loc[training, cohort.inputs]
    leaks = age_leaks(markers, cohort.people[training])
    if leaks and are_needed and cohort.study.markers is not None:
        raise BioageError(
            *(
                f'{table}, marker "{name}": it {reason}. Remove it from `markers`, or, if a '
                "pattern there covers it, list its column under `ignore`."
                for name, reason in leaks.items()
            )
        )
    reasons = _uninformative(markers, cohort.study.eligibility.marker_missing) | leaks
    reasons |= dict.fromkeys(_exposure_markers(cohort), "measures an exposure, not ageing")
    notes = [
        Note("left out", name, f"It {reasons[name]}.", int(cohort.measured[name].count()))
        for name in cohort.inputs
        if name in reasons
    ]
    inputs = [name for name in cohort.inputs if name not in reasons]
    if are_needed and not inputs:
        raise BioageError(
            f"{table}: no marker is left for a clock to use. Add markers to the table.",
            *(f'Marker "{note.column}": {note.detail}' for note in notes),
        )
    return replace(cohort, inputs=inputs, notes=[*cohort.notes, *notes])


def _uninformative(markers: pd.DataFrame, limit: float) -> dict[str, str]:
    missing = markers.isna().mean()
    values = markers.to_numpy(dtype=float)
    constant = markers.columns[np.fmin.reduce(values) == np.fmax.reduce(values)]
    return dict.fromkeys(constant, "has the same value in every training row") | {
        str(name): f"is missing in {share:.0%} of training rows (the limit is {limit:.0%})"
        for name, share in missing[(missing >= limit) & (missing > 0)].items()
    }


def _exposure_markers(cohort: Cohort) -> list[str]:
    study, known = cohort.study, catalogue().markers
    renamed = {named.column: named.marker for named in study.markers or [] if named.marker}
    listed = [renamed.get(n, n) for exposure in study.exposures for n in exposure.own_markers]
    if unknown := [name for name in listed if name not in known and name not in cohort.measured]:
        raise BioageError(
            *(
                f'`exposure.own_markers`: "{name}" is not a marker. '
                "Use the marker's name as `bioage check` shows it."
                for name in unknown
            )
        )
    return listed + [name for name, marker in known.items() if marker.measures_exposure]


def with_frozen_inputs(cohort: Cohort, inputs: list[str]) -> Cohort:
    """Return the cohort with the inputs of a clock that was trained elsewhere."""
    absent = [name for name in inputs if name not in cohort.measured]
    measured = cohort.measured.assign(**dict.fromkeys(absent, np.nan))
    detail = "The clock uses it, but this table lacks it, so it is imputed for everyone."
    notes = [Note("left out", name, detail, len(cohort)) for name in absent]
    return replace(cohort, measured=measured, inputs=inputs, notes=[*cohort.notes, *notes])


def share_missing(cohort: Cohort, training: np.ndarray) -> np.ndarray:
    """Return each row's share missing of the markers that such a row can be expected to have."""
    measured = cohort.measured.notna()[cohort.inputs]
    present = measured.to_numpy()
    common = present[training].mean(axis=0) >= 0.5
    # Excluding people for a test that their age group often skips would select by age.
    uneven = uneven_markers(measured[training], cohort.people[training])
    common &= ~np.isin(cohort.inputs, uneven)
    if not common.any():
        return np.where(present.any(axis=1), 0.0, 1.0)
    present = present[:, common]
    expected = np.ones_like(present)
    for column in cohort.study.groups:
        level = pd.factorize(cohort.columns[column], use_na_sentinel=False)[0]
        by_level = pd.DataFrame(present[training]).groupby(level[training])
        measured = by_level.any()[by_level.size() >= FEWEST_TO_JUDGE]
        # A site or cycle is excused a few markers that it never measured, but not most of them.
        measured = measured[measured.mean(axis=1) >= 0.5]
        expected &= measured.reindex(level, fill_value=True).to_numpy(dtype=bool)
    missing = (expected & ~present).sum(axis=1) / expected.sum(axis=1).clip(min=1)
    return np.where(present.any(axis=1), missing, 1.0)


def with_even_presence(cohort: Cohort) -> Cohort:
    """Return the cohort with values hidden from its clocks, where presence would tell age."""
    draws = np.random.default_rng([cohort.study.seed, len(cohort)])
    hidden = values_to_hide(cohort.measured[cohort.inputs], cohort.people, draws)
    if hidden.columns.empty:
        return cohort
    detail = (
        "Measured more often at some ages. A random part of the values at those ages was hidden "
        "from the clocks trained here, so that its presence says nothing about age."
    )
    notes = [Note("substituted", name, detail, int(hidden[name].sum())) for name in hidden]
    return replace(cohort, hidden=hidden, notes=[*cohort.notes, *notes])
