"""The shapes of the chapter's tables. docs/methods/mortality.md says what each column means."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from bioage.tables.shape import ESTIMATE_COLUMNS, Contrast, Levels, ResultTable, with_bounds

# The values of `model`, besides `model_2`, `model_3`, ... between the first and the last.
AGE_AND_SEX, ADJUSTED = "age_sex", "adjusted"
LATE, UNLIMITED, WITH_ACCELERATION = "late", "unlimited", "with_acceleration"
# The values of `sample`: all whom a model can use, or those whom every nested model can.
EVERYONE, COMMON = "everyone", "common"
# The values of `measure`.
HAZARD_RATIO, SUBDISTRIBUTION = "hazard_ratio", "subdistribution"
QUARTILES = ["Q1", "Q2", "Q3", "Q4"]
type Tables = dict[str, pd.DataFrame]


def _about_events(name: str, keys: list[str], **shape: Any) -> ResultTable:
    """A table that counts people and their events, so that neither can be had by subtraction."""
    events = ["events", *shape.pop("also_counted_as", [])]
    return ResultTable(
        name,
        keys=["endpoint", *keys],
        counts=["n", *events],
        parts=dict.fromkeys(events, "n") | shape.pop("parts", {}),
        text=["note"],
        about=["endpoint"],
        **shape,
    )


FOLLOW_UP = _about_events(
    "follow_up",
    [],
    incidental_counts=["competing_events", "n_prevalent"],
    parts={"competing_events": "n"},
    statistics=["median_years"],
    shares=["person_years", *with_bounds("rate")],
)
HAZARD_RATIOS = _about_events(
    "hazard_ratios",
    ["clock", "sample", "model", "measure", "per"],
    also_counted_as=["deaths"],
    incidental_counts=["n_limited"],
    statistics=[*ESTIMATE_COLUMNS, "sd"],
)
GAINS = _about_events(
    "mortality",
    ["clock", "sample", "split"],
    also_counted_as=["deaths"],
    statistics=[
        *("hr_per_sd", "ci_low", "ci_high", "p", "q", "c_gain_p", "c_gain_q"),
        *with_bounds("c_age_sex", "c_index", "c_gain", "c_gain_spline"),
    ],
    groups=[Levels("split")],
)
TABLES = [
    FOLLOW_UP,
    HAZARD_RATIOS,
    GAINS,
    _about_events(
        "quartile_rates",
        ["clock", "quartile"],
        shares=["person_years", *with_bounds("rate")],
        totals=["quartile"],
    ),
    _about_events(
        "hazard_subgroups",
        ["clock", "subgroup", "level"],
        statistics=[*ESTIMATE_COLUMNS, "p_interaction", "q_interaction"],
        groups=[Levels("level", named_in="subgroup")],
    ),
    _about_events(
        "exposure_hazards",
        ["exposure", "clock", "model", "term"],
        statistics=[*ESTIMATE_COLUMNS, "sd"],
        groups=[Contrast("term", named_in="exposure")],
    ),
    _about_events(
        "joint_hazards",
        ["exposure", "clock", "level", "acceleration"],
        statistics=[*ESTIMATE_COLUMNS, "p_interaction"],
        groups=[Contrast("level", named_in="exposure")],
    ),
    _about_events("clock_pairs", ["clock", "against", "shape"], statistics=ESTIMATE_COLUMNS),
    _about_events(
        "against_phenoage",
        ["clock", "shape"],
        also_counted_as=["deaths"],
        statistics=ESTIMATE_COLUMNS,
    ),
    _about_events(
        "time_dependent_auc",
        ["clock", "horizon"],
        statistics=[*with_bounds("auc_age_sex", "auc", "auc_gain"), "p", "q"],
    ),
    _about_events(
        "against_risk_factors",
        ["clock"],
        statistics=[*with_bounds("c_risk_factors", "c_clock", "c_difference", "c_gain"), "p", "q"],
    ),
    ResultTable(
        "proportional_hazards",
        keys=["endpoint", "clock", "sample"],
        counts=["n"],
        statistics=["statistic", "p", "q"],
        text=["note"],
        about=["endpoint"],
    ),
    ResultTable(
        "hazard_splines",
        keys=["endpoint", "clock", "acceleration"],
        statistics=["estimate", "ci_low", "ci_high"],
    ),
    ResultTable(
        "restricted_means",
        keys=["endpoint", "clock", "horizon", "quartile", "measure"],
        statistics=ESTIMATE_COLUMNS,
        text=["note"],
    ),
    ResultTable(
        "survival_curves",
        keys=["endpoint", "clock", "measure", "quartile", "time"],
        incidental_counts=["n", "n_at_risk", "deaths"],
        statistics=["estimate", "ci_low", "ci_high"],
        about=["endpoint"],
    ),
    ResultTable(
        "mortality_calibration",
        keys=["endpoint", "horizon", "group"],
        counts=["n", "deaths"],
        parts={"deaths": "n"},
        statistics=["estimate", "ci_low", "ci_high", "predicted"],
        text=["note"],
        totals=["group"],
        about=["endpoint"],
    ),
]


def model_labels(models: Iterable[str]) -> dict[str, str]:
    """Return what printed tables and figures call each model, given the nested ones in order."""
    numbered = {name: f"Model {number}" for number, name in enumerate(models, start=1)}
    last = list(numbered.values())[-1]
    return numbered | {
        LATE: f"{last}, without early events",
        UNLIMITED: f"{last}, not limited",
        WITH_ACCELERATION: f"{last}, with acceleration",
    }
