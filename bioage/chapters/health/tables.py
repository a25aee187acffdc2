"""The shapes of the chapter's tables, and the keys of their rows."""

from bioage.tables.shape import ESTIMATE_COLUMNS, Levels, ResultTable, with_bounds

# Values of `model`. Between the second and the third come "model_2", "model_3" and so on.
CRUDE = "crude"  # No covariate at all, as in Yang et al.'s first model.
AGE_AND_SEX = "age_sex"  # Model 1.
ADJUSTED = "adjusted"  # The last of the nested models.
UNLIMITED = "unlimited"  # The same, with extreme accelerations left as they are.

BIOLOGICAL_AGE = "biological_age"  # The `term` of a regression on biological age.
COUNT = "disease_count"
BODY_SHAPES = {"absi": "ABSI", "whtr": "WHtR"}
AMONG = "_among_"  # Joins the headline's name to that of the clock whose people it is limited to.
STK_BA, XGB_BA1, XGB_BA2 = YANG_CLOCKS = ("stk_ba", "xgb_ba1", "xgb_ba2")

ASSOCIATIONS = ResultTable(
    "associations",
    keys=["clock", "outcome", "term", "model", "measure", "per"],
    counts=["n", "cases"],
    parts={"cases": "n"},
    statistics=[*ESTIMATE_COLUMNS, "coefficient", "z", "dispersion", "sd"],
    text=["sd_of", "kind", "whole_clock", "clock_unit", "circular", "in_sample", "note"],
    about=["outcome"],
)
TABLES = [
    ASSOCIATIONS,
    ResultTable(
        "health_groups",
        keys=["outcome", "level"],
        counts=["n", "n_people"],
        statistics=["mean", "mean_age", "mean_biological_age"],
        totals=["level"],
        about=["outcome"],
    ),
    ResultTable("health_limited", keys=["clock"], incidental_counts=["n_people"]),
    ResultTable(
        "overfitting_errors",
        keys=["clock", "split"],
        counts=["n"],
        statistics=with_bounds("mae", "rmse", "r2", "r", "bias", "slope", "within_5", "within_10"),
        text=["note"],
        groups=[Levels("split")],
    ),
    ResultTable(
        "overfitting_change",
        keys=["clock", "outcome", "term"],
        counts=["n"],
        statistics=ESTIMATE_COLUMNS,
        text=["note"],
        about=["outcome"],
    ),
]
