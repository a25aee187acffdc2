"""The shapes of the chapter's tables. docs/methods/change.md says what each column means."""

from bioage.tables.shape import ESTIMATE_COLUMNS, Contrast, Levels, ResultTable, with_bounds

# The terms of change.csv that are about everyone. An exposure's terms are its levels, or `unit`.
ICC, PACE, PACE_SD = "icc", "pace", "pace_sd"
YEARS_PER_YEAR, UNLIMITED_PACE = "years_per_year", "pace_unlimited"
# The stages of a trial's flow. Each visit after baseline is a row of the stage FOLLOW_UP.
RANDOMISED, BASELINE, FOLLOW_UP, ANALYSED = "randomised", "baseline", "follow_up", "analysed"
# The rows of trial_markers.csv that are not markers.
TOTAL, REMAINDER = "(total)", "(remainder)"

_ARMS = Contrast("arm", level_count="n_arm", reference_count="n_reference", pair_count="n")

TABLES = [
    ResultTable(
        "trial",
        keys=["clock", "arm", "visit"],
        counts=["n", "n_arm", "n_reference"],
        statistics=[*ESTIMATE_COLUMNS, "years"],
        text=["note"],
        groups=[_ARMS],
    ),
    ResultTable(
        "trial_flow",
        keys=["stage", "visit", "arm"],
        counts=["n"],
        incidental_counts=["died_before"],
        groups=[Levels("arm")],
    ),
    ResultTable(
        "trial_unlimited",
        keys=["clock", "arm"],
        incidental_counts=["n_limited"],
        statistics=ESTIMATE_COLUMNS,
        text=["note"],
        groups=[Contrast("arm")],
    ),
    ResultTable(
        "trial_markers",
        keys=["clock", "arm", "marker"],
        counts=["n"],
        statistics=ESTIMATE_COLUMNS,
        text=["note"],
        groups=[Contrast("arm")],
    ),
    ResultTable(
        "change_by_visit",
        keys=["clock", "visit", "arm"],
        counts=["n"],
        statistics=["years", "estimate", "ci_low", "ci_high"],
        groups=[Levels("arm")],
    ),
    ResultTable(
        "change",
        keys=["clock", "exposure", "model", "term"],
        counts=["n", "n_level"],
        incidental_counts=["n_limited"],
        statistics=[*ESTIMATE_COLUMNS, "years"],
        text=["note"],
        groups=[Contrast("term", named_in="exposure", level_count="n_level")],
    ),
    ResultTable(
        "exposure_changes",
        keys=["exposure", "clock", "before", "after"],
        counts=["n"],
        statistics=ESTIMATE_COLUMNS,
        text=["note"],
        groups=[Levels("before", named_in="exposure"), Contrast("after", named_in="exposure")],
    ),
    ResultTable(
        "landmark",
        keys=["endpoint", "clock", "given"],
        counts=["n", "events"],
        parts={"events": "n"},
        statistics=[*ESTIMATE_COLUMNS, "sd"],
        text=["note"],
        about=["endpoint"],
    ),
    ResultTable(
        "drop_out",
        keys=["variable", "term"],
        counts=["n", "n_left"],
        parts={"n_left": "n"},
        statistics=ESTIMATE_COLUMNS,
        text=["note"],
        groups=[Contrast("term", named_in="variable")],
    ),
    ResultTable(
        "trial_size",
        keys=["clock"],
        counts=["n"],
        statistics=["years", "sd", *with_bounds("per_arm")],
    ),
]
