"""Fits the parameters in nhanes3.json: `python -m bioage.clocks.published.fit_nhanes3 TABLE`.

TABLE is a Parquet copy of the `NHANES3` data in R's BioAge package, in US units, with the columns
`age`, `sex`, `pregnant`, `bmi` and the twelve markers under their catalogue names.
"""

import json
import sys
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from bioage.clocks.published.models import Dysregulation, KlemeraDoubal
from bioage.clocks.published.nhanes3 import (
    DYSREGULATION,
    KDM,
    KDM8,
    PARAMETERS,
    TWELVE_MARKERS,
    on_bioage_scale,
)
from bioage.clocks.published.within_cohort import is_young_and_lean
from bioage.reading.catalogue import catalogue

CREDIT = (
    "Fitted by fit_nhanes3.py to NHANES III (National Center for Health Statistics, 1988-1994), "
    "as prepared in the R package BioAge and by its recipes (Kwon and Belsky, GeroScience 2021)."
)
KDM_AGES = (30, 75)
_US_UNITS = {"albumin": "g/dL", "hba1c": "%"} | dict.fromkeys(
    ["crp", "total_cholesterol", "creatinine", "bun", "uric_acid"], "mg/dL"
)
# The reference group has every marker within these, in US units: women's range, then men's.
_HEALTHY = {
    "albumin": ((3.5, 5), (3.5, 5)),
    "alp": ((37, 98), (45, 115)),
    "bun": ((6, 21), (8, 24)),
    "creatinine": ((0.6, 1.1), (0.8, 1.3)),
    "uric_acid": ((2.7, 6.3), (3.7, 8)),
    "mcv": ((78, 101), (82, 102)),
    "hba1c": ((4, 5.6), (4, 5.6)),
    "lymphocyte_pct": ((20, 40), (20, 40)),
    "wbc": ((4.5, 11), (4.5, 11)),
}
_HEALTHY_BELOW = {"crp": 2, "sbp": 120, "total_cholesterol": 200}


def fit_parameters(table: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Return each clock's parameters for each sex, as plain lists and numbers."""
    fitted: dict[str, dict[str, Any]] = {clock.name: {} for clock in (KDM, KDM8, DYSREGULATION)}
    for sex in ("female", "male"):
        recorded = table[table["sex"].eq(sex) & table["pregnant"].eq(0)]
        people = _in_catalogue_units(recorded)
        middle_aged = people[people["age"].between(*KDM_AGES)]
        for clock in (KDM, KDM8):
            inputs = on_bioage_scale(middle_aged, (*clock.markers, "age"))
            fitted[clock.name][sex] = _plain(KlemeraDoubal.fit(inputs, fill_as_bioage=True))
        in_reference = is_young_and_lean(people, people["age"]) & _is_healthy(recorded, sex)
        distance = Dysregulation.fit(
            on_bioage_scale(people, TWELVE_MARKERS), in_reference.to_numpy()
        )
        fitted[DYSREGULATION.name][sex] = _plain(distance)
    return fitted


def _in_catalogue_units(table: pd.DataFrame) -> pd.DataFrame:
    units = {name: catalogue().markers[name].other_units[unit] for name, unit in _US_UNITS.items()}
    return table.assign(**{n: table[n] * unit.factor + unit.offset for n, unit in units.items()})


def _is_healthy(table: pd.DataFrame, sex: str) -> np.ndarray:
    within = [table[name].between(*ranges[sex == "male"]) for name, ranges in _HEALTHY.items()]
    below = [table[name] < limit for name, limit in _HEALTHY_BELOW.items()]
    return np.asarray(np.all([*within, *below], axis=0))


def _plain(model: KlemeraDoubal | Dysregulation) -> dict[str, Any]:
    return {name: np.asarray(part).tolist() for name, part in asdict(model).items()}


if __name__ == "__main__":
    content = {"credit": CREDIT, "clocks": fit_parameters(pd.read_parquet(sys.argv[1]))}
    PARAMETERS.write_text(json.dumps(content) + "\n", encoding="utf-8")
