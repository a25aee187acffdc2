"""The shapes of the chapter's tables."""

from bioage.chapters.accuracy import ACCURACY_COLUMNS
from bioage.tables.shape import ESTIMATE_COLUMNS, Levels, ResultTable, with_bounds

_SPLIT = Levels("split")
_CENTILES = ["lower_quartile", "median", "upper_quartile", "fifth_centile", "ninety_fifth_centile"]

TABLES = [
    ResultTable(
        "accuracy",
        keys=["clock", "split"],
        text=["note", "kind", "scored"],
        groups=[_SPLIT],
        **ACCURACY_COLUMNS,
    ),
    ResultTable(
        "accuracy_by_group",
        keys=["grouping", "level"],
        text=["note"],
        groups=[Levels("level", named_in="grouping")],
        **ACCURACY_COLUMNS,
    ),
    ResultTable(
        "selection_accuracy",
        keys=["markers", "split"],
        text=["note"],
        groups=[_SPLIT],
        **ACCURACY_COLUMNS,
    ),
    ResultTable(
        "error_differences",
        keys=["clock", "against", "split", "measure"],
        counts=["n"],
        statistics=[*ESTIMATE_COLUMNS, "relative"],
        groups=[_SPLIT],
    ),
    ResultTable(
        "age_calibration",
        keys=["group"],
        counts=["n"],
        statistics=[*ESTIMATE_COLUMNS, "predicted"],
        totals=["group"],
    ),
    ResultTable(
        "marker_selection",
        keys=["marker"],
        counts=["n"],
        statistics=["coefficient", *with_bounds("r"), "p", "q"],
        text=["kept"],
        restricted_by=["split"],
    ),
    ResultTable("lasso_path", keys=["marker", "penalty"], statistics=["coefficient"]),
    ResultTable("lasso_error", keys=["penalty"], statistics=["mse"], text=["chosen"]),
    ResultTable(
        "marker_correlations",
        keys=["marker", "other"],
        counts=["n"],
        statistics=[*with_bounds("r"), "p", "q"],
        about=["marker", "other"],
        restricted_by=["split"],
    ),
    ResultTable(
        "member_importance",
        keys=["clock", "member", "marker"],
        counts=["n"],
        statistics=ESTIMATE_COLUMNS,
        restricted_by=["split"],
    ),
    ResultTable(
        "age_density",
        keys=["clock", "width", "age_bin", "predicted_bin"],
        counts=["n"],
        totals=[("age_bin", "predicted_bin")],
    ),
    ResultTable(
        "age_histogram",
        keys=["clock", "width", "sex", "predicted_bin"],
        counts=["n"],
        groups=[Levels("sex")],
        totals=["predicted_bin"],
    ),
    ResultTable(
        "biological_age_by_sex",
        keys=["clock", "sex"],
        counts=["n"],
        statistics=[*ESTIMATE_COLUMNS, "sd", *_CENTILES, *with_bounds("r")],
        groups=[Levels("sex")],
    ),
    ResultTable(
        "sex_differences",
        keys=["clock", "model"],
        counts=["n"],
        statistics=ESTIMATE_COLUMNS,
        text=["note"],
        restricted_by=["sex"],
    ),
]
