"""How each clock performs in the two cohorts, and how their markers compare."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bioage.chapters.accuracy import accuracy_table, among, unweighted
from bioage.chapters.clocks.errors import age_calibration
from bioage.chapters.external.carried import Side
from bioage.chapters.external.tables import EXTERNAL, HOME
from bioage.chapters.mortality.discrimination import Discrimination
from bioage.chapters.mortality.followed import Followed
from bioage.clocks.scores import Scores
from bioage.clocks.training import Training
from bioage.cohort.age_terms import AGE_BY_SEX
from bioage.cohort.endpoint import Endpoint
from bioage.cohort.model import Cohort
from bioage.stats.describe import means
from bioage.stats.design import INDEPENDENT, Design
from bioage.stats.ranks import q_values
from bioage.stats.regression import regress
from bioage.tables.shape import ESTIMATE_COLUMNS, with_bounds


def errors_and_offset(side: Side, scores: Scores) -> dict:
    """Return a clock's errors against age, and `offset`: its mean acceleration, 0 in training."""
    cohort, rows = side.cohort, _judged(side, scores)
    people = cohort.people.assign(offset=scores.acceleration)[rows]
    row: dict = {"clock": scores.name, "n": len(people)}
    if people.empty:
        return row
    if scores.clock.in_years:
        row |= (
            accuracy_table(cohort, {(): among(scores.predicted, rows)}, keys=()).iloc[0].to_dict()
        )
    mean = means(people, ["offset"], unweighted(cohort)).iloc[0]
    return row | {"offset": mean.estimate, "offset_low": mean.ci_low, "offset_high": mean.ci_high}


def headline_calibration(side: Side) -> pd.DataFrame:
    """Return mean age in equal groups of the headline's predicted age."""
    rows = _judged(side, side.scores[0])
    if not rows.any():
        return pd.DataFrame()
    predicted = side.scores[0].predicted[rows].reset_index(drop=True)
    return age_calibration(side.cohort.take(np.flatnonzero(rows)), predicted)


def performance(side: Side, endpoint: Endpoint | None, training: Training) -> pd.DataFrame:
    """Return each clock's errors and, given follow-up, its hazard ratio and C-index."""
    table = pd.DataFrame(
        errors_and_offset(side, scores)
        | {"unit": scores.clock.unit, "predicts_age": scores.clock.predicts_age}
        | {"n_limited": side.cohort.people["id"][scores.limited].nunique()}
        for scores in side.scores
    )
    if endpoint is None:
        return table
    gains = Discrimination(Followed.of(side.cohort, endpoint), training, side.scores).gains()
    names = {"n": "n_followed", "ci_low": "hr_per_sd_low", "ci_high": "hr_per_sd_high"}
    gains = gains[gains["split"].eq("all")].rename(columns=names).set_index("clock")
    measures = with_bounds("hr_per_sd", "c_age_sex", "c_index", "c_gain")
    table = table.join(gains[["endpoint", "n_followed", "events", *measures]], on="clock")
    return table.assign(note=table["clock"].map(gains["note"]))


def marker_shifts(home: Cohort, external: Cohort, markers: Sequence[str]) -> pd.DataFrame:
    """Return external less training rows at equal age and sex, in training SDs and unweighted."""
    training = home.people["split"].eq("train")
    both = pd.concat(
        [_labelled(home, HOME)[training], _labelled(external, EXTERNAL)], ignore_index=True
    )
    both[EXTERNAL] = both["cohort"].eq(EXTERNAL) * 1.0
    both["unit"] = both.groupby(["cohort", "unit"]).ngroup()
    design = Design(cluster="unit") if both["unit"].duplicated().any() else INDEPENDENT
    ours, theirs = home.measured[training], external.measured.reindex(columns=markers)
    rows = []
    for marker in (name for name in markers if name in ours):
        sd, n = ours[marker].std(), theirs[marker].count()
        frame = both.assign(value=pd.concat([ours[marker], theirs[marker]], ignore_index=True) / sd)
        row = regress(frame, "value", EXTERNAL, [AGE_BY_SEX], design).iloc[0].to_dict()
        note = row["note"] if n else "not measured in the external cohort"
        in_units = {"difference": row["estimate"] * sd, "sd": sd}
        rows.append({"marker": marker} | row | {"n": n, "note": note} | in_units)
    columns = ["marker", *ESTIMATE_COLUMNS, "n", "note", "difference", "sd"]
    table = pd.DataFrame(rows, columns=columns)
    return table.assign(q=q_values(table["p"].astype(float)))


def _judged(side: Side, scores: Scores) -> pd.Series:
    """Return the rows with a score. At home, a clock trained there is judged on test rows alone."""
    rows = scores.predicted.notna()
    if side.name == HOME and scores.clock.needs_training:
        return rows & side.cohort.people["split"].eq("test")
    return rows


def _labelled(cohort: Cohort, name: str) -> pd.DataFrame:
    """Return age, sex, `cohort` and `unit`, which is the sampling unit or else the cluster."""
    people = cohort.people
    units = [people[key] for key in people.filter(["stratum", "psu"])]
    unit = people.groupby(units if "psu" in people else cohort.clusters, dropna=False).ngroup()
    return people[["age", "sex"]].assign(cohort=name, unit=unit)
