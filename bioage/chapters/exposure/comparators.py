"""The same comparison under other clocks."""

from collections.abc import Mapping

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure.comparison import Comparison
from bioage.chapters.exposure.gaps import POOLED, gap_table
from bioage.chapters.exposure.ratios import paper_groupings, ratio_tables
from bioage.clocks.clock_set import FEWEST_SCORED, Scores
from bioage.stats.describe import means

SAME_PEOPLE = "reference_same_people"


def published_clocks(
    comparison: Comparison, reference: Scores, published: Mapping[str, Scores]
) -> ChapterResult:
    """Every clock's gap among the people whom all of them score."""
    clocks = {SAME_PEOPLE: reference, **published}
    scored = pd.DataFrame({name: clock.acceleration for name, clock in clocks.items()})
    shared = comparison.among(scored.notna().all(axis=1))
    if not published or len(shared.frame) < FEWEST_SCORED:
        need = "It needs the markers of PhenoAge, KDM or dysregulation, in the same people."
        return ChapterResult(needs={"comparators": need})
    tables = []
    for name, clock in clocks.items():
        own = shared.scored_by(clock)
        usual = own.frame[own.frame["exposure"] == own.reference]
        sd = means(usual, ["acceleration"], own.design).loc[0, "sd"]
        tables.append(_gaps(own).assign(clock=name, reference_sd=sd))
    return ChapterResult({"exposure_effect": pd.concat(tables)}, {"comparators": list(published)})


def paper_network(comparison: Comparison, network: Scores | None) -> ChapterResult:
    """The paper's ratios, and the gap, under the paper's own kind of clock."""
    if network is None:
        return ChapterResult(needs={"network_gap": "It needs the age network."})
    own = comparison.scored_by(network)
    tables = ratio_tables(own, paper_groupings(own.frame))
    tables["exposure_effect"] = pd.concat([_gaps(own), tables["exposure_effect"]])
    return ChapterResult({name: table.assign(clock="network") for name, table in tables.items()})


def _gaps(own: Comparison) -> pd.DataFrame:
    return gap_table(own.frame, own.adjust, own.design, [POOLED, ["age_band"]], ["gap_years"])
