"""The imputers' errors in each scenario."""

import pandas as pd
from matplotlib.figure import Figure

from bioage.chapters.imputation.tables import IMPUTER_LABELS, SCENARIO_LABELS
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import panels
from bioage.documents.labels import Labels


@figure
def imputation_errors(imputation_accuracy: pd.DataFrame) -> Figure:
    """Each imputer's mean squared error and R², with a line for each scenario."""
    rows = imputation_accuracy.query("scenario != 'all'")
    labels = Labels(IMPUTER_LABELS | SCENARIO_LABELS)
    height = forest_height(rows["scenario"].nunique(), series=4)
    drawn, all_axes = panels(2, height=height, sharey=True)
    titles = {"mse": "Standardised MSE (lower is better)", "r2": "R² (higher is better)"}
    for axes, (name, title) in zip(all_axes, titles.items(), strict=True):
        ends = (f"{name}_low", f"{name}_high")
        forest(
            axes, rows, "scenario", labels, hue="imputer", estimate=name, interval=ends, null=None
        )
        axes.set_xlabel(title)
    entries = all_axes[0].get_legend_handles_labels()
    drawn.legend(*entries, loc="outside upper center", ncols=len(IMPUTER_LABELS))
    return drawn
