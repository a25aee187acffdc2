"""The figures of one person's page."""

import pandas as pd
from matplotlib.figure import Figure

from bioage.documents import formats
from bioage.documents.figures.theme import BLACK, BLUE, GREY, VERMILION, panels

MOST_BARS = 12


def bars(parts: pd.Series, axis_label: str, digits: int) -> Figure | None:
    """Return a bar for each entry, to the right if it adds and to the left if it takes off."""
    if parts.empty:
        return None
    figure, (axes,) = panels(height=0.7 + 0.22 * len(parts))
    drawn = axes.barh(
        range(len(parts)), parts, 0.65, color=[VERMILION if part > 0 else BLUE for part in parts]
    )
    axes.bar_label(drawn, [formats.number(part, digits, signed=True) for part in parts], padding=3)
    axes.axvline(0, color=BLACK, linewidth=0.6)
    reach = 1.25 * parts.abs().max() or 1
    axes.set(xlim=(-reach, reach), ylim=(len(parts) - 0.4, -0.6), xlabel=axis_label)
    axes.set_yticks(range(len(parts)), parts.index)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return figure


def largest_parts(parts: pd.Series) -> pd.Series:
    """Return the largest parts from highest to lowest, and then the sum of any others."""
    if len(parts) <= MOST_BARS + 1:
        return parts
    largest = parts.abs().rank(method="first", ascending=False) <= MOST_BARS
    others = pd.Series({f"{(~largest).sum()} other markers": parts[~largest].sum()})
    return pd.concat([parts[largest], others])


def course_over_visits(course: pd.DataFrame, axis_label: str, in_years: bool) -> Figure | None:
    """Return the score at each visit, against age if that rose between visits."""
    if course.empty:
        return None
    figure, (axes,) = panels(height=2.4)
    by_age = course["age"].diff().dropna().gt(0).all()
    place = course["age"] if by_age else pd.Series(range(len(course)))
    axes.plot(place, course["score"], "o-", color=VERMILION, label=axis_label)
    if in_years:
        axes.plot(place, course["age"], "--", color=GREY, label="Chronological age")
        axes.legend()
    if not by_age:
        axes.set_xticks(place, course["visit"], rotation=30 * (len(course) > 6))
    axes.set_xlabel("Chronological age (years)" if by_age else "Visit")
    axes.set_ylabel("Age (years)" if in_years else axis_label)
    return figure
