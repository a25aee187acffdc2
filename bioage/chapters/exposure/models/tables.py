"""The shapes of the exposure models' tables. `n` counts visits, and `n_people` participants."""

from bioage.tables.shape import ESTIMATE_COLUMNS, Contrast, Levels, ResultTable

ANALYSES = ["models", "imputed", "subgroups", "joint", "mixture"]
GAP, ODDS = "gap_years", "odds_ratio"
UNIT, SD, TREND, NONLINEARITY = "unit", "sd", "trend", "nonlinearity"

_TERM = Contrast("term", named_in="exposure", level_count="n_level")
_COUNTS = ["n", "n_people", "n_level"]
_INTERACTION = ["p_interaction", "q_interaction"]

TABLES = [
    ResultTable(
        "exposure_models",
        keys=["exposure", "clock", "model", "term", "measure"],
        counts=_COUNTS,
        statistics=ESTIMATE_COLUMNS,
        text=["unit", "role", "note"],
        groups=[_TERM],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_samples",
        keys=["exposure"],
        counts=["n", "n_people"],
        incidental_counts=["n_lacking_covariates"],
        statistics=["effective_size", "sd", "median", "pile", "knots"],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_groups",
        keys=["exposure", "level"],
        counts=["n_people"],
        statistics=["above", "up_to"],
        groups=[Levels("level", named_in="exposure")],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_curves",
        keys=["exposure", "clock", "value"],
        counts=["n", "n_people"],
        statistics=["estimate", "ci_low", "ci_high", "se"],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_imputed",
        keys=["exposure", "clock", "model", "term"],
        counts=_COUNTS,
        statistics=ESTIMATE_COLUMNS,
        text=["note"],
        groups=[_TERM],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_subgroups",
        keys=["exposure", "clock", "subgroup", "level", "term"],
        counts=_COUNTS,
        statistics=[*ESTIMATE_COLUMNS, *_INTERACTION],
        text=["note"],
        groups=[Levels("level", named_in="subgroup"), _TERM],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_joint",
        keys=["exposure", "other", "clock", "level", "other_level"],
        counts=["n_people"],
        statistics=[*ESTIMATE_COLUMNS, "cut", "other_cut"],
        text=["is_reference", "note"],
        groups=[Levels("level", named_in="exposure"), Levels("other_level", named_in="other")],
        about=["exposure", "other"],
    ),
    ResultTable(
        "exposure_interactions",
        keys=["exposure", "other", "clock", "term", "other_term"],
        counts=["n", "n_people"],
        statistics=[*ESTIMATE_COLUMNS, *_INTERACTION],
        text=["note"],
        groups=[Contrast("term", named_in="exposure"), Contrast("other_term", named_in="other")],
        about=["exposure", "other"],
    ),
    ResultTable(
        "exposure_mixture",
        keys=["clock", "model", "term", "component"],
        counts=["n", "n_people"],
        statistics=[*ESTIMATE_COLUMNS, "weight"],
        text=["note"],
        about=["term"],
    ),
    ResultTable(
        "exposure_sensitivity",
        keys=["exposure", "clock", "analysis", "term"],
        counts=_COUNTS,
        incidental_counts=["n_limited"],
        statistics=[*ESTIMATE_COLUMNS, "e_value", "e_value_interval"],
        text=["unit", "note"],
        groups=[_TERM],
        about=["exposure"],
    ),
]
