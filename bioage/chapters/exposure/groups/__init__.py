"""A categorical exposure's levels, compared by age and sex after Mamoshina et al."""

from bioage.tables.shape import ESTIMATE_COLUMNS, Contrast, Levels, ResultTable, with_bounds

ANALYSES = (
    "groups",
    "ratios",
    "risk_groups",
    "markers",
    "comparators",
    "network_gap",
    "dose",
    "matching",
)

_PAIR = ["n", "n_exposed", "n_reference"]
_SUBGROUPS = ["sex", "age_band", "risk_group"]
_BY_SUBGROUP = [Levels("sex"), Levels("age_band")]
_LEVEL = Levels("level", named_in="exposure")
_CONTRAST = Contrast(
    "level",
    named_in="exposure",
    level_count="n_exposed",
    reference_count="n_reference",
    pair_count="n",
)
_PAIR_ONLY = Contrast("level", named_in="exposure", pair_count="n")

TABLES = [
    ResultTable(
        "exposure_effect",
        keys=["exposure", "clock", "level", "measure", "model", *_SUBGROUPS],
        counts=_PAIR,
        statistics=[*ESTIMATE_COLUMNS, "p_constant", "reference_sd", *with_bounds("paired")],
        text=["note", "unit"],
        groups=[_CONTRAST, *_BY_SUBGROUP],
        totals=["risk_group"],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_rank_tests",
        keys=["exposure", "clock", "level", *_SUBGROUPS],
        counts=_PAIR,
        statistics=ESTIMATE_COLUMNS,
        shares=["statistic"],  # With its effect size, it gives the product of the two counts.
        text=["note"],
        groups=[_CONTRAST, *_BY_SUBGROUP],
        totals=["risk_group"],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_ratios",
        keys=["exposure", "clock", "level", *_SUBGROUPS],
        counts=["n"],
        statistics=[*ESTIMATE_COLUMNS, "sd"],
        groups=[_LEVEL, *_BY_SUBGROUP],
        totals=["risk_group"],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_constant_shift",
        keys=["exposure", "level", "sex", "age_band"],
        counts=["n"],
        statistics=["estimate"],
        groups=[_LEVEL, *_BY_SUBGROUP],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_age_trend",
        keys=["exposure", "level", "model"],
        counts=["n"],
        statistics=[*ESTIMATE_COLUMNS, "p_any_shape"],
        text=["note"],
        groups=[_PAIR_ONLY],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_age_split",
        keys=["exposure", "level", "ages"],
        counts=["n"],
        statistics=ESTIMATE_COLUMNS,
        text=["note"],
        groups=[_PAIR_ONLY],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_accuracy",
        keys=["exposure", "split", "level", "measure"],
        counts=["n"],
        shares=["estimate", "ci_low", "ci_high"],  # Some measures are shares of n.
        text=["note"],
        groups=[_LEVEL, Levels("split")],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_markers",
        keys=["exposure", "level", "marker"],
        counts=["n"],
        statistics=[*ESTIMATE_COLUMNS, *with_bounds("share"), "r2"],
        text=["note"],
        groups=[_PAIR_ONLY],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_dose",
        keys=["exposure", "level", "dose"],
        counts=["n", "n_exposed"],
        statistics=[*ESTIMATE_COLUMNS, "p_dose", "q_dose", "p_curved"],
        groups=[Contrast("level", named_in="exposure", level_count="n_exposed", pair_count="n")],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_matched",
        keys=["exposure", "level", "model"],
        counts=_PAIR,
        statistics=ESTIMATE_COLUMNS,
        text=["note"],
        groups=[_CONTRAST],
        about=["exposure"],
    ),
    ResultTable(
        "exposure_balance",
        keys=["exposure", "level", "variable", "category", "stage"],
        counts=_PAIR,
        statistics=["estimate"],
        groups=[_CONTRAST],
        about=["exposure"],
    ),
]
