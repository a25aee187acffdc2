"""The machine learning of Mamoshina et al.: a ranking of markers, marker sets and networks."""

from bioage.tables.shape import ESTIMATE_COLUMNS, Levels, ResultTable

ANALYSES = ("ranking", "networks", "classifier")
NETWORK_LABELS = {
    "age": "Age network",
    "age_with_exposure": "Age network given the exposure",
    "classifier": "Exposure classifier",
}

# In these tables, `exposure` holds a level of the first exposure.
_LEVEL = Levels("exposure")
_IN_TRAINING = ["exposure", "split"]

TABLES = [
    ResultTable(
        "network_accuracy",
        keys=["network", "marker_set", "exposure", "split", "measure"],
        counts=["n"],
        shares=["estimate", "ci_low", "ci_high"],  # Some measures are shares of n.
        text=["note"],
        groups=[_LEVEL, Levels("split")],
    ),
    ResultTable(
        "marker_ranking",
        keys=["marker"],
        incidental_counts=["n"],
        statistics=["rank", "importance", "forests", *ESTIMATE_COLUMNS],
        text=["marker_set"],
        about=["marker"],
        restricted_by=_IN_TRAINING,
    ),
    ResultTable(
        "marker_sets",
        keys=["marker_set"],
        incidental_counts=["n", "n_before"],
        parts={"n_before": "n"},
        statistics=["core_markers", "markers"],
        restricted_by=["exposure"],
    ),
    ResultTable(
        "marker_reconstruction",
        keys=["marker_set", "marker"],
        counts=["n"],
        statistics=ESTIMATE_COLUMNS,
        about=["marker"],
        restricted_by=_IN_TRAINING,
    ),
    ResultTable(
        "network_density",
        keys=["clock", "width", "exposure", "age_bin", "predicted_bin"],
        counts=["n"],
        groups=[_LEVEL],
        totals=[("age_bin", "predicted_bin")],
    ),
    ResultTable(
        "age_confusion",
        keys=["exposure", "true_band", "predicted_bin"],
        counts=["n"],
        shares=["share"],
        groups=[_LEVEL, Levels("true_band", of="age_band")],
        totals=["predicted_bin"],
    ),
    ResultTable(
        "exposure_confusion",
        keys=["age_band", "exposure", "predicted_bin"],
        counts=["n"],
        shares=["share"],
        groups=[_LEVEL, Levels("age_band")],
        totals=["predicted_bin"],
    ),
    ResultTable(
        "classifier_calibration",
        keys=["group"],
        counts=["n", "cases"],
        parts={"cases": "n"},
        statistics=["predicted"],
        shares=["share", "low", "high"],
        totals=["group"],
        restricted_by=["exposure"],
    ),
    ResultTable(
        "network_importance",
        keys=["network", "input"],
        counts=["n"],
        statistics=ESTIMATE_COLUMNS,
        restricted_by=_IN_TRAINING,
    ),
    ResultTable(
        "network_dependence",
        keys=["network", "input"],
        counts=["n"],
        statistics=[*ESTIMATE_COLUMNS, "mean_at_0", "mean_at_1"],
        restricted_by=_IN_TRAINING,
    ),
    ResultTable(
        "network_search",
        keys=["network", "hidden", "dropout", "optimiser", "decay"],
        counts=["n"],
        statistics=ESTIMATE_COLUMNS,
        restricted_by=_IN_TRAINING,
    ),
]
