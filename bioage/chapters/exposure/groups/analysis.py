"""Compares each categorical exposure's levels at equal age."""

from dataclasses import replace

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure.groups import ANALYSES
from bioage.chapters.exposure.groups.cautions import cautions
from bioage.chapters.exposure.groups.comparators import other_clocks, paper_network
from bioage.chapters.exposure.groups.comparison import LevelComparison
from bioage.chapters.exposure.groups.explanations import (
    SPLIT_AGE,
    change_with_age,
    dose_curves,
    either_side_of_split_age,
    marker_shares,
)
from bioage.chapters.exposure.groups.gaps import MEASURES, gap_table, standard_groupings
from bioage.chapters.exposure.groups.matched import matched_gaps
from bioage.chapters.exposure.groups.ratios import (
    adjusted_ratios,
    constant_shift,
    paper_groupings,
    ratio_tables,
)
from bioage.chapters.exposure.groups.risk_groups import risk_group_ratios
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.ingredients import exposure_ingredients
from bioage.clocks.scores import Scores
from bioage.cohort.exposure import Exposure
from bioage.documents.templates import message
from bioage.stats.accuracy import age_accuracy
from bioage.stats.design import Design
from bioage.stats.tidy import FEWEST_PEOPLE

FEWEST_REFERENCE_TO_TRAIN = 50
_BY_CLOCK = ("exposure_effect", "exposure_ratios", "exposure_rank_tests")


def compare_groups(clocks: ClockSet, age_network: Scores | None) -> ChapterResult:
    """Every categorical exposure's tables, stacked. `facts["groups"]` has an entry for each."""
    exposures = [exposure for exposure in clocks.cohort.exposures if not exposure.is_continuous]
    parts = {each.name: _one_exposure(clocks, each, age_network) for each in exposures}
    whole = ChapterResult.joined(list(parts.values()))
    facts = {name: part.facts for name, part in parts.items() if part.tables}
    ran = {analysis for each in facts.values() for analysis in each["analyses"]}
    return replace(
        whole,
        facts={"groups": facts},
        needs={name: need for name, need in whole.needs.items() if name not in ran},
        skipped=[name for name in ANALYSES if name not in ran],
    )


def _one_exposure(clocks: ClockSet, exposure: Exposure, network: Scores | None) -> ChapterResult:
    cohort, seed = clocks.cohort, clocks.runner.seed_for("exposure")
    comparison = LevelComparison.of(cohort, exposure)
    is_exposed = comparison.frame["exposure"].ne(exposure.reference)
    if comparison.frame["id"][is_exposed].nunique() < FEWEST_PEOPLE:
        need = message("exposure", "too_few_exposed", label=exposure.label, fewest=FEWEST_PEOPLE)
        return ChapterResult(needs={"groups": need})

    scores = leading_clock(clocks, exposure)
    comparison = comparison.scored_by(scores)
    follows_paper = exposure == cohort.exposures[0] and scores.clock.predicts_age
    parts = {"groups": _gaps(comparison, scores)}
    if follows_paper:
        markers = scores.clock.marker_values(cohort.measured)
        parts |= {
            "ratios": _paper_ratios(comparison),
            "risk_groups": risk_group_ratios(comparison, cohort),
            "markers": marker_shares(comparison, markers, seed),
            "comparators": other_clocks(comparison, clocks.beside),
        }
        if network:
            parts["network_gap"] = paper_network(comparison, network)
    if exposure.dose:
        parts["dose"] = dose_curves(comparison)
    if exposure.match is not None:
        parts["matching"] = matched_gaps(comparison, list(exposure.match), seed)

    result = ChapterResult.joined(list(parts.values()))
    ingredients = exposure_ingredients(exposure, cohort.measured.columns)
    settings = cohort.study.exposures[cohort.exposures.index(exposure)]
    facts = result.facts | {
        "analyses": [name for name, part in parts.items() if part.tables],
        "circular_markers": list(scores.clock.markers_among(ingredients)),
        "folds": clocks.folds.count,
        "dose": settings.dose,
        "match": settings.match,
    }
    return replace(
        result,
        tables={name: _keyed(name, rows, exposure, scores) for name, rows in result.tables.items()},
        facts=facts,
        cautions=cautions(comparison, result.tables) if exposure == cohort.exposures[0] else [],
        scores=[scores],
    )


