"""Which visit is each person's baseline, and which occasion each later visit belongs to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioage.cohort.model import Cohort
from bioage.cohort.timeline import timeline_of
from bioage.reading.visits import label_ranks, visits_as_given

FEWEST_IN_WINDOW = 20
# Visits are on a schedule if it has at most this many more names than anyone has visits.
_SPARE_NAMES = 2
_MOST_TIES = 0.02  # The share of later visits that may be at the same age as an earlier one.
_USUAL_MONTHS = np.array([0.25, 0.5, 1, 2, 3, 6, 12, 24, 36, 48, 60, 120])


@dataclass(frozen=True)
class VisitSchedule:
    """Each series has the cohort's rows.

    years: since entry or the first visit, and missing where nothing dates the visit.
    is_baseline: the visit at which a trial began. It is false for all of a person's rows if that
        visit is missing, so that a treated visit never stands in for it.
    occasion: the scheduled visit or window after baseline, as ordered categories. A person has at
        most one visit in each.
    has_windows: whether visits came at irregular times, and were grouped by the nearest round one.
    """

    years: pd.Series
    is_baseline: pd.Series
    occasion: pd.Series
    has_windows: bool

    @classmethod
    def of(cls, cohort: Cohort) -> "VisitSchedule":
        """Return the schedule that the cohort's visits followed."""
        people = cohort.people
        years, names = timeline_of(people).years, visits_as_given(people).astype(str)
        is_named = names.nunique() <= people["visit"].max() + _SPARE_NAMES
        if "visit_years" in people and not (is_named and "visit_label" in people):
            if cohort.arm is None:  # Only a trial has a start that its visits must count from.
                years = years - years.groupby(people["id"]).transform("min")
            return _in_windows(people, years)
        return _by_name(people, years, names if is_named else people["visit"].astype(str))


def has_known_order(people: pd.DataFrame) -> bool:
    """Return whether times, names or ages tell which of a person's visits came first."""
    if "visit_years" in people:
        return True
    if "visit_label" in people and label_ranks(list(people["visit_label"].dropna().unique())):
        return True
    ties = people.duplicated(["id", "age"]).sum()
    return bool(ties <= _MOST_TIES * people["id"].duplicated().sum())


def _by_name(people: pd.DataFrame, years: pd.Series, names: pd.Series) -> VisitSchedule:
    typical = people.filter(["visit_years", "visit"]).groupby(names.rename(None)).mean()
    typical = typical.sort_values(sorted(typical, reverse=True))
    order = list(typical.index)
    before_entry = typical.index[typical["visit_years"] <= 0] if "visit_years" in typical else []
    ranks = label_ranks(order)
    called_baseline = [name for name in order if ranks.get(name, 1) <= 0]
    baseline = [order[0], *before_entry, *called_baseline][-1]
    # Of two visits under one name, the later is nearer to the start of treatment or to its end.
    latest = people["visit"].eq(people["visit"].groupby([people["id"], names]).transform("max"))
    later = order[order.index(baseline) + 1 :]
    occasion = names.where(latest & names.isin(later)).astype(pd.CategoricalDtype(later, True))
    return VisitSchedule(years, latest & names.eq(baseline), occasion, has_windows=False)


def _in_windows(people: pd.DataFrame, years: pd.Series) -> VisitSchedule:
    ids, is_first = people["id"], people["visit"].eq(1)
    start = max(years[is_first].median(), 0)
    first_return = years[~is_first & (years > start)].groupby(ids).min().median() - start
    # A first visit a little after time zero is still the baseline.
    could_be = (years <= 0) | (is_first & (years <= start + first_return / 4))
    is_baseline = people["visit"].eq(people["visit"].where(could_be).groupby(ids).transform("max"))

    months = 12 * (years - start)[~could_be].dropna().sort_values()
    if months.empty:
        return VisitSchedule(
            years, is_baseline, pd.Series(index=people.index, dtype="category"), True
        )
    first = _round_months(12 * first_return)
    gaps = months.groupby(ids).diff()
    step = _round_months(gaps[gaps > 0].median()) if gaps.gt(0).any() else first
    multiples = np.arange(step, months.max() + step, step)
    targets = np.array([first, *multiples[multiples > first]])
    target = pd.Series(targets[np.digitize(months, (targets[1:] + targets[:-1]) / 2)], months.index)
    visits = pd.DataFrame({"id": ids[months.index], "target": target})
    nearest = visits.loc[(months - target).abs().sort_values(kind="stable").index].drop_duplicates()
    sizes = nearest["target"].value_counts().sort_index()
    kept = {
        each: _window_name(each)
        for each in sizes.index[sizes >= min(FEWEST_IN_WINDOW, sizes.max())]
    }
    occasion = nearest["target"].map(kept).reindex(people.index)
    return VisitSchedule(
        years, is_baseline, occasion.astype(pd.CategoricalDtype(list(kept.values()), True)), True
    )


def _round_months(months: float) -> float:
    return float(_USUAL_MONTHS[np.abs(np.log(_USUAL_MONTHS / months)).argmin()])


def _window_name(months: float) -> str:
    if months % 12 == 0:
        return f"year {months / 12:g}"
    return f"month {months:g}" if months % 1 == 0 else f"week {4 * months:g}"
