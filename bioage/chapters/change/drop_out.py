"""Who left early, and how they differed at baseline from those who stayed."""

import pandas as pd

from bioage.chapters.change.paired import Paired
from bioage.chapters.per_sd import acceleration_sd
from bioage.stats.regression import regress


def usual_visits(paired: Paired) -> int:
    """Return the median number of visits, baseline included, of the people who came back."""
    return 1 + int(paired.later["id"].value_counts().median())


def drop_out_odds(paired: Paired) -> pd.DataFrame:
    """Return odds ratios for having fewer visits than usual, each at equal age and sex."""
    cohort, people = paired.cohort, paired.baseline
    visits = 1 + people["id"].map(paired.later["id"].value_counts()).fillna(0)
    people = people.assign(
        left=visits.lt(usual_visits(paired)).astype(float),
        decades=people["age"] / 10,
        in_sds=people["acceleration"] / acceleration_sd(cohort, paired.scores),
    )
    if not people["left"].any():
        return pd.DataFrame()
    compared = [("age", "decades", None), ("sex", "sex", None), ("acceleration", "in_sds", None)]
    tables = []
    for name, term, exposure in [
        *compared,
        *((each.name, each.term, each) for each in [cohort.arm, *cohort.exposures] if each),
    ]:
        adjust = [column for column in ("decades", "sex") if column != term]
        table = regress(people, "left", term, adjust, paired.design(exposure), "logistic")
        tables.append(table.assign(variable=name, term=table["level"].replace("", "unit")))
    return pd.concat(tables, ignore_index=True).rename(columns={"events": "n_left"})
