"""The clocks in brief, which every report describes whichever chapters it has."""

import math
from typing import Any

import pandas as pd

from bioage.chapters.accuracy import accuracy_table, among
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.scores import LIMIT_IN_SDS, Scores
from bioage.cohort.model import Cohort
from bioage.results import ReportedClock
from bioage.stats.tidy import FEWEST_PEOPLE


def reported_clocks(clocks: ClockSet) -> list[ReportedClock]:
    """The headline, those beside it, and the clock trained on death if it is not among them."""
    return [reported_clock(scores) for scores in clocks.reported]


def reported_clock(scores: Scores) -> ReportedClock:
    """What a document may say of the clock behind these scores."""
    clock = scores.clock
    return ReportedClock(
        name=clock.name,
        label=clock.label,
        unit=clock.unit,
        markers=clock.markers,
        takes_age=clock.takes_age,
        trained_on=clock.trained_on,
        population=clock.population,
        citation=clock.citation,
        trained_here=clock.needs_training,
        is_column=clock.column is not None,
        details=scores.by_products.get("details", {}),
    )


def describe_headline(clocks: ClockSet) -> dict[str, Any]:
    """Plain values about the cohort and its headline clock, fit to publish."""
    people, headline = clocks.cohort.people, clocks.headline
    described = {
        "clock": headline.name,
        "people": people["id"].nunique(),
        "repeat_visits": bool(people["id"].duplicated().any()),
        "ages": list(age_limits(clocks.cohort)),
        "markers": list(headline.clock.markers),
        "limit_in_sds": LIMIT_IN_SDS,
    }
    if headline.clock.learns_age:
        described["accuracy"] = _accuracy(clocks)
    return described | dict(headline.by_products.get("details", {}))


def age_limits(cohort: Cohort) -> tuple[int, int]:
    """The youngest and oldest ages, widened to a five-year band's where few people have them."""
    years = cohort.people["age"].astype(int)
    is_shared = cohort.people.groupby(years)["id"].nunique() >= cohort.study.smallest_group
    youngest, oldest = int(years.min()), int(years.max())
    lowest, highest = cohort.study.ages or (0, math.inf)
    return (
        youngest if is_shared[youngest] else int(max(youngest // 5 * 5, lowest)),
        oldest if is_shared[oldest] else int(min(oldest // 5 * 5 + 4, highest)),
    )


def _accuracy(clocks: ClockSet) -> dict[str, Any]:
    """On the test set, unless that is too small to show."""
    cohort, folds = clocks.cohort, clocks.folds
    for split, rows in (("test", folds.test), ("cv", folds.learnable)):
        if cohort.people["id"][rows].nunique() >= max(cohort.study.smallest_group, FEWEST_PEOPLE):
            predictions: dict[tuple[str, ...], pd.Series] = {
                (split,): among(clocks.headline.predicted, rows)
            }
            (row,) = accuracy_table(cohort, predictions, ["split"]).to_dict("records")
            interval = {"ci_low": row["mae_low"], "ci_high": row["mae_high"]}
            return {"split": split, "n": row["n"], "mae": row["mae"]} | interval
    return {"split": "cv"} | dict.fromkeys(["n", "mae", "ci_low", "ci_high"])
