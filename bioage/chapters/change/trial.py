"""The difference between a trial's arms, adjusted for baseline, as they were randomised."""

import numpy as np
import pandas as pd

from bioage.chapters.change.pace import AGE_AND_SEX
from bioage.chapters.change.paired import Paired
from bioage.chapters.change.tables import REMAINDER, TOTAL
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import design_of
from bioage.stats.fit import Fit
from bioage.stats.mixed import FEWEST_REPEATING, fit_mixed
from bioage.stats.regression import fit_regression
from bioage.tables.shape import POOLED

# Nothing that anyone can lack, so that no covariate drops a randomised participant.
_ADJUST = ["before", *AGE_AND_SEX]


def followed_visits(paired: Paired, arm: Exposure) -> pd.DataFrame:
    """Return the later visits that a trial compares: those of randomised people, on schedule."""
    return paired.later.dropna(subset=["occasion", arm.column])


def arm_differences(paired: Paired, arm: Exposure) -> pd.DataFrame:
    """Return each arm against the reference at each visit, and over `all` if there are several."""
    visits, tables = followed_visits(paired, arm), []
    for occasion, rows in visits.groupby("occasion", observed=True):
        fit = fit_regression(rows, "change", arm.term, _ADJUST, paired.design())
        table = _by_arm(fit, rows, arm)
        tables.append(table.assign(visit=occasion, years=rows["elapsed"].median()))
    if len(tables) > 1:
        tables.insert(
            0, _by_arm(_over_follow_up(paired, visits, arm), visits, arm).assign(visit=POOLED)
        )
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def unlimited_differences(paired: Paired, arm: Exposure) -> pd.DataFrame:
    """Return the main difference without the limits on acceleration, if they changed anything."""
    if not paired.people_limited:
        return pd.DataFrame()
    visits = followed_visits(paired, arm)
    visits = visits.assign(change=visits["unlimited_change"], before=visits["unlimited_before"])
    table = _by_arm(_over_follow_up(paired, visits, arm), visits, arm)
    return table.assign(n_limited=paired.people_limited)


def difference_by_marker(paired: Paired, arm: Exposure) -> pd.DataFrame:
    """Return the part of the difference between arms that each marker carries.

    A marker's part of a change is what is undone by putting it back to its value at baseline.
    Parts are averaged over each person's visits, and all get one model, so that they add up.
    """
    visits, scores = followed_visits(paired, arm), paired.scores
    before, after = paired.shared_markers(visits)
    reached = scores.score_again(after)
    parts = pd.DataFrame(
        {
            marker: reached
            - scores.score_again(after.assign(**{marker: before[marker].to_numpy()}))
            for marker in scores.clock.markers
            if after[marker].notna().any()
        },
        visits.index,
    )
    parts = parts.assign(
        **{REMAINDER: visits["change"] - parts.sum(axis=1), TOTAL: visits["change"]}
    )
    people = visits.drop_duplicates("id").set_index("id", drop=False)
    people["before"] = visits["before"].groupby(visits["id"]).mean()
    tables = []
    for marker, part in parts.groupby(visits["id"]).mean().items():
        fit = fit_regression(people.assign(part=part), "part", arm.term, _ADJUST, paired.design())
        tables.append(fit.table().assign(arm=arm.exposed, marker=marker))
    return pd.concat(tables, ignore_index=True)


def _over_follow_up(paired: Paired, visits: pd.DataFrame, arm: Exposure) -> Fit:
    """One difference for all visits, each of which has its own mean and its own baseline slope."""
    if visits["id"][visits["id"].duplicated()].nunique() < FEWEST_REPEATING:
        design = design_of(paired.cohort) if visits["id"].duplicated().any() else paired.design()
        return fit_regression(visits, "change", arm.term, [*_ADJUST, "occasion"], design)
    occasions = visits["occasion"].cat.codes
    slopes = {
        f"before {each}": visits["before"] * occasions.eq(each) for each in np.unique(occasions)[1:]
    }
    time = visits["elapsed"] if visits["elapsed"].notna().all() else occasions
    return fit_mixed(
        visits.assign(**slopes, since_baseline=time),
        "change",
        arm.term,
        [*_ADJUST, "occasion", *slopes],
        design_of(paired.cohort),
        person="id",
        slope="since_baseline",
    ).fixed


def _by_arm(fit: Fit, visits: pd.DataFrame, arm: Exposure) -> pd.DataFrame:
    sizes = visits.drop_duplicates("id")[arm.column].value_counts()
    treated, untreated = sizes[list(arm.exposed)].to_numpy(), sizes[arm.reference]
    return fit.table().assign(
        arm=arm.exposed, n=treated + untreated, n_arm=treated, n_reference=untreated
    )
