"""What the comparison of cohorts holds, and the shapes of its tables."""

from dataclasses import dataclass, field

import pandas as pd

from bioage.chapters.accuracy import MEASURES
from bioage.documents.labels import Labels
from bioage.study.settings import Study
from bioage.tables.shape import ESTIMATE_COLUMNS, ResultTable, with_bounds

# What one line of a forest plot estimates. Estimates are pooled only if they are also ALIKE.
QUANTITY = ["clock", "outcome", "contrast", "measure", "model"]
ALIKE = ["analysis", "outcome", "contrast", "measure", "model", "adjusted_for", "clock"]
MEASURE_LABELS = {
    "gap_years": "Age gap (years)",
    "years": "Years of biological age",
    "difference": "Difference",
    "odds_ratio": "Odds ratio",
    "rate_ratio": "Rate ratio",
    "hazard_ratio": "Hazard ratio",
}
MOST_SHARED = 0.05  # Pooling takes cohorts to be independent.
PER_YEAR = "per year of biological age"

ESTIMATES = ResultTable(
    "estimates",
    keys=[*ALIKE, "cohort"],
    counts=["n"],
    statistics=[*ESTIMATE_COLUMNS, "cohorts", "tau2", "i2", "p_heterogeneity"],
    text=["pooled_from", "note"],
    about=["cohort", "outcome"],
)
TABLES = [
    ResultTable(
        "cohorts",
        keys=["cohort"],
        counts=["n"],
        statistics=["youngest", "oldest", "mean_age", "sd_age", "markers"],
        text=["clock"],
        about=["cohort"],
    ),
    ResultTable(
        "accuracy",
        keys=["cohort", "split"],
        counts=["n"],
        statistics=with_bounds(*MEASURES),
        text=["note"],
        totals=["split"],
        about=["cohort"],
    ),
    ResultTable(
        "transport",
        keys=["trained_on", "tested_on"],
        counts=["n"],
        statistics=[*with_bounds(*MEASURES), "markers_lacking"],
        text=["note", "shares_people"],
        about=["tested_on"],
    ),
    ResultTable(
        "rows_without_level", keys=["study", "column"], incidental_counts=["n"], about=["study"]
    ),
]


@dataclass(frozen=True)
class CohortComparison:
    """Several cohorts' results, fit to publish.

    studies: by cohort. failures: each cohort that has no report, with a cause.
    labels: those of every cohort's clocks and columns.
    """

    studies: dict[str, Study]
    tables: dict[str, pd.DataFrame]
    failures: list[tuple[str, str]]
    labels: Labels = field(default_factory=Labels)
