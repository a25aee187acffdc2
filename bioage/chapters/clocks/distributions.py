"""Biological age against age and by sex, as counts in bins and summaries."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from bioage.cohort.frames import design_of
from bioage.cohort.model import Cohort
from bioage.stats.accuracy import age_accuracy
from bioage.stats.describe import means, quantiles
from bioage.stats.design import Design
from bioage.stats.ranks import q_values
from bioage.stats.regression import regress
from bioage.stats.terms import AGE

Ages = Mapping[str, pd.Series]
WIDTHS = (2, 3, 4, 5, 10, 15, 20)  # Whole years, since ages often are.
SHOWN_SHARE = 0.9


def against_age(cohort: Cohort, ages: Ages) -> pd.DataFrame:
    def binned(predicted: pd.Series, width: int) -> dict[str, pd.Series]:
        age = cohort.people["age"]
        return {"age_bin": _centres(age, width), "predicted_bin": _centres(predicted, width)}

    return _counts(ages, binned, cohort.study.smallest_group)


def histograms(cohort: Cohort, ages: Ages) -> pd.DataFrame:
    def binned(predicted: pd.Series, width: int) -> dict[str, pd.Series]:
        return {"sex": cohort.people["sex"], "predicted_bin": _centres(predicted, width)}

    return _counts(ages, binned, 2 * cohort.study.smallest_group)


def by_sex(cohort: Cohort, ages: Ages) -> pd.DataFrame:
    """Weighted as the design says. The extremes are single people's values, so are not given."""
    design = design_of(cohort)
    frame = cohort.people[["sex", "age", *design.columns]].assign(**ages)
    tables, clocks = [], ["age", *ages]
    for sex, rows in [("all", frame), *frame.groupby("sex")]:
        quartiles = quantiles(rows, clocks, design)["estimate"].to_numpy().reshape(-1, 3).T
        tables.append(
            means(rows, clocks, design)
            .assign(
                sex=sex,
                lower_quartile=quartiles[0],
                median=quartiles[1],
                upper_quartile=quartiles[2],
            )
            .merge(_correlations(rows, ages, design), how="left")
        )
    table = pd.concat(tables, ignore_index=True).rename(columns={"variable": "clock"})
    spread = ["sd", "lower_quartile", "median", "upper_quartile"]
    return table[
        ["clock", "sex", "estimate", "ci_low", "ci_high", "n", *spread, "r", "r_low", "r_high"]
    ]


def _correlations(rows: pd.DataFrame, ages: Ages, design: Design) -> pd.DataFrame:
    """With age, over training and test rows together, where overfitting inflates it."""
    found = pd.concat(age_accuracy(rows, clock, design).assign(variable=clock) for clock in ages)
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


def _centres(values: pd.Series, width: int) -> pd.Series:
    return (np.floor(values / width) + 0.5) * width


def _counts(
    ages: Ages, binned: Callable[[pd.Series, int], dict[str, pd.Series]], fewest: int
) -> pd.DataFrame:
    """In the narrowest bins that leave nearly everyone in a bin large enough to publish."""
    for width in WIDTHS:
        counts = pd.concat(
            {
                (clock, width): pd.DataFrame(binned(predicted, width)).value_counts().sort_index()
                for clock, predicted in ages.items()
            },
            names=["clock", "width"],
        )
        if counts[counts >= fewest].sum() >= SHOWN_SHARE * counts.sum():
            break
    return counts.reset_index(name="n")
