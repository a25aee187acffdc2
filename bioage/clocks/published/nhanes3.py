"""KDM and homeostatic dysregulation as the field uses them: fitted on NHANES III.

The recipes are those of R's BioAge package (Kwon and Belsky 2021). fit_nhanes3.py writes
nhanes3.json, which holds the parameters.
"""

import json
from dataclasses import dataclass
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock
from bioage.clocks.published.models import (
    LEAST_SHARE_MEASURED,
    Dysregulation,
    KlemeraDoubal,
    predict_by_sex,
)
from bioage.clocks.published.scales import CREATININE_MG_DL, CRP_MG_DL

PARAMETERS = Path(__file__).with_name("nhanes3.json")
EIGHT_MARKERS = ("albumin", "alp", "crp", "total_cholesterol", "creatinine", "hba1c", "sbp", "bun")
TWELVE_MARKERS = (*EIGHT_MARKERS, "uric_acid", "lymphocyte_pct", "mcv", "wbc")
_ADULTS = (20, 90)  # NHANES III records every older age as 90.


def on_bioage_scale(people: pd.DataFrame, columns: tuple[str, ...]) -> np.ndarray:
    """Return these columns, with CRP and creatinine as ln(1 + mg/dL)."""
    values = people.reindex(columns=list(columns)).astype(float)
    for name, mg_dl in {"crp": CRP_MG_DL, "creatinine": CREATININE_MG_DL}.items():
        values[name] = np.log1p(values[name] / mg_dl)
    return values.to_numpy()


@cache
def _parameters() -> dict[str, Any]:
    return dict(json.loads(PARAMETERS.read_text(encoding="utf-8"))["clocks"])


def _as_arrays(parts: dict[str, Any]) -> dict[str, Any]:
    return {name: np.array(part) for name, part in parts.items()}


@dataclass(frozen=True)
class _Stored:
    """Scores people with the stored model of their sex."""

    key: str
    model: type[KlemeraDoubal] | type[Dysregulation]
    columns: tuple[str, ...]

    def __call__(self, people: pd.DataFrame) -> np.ndarray:
        models = {
            sex == "male": self.model(**_as_arrays(parts))
            for sex, parts in _parameters()[self.key].items()
        }
        male = people["sex"].map({"female": 0.0, "male": 1.0}).to_numpy(float)
        return predict_by_sex(models, on_bioage_scale(people, self.columns), male)


def _kdm(name: str, label: str, markers: tuple[str, ...]) -> Clock:
    return Clock(
        name=name,
        label=label,
        markers=markers,
        score=_Stored(name, KlemeraDoubal, (*markers, "age")),
        takes_sex=True,
        trained_on="age",
        population="NHANES III",
        citation="kwon2021",
        fewest_markers=ceil(LEAST_SHARE_MEASURED * len(markers)),
        ages=_ADULTS,
    )


KDM = _kdm("kdm", "KDM", TWELVE_MARKERS)
KDM8 = _kdm("kdm8", "KDM (8 markers)", EIGHT_MARKERS)
DYSREGULATION = Clock(
    name="dysregulation",
    label="Homeostatic dysregulation",
    markers=TWELVE_MARKERS,
    score=_Stored("dysregulation", Dysregulation, TWELVE_MARKERS),
    unit="SD",
    takes_age=False,
    takes_sex=True,
    trained_on="health",
    population="NHANES III",
    citation="cohen2013",
    ages=_ADULTS,
    possible=(-np.inf, np.inf),
)
