"""Simulated deaths, their causes, an incident disease, and follow-up that starts early."""

from typing import Any

import numpy as np
import pandas as pd

from bioage.cohort.simulated_course import Course
from bioage.cohort.simulated_markers import Columns
from bioage.cohort.simulated_scenario import YEARS_BETWEEN_VISITS, Scenario

HAZARD_AT_50, LOG_HAZARD_PER_YEAR = 0.004, 0.085
STROKE_AT_50, STROKE_PER_YEAR = 0.006, 0.06
YEARS_OF_EARLIER_STROKES = 10
CARDIOVASCULAR_SHARE, INJURY_HAZARD = 0.4, 0.004
_SHORTEST = 0.01  # Years. Rounding must not leave anyone without follow-up.


def draw_endpoints(
    scenario: Scenario,
    biological_age: np.ndarray,
    course: Course,
    visit: np.ndarray,
    person: np.ndarray,
    for_deaths: np.random.Generator,
    for_the_rest: np.random.Generator,
) -> Columns:
    """Return follow-up, timed from each visit. Nobody dies before the last planned visit.

    `biological_age` has all that will be added to it by that visit, besides the calendar's years.
    """
    count, since_first = person[-1] + 1, YEARS_BETWEEN_VISITS * visit
    until_last = YEARS_BETWEEN_VISITS * (scenario.visits - 1) - since_first
    luck = for_deaths.exponential(size=count)[person]
    death = _gompertz(luck, biological_age + until_last, HAZARD_AT_50, LOG_HAZARD_PER_YEAR)
    study_end = for_deaths.uniform(8, 16, count)[person]
    injury, stroke_luck = for_the_rest.exponential(size=(2, count))[:, person]
    kind, wait = for_the_rest.random((2, count))[:, person]

    cause = np.where(kind < CARDIOVASCULAR_SHARE, "cardiovascular", "other")
    if scenario.causes:
        cause = np.where(injury / INJURY_HAZARD < death, "injury", cause)
        death = np.minimum(death, injury / INJURY_HAZARD)
    died = death < study_end
    followed = until_last + np.minimum(death, study_end).clip(min=_SHORTEST)

    entry, columns = np.zeros(len(person)), {}
    if scenario.late_entry:
        wait = np.where(course.first_habit == "current", (1 + wait) / 2, wait)
        entry = columns["entry_years"] = (scenario.late_entry * wait).round(2) + since_first
    columns |= {"followup_years": (entry + followed).round(2), "died": died.astype(int)}
    if scenario.causes:
        columns["cause"] = pd.Series(cause).where(died).to_numpy()
    if scenario.incident_disease:
        head_start = since_first + YEARS_OF_EARLIER_STROKES
        stroke = _gompertz(stroke_luck, biological_age - head_start, STROKE_AT_50, STROKE_PER_YEAR)
        stroke -= head_start
        columns["stroke_before"] = (stroke <= 0).astype(int)
        columns["stroke"] = ((stroke > 0) & (stroke < followed)).astype(int)
        ended = np.where(columns["stroke"], stroke.clip(min=_SHORTEST), followed)
        columns["stroke_years"] = (entry + ended).round(2)
    return columns


def endpoint_settings(scenario: Scenario) -> dict[str, Any] | list[dict[str, Any]]:
    """Return the study file's `survival`."""
    timing = {"unit": "years", **({"entry": "entry_years"} if scenario.late_entry else {})}
    death = {"time": "followup_years", "event": "died"} | timing
    others: list[dict[str, Any]] = []
    if scenario.causes:
        others += [
            death | {"label": label, "event": "cause", "causes": [cause]}
            for cause, label in {
                "cardiovascular": "cardiovascular death",
                "injury": "death from injury",
            }.items()
        ]
    if scenario.incident_disease:
        columns = {"time": "stroke_years", "event": "stroke", "prevalent": "stroke_before"}
        others.append({"label": "stroke", **columns, "competing": "died"} | timing)
    return [{"label": "death"} | death, *others] if others else death


def _gompertz(luck: np.ndarray, age: np.ndarray, at_50: float, per_year: float) -> np.ndarray:
    """Years from this age to the event, given a standard exponential draw."""
    return np.log1p(per_year * luck / (at_50 * np.exp(per_year * (age - 50)))) / per_year
