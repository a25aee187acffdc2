"""The nested models, the splines, the subgroups and the mixture's weights."""

import textwrap
from typing import Any

import pandas as pd
import seaborn
from matplotlib.figure import Figure

from bioage.chapters.exposure.models.tables import GAP, NONLINEARITY, SD, TREND, UNIT
from bioage.documents import formats
from bioage.documents.figures.plots import forest, forest_height, log_x_axis
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import BLUE, GREY, colours, is_one_column, legend_above, panels
from bioage.documents.labels import Labels

MOST_SUBGROUP_PANELS = 2


@figure
def exposure_nested_models(
    exposure_models: pd.DataFrame, labels: Labels, facts: dict[str, Any]
) -> Figure | None:
    """Each exposure's levels or quartiles in every model, under its leading clock."""
    rows = _leading(exposure_models, facts)
    rows = rows[rows["measure"].eq(GAP) & ~rows["term"].isin([UNIT, SD, TREND, NONLINEARITY])]
    exposures = [
        part for _, part in rows.groupby("exposure", sort=False) if part["estimate"].count()
    ]
    if not exposures:
        return None
    lines = max(part["term"].nunique() for part in exposures)
    height = forest_height(lines, rows["model"].nunique()) + 0.3
    drawn, all_axes = panels(len(exposures), columns=2, height=height)
    for axes, part in zip(all_axes, exposures, strict=True):
        forest(axes, part, "term", labels, hue="model", row_label=str, hue_label="Model {}".format)
        axes.set(title=_title(part, labels), xlabel=_axis(part, facts))
    legend_above(drawn)
    return drawn


@figure
def exposure_splines(
    exposure_curves: pd.DataFrame, labels: Labels, facts: dict[str, Any]
) -> Figure | None:
    """Each amount's restricted cubic spline with its band, under its leading clock."""
    rows = _leading(exposure_curves, facts).dropna(subset="estimate")
    if rows.empty:
        return None
    drawn, all_axes = panels(rows["exposure"].nunique(), columns=2)
    for axes, (name, part) in zip(all_axes, rows.groupby("exposure", sort=False), strict=True):
        colour = colours(part["clock"])[part["clock"].iloc[0]]
        axes.fill_between(
            part["value"], part["ci_low"], part["ci_high"], color=colour, alpha=0.2, lw=0
        )
        seaborn.lineplot(part, x="value", y="estimate", color=colour, errorbar=None, ax=axes)
        axes.axhline(0, color=GREY, linewidth=0.7, linestyle="--")
        if facts["models"]["exposures"][name]["scale"] == "log2":
            log_x_axis(axes)
        unit, label = labels.variables[name].unit, labels.variable(name)
        title = textwrap.fill(labels.clock(part["clock"].iloc[0]), 42)
        axes.set(
            title=title, xlabel=f"{label} ({unit})" if unit else label, ylabel=_axis(part, facts)
        )
    return drawn


@figure
def exposure_subgroup_forest(
    exposure_subgroups: pd.DataFrame, labels: Labels, facts: dict[str, Any]
) -> Figure | None:
    """The first exposures' first term in each subgroup, with the p-values for interaction."""
    exposures = [
        part[part["term"] == part["term"].iloc[0]]
        for _, part in _leading(exposure_subgroups, facts).groupby("exposure", sort=False)
        if part["estimate"].count()
    ][:MOST_SUBGROUP_PANELS]
    if not exposures:
        return None
    height = forest_height(max(map(len, exposures))) + 0.4
    drawn, all_axes = panels(len(exposures), columns=1, height=height)
    for axes, part in zip(all_axes, exposures, strict=True):
        lines = part.reset_index(drop=True).reset_index(names="line")
        names = lines["subgroup"].map(labels.variable) + ": " + lines["level"]
        # One column has room for each variable's name only once, beside its test.
        names = lines["level"].map(formats.capital) if is_one_column() else names
        forest(axes, lines, "line", labels, row_label=names.get)
        for first in lines.drop_duplicates("subgroup").itertuples():
            p = formats.p_value(first.p_interaction, "p for interaction")
            if is_one_column():
                name = textwrap.fill(labels.variable(first.subgroup), 14)
                p = f"{name}:\ninteraction\n{formats.p_value(first.p_interaction, 'p')}"
            where = axes.get_yaxis_transform()
            axes.text(1.02, first.line - 0.2, p, transform=where, va="top", fontsize=7)
            if first.line:
                axes.axhline(first.line - 0.5, color=GREY, linewidth=0.4)
        axes.set(title=_title(part, labels), xlabel=_axis(part, facts))
    return drawn


@figure
def exposure_mixture_weights(
    exposure_mixture: pd.DataFrame, labels: Labels, facts: dict[str, Any]
) -> Figure | None:
    """Each component's share of the mixture's slopes of its sign, in the last model."""
    table = exposure_mixture
    is_last = table["model"].eq(table["model"].max())
    rows = table[is_last & table["clock"].eq(facts["models"]["mixture"]["leading"])]
    rows = rows.dropna(subset="weight").sort_values("weight", ascending=False)
    if rows.empty:
        return None
    drawn, (axes,) = panels(height=forest_height(len(rows)), width=4.5)
    seaborn.barplot(rows, x="weight", y="component", color=BLUE, errorbar=None, ax=axes)
    axes.set_yticks(range(len(rows)), rows["component"].map(labels.variable))
    axes.axvline(0, color=GREY, linewidth=0.7)
    axes.set(xlabel="Weight (negative: lower acceleration)", ylabel="", xlim=(-1, 1))
    return drawn


def _leading(table: pd.DataFrame, facts: dict[str, Any]) -> pd.DataFrame:
    leading = {name: about["leading"] for name, about in facts["models"]["exposures"].items()}
    return table[table["clock"] == table["exposure"].map(leading)]


def _title(rows: pd.DataFrame, labels: Labels) -> str:
    first = rows.iloc[0]
    return textwrap.fill(
        f"{labels.variable(first['exposure'])}: {labels.clock(first['clock'])}", 42
    )


def _axis(rows: pd.DataFrame, facts: dict[str, Any]) -> str:
    first = rows.iloc[0]
    unit = facts["models"]["exposures"][first["exposure"]]["units"][first["clock"]]
    return f"Difference in age acceleration ({unit})"
