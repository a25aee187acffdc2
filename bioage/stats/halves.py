"""Two halves of a study that share no sampling unit, so that one can test what the other finds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bioage.stats.design import Design

UNIT = "unit of the half"


def halves(
    frame: pd.DataFrame, design: Design, clusters: pd.Series, seed: int
) -> list[tuple[pd.DataFrame, Design]]:
    """Return the rows and the design of each half. `clusters` names each row's family or person.

    Whole sampling units, or else whole clusters, are dealt out in turn within each stratum, so both
    halves stand for the same population. That may leave a half one unit in a stratum, so its
    errors ignore the strata, which if anything makes them larger.
    """
    frame = frame.dropna(subset=[name for name in (design.stratum, design.psu) if name])
    keys = pd.DataFrame(
        {
            "stratum": frame[design.stratum] if design.stratum else 0,
            "unit": frame[design.psu] if design.psu else clusters.loc[frame.index],
        }
    )
    # Units are numbered in sorted order, so the order of the rows plays no part.
    unit = keys.groupby(["stratum", "unit"], observed=True).ngroup().to_numpy()
    stratum_of_unit = np.zeros(unit.max() + 1)
    stratum_of_unit[unit] = keys.groupby("stratum", observed=True).ngroup()
    luck = np.random.default_rng(seed).random(len(stratum_of_unit))
    half_of_unit = np.lexsort([luck, stratum_of_unit]).argsort() % 2
    found = []
    for half in (0, 1):
        rows = frame.assign(**{UNIT: unit})[half_of_unit[unit] == half]
        unstratified = replace(design, stratum=None, psu=UNIT, sampling_units=rows[[UNIT]])
        found.append((rows, unstratified if design.is_survey else design))
    return found
