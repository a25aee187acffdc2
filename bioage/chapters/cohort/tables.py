"""The shapes of the chapter's tables."""

from bioage.tables.shape import ESTIMATE_COLUMNS, Levels, ResultTable, with_bounds

# The columns of Table 1: the levels of the variable that `grouped_by` names.
_COLUMN = Levels("group", named_in="grouped_by")
_VARIABLE = ["section", "variable", "endpoint"]

TABLES = [
    ResultTable("cohort_size", keys=["unit", "split"], counts=["n"], groups=[Levels("split")]),
    ResultTable(
        "table_one",
        keys=[*_VARIABLE, "grouped_by", "group"],
        counts=["n"],
        statistics=[*with_bounds("mean", "median"), "sd", "lower_quartile", "upper_quartile"],
        groups=[_COLUMN],
        about=_VARIABLE,
    ),
    ResultTable(
        "table_one_levels",
        keys=[*_VARIABLE, "grouped_by", "group", "level"],
        counts=["n"],
        shares=with_bounds("percent"),
        groups=[
            _COLUMN,
            Levels("level", named_in="variable"),
            Levels("level", named_in="endpoint"),
        ],
        about=_VARIABLE,
    ),
    ResultTable(
        "age_distribution",
        keys=["grouped_by", "group", "sex", "age_band"],
        counts=["n"],
        groups=[_COLUMN, Levels("sex"), Levels("age_band")],
    ),
    # Small steps are merged beforehand, so that the running totals can always be given.
    ResultTable(
        "participant_flow",
        keys=["step"],
        incidental_counts=["excluded"],
        statistics=["remaining"],
        text=["reason"],
    ),
    ResultTable(
        "excluded_participants",
        keys=["group", "variable", "endpoint"],
        counts=["n", "cases"],
        parts={"cases": "n"},
        statistics=["mean", "sd"],
        shares=["percent"],
        about=["group", "variable", "endpoint"],
        restricted_by=["sex"],
    ),
    ResultTable(
        "missing_values",
        keys=_VARIABLE,
        counts=["n"],
        incidental_counts=["n_missing"],
        parts={"n_missing": "n"},
        shares=["percent"],
    ),
    ResultTable("data_notes", keys=["kind", "column", "detail"], incidental_counts=["values"]),
    ResultTable(
        "marker_jumps",
        keys=["grouping", "marker", "level"],
        counts=["n"],
        statistics=ESTIMATE_COLUMNS,
        text=["reference", "flagged"],
        groups=[Levels("level", named_in="grouping")],
        about=["marker"],
    ),
]
