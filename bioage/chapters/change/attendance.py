"""How many were randomised and measured at each visit, and their mean change."""

import pandas as pd

from bioage.chapters.change.paired import Paired
from bioage.chapters.change.tables import ANALYSED, BASELINE, FOLLOW_UP, RANDOMISED
from bioage.chapters.change.trial import followed_visits
from bioage.cohort.exposure import Exposure
from bioage.stats.describe import means
from bioage.tables.shape import POOLED


def trial_flow(paired: Paired, arm: Exposure) -> pd.DataFrame:
    """Return each arm's participants at each stage, from everyone in the table who has an arm."""
    cohort, visits = paired.cohort, followed_visits(paired, arm)
    assert cohort.randomised is not None
    at_visits = {str(name): rows for name, rows in visits.groupby("occasion", observed=True)}
    stages = {
        (RANDOMISED, ""): cohort.randomised,
        (BASELINE, ""): paired.baseline[arm.column],
        **{(FOLLOW_UP, name): rows[arm.column] for name, rows in at_visits.items()},
        (ANALYSED, ""): visits.drop_duplicates("id")[arm.column],
    }
    table = pd.DataFrame(
        {"stage": stage, "visit": visit, "arm": level, "n": int(arms.eq(level).sum())}
        for (stage, visit), arms in stages.items()
        for level in arm.levels
    )
    # Deaths from one visit to the next are few, so they are given only if nothing is withheld.
    if cohort.death and cohort.study.smallest_group == 1:
        dead = paired.baseline[paired.baseline[cohort.death.event].eq(1)]
        for name, rows in at_visits.items():
            absent = dead[~dead["id"].isin(rows["id"])]
            arms = absent[arm.column][absent[cohort.death.time] < rows["elapsed"].median()]
            if rows["elapsed"].notna().any():
                here = table["visit"].eq(name)
                table.loc[here, "died_before"] = table["arm"].map(arms.value_counts())
    return table


def change_by_visit(paired: Paired) -> pd.DataFrame:
    """Return the mean change in acceleration at each visit, for each arm or else for `all`."""
    arm, design = paired.cohort.arm, paired.design()
    visits = paired.later.assign(group=paired.later[arm.column] if arm else POOLED)
    return pd.DataFrame(
        dict(means(rows, ["change"], design=design).iloc[0])
        | {"visit": occasion, "arm": group, "years": rows["elapsed"].median()}
        for (occasion, group), rows in visits.groupby(["occasion", "group"], observed=True)
    )
