"""The shapes of the chapter's tables, and what their keys are called."""

from bioage.tables.shape import ResultTable, with_bounds

IMPUTER_LABELS = {
    "mean": "Mean",
    "knn": "KNN",
    "mice": "MICE",
    "autoencoder": "Autoencoder",
    "regression": "Round-robin regression",
}
SCENARIO_LABELS = {
    "random_5": "5% at random",
    "random_10": "10% at random",
    "random_20": "20% at random",
    "random_30": "30% at random",
    "observed": "Each marker's observed rate",
    "high_values": "High values more likely",
    "all": "Average of the scenarios",
}

TABLES = [
    ResultTable(
        "imputation_accuracy",
        keys=["scenario", "imputer"],
        counts=["n"],
        statistics=[*with_bounds("mse", "excess", "r2", "binary_error"), "values", "binary_values"],
    ),
    ResultTable(
        "imputation_neighbours", keys=["scenario"], statistics=["k", "k_lowest", "k_highest"]
    ),
    ResultTable("imputation_time", keys=["scenario", "imputer"], statistics=["seconds"]),
]
