"""Whether exposed people look older, to a clock trained on the reference group."""

from dataclasses import replace

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure import networks
from bioage.chapters.exposure.cautions import cautions, shortage
from bioage.chapters.exposure.comparators import paper_network, published_clocks
from bioage.chapters.exposure.comparison import Comparison
from bioage.chapters.exposure.explanations import change_with_age, dose_curves, marker_shares
from bioage.chapters.exposure.gaps import gap_table, usual_groupings
from bioage.chapters.exposure.matched import matched_gaps
from bioage.chapters.exposure.ratios import (
    adjusted_ratios,
    constant_shift,
    paper_groupings,
    ratio_tables,
)
from bioage.chapters.exposure.risk_groups import risk_group_ratios
from bioage.chapters.exposure.withholding import protect_together
from bioage.clocks.clock_set import Clocks
from bioage.stats.accuracy import age_accuracy
from bioage.stats.design import Design

BY_CLOCK = ("exposure_effect", "exposure_ratios", "exposure_rank_tests")


def run(clocks: Clocks) -> ChapterResult:
    if need := shortage(clocks):
        return ChapterResult(needs={"exposure": need})
    learned = networks.run(clocks)  # First, as it records the clock `network`.
    return _merged([effects(clocks), learned])


def effects(clocks: Clocks) -> ChapterResult:
    """The chapter without the paper's machine learning."""
    cohort, exposure = clocks.cohort, clocks.cohort.study.exposure
    assert exposure is not None
    comparison = Comparison.of(cohort, exposure).scored_by(clocks.reference)
    seed = clocks.runner.seed_for("exposure")
    result = _merged(
        [
            _headline(comparison),
            ChapterResult(ratio_tables(comparison, paper_groupings(comparison.frame))),
            ChapterResult({"exposure_effect": adjusted_ratios(comparison)}),
            ChapterResult({"exposure_constant_shift": constant_shift(comparison)}),
            risk_group_ratios(comparison, cohort),
            marker_shares(comparison, cohort.measured[cohort.inputs], seed),
            dose_curves(comparison),
            matched_gaps(comparison, exposure.match, seed),
            published_clocks(comparison, clocks.reference, clocks.comparators),
            paper_network(comparison, clocks.used.get("network")),
        ]
    )
    tables = result.tables | {name: _with_clock(result.tables[name]) for name in BY_CLOCK}
    tables["exposure_effect"] = _with_unit(tables["exposure_effect"])
    by_subgroup = {name: tables[name] for name in (*BY_CLOCK, "exposure_constant_shift")}
    tables |= protect_together(by_subgroup, cohort.study.smallest_group)
    facts = result.facts | {"reference_folds": clocks.folds.count}
    return replace(result, tables=tables, facts=facts, cautions=cautions(comparison, tables))


def _headline(comparison: Comparison) -> ChapterResult:
    frame, design = comparison.frame, comparison.design
    tables = {
        "exposure_effect": gap_table(frame, comparison.adjust, design, usual_groupings(frame)),
        "exposure_age_trend": change_with_age(comparison),
        "exposure_accuracy": _accuracy(comparison),
    }
    facts = {
        "levels": comparison.levels,
        "covariates": comparison.covariates,
        "weighted": bool(design.weight),
        "survey": design.is_survey,
        "clustered": bool(design.cluster),
    }
    return ChapterResult(tables, facts)


def _accuracy(comparison: Comparison) -> pd.DataFrame:
    """Unweighted: it describes the clock, not the population."""
    frame = comparison.frame
    split = pd.Categorical(frame["split"].replace({"train": "cv"}), ["cv", "test"])
    frame = frame.assign(level=frame["exposure"], split=split.remove_unused_categories())
    design = Design(cluster=comparison.design.cluster)
    rows = age_accuracy(frame, "predicted", design, ["split", "level"])
    return rows[["split", "level", "measure", "estimate", "ci_low", "ci_high", "n", "note"]]


def _merged(parts: list[ChapterResult]) -> ChapterResult:
    """Tables of one name are stacked."""
    merged = ChapterResult()
    for part in parts:
        for name, table in part.tables.items():
            if name in merged.tables:
                table = pd.concat([merged.tables[name], table], ignore_index=True)
            merged.tables[name] = table
        merged.facts |= part.facts
        merged.needs |= part.needs
        merged.cautions += part.cautions
    return merged


def _with_clock(table: pd.DataFrame) -> pd.DataFrame:
    """`clock` comes first. Rows that name no comparator are the reference clock's."""
    table = table.reindex(columns=list(dict.fromkeys(["clock", *table])))
    return table.assign(clock=table["clock"].astype("str").fillna("reference"))


def _with_unit(effect: pd.DataFrame) -> pd.DataFrame:
    unit = pd.Series("years", effect.index).mask(effect["clock"] == "dysregulation", "SD")
    return effect.assign(unit=unit.mask(effect["measure"] == "log2_ratio", "log2"))
