"""Mamoshina et al.'s log2 ageing ratios: group means, their differences and rank tests."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from bioage.chapters.exposure.groups.comparison import LevelComparison
from bioage.chapters.exposure.groups.gaps import (
    COMPARED,
    SUBGROUPS,
    Grouping,
    family,
    stack_groupings,
    standard_groupings,
)
from bioage.cohort.frames import first_visits
from bioage.stats.describe import means
from bioage.stats.effects import constant_shift_log2_ratio, equivalent_years, gap_years
from bioage.stats.groups import subgroups
from bioage.stats.ranks import mann_whitney, q_values
from bioage.stats.regression import regress


def paper_groupings(frame: pd.DataFrame) -> list[Grouping]:
    """Pooled, by sex, by age band, and by both."""
    crossed = [["sex", "age_band"]] if frame["sex"].nunique() > 1 else []
    return [*standard_groupings(frame), *crossed]


def ratio_tables(
    comparison: LevelComparison, groupings: Sequence[Grouping]
) -> dict[str, pd.DataFrame]:
    """The paper's analysis, which makes no allowance for age beyond its bands."""
    needed = ["id", "visit", "exposure", "log2_ratio", *SUBGROUPS, *comparison.design.columns]
    frame = comparison.frame.filter(dict.fromkeys(needed)).dropna(subset="log2_ratio")
    differences = stack_groupings(_differences(frame, comparison, by) for by in groupings)
    group_means = stack_groupings(_means(frame, comparison, by) for by in groupings)
    one_each = first_visits(frame)
    tests = stack_groupings(_rank_tests(one_each, comparison, by) for by in groupings)
    key, estimate = ["level", *SUBGROUPS], ["estimate", "ci_low", "ci_high"]
    test = ["statistic", "p", "q", "n", "n_exposed", "n_reference", "note"]
    return {
        "exposure_effect": family(differences, "log2_ratio", "crude"),
        "exposure_ratios": group_means[[*key, *estimate, "sd", "n"]],
        "exposure_rank_tests": tests.assign(q=q_values(tests["p"]))[[*key, *estimate, *test]],
    }


def adjusted_ratios(comparison: LevelComparison) -> pd.DataFrame:
    """The difference in log2 ratio at equal age, sex and covariates."""
    frame, adjust, design = comparison.frame, comparison.adjust, comparison.design
    rows = (
        gap_years(frame, COMPARED, "log2_ratio", adjust, design, by)
        for by in standard_groupings(frame)
    )
    return family(stack_groupings(rows), "log2_ratio", "adjusted")


def constant_shift(comparison: LevelComparison) -> pd.DataFrame:
    """The differences in log2 ratio that the best-fitting single shift in age would give."""
    frame, design = comparison.frame, comparison.design
    by = paper_groupings(frame)[-1]
    shifts = equivalent_years(frame, COMPARED, "predicted", (), design).set_index("level")[
        "closest_shift"
    ]
    tables = [
        constant_shift_log2_ratio(frame, COMPARED, "predicted", level, shift, design, by).assign(
            level=level
        )
        for level, shift in shifts.dropna().items()
    ]
    columns = ["level", "sex", "age_band", "estimate", "n"]
    return stack_groupings(tables)[columns] if tables else pd.DataFrame(columns=columns)


def _differences(frame: pd.DataFrame, comparison: LevelComparison, by: Grouping) -> pd.DataFrame:
    design, rows = comparison.design, []
    frame = frame[frame[design.weight] > 0] if design.weight else frame
    for level in comparison.exposure.exposed:
        pair = replace(comparison, frame=frame).pair(level)
        exposed = pair["exposure"].eq(level).to_numpy()
        for key, member in subgroups(pair, by):
            row = regress(pair[member], "log2_ratio", "exposure", (), design).iloc[0].to_dict()
            counts = {"n_exposed": exposed[member].sum(), "n_reference": (~exposed[member]).sum()}
            rows.append(row | key | counts | {"level": level})
    return pd.DataFrame(rows)


def _means(frame: pd.DataFrame, comparison: LevelComparison, by: Grouping) -> pd.DataFrame:
    frame = frame.rename(columns={"exposure": "level"})
    return pd.DataFrame(
        key | means(frame[member], ["log2_ratio"], comparison.design).iloc[0].to_dict()
        for key, member in subgroups(frame, ["level", *by])
    )


def _rank_tests(one_each: pd.DataFrame, comparison: LevelComparison, by: Grouping) -> pd.DataFrame:
    reference = comparison.exposure.reference
    return pd.concat(
        mann_whitney(one_each, "log2_ratio", "exposure", level, reference, by).assign(level=level)
        for level in comparison.exposure.exposed
    )
