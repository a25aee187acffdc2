"""Error rates and coverage of the change chapter, over many simulated studies.

Usage: python benchmarks/change_calibration.py [--studies N] [CASE ...]

One large cohort is simulated and scored for each case, and then dealt into separate studies.
Exits with 1 if a true null is rejected in over 6.5% of them, or if coverage is outside 93% to 97%.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bioage.chapters.change import pace, trial
from bioage.chapters.change.paired import Paired
from bioage.chapters.change.schedule import VisitSchedule
from bioage.clocks.scores import Scores
from bioage.cohort.simulate import simulate
from bioage.pipeline import clocks_of, load_cohort
from bioage.study.settings import Study

MOST_REJECTED, COVERAGE = 0.065, (0.93, 0.97)


def between_arms(paired: Paired) -> pd.Series:
    """Return a trial's main estimate."""
    assert paired.cohort.arm
    return trial.arm_differences(paired, paired.cohort.arm).iloc[0]


def smokers_pace(paired: Paired) -> pd.Series:
    """Return the difference in pace between current and never smokers."""
    return pace.pace_by_exposure(paired, paired.cohort.exposures[0]).iloc[0]


def mean_pace(paired: Paired) -> pd.Series:
    """Return everyone's yearly change in acceleration."""
    return pace.pace(paired).iloc[0]


@dataclass(frozen=True)
class Case:
    """`options` are the simulator's. The clock is PanelAge, unless they have `measured_sd`.

    has_own_curve: whether each study fits its own curve against age. A comparison of groups adjusts
        for age and sex anyway, so its studies share the large cohort's, which is much quicker.
    """

    people: int
    estimate: Callable[[Paired], pd.Series]
    truth: float
    options: dict[str, Any]
    has_own_curve: bool = False


_LONG = {"visits": 4, "pace_sd": 0.3, "drop_out": 0.1, "measured_sd": 2}
_DROPPED = {"visits": 2, "dropped_marker": "rdw", "moved_marker": "rdw", "moved_sd": 2}
CASES = {
    "null-trial": Case(40, between_arms, 0, {"visits": 2, "trial_years": 0}),
    "two-years": Case(40, between_arms, 2, {"visits": 2, "trial_years": 2, "measured_sd": 2}),
    "two-years-long-trial": Case(40, between_arms, 2, _LONG | {"trial_years": 2}),
    "differ-at-baseline": Case(150, smokers_pace, 0, {"visits": 2, "measured_sd": 2}),
    "faster-smokers": Case(100, smokers_pace, 0.5, _LONG | {"smoking_pace": 0.5}),
    "dropped-marker-smokers": Case(100, smokers_pace, 0, _DROPPED),
    "dropped-marker-everyone": Case(40, mean_pace, 0, _DROPPED, has_own_curve=True),
}


def studies(case: Case, count: int, seed: int) -> Iterator[Paired]:
    """Yield separate studies of `case.people`, with equal arms if they are trials."""
    simulation = simulate(count * case.people * case.options["visits"], seed, **case.options)
    plain: dict[str, Any] = {
        key: [] for key in ("clocks", "covariates", "diseases", "groups", "survival")
    }
    settings = Study.model_validate({"clock": "panelage"} | simulation.settings | plain)
    clocks = clocks_of(load_cohort(settings, simulation.table), jobs=1)
    cohort, scores = clocks.cohort, clocks.headline
    people = cohort.people.drop_duplicates("id").set_index("id").sample(frac=1, random_state=seed)
    arms = people["arm"] if cohort.arm else np.zeros(len(people))
    number = cohort.people["id"].map(people.groupby(arms).cumcount() % count)
    whole = Paired.of(cohort, scores, VisitSchedule.of(cohort))
    baselines, laters = (frame.groupby(number) for frame in (whole.baseline, whole.later))
    for name, rows in cohort.people.groupby(number):
        if case.has_own_curve:
            study = cohort.take(rows.index.to_numpy())
            its_scores = Scores.of(scores.clock, scores.predicted[rows.index], study.people)
            yield Paired.of(study, its_scores, VisitSchedule.of(study))
        else:
            baseline, later = baselines.get_group(name), laters.get_group(name)
            yield replace(
                whole, cohort=replace(cohort, people=rows), baseline=baseline, later=later
            )


def main() -> int:
    """Print each case's rate, and return 1 if any misses its target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("cases", nargs="*", choices=CASES)
    arguments, missed = parser.parse_args(), False
    for name in arguments.cases or CASES:
        case = CASES[name]
        with threadpool_limits(1):
            drawn = studies(case, arguments.studies, seed=list(CASES).index(name))
            found = pd.DataFrame(map(case.estimate, drawn))
        known = found.dropna(subset="ci_low")
        covered = (known["ci_low"].le(case.truth) & known["ci_high"].ge(case.truth)).mean()
        is_met = (
            COVERAGE[0] <= covered <= COVERAGE[1] if case.truth else 1 - covered <= MOST_REJECTED
        )
        rate = f"covered {covered:.1%}" if case.truth else f"rejected {1 - covered:.1%}"
        print(
            f"{name}: {rate}; mean {known['estimate'].mean():.3f} for {case.truth:g}; "
            f"{len(known)} of {len(found)} estimated{'' if is_met else '  MISSED'}",
            flush=True,
        )
        missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
