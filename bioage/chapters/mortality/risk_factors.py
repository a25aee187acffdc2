"""The clocks against a model of the ordinary risk factors that a clinic records."""

from collections.abc import Sequence

import pandas as pd

from bioage.chapters.mortality.discrimination import paired_c
from bioage.chapters.mortality.followed import Followed
from bioage.chapters.mortality.risk_scores import SHAPES, risk_scores
from bioage.clocks.scores import Scores
from bioage.clocks.training import Training
from bioage.cohort.model import Cohort
from bioage.reading.headers import words
from bioage.stats.tidy import as_columns

MARKERS = ("sbp", "total_cholesterol", "hdl", "bmi")
# A column of the study's is a risk factor if its name or label has one of these words.
_WORDS = {
    "smoking": {"smoking", "smoker", "smoke", "smokes", "smk", "tobacco"},
    "diabetes": {"diabetes", "diabetic", "dm"},
    "hypertension": {"hypertension", "hypertensive", "htn"},
}
_NOT_THE_PERSONS_OWN = {"family", "history", "parental", "passive", "secondhand"}
FEWEST_RISK_FACTORS = 3
LEAST_SHARE_KNOWN = 0.7
_MOST_LEVELS = 5


def risk_factors(followed: Followed) -> pd.DataFrame:
    """Return the risk factors that most of those followed have, or none if they are too few."""
    cohort = followed.cohort
    candidates = {name: cohort.measured[name] for name in MARKERS if name in cohort.measured}
    table = pd.DataFrame(candidates | _recorded(cohort), cohort.people.index)
    table = table.loc[followed.rows.index]
    table = table.loc[:, table.notna().mean().ge(LEAST_SHARE_KNOWN) & table.nunique().gt(1)]
    return table if table.shape[1] >= FEWEST_RISK_FACTORS else table.iloc[:, :0]


def against_risk_factors(
    followed: Followed, training: Training, factors: pd.DataFrame, clocks: Sequence[Scores]
) -> pd.DataFrame:
    """Return the C-index of the risk factors, of each clock in their place, and of both."""
    columns = pd.get_dummies(factors.dropna(), drop_first=True, dtype=float)
    ordinary = dict.fromkeys(columns, SHAPES["spline"])  # A yes/no column gets a line.
    clock = {"acceleration": SHAPES["spline"]}
    models = {"factors": ordinary, "clock": clock, "both": ordinary | clock}
    rows = []
    for scores in clocks:
        predictors = columns.assign(acceleration=scores.acceleration).dropna()
        c = paired_c(followed, risk_scores(followed, training, predictors, models), "factors")
        gain = c["both", "c_gain"]
        rows.append(
            {"endpoint": followed.endpoint.label, "clock": scores.name}
            | {"n": gain["n"], "events": gain["events"]}
            | as_columns("c_risk_factors", c["factors", "c_index"])
            | as_columns("c_clock", c["clock", "c_index"])
            | as_columns("c_difference", c["clock", "c_gain"])
            | as_columns("c_gain", gain)
            | {"p": gain["p"], "note": gain["note"]}
        )
    return pd.DataFrame(rows)


def _recorded(cohort: Cohort) -> dict[str, pd.Series]:
    """The first of the study's exposures, diseases and covariates that names each condition."""
    study = cohort.study
    columns = {each.name: cohort.people[each.column] for each in cohort.exposures}
    for name in [*(each.column for each in study.diseases), *study.covariates_for("mortality")]:
        if name in cohort.columns:
            columns.setdefault(name, cohort.columns[name])
    found: dict[str, pd.Series] = {}
    for marks in _WORDS.values():
        for name, values in columns.items():
            called = {*words(name), *words(cohort.variable(name).label or "")}
            is_named = called & marks and not called & _NOT_THE_PERSONS_OWN
            if is_named and values.nunique() <= _MOST_LEVELS:
                found[name] = values.astype("category")
                break
    return found
