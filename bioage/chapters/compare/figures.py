"""The figures of the comparison of cohorts."""

import textwrap
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bioage.chapters.compare.text import MEASURES, QUANTITY, quantity
from bioage.documents.figures.plots import forest, forest_height
from bioage.documents.figures.registry import Drawing
from bioage.documents.figures.theme import BLACK, legend_above, panels
from bioage.documents.labels import Labels


def drawings(
    tables: Mapping[str, pd.DataFrame], labels: Labels
) -> dict[str, tuple[Drawing, dict[str, Any]]]:
    found: dict[str, tuple[Drawing, dict[str, Any]]] = {
        "accuracy": (_accuracy, {"accuracy": tables["accuracy"], "labels": labels})
    }
    if "estimates" in tables:
        for analysis, rows in tables["estimates"].groupby("analysis"):
            found[str(analysis)] = _forests, {"estimates": rows, "labels": labels}
    return found


def _accuracy(accuracy: pd.DataFrame, labels: Labels) -> Figure:
    height = forest_height(accuracy["cohort"].nunique(), series=2)
    drawn, both = panels(2, height=height, sharey=True)
    names = Labels(labels.names | {name: name for name in accuracy["cohort"]})
    for axes, measure in zip(both, ("mae", "r"), strict=True):
        ends = (f"{measure}_low", f"{measure}_high")
        forest(
            axes, accuracy, "cohort", names, hue="split", estimate=measure, interval=ends, null=None
        )
    both[0].set_xlabel("Mean absolute error (years)")
    both[1].set_xlabel("Correlation with age")
    legend_above(drawn)
    return drawn


def _forests(estimates: pd.DataFrame, labels: Labels) -> Figure:
    groups = [rows for _, rows in estimates.groupby(QUANTITY, sort=False)]
    height = forest_height(max(map(len, groups))) - 0.1
    drawn, every = panels(len(groups), columns=3 if len(groups) > 4 else 2, height=height)
    for axes, rows in zip(every, groups, strict=True):
        _forest(axes, rows.sort_values("pooled_from", na_position="first", kind="stable"))
        title = quantity(rows.iloc[0], labels, brief=True)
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
    axes.set_xlabel(MEASURES[measure])
