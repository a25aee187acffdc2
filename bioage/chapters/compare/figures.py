"""The figures of the comparison of cohorts."""

import textwrap
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.chapters.compare.findings import quantity_label
from bioage.chapters.compare.tables import MEASURE_LABELS, QUANTITY, CohortComparison
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import Drawing
from bioage.documents.figures.theme import BLACK, legend_above, panels
from bioage.documents.labels import Labels


def comparison_drawings(comparison: CohortComparison) -> dict[str, Drawing]:
    """Return the figure of accuracy and a forest plot for each analysis, where they have rows."""
    tables, labels = comparison.tables, comparison.labels
    found: dict[str, Drawing] = {}
    if "accuracy" in tables:
        found["accuracy"] = partial(_accuracy, tables["accuracy"], labels)
    if "estimates" in tables:
        for analysis, rows in tables["estimates"].groupby("analysis"):
            found[str(analysis)] = partial(_forests, rows, labels)
    return found


def _accuracy(accuracy: pd.DataFrame, labels: Labels) -> Figure | None:
    height = forest_height(accuracy["cohort"].nunique(), series=2)
    drawn, both = panels(2, height=height, sharey=True)
    for axes, measure in zip(both, ("mae", "r"), strict=True):
        ends = (f"{measure}_low", f"{measure}_high")
        forest(
            axes,
            accuracy,
            "cohort",
            labels,
            row_label=str,
            hue="split",
            estimate=measure,
            interval=ends,
            null=None,
        )
    both[0].set_xlabel("Mean absolute error (years)")
    both[1].set_xlabel("Correlation with age")
    legend_above(drawn)
    return drawn


def _forests(estimates: pd.DataFrame, labels: Labels) -> Figure | None:
    groups = [rows for _, rows in estimates.groupby(QUANTITY, sort=False)]
    height = forest_height(max(map(len, groups))) - 0.1
    drawn, every = panels(len(groups), columns=3 if len(groups) > 4 else 2, height=height)
    for axes, rows in zip(every, groups, strict=True):
        _forest(axes, rows.sort_values("pooled_from", na_position="first", kind="stable"))
        title = quantity_label(rows.iloc[0], labels, brief=True)
        if estimates["clock"].nunique() > 1:
            title += f" ({labels.clock(rows['clock'].iloc[0])})"
        axes.set_title(textwrap.fill(title, 26 if len(groups) > 4 else 42))
    return drawn


def _forest(axes: Axes, rows: pd.DataFrame) -> None:
    pooled, measure = rows["cohort"].eq("all").to_numpy(), rows["measure"].iloc[0]
    is_whole = rows["cohorts"].eq((~pooled).sum())
    sources = ("Pooled: " + rows["pooled_from"].astype("str")).mask(is_whole, "Pooled")
    names = rows["cohort"].mask(pooled, sources)
    is_ratio = measure.endswith("_ratio")
    labels = Labels(dict(zip(map(str, range(len(rows))), names, strict=True)))
    shown = rows.assign(row=range(len(rows)))
    forest(axes, shown, "row", labels, null=float(is_ratio), log=is_ratio)
    axes.plot(shown["estimate"][pooled], shown["row"][pooled], "D", color=BLACK, markersize=6)
    axes.set_xlabel(MEASURE_LABELS[measure])
