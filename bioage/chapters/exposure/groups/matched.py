"""The gap between exposed people and reference people matched to them one to one."""

from dataclasses import replace

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure.groups.comparison import LevelComparison
from bioage.chapters.exposure.groups.gaps import COMPARED, gap_table
from bioage.cohort.frames import first_visits
from bioage.cohort.model import USER_PREFIX
from bioage.documents.templates import message
from bioage.stats.design import Design
from bioage.stats.matching import balance, match
from bioage.stats.ranks import q_values

AGE_WITHIN = 2.0
FEWEST_PAIRS = 10


def matched_gaps(comparison: LevelComparison, columns: list[str], seed: int) -> ChapterResult:
    """The gap in pairs matched on age, sex and these columns of the frame, and their balance."""
    names = {column: column.removeprefix(USER_PREFIX) for column in columns}
    people = first_visits(comparison.frame.dropna(subset="acceleration"))
    adjust = list(dict.fromkeys([*comparison.adjust, *names]))
    gaps, balances = [], []
    for level in comparison.exposure.exposed:
        exposure = people["exposure"].cat.set_categories([comparison.exposure.reference, level])
        both = people.assign(exposure=exposure)[exposure.notna()]
        pairs = match(both, COMPARED, level, list(names), seed, AGE_WITHIN)
        if pairs.nunique() < FEWEST_PAIRS:
            continue
        sample = both.assign(pair=pairs).dropna(subset="pair")
        gaps.append(gap_table(sample, adjust, _design(comparison.design), measures=["gap_years"]))
        differences = balance(both, COMPARED, level, pairs, list(names))
        balances.append(differences.rename(columns={"level": "category"}).assign(level=level))
    if not gaps:
        need = message("exposure", "too_few_pairs", fewest=FEWEST_PAIRS)
        return ChapterResult(needs={"matching": need})

    gap, balanced = pd.concat(gaps, ignore_index=True), pd.concat(balances, ignore_index=True)
    gap["q"] = gap.groupby("model")["p"].transform(q_values)
    balanced["variable"] = balanced["variable"].replace(names)
    # Without the groups' means, from which a rare category's count could be worked out.
    shown = ["level", "variable", "category", "stage", "estimate", "n", "n_exposed", "n_reference"]
    unused = ["measure", "sex", "age_band", "risk_group", "p_constant"]
    tables = {"exposure_matched": gap.drop(columns=unused), "exposure_balance": balanced[shown]}
    return ChapterResult(tables, {"matched_within_years": AGE_WITHIN})


def _design(design: Design) -> Design:
    """Unweighted, as weights would undo the balance. Sampling units, or else pairs, cluster."""
    return replace(design, weight=None) if design.psu else Design(cluster="pair")
