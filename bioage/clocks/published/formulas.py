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

# Each term's log hazard ratio, and its mean in UK Biobank. The source is the authors' repository,
# bortzjd/bloodmarker_BA_estimation.
_BORTZ_TERMS = {
    "age": (-0.025669127, 56.0487752),
    "albumin": (-0.011331946, 45.1238763),
    "alp": (0.00164946, 82.6847975),
    "bun": (-0.029554872, 5.3547152),
    "total_cholesterol": (-0.0805656, 5.6177437),
    "creatinine": (-0.01095746, 71.565605),
    "cystatin_c": (1.859556436, 0.900946),
    "hba1c": (0.018116675, 35.4785711),
    "crp": (0.079109916, 0.3003624),
    "ggt": (0.265550311, 3.3795613),
    "rbc": (-0.204442153, 4.4994648),
    "mcv": (0.017165356, 91.9251099),
    "rdw": (0.202009895, 13.4342296),
    "monocytes": (0.36937314, 0.4746987),
    "neutrophils": (0.06679092, 4.1849454),
    "lymphocyte_pct": (-0.0108158, 28.5817604),
    "mscv": (0.006736204, 83.6363269),
    "alt": (-0.312442261, 3.077868),
    "shbg": (0.292323186, 3.8202787),
    "vitamin_d": (-0.265467867, 3.6052878),
    "hls_reticulocyte_pct": (0.169234165, 0.3988152),
    "glucose": (0.032171478, 4.9563054),
    "pdw": (0.071527711, 16.4543576),
    "mch": (0.02746487, 31.8396206),
    "plateletcrit": (-1.329561046, 0.2385396),
    "apoa1": (-0.185139395, 1.5238771),
}
_BORTZ_YEARS = 10  # For a unit of log hazard.
_BORTZ_WEIGHTS = {name: weight for name, (weight, _) in _BORTZ_TERMS.items()}
_BORTZ = WeightedSum(
    # The published sum is the gap to age, so age itself is added to it.
    _BORTZ_WEIGHTS | {"age": _BORTZ_WEIGHTS["age"] + 1 / _BORTZ_YEARS},
    constant=-sum(weight * mean for weight, mean in _BORTZ_TERMS.values()),
    transforms=dict.fromkeys(["crp", "ggt", "alt", "shbg", "vitamin_d"], log),
    scale=_BORTZ_YEARS,
)
BORTZ = Clock(
    name="bortz",
    label="Bortz Blood Age",
    markers=_BORTZ.markers,
    score=_BORTZ,
    trained_on="death",
    population="UK Biobank",
    citation="bortz2023",
    stand_ins=GLUCOSE_STAND_IN,
    ages=(37, 73),
)
