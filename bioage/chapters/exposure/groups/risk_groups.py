"""The paper's four cardiometabolic groups, made from the cholesterol ratio and glucose."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure.groups.comparison import LevelComparison
from bioage.chapters.exposure.groups.gaps import gap_table, standard_groupings
from bioage.chapters.exposure.groups.ratios import ratio_tables
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.study.questions import RiskGroups

FEWEST_GROUPED = 40


def risk_group_ratios(comparison: LevelComparison, cohort: Cohort) -> ChapterResult:
    """The gap in each group, and log2 ratios in each, also crossed with sex and with age band."""
    settings, design = cohort.study.risk_groups, comparison.design
    measured = cohort.measured.reindex(
        columns=["total_cholesterol", "hdl", "fasting_glucose", "glucose"]
    )
    glucose = "fasting_glucose" if measured["fasting_glucose"].notna().any() else "glucose"
    fasted = glucose == "fasting_glucose" or settings.fasted
    groups = classify(measured["total_cholesterol"] / measured["hdl"], measured[glucose], settings)
    frame = comparison.frame.assign(risk_group=groups).dropna(subset="risk_group")
    if frame["id"].nunique() < FEWEST_GROUPED:
        need = message("exposure", "no_lipids", fewest=FEWEST_GROUPED)
        return ChapterResult(needs={"risk_groups": need})

    if fasted and design.weight:
        # Those who fasted are a subsample, which the main weights don't make representative.
        design = replace(design, weight="fasting_weight" if "fasting_weight" in frame else None)
    groupings = [["risk_group", *by] for by in standard_groupings(frame)]
    tables = ratio_tables(replace(comparison, frame=frame, design=design), groupings)
    gaps = gap_table(frame, comparison.adjust, design, [["risk_group"]], ["gap_years"])
    tables["exposure_effect"] = pd.concat([gaps, tables["exposure_effect"]])
    return ChapterResult(tables, {"risk_fasted": fasted, "risk_weight": design.weight})


def classify(ratio: pd.Series, glucose: pd.Series, cut: RiskGroups) -> pd.Series:
    """In the paper's order. Missing where either value is."""
    names = [
        f"ratio {ratio_is} {cut.cholesterol_ratio:g}, glucose {glucose_is} {cut.glucose:g}"
        for ratio_is in ">≤"
        for glucose_is in ">≤"
    ]
    # Rounded, as a change of unit can leave a ratio of exactly 4 a hair above it.
    code = 2 * (ratio.round(6) <= cut.cholesterol_ratio) + (glucose.round(6) <= cut.glucose)
    code = code.where(np.isfinite(ratio) & glucose.notna(), -1)
    return pd.Series(pd.Categorical.from_codes(code, names), ratio.index)
