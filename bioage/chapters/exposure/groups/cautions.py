"""What to be careful of when an exposure's levels are compared."""

import pandas as pd

from bioage.chapters.accuracy import WEAK_R2
from bioage.chapters.exposure.groups.comparison import LevelComparison
from bioage.documents.templates import message

NOTABLE_SHARE = 0.1


def cautions(comparison: LevelComparison, tables: dict[str, pd.DataFrame]) -> list[str]:
    """Messages on a weak clock, and on exposed people who have no peers."""
    frame, reference = comparison.frame, comparison.exposure.reference
    found: list[str] = []
    if "exposure_accuracy" in tables:
        r2 = tables["exposure_accuracy"].query("split == 'cv' and measure == 'r2'")
        if r2.loc[r2["level"].eq(reference), "estimate"].lt(WEAK_R2).any():
            found.append(message("exposure", "weak_clock"))
    is_reference = frame["exposure"] == reference
    span = frame["age"].where(is_reference).groupby(frame["sex"])
    covered = frame["age"].between(span.transform("min"), span.transform("max"))
    if (~covered)[~is_reference].groupby(frame["exposure"]).mean().max() > NOTABLE_SHARE:
        found.append(message("exposure", "no_peers", share=NOTABLE_SHARE))
    return found
