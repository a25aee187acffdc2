"""The shapes of the mediation chapter's tables."""

from bioage.tables.shape import ESTIMATE_COLUMNS, Contrast, ResultTable

RISK, PREVALENCE, MEAN = "risk_difference", "prevalence_difference", "mean_difference"
DOUBLING, SD = "unit", "sd"
TO_ACCELERATION, TO_OUTCOME = "exposure_to_acceleration", "acceleration_to_outcome"

MEDIATION = ResultTable(
    "mediation",
    keys=["exposure", "clock", "outcome", "term", "effect"],
    counts=["n", "n_people", "events"],
    parts={"events": "n_people"},
    statistics=[*ESTIMATE_COLUMNS, "horizon", "sd"],
    shares=["reference"],
    text=["measure", "note"],
    groups=[Contrast("term", named_in="exposure")],
    about=["exposure", "outcome"],
)
PATHS = ResultTable(
    "mediation_paths",
    keys=["exposure", "clock", "outcome", "term", "path"],
    counts=["n", "n_people", "events"],
    parts={"events": "n_people"},
    statistics=[*ESTIMATE_COLUMNS, "p_interaction"],
    text=["measure", "note"],
    groups=[Contrast("term", named_in="exposure")],
    about=["exposure", "outcome"],
)
