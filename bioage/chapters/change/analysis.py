"""Change between visits on every clock, and the difference between a trial's arms."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.change import FEWEST_RETURNING, attendance, drop_out, pace, trial
from bioage.chapters.change.landmark import landmark_ratios
from bioage.chapters.change.paired import Paired
from bioage.chapters.change.schedule import FEWEST_IN_WINDOW, VisitSchedule, has_known_order
from bioage.chapters.change.tables import TABLES
from bioage.chapters.change.trial_size import DIFFERENCE, trial_size
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.ingredients import exposure_ingredients
from bioage.cohort.frames import nested_models
from bioage.cohort.model import Cohort
from bioage.cohort.timeline import timeline_of
from bioage.documents.templates import message
from bioage.stats.mixed import FEWEST_REPEATING
from bioage.stats.power import POWER
from bioage.stats.ranks import q_values
from bioage.stats.tidy import SIGNIFICANCE

LEAST_SHARE_FOLLOWED = 0.8
_TABLE_OF = {
    "trial": "trial",
    "markers": "trial_markers",
    "exposure_changes": "exposure_changes",
    "landmark": "landmark",
    "drop_out": "drop_out",
}
type Parts = Iterator[tuple[str, pd.DataFrame]]


def analyse(cohort: Cohort, clocks: ClockSet) -> ChapterResult:
    """Return every clock's changes, with the headline's first."""
    if not has_known_order(cohort.people):
        return ChapterResult(needs={"change": message("change", "unordered")})
    schedule = VisitSchedule.of(cohort)
    headline = Paired.of(cohort, clocks.headline, schedule)
    if len(headline.second_visits) < FEWEST_RETURNING:
        need = message("change", "too_few_compared", fewest=FEWEST_RETURNING)
        return ChapterResult(needs={"change": need})
    is_timed = _is_timed(headline)
    whole_body = {each.name: each for each in [*clocks.leading, *clocks.beside]}

    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for scores in [*whole_body.values(), *clocks.systems]:
        paired = headline if scores is clocks.headline else Paired.of(cohort, scores, schedule)
        if len(paired.second_visits) < FEWEST_RETURNING:
            continue
        found = list(_on_any_clock(paired, is_timed, paired is headline))
        if scores.name in whole_body:
            found += _associations(paired, clocks, schedule, is_timed)
        if paired is headline:
            found += _on_the_headline(paired)
        for name, table in found:
            if len(table):
                parts[name].append(table if "clock" in table else table.assign(clock=scores.name))

    result = ChapterResult(_declared(parts), _facts(headline, clocks, schedule))
    result.skipped = [name for name, table in _TABLE_OF.items() if table not in parts]
    if not is_timed:
        result.needs["pace"] = message("change", "untimed")
    if not (is_timed and result.tables["change"]["exposure"].ne("").any()):
        result.skipped.append("exposures")
    if cohort.arm and "trial" not in parts:
        result.needs["trial"] = message("change", "no_follow_up")
    result.cautions = _cautions(headline)
    return result


def _is_timed(paired: Paired) -> bool:
    """Whether the times between visits are known, and long beside their rounding."""
    span = paired.later.groupby("id")["elapsed"].max().median()
    return bool(span > timeline_of(paired.cohort.people).precision)


def _on_any_clock(paired: Paired, is_timed: bool, is_headline: bool) -> Parts:
    about_everyone = {"exposure": "", "model": ""}
    yield "change", pace.reliability(paired).assign(**about_everyone)
    if is_timed:
        yield "change", pace.pace(paired, is_headline).assign(**about_everyone)
    if arm := paired.cohort.arm:
        yield "trial", trial.arm_differences(paired, arm)
    yield "trial_size", trial_size(paired)


def _associations(
    paired: Paired, clocks: ClockSet, schedule: VisitSchedule, is_timed: bool
) -> Parts:
    cohort = paired.cohort
    for exposure in cohort.exposures:
        # An exposure that is one of the clock's inputs would regress to the mean with it.
        markers = exposure_ingredients(exposure, list(cohort.measured))
        scores = clocks.without(paired.scores, markers, exposure.name)
        if scores is None:
            continue
        apart = paired if scores is paired.scores else Paired.of(cohort, scores, schedule)
        if is_timed:
            yield "change", pace.pace_by_exposure(apart, exposure).assign(clock=scores.name)
        yield "exposure_changes", pace.exposure_changes(apart, exposure).assign(clock=scores.name)
    for endpoint in cohort.endpoints:
        yield "landmark", landmark_ratios(paired, endpoint)


def _on_the_headline(paired: Paired) -> Parts:
    yield "change_by_visit", attendance.change_by_visit(paired)
    yield "drop_out", drop_out.drop_out_odds(paired)
    if (arm := paired.cohort.arm) and len(trial.followed_visits(paired, arm)):
        yield "trial_flow", attendance.trial_flow(paired, arm)
        yield "trial_unlimited", trial.unlimited_differences(paired, arm)
        if paired.scores.clock.score is not None:
            yield "trial_markers", trial.difference_by_marker(paired, arm)


def _declared(parts: dict[str, list[pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    """Each table's declared columns, with q-values among its tests."""
    tables = {}
    for shape in (shape for shape in TABLES if shape.name in parts):
        table = pd.concat(parts[shape.name], ignore_index=True)
        if "q" in shape.statistics:
            family = table.filter(["model", "given"]).sum(axis=1)
            table["q"] = table["p"].groupby(family).transform(q_values)
        tables[shape.name] = table.filter(shape.columns)
    return tables


def _facts(headline: Paired, clocks: ClockSet, schedule: VisitSchedule) -> dict[str, Any]:
    cohort, on_death = headline.cohort, clocks.trained_on_death
    every_clock = [*clocks.reported, *clocks.systems]
    return {
        "headline": clocks.headline.name,
        "on_death": on_death.name if on_death and on_death is not clocks.headline else None,
        "systems": [each.name for each in clocks.systems],
        "in_sds": [each.name for each in every_clock if not each.clock.in_years],
        "has_windows": schedule.has_windows,
        "fewest_in_window": FEWEST_IN_WINDOW,
        "curve": headline.curve.shape,
        "fewest_for_slopes": FEWEST_REPEATING,
        "usual_visits": drop_out.usual_visits(headline),
        "covariates": list(nested_models(cohort, "exposure")[-1].names),
        "landmark_covariates": list(nested_models(cohort, "mortality")[-1].names),
        "power": POWER,
        "alpha": SIGNIFICANCE,
        "difference": DIFFERENCE,
    }


def _cautions(headline: Paired) -> list[str]:
    cohort = headline.cohort
    if cohort.arm is None or cohort.randomised is None:
        return []
    analysed = trial.followed_visits(headline, cohort.arm)["id"].nunique()
    if analysed < LEAST_SHARE_FOLLOWED * len(cohort.randomised):
        return [message("change", "many_not_analysed")]
    return []
