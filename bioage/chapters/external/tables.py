"""The shapes of the chapter's tables. docs/methods/external.md says what they hold."""

from dataclasses import replace

from bioage.chapters.cohort.tables import TABLES as COHORT_TABLES
from bioage.chapters.health.tables import ASSOCIATIONS
from bioage.chapters.mortality.tables import HAZARD_RATIOS
from bioage.tables.shape import ESTIMATE_COLUMNS, Contrast, ResultTable, with_bounds

HOME, EXTERNAL = "home", "external"  # The values of `cohort`.
COHORT_LABELS = {HOME: "Development", EXTERNAL: "External"}
_OF_A_COHORT = {shape.name: shape for shape in COHORT_TABLES}
_ERRORS = with_bounds("mae", "rmse", "r2", "r", "bias", "slope", "within_5", "within_10", "offset")


def _in_both(shape: ResultTable, name: str) -> ResultTable:
    return replace(shape, name=name, keys=["cohort", *shape.keys], about=["cohort", *shape.about])


TABLES = [
    replace(_OF_A_COHORT["participant_flow"], name="external_flow"),
    replace(_OF_A_COHORT["data_notes"], name="external_notes"),
    ResultTable(
        "external_accuracy",
        keys=["cohort"],
        counts=["n"],
        statistics=_ERRORS,
        text=["clock", "note"],
        about=["cohort"],
    ),
    ResultTable(
        "external_clocks",
        keys=["cohort", "clock"],
        counts=["n"],
        incidental_counts=["n_followed", "events", "n_limited"],
        parts={"events": "n_followed"},
        statistics=[*_ERRORS, *with_bounds("hr_per_sd", "c_age_sex", "c_index", "c_gain")],
        text=["endpoint", "unit", "predicts_age", "note"],
        about=["cohort"],
    ),
    ResultTable(
        "external_calibration",
        keys=["cohort", "group"],
        counts=["n"],
        statistics=["estimate", "ci_low", "ci_high", "predicted"],
        totals=["group"],
        about=["cohort"],
    ),
    ResultTable(
        "external_shifts",
        keys=["marker"],
        counts=["n"],
        statistics=[*ESTIMATE_COLUMNS, "difference", "sd"],
        text=["note"],
        about=["marker"],
    ),
    _in_both(ASSOCIATIONS, "external_associations"),
    ResultTable(
        "external_gaps",
        keys=["cohort", "exposure", "clock", "level", "measure", "model"],
        counts=["n", "n_exposed", "n_reference"],
        statistics=ESTIMATE_COLUMNS,
        text=["unit", "note"],
        groups=[
            Contrast(
                "level",
                named_in="exposure",
                level_count="n_exposed",
                reference_count="n_reference",
                pair_count="n",
            )
        ],
        about=["cohort", "exposure"],
    ),
    _in_both(HAZARD_RATIOS, "external_hazards"),
]
