"""Published clocks that are a weighted sum of markers and age."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock
from bioage.clocks.published.scales import CREATININE_MG_DL, CRP_MG_DL, GLUCOSE_STAND_IN, log


@dataclass(frozen=True)
class WeightedSum:
    """A score of `offset + scale * (constant + sum(weight * value))`. Nothing is imputed.

    `transforms` take a marker from its catalogue unit to the scale that the authors used.
    """

    weights: Mapping[str, float]
    constant: float
    transforms: Mapping[str, Callable[[pd.Series], pd.Series]] = field(default_factory=dict)
    scale: float = 1.0
    offset: float = 0.0

    @property
    def markers(self) -> tuple[str, ...]:
        """Every term but age."""
        return tuple(name for name in self.weights if name != "age")

    def __call__(self, people: pd.DataFrame) -> pd.Series:
        terms = people[list(self.weights)].astype(float)
        for name, transform in self.transforms.items():
            terms[name] = transform(terms[name])
        return self.offset + self.scale * (self.constant + terms @ pd.Series(self.weights))


# Levine's Gompertz model and its inverse reduce to this line, which can't overflow.
_PHENOAGE = WeightedSum(
    {
        "albumin": -0.03359355,
        "creatinine": 0.009506491,
        "glucose": 0.1953192,
        "crp": 0.09536762,
        "lymphocyte_pct": -0.01199984,
        "mcv": 0.02676401,
        "rdw": 0.3306156,
        "alp": 0.001868778,
        "wbc": 0.05542406,
        "age": 0.08035356,
    },
    constant=-19.90667,
    transforms={"crp": lambda crp: log(crp / CRP_MG_DL)},
    scale=1 / 0.090165,
    offset=142.4653,
)
PHENOAGE = Clock(
    name="phenoage",
    label="PhenoAge",
    markers=_PHENOAGE.markers,
    score=_PHENOAGE,
    trained_on="death",
    population="NHANES III",
    citation="levine2018",
    stand_ins=GLUCOSE_STAND_IN,
    ages=(20, 84),
)

# The authors' table prints the signs of lymphocytes and GGT the other way round. In their own
# data those give a mean gap to age of 9.08 years, and these give 0.00.
_GOLD = WeightedSum(
    {
        "creatinine": 5.2691 / CREATININE_MG_DL,
        "glucose": 0.5797,
        "mcv": 0.3389,
        "rdw": 2.6445,
        "albumin": -4.7358 / 10,  # Published for g/dL.
        "alp": 0.0260,
        "lymphocyte_pct": -0.2032,
        "wbc": 0.4459,
        "ggt": 0.0608,
        "age": 1.0,
    },
    constant=-53.6287,
)
GOLD = Clock(
    name="gold",
    label="GOLD BioAge",
    markers=_GOLD.markers,
    score=_GOLD,
    trained_on="death",
    population="NHANES",
    citation="hao2025",
    stand_ins=GLUCOSE_STAND_IN,
)

_LIGHT = WeightedSum(
    {"creatinine": 8.3313 / CREATININE_MG_DL, "glucose": 0.827, "crp": 5.7305, "age": 1.0},
    constant=-13.5298,
    transforms={"crp": lambda crp: np.log1p(crp / CRP_MG_DL)},
)
LIGHT = Clock(
    name="light",
    label="Light BioAge",
    markers=_LIGHT.markers,
    score=_LIGHT,
    trained_on="death",
    population="NHANES",
    citation="hao2025",
    stand_ins=GLUCOSE_STAND_IN,
)
