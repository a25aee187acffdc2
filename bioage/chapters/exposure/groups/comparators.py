"""The same comparison under other clocks."""

from collections.abc import Sequence

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure.groups.comparison import LevelComparison
from bioage.chapters.exposure.groups.gaps import KEY, POOLED, gap_table
from bioage.chapters.exposure.groups.ratios import paper_groupings, ratio_tables
from bioage.clocks.scores import Scores
from bioage.stats.describe import means

_PAIRED = {"estimate": "paired", "ci_low": "paired_low", "ci_high": "paired_high"}


def other_clocks(comparison: LevelComparison, others: Sequence[Scores]) -> ChapterResult:
    """Each clock's gap among the people whom it scores, beside the leading clock's in them."""
    if not others:
        return ChapterResult()
    tables = []
    for scores in others:
        leading = comparison.among(scores.acceleration.notna())
        other = leading.scored_by(scores)
        paired = gap_table(leading.frame, leading.adjust, leading.design, measures=["gap_years"])
        rows = _gaps(other).merge(paired[[*KEY, *_PAIRED]].rename(columns=_PAIRED), "left", KEY)
        unit, sd = scores.clock.unit, _reference_sd(other)
        tables.append(rows.assign(clock=scores.name, unit=unit, reference_sd=sd))
    facts = {
        "comparators": [scores.name for scores in others],
        "reference_sd": _reference_sd(comparison),
    }
    return ChapterResult({"exposure_effect": pd.concat(tables)}, facts)


def paper_network(comparison: LevelComparison, network: Scores) -> ChapterResult:
    """The paper's ratios, and the gap, under the paper's own kind of clock."""
    scored = comparison.scored_by(network)
    tables = ratio_tables(scored, paper_groupings(scored.frame))
    tables["exposure_effect"] = pd.concat([_gaps(scored), tables["exposure_effect"]])
    return ChapterResult({name: rows.assign(clock=network.name) for name, rows in tables.items()})


def _gaps(scored: LevelComparison) -> pd.DataFrame:
    groupings = [POOLED, ["age_band"]]
    return gap_table(scored.frame, scored.adjust, scored.design, groupings, ["gap_years"])


def _reference_sd(scored: LevelComparison) -> float:
    reference = scored.frame[scored.frame["exposure"] == scored.exposure.reference]
    return float(means(reference, ["acceleration"], scored.design)["sd"].iloc[0])
