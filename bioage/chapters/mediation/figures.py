"""The mediation chapter's figure."""

import textwrap

import pandas as pd
from matplotlib.figure import Figure

from bioage.chapters.mediation import tables
from bioage.chapters.mediation.findings import EFFECTS, contrast_label, in_printed_units
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import panels
from bioage.documents.labels import Labels

MOST_PANELS = 8
_AXES = {
    tables.RISK: "Difference in {horizon:g}-year risk (percentage points)",
    tables.PREVALENCE: "Difference in prevalence (percentage points)",
    tables.MEAN: "Difference in the mean",
}


@figure
def mediated_effects(
    mediation: pd.DataFrame, mediation_paths: pd.DataFrame, labels: Labels
) -> Figure | None:
    """Return a panel of the three effects for each contrast and outcome, on the leading clock."""
    leading = mediation_paths[["exposure", "outcome", "clock"]].drop_duplicates()
    rows = in_printed_units(mediation.merge(leading)).dropna(subset="estimate")
    rows = rows[rows["effect"].isin(EFFECTS)]
    parts = [part for _, part in rows.groupby(["exposure", "outcome", "term"], sort=False)]
    if not (parts := parts[:MOST_PANELS]):
        return None
    drawn, all_axes = panels(len(parts), columns=2, height=forest_height(len(EFFECTS)) + 0.1)
    for axes, part in zip(all_axes, parts, strict=True):
        first = part.iloc[0]
        forest(axes, part, "effect", labels)
        contrast = contrast_label(labels, first["exposure"], first["term"])
        title = f"{contrast} → {labels.variable_inline(first['outcome'])}"
        axes.set_title(textwrap.fill(title, 42 if len(parts) > 1 else 90))
        axes.set_xlabel(_AXES[first["measure"]].format(horizon=first["horizon"]))
    return drawn
