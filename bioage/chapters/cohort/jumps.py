"""Markers that differ between the levels of a grouping, such as sites, at equal age and sex."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from bioage.chapter import ChapterResult
from bioage.chapters.accuracy import unweighted
from bioage.clocks.folds import sample_rows
from bioage.cohort.age_terms import AGE_BY_SEX
from bioage.cohort.frames import named_levels
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.reading.catalogue import marker_named
from bioage.stats.design import Design
from bioage.stats.ranks import q_values
from bioage.stats.regression import fit_regression
from bioage.stats.tidy import Row, result, wald

SMALLEST_JUMP = 0.3  # SDs. In a large cohort every difference is significant.
FALSE_DISCOVERY = 0.01
FEWEST_IN_LEVEL = 20
MOST_LEVELS = 100
MAX_ROWS = 50_000
NAMED_IN_CAUTION = 2
_KEYS = ["grouping", "marker", "level"]
_STATISTICS = ["estimate", "ci_low", "ci_high", "p", "q", "n", "reference", "flagged"]


def check_for_jumps(cohort: Cohort) -> ChapterResult:
    """Returns the table of jumps, with a caution for each grouping in which a marker jumps."""
    if not (cohort.study.groups and cohort.inputs):
        return ChapterResult(skipped=["jumps"])
    table = marker_jumps(cohort)
    if table.empty:
        return ChapterResult(
            needs={"jumps": message("cohort", "too_few_for_jumps", people=fewest_in_level(cohort))}
        )
    flagged = table[table["flagged"]].groupby("grouping", sort=False)
    settings = {
        "smallest": SMALLEST_JUMP,
        "q": FALSE_DISCOVERY,
        "fewest": fewest_in_level(cohort),
        "most_levels": MOST_LEVELS,
        "sample": MAX_ROWS if len(cohort) > MAX_ROWS else None,
    }
    return ChapterResult(
        tables={"marker_jumps": table},
        facts={"jumps": settings},
        cautions=[_caution(grouping_label(cohort, str(name)), rows) for name, rows in flagged],
    )


def marker_jumps(cohort: Cohort) -> pd.DataFrame:
    """Returns each level against the middle one, in SDs of the marker's normal scores."""
    design, chosen = unweighted(cohort), sample_rows(len(cohort), MAX_ROWS, cohort.study.seed)
    people = cohort.people.iloc[chosen]
    frame = people[["age", *design.columns]].assign(
        id=pd.factorize(people["id"])[0], sex=people["sex"].astype("category")
    )
    scores = cohort.measured[cohort.inputs].iloc[chosen].apply(_normal_scores)
    tables = []
    for grouping in dict.fromkeys(cohort.study.groups):
        frame["level"] = named_levels(cohort.columns[grouping].iloc[chosen])
        rows = [
            {"grouping": grouping, "marker": marker} | row
            for marker in scores
            for row in _against_middle(
                frame.assign(score=scores[marker]), design, fewest_in_level(cohort)
            )
        ]
        if rows:
            tables.append(pd.DataFrame(rows).assign(q=lambda found: q_values(found["p"])))
    if not tables:
        return pd.DataFrame(columns=[*_KEYS, *_STATISTICS])
    table = pd.concat(tables, ignore_index=True)
    table["flagged"] = (table["estimate"].abs() >= SMALLEST_JUMP) & (table["q"] < FALSE_DISCOVERY)
    return table[[*_KEYS, *_STATISTICS]]


def grouping_label(cohort: Cohort, column: str) -> str:
    """Returns what a caution calls one of the study's `groups`."""
    return (cohort.variable(column).label or column).replace("_", " ")


def fewest_in_level(cohort: Cohort) -> int:
    """Returns how many people a level needs to be compared with the others, and to be named."""
    return max(FEWEST_IN_LEVEL, cohort.study.smallest_group)


def _normal_scores(values: pd.Series) -> pd.Series:
    """From ranks, so that skew and wild values neither hide a jump nor make one."""
    scores = ndtri((values.rank() - 0.5) / max(values.count(), 1))
    return scores / (scores.std() or np.nan)


def _against_middle(frame: pd.DataFrame, design: Design, fewest: int) -> list[Row]:
    frame = frame.dropna(subset=["score", "level"])
    people = frame.drop_duplicates(["id", "level"]) if design.cluster else frame
    sizes = people["level"].value_counts().head(MOST_LEVELS)
    levels = [level for level in frame["level"].cat.categories if sizes.get(level, 0) >= fewest]
    if len(levels) < 2:
        return []
    frame = frame.assign(level=frame["level"].cat.set_categories(levels))
    fit = fit_regression(frame, "score", "level", [AGE_BY_SEX], design)
    if fit.table()["estimate"].isna().any():
        return []
    effects, covariance = np.append(0, fit.coefficients), np.pad(fit.covariance, (1, 0))
    counts = frame["level"].value_counts(sort=False).to_numpy()
    # A few shifted levels would drag a mean, and make the others look shifted too.
    central = np.argsort(effects)[[(len(levels) - 1) // 2, len(levels) // 2]]
    middle = central[counts[central].argmax()]
    variances = np.diag(covariance) + covariance[middle, middle] - 2 * covariance[middle]
    rows = [
        wald(effect - effects[middle], np.sqrt(max(variance, 0)), n, fit.df)
        for effect, variance, n in zip(effects, variances, counts, strict=True)
    ]
    rows[middle] = result(counts[middle], estimate=0.0)
    return [
        {"level": level, "reference": levels[middle]} | row
        for level, row in zip(levels, rows, strict=True)
    ]


def _caution(grouping: str, flagged: pd.DataFrame) -> str:
    largest = flagged.sort_values("estimate", key=abs, ascending=False).drop_duplicates("marker")
    examples = [
        {"marker": marker_named(row["marker"]).label, "shift": row["estimate"]}
        | {"level": row["level"], "reference": row["reference"]}
        for row in largest.head(NAMED_IN_CAUTION).to_dict("records")
    ]
    return message("cohort", "jumps", grouping=grouping, markers=len(largest), examples=examples)
