"""The exposures' own hazard ratios, alone and jointly with acceleration."""

import numpy as np
import pandas as pd

from bioage.chapters.mortality.followed import Acceleration, Followed
from bioage.chapters.mortality.hazards import labelled
from bioage.chapters.mortality.tables import WITH_ACCELERATION
from bioage.cohort.exposure import Exposure
from bioage.stats.coding import AmountCoding
from bioage.stats.describe import weighted_quantiles
from bioage.stats.fit import Fit
from bioage.stats.terms import Interaction

HALVES = ["up to the median", "above the median"]
SIDES = ["not accelerated", "accelerated"]
_NUMBERS = ["estimate", "ci_low", "ci_high", "se", "p", "n", "events", "note"]


def exposure_tables(
    followed: Followed, exposure: Exposure, acceleration: Acceleration
) -> dict[str, pd.DataFrame]:
    """Return the exposure's rows of both tables. `followed` is `Followed.of` this exposure."""
    common = acceleration.added_to(followed).complete().having([exposure.term])
    if common.rows.empty:
        return {}
    tables = {
        "exposure_hazards": _nested_ratios(common, exposure, acceleration),
        "joint_hazards": _joint_ratios(common, exposure),
    }
    for table in tables.values():
        table.insert(0, "exposure", exposure.name)
    return {name: labelled(table, followed, acceleration) for name, table in tables.items()}


def _nested_ratios(
    common: Followed, exposure: Exposure, acceleration: Acceleration
) -> pd.DataFrame:
    """Under each nested model, and then under the last with acceleration in it."""
    last, sd = common.last_model, np.nan
    if exposure.is_continuous:
        sample = common.design.sample(common.rows, [exposure.term, exposure.column])
        coding = AmountCoding.of(sample, exposure.term, exposure.column)
        common, sd = common.assign(quartile=coding.quartiles(common.rows)), coding.sd

    def rows_of(fit: Fit, model: str, further: list[str]) -> list[dict]:
        if not exposure.is_continuous:
            return _levels(fit, exposure.term)
        sizes = {"unit": 1.0, "sd": sd}
        rows = [_scaled(fit, exposure.term, size) | {"term": name} for name, size in sizes.items()]
        rows = [row | {"sd": sd} for row in rows]
        return rows + _levels(common.cox("quartile", model, further), "quartile")

    rows = [
        row | {"model": model}
        for model in common.models
        for row in rows_of(common.cox(exposure.term, model), model, [])
    ]
    both = common.cox([exposure.term, "acceleration"], last)
    of_clock = _scaled(both, "acceleration", acceleration.sd) | {"sd": acceleration.sd}
    together = [*rows_of(both, last, ["acceleration"]), of_clock | {"term": "acceleration"}]
    rows += [row | {"model": WITH_ACCELERATION} for row in together]
    return pd.DataFrame(rows).reindex(columns=["model", "term", *_NUMBERS, "sd"])


def _joint_ratios(common: Followed, exposure: Exposure) -> pd.DataFrame:
    """Each combination of exposure and acceleration, against the unexposed without it."""
    rows, last = common.rows, common.last_model
    level = rows[exposure.column]
    if exposure.is_continuous:
        sample = common.design.sample(rows, [exposure.column])
        (median,) = weighted_quantiles(sample.values(exposure.column), sample.weights, [0.5])
        level = pd.cut(level, [-np.inf, median, np.inf], labels=HALVES)
    cells = [(name, side) for name in level.cat.categories for side in SIDES]
    codes = 2 * level.cat.codes.astype(int) + rows["acceleration"].gt(0)
    cell = pd.Categorical.from_codes(codes, pd.Index([str(n) for n in range(len(cells))]))
    table = common.assign(cell=cell).cox("cell", last).table()[_NUMBERS]

    # The test keeps both as they were measured, since halving them would lose power.
    product = Interaction("acceleration", exposure.term)
    fit = common.cox(["acceleration", product], last, further=[exposure.term])
    keys = pd.DataFrame(cells[1:], columns=["level", "acceleration"])
    return keys.join(table).assign(p_interaction=fit.joint_test(product)["p"].item())


def _scaled(fit: Fit, term: str, size: float) -> dict:
    return fit.contrast(fit.weights_for(term, [size])[0]) | fit.extras


def _levels(fit: Fit, term: str) -> list[dict]:
    table = fit.table()
    return [
        row | {"term": row["level"]} for row in table[table["term"].eq(term)].to_dict("records")
    ]
