"""Biological age against age and by sex, as counts in bins and summaries."""

from collections.abc import Mapping

import pandas as pd

from bioage.chapters.binning import bin_centres, binned_counts
from bioage.cohort.age_terms import AGE
from bioage.cohort.frames import design_of
from bioage.cohort.model import Cohort
from bioage.stats.accuracy import age_accuracy
from bioage.stats.describe import means, quantiles
from bioage.stats.design import Design
from bioage.stats.ranks import q_values
from bioage.stats.regression import regress

Ages = Mapping[str, pd.Series]
_QUANTILES = {
    "lower_quartile": 0.25,
    "median": 0.5,
    "upper_quartile": 0.75,
    "fifth_centile": 0.05,
    "ninety_fifth_centile": 0.95,
}


def counts_by_age_and_prediction(cohort: Cohort, ages: Ages) -> pd.DataFrame:
    """Counts by age and predicted age."""

    def binned(predicted: pd.Series, width: int) -> dict[str, pd.Series]:
        age = cohort.people["age"]
        return {"age_bin": bin_centres(age, width), "predicted_bin": bin_centres(predicted, width)}

    return binned_counts(ages, binned, cohort.study.smallest_group)


def histograms(cohort: Cohort, ages: Ages) -> pd.DataFrame:
    """Counts by sex and predicted age."""

    def binned(predicted: pd.Series, width: int) -> dict[str, pd.Series]:
        return {"sex": cohort.people["sex"], "predicted_bin": bin_centres(predicted, width)}

    return binned_counts(ages, binned, 2 * cohort.study.smallest_group)


def by_sex(cohort: Cohort, ages: Ages) -> pd.DataFrame:
    """Weighted as the design says. The extremes are single people's values, so are not given."""
    design = design_of(cohort)
    frame = cohort.people[["sex", "age", *design.columns]].assign(**ages)
    tables, clocks = [], ["age", *ages]
    for sex, rows in [("all", frame), *frame.groupby("sex")]:
        found = quantiles(rows, clocks, design, list(_QUANTILES.values()))["estimate"]
        spread = dict(zip(_QUANTILES, found.to_numpy().reshape(-1, len(_QUANTILES)).T, strict=True))
        tables.append(
            means(rows, clocks, design)
            .assign(sex=sex, **spread)
            .merge(_correlations(rows, ages, design), how="left")
        )
    table = pd.concat(tables, ignore_index=True).rename(columns={"variable": "clock"})
    return table[
        [
            "clock",
            "sex",
            "estimate",
            "ci_low",
            "ci_high",
            "n",
            "sd",
            *_QUANTILES,
            "r",
            "r_low",
            "r_high",
        ]
    ]


def _correlations(rows: pd.DataFrame, ages: Ages, design: Design) -> pd.DataFrame:
    """With age, over training and test rows together, where overfitting inflates it."""
    found = pd.concat(
        age_accuracy(rows, clock, design, age="age").assign(variable=clock) for clock in ages
    )
    names = {"variable": "variable", "estimate": "r", "ci_low": "r_low", "ci_high": "r_high"}
    return found.loc[found["measure"] == "r", list(names)].rename(columns=names)


def sex_differences(cohort: Cohort, ages: Ages) -> pd.DataFrame:
    """Men less women: crude, as in the paper, and at equal age."""
    design = design_of(cohort)
    frame = cohort.people[["sex", "age", *design.columns]].assign(**ages)
    frame["sex"] = frame["sex"].astype("category")
    table = pd.concat(
        regress(frame, clock, "sex", adjust, design).assign(clock=clock, model=model)
        for clock in ages
        for model, adjust in {"crude": [], "adjusted": [AGE]}.items()
    ).reset_index(drop=True)
    table["q"] = q_values(table["p"])
    return table[["clock", "model", "estimate", "ci_low", "ci_high", "p", "q", "n", "note"]]