def leading_clock(clocks: ClockSet, exposure: Exposure) -> Scores:
    """The clock by which an exposure's levels are compared.

    Mamoshina et al. trained theirs on the unexposed, and so does a study that trains on age, for
    its first exposure. Otherwise it is the headline.
    """
    cohort = clocks.cohort
    is_first_of_groups = exposure == cohort.exposures[0] and not exposure.is_continuous
    if not (clocks.headline_clock.learns_age and is_first_of_groups):
        return clocks.headline
    in_reference = cohort.people[exposure.column].eq(exposure.reference)
    learnable = cohort.people["id"][in_reference & clocks.folds.learnable]
    if learnable.nunique() < FEWEST_REFERENCE_TO_TRAIN:
        return clocks.headline
    return clocks.reference_stack(in_reference)


def _gaps(comparison: LevelComparison, scores: Scores) -> ChapterResult:
    frame, design = comparison.frame, comparison.design
    # A clock that is told age already rises by about a year for each year.
    measures = MEASURES if scores.clock.predicts_age else ["gap_years"]
    gaps = gap_table(frame, comparison.adjust, design, standard_groupings(frame), measures)
    tables = {"exposure_effect": gaps, "exposure_age_trend": change_with_age(comparison)}
    facts = {
        "clock": scores.name,
        "unit": scores.clock.unit,
        "covariates": list(comparison.model.names),
        "weighted": bool(design.weight),
        "survey": design.is_survey,
        "clustered": bool(design.cluster),
    }
    return ChapterResult(tables, facts)


def _paper_ratios(comparison: LevelComparison) -> ChapterResult:
    ratios = ratio_tables(comparison, paper_groupings(comparison.frame))
    ratios["exposure_effect"] = pd.concat([ratios["exposure_effect"], adjusted_ratios(comparison)])
    tables = ratios | {
        "exposure_constant_shift": constant_shift(comparison),
        "exposure_age_split": either_side_of_split_age(comparison),
        "exposure_accuracy": _accuracy(comparison),
    }
    return ChapterResult(tables, {"split_age": SPLIT_AGE})


def _accuracy(comparison: LevelComparison) -> pd.DataFrame:
    """Unweighted, as it describes the clock and not the population, and without the limit."""
    frame = comparison.frame
    split = pd.Categorical(frame["split"].replace({"train": "cv"}), ["cv", "test"])
    frame = frame.assign(level=frame["exposure"], split=split.remove_unused_categories())
    design = Design(cluster=comparison.design.cluster)
    rows = age_accuracy(frame, "uncorrected", design, ["split", "level"], age="age")
    return rows[["split", "level", "measure", "estimate", "ci_low", "ci_high", "n", "note"]]


def _keyed(name: str, rows: pd.DataFrame, exposure: Exposure, scores: Scores) -> pd.DataFrame:
    """With `exposure` first, and the leading clock's name and unit wherever no other is given."""
    leading = ["exposure", "clock"] if name in _BY_CLOCK else ["exposure"]
    rows = rows.reindex(columns=list(dict.fromkeys([*leading, *rows]))).reset_index(drop=True)
    rows["exposure"] = exposure.name
    if name in _BY_CLOCK:
        rows["clock"] = rows["clock"].astype("str").fillna(scores.name)
    if name == "exposure_effect":
        unit = rows.get("unit", pd.Series(index=rows.index)).astype("str").fillna(scores.clock.unit)
        rows["unit"] = unit.mask(rows["measure"].eq("log2_ratio"), "log2")
    return rows
