"""Error rates and coverage of the exposure's tests, over many simulated cohorts.

Usage: python benchmarks/calibration.py [--clock ridge|stack] [--cohorts N] [SCENARIO ...]
"""

import argparse

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from bioage.chapters.exposure.groups.gaps import gap_table
from bioage.clocks.clock import log2_ratio
from bioage.clocks.clock_set import ClockSet, Scores
from bioage.clocks.crossfit import cross_fit
from bioage.clocks.runner import Runner
from bioage.clocks.stack_clock import REFERENCE_STACK
from bioage.cohort.eligibility import eligible
from bioage.cohort.frames import analysis_frame, covariates, design_of, first_visits
from bioage.cohort.model import Cohort
from bioage.cohort.simulate import simulate
from bioage.running.workers import Workers
from bioage.stats.ranks import mann_whitney
from bioage.study.settings import Study

PEOPLE = 2000
# In every scenario the exposed are younger than the reference group.
SCENARIOS = {
    "null": {"smoking_years": 0},
    "null-visits": {"smoking_years": 0, "visits": 3},
    "five-years": {"smoking_years": 5},
    "one-marker": {"smoking_years": 0, "moved_marker": "rdw"},
    "survivors": {"smoking_years": 5, "survivor_bias": 0.5},
}


def simulated(scenario: str, seed: int) -> Cohort:
    """Skips the reader, which would take half the time and has nothing to convert."""
    options = SCENARIOS[scenario]
    simulation = simulate(PEOPLE * options.get("visits", 1), seed, **options)
    table, study = simulation.table, Study(**simulation.settings | {"seed": seed, "groups": []})
    people = table[["age", "sex"]].assign(
        id=table["id"].astype(str),
        visit=table.get("visit", 1),
        exposure=table["smoking"].astype("category").cat.set_categories(["never", "current"]),
    )
    markers = list(study.units)
    return eligible(Cohort(study, people, table[markers], table[["family_history"]], markers, ""))


def never_smoked(clocks: ClockSet) -> pd.Series:
    return clocks.cohort.people["exposure"].eq("never")


def ridge_clock(clocks: ClockSet) -> Scores:
    learned = clocks.folds.learning_from(never_smoked(clocks))
    fits = cross_fit(
        clocks.runner,
        "",
        {"ridge": Ridge(10.0)},
        clocks.features,
        clocks.age,
        learned,
        prepare=clocks.preparation,
    )
    return clocks.scores_of(REFERENCE_STACK, fits["ridge"].predicted, learned.learnable)


def analyse(scenario: str, clock: str, seed: int) -> dict[str, float]:
    cohort = simulated(scenario, seed)
    clocks = ClockSet(cohort, Runner(Workers(1)), "quick" if clock == "ridge" else "standard")
    scores = (
        ridge_clock(clocks) if clock == "ridge" else clocks.reference_stack(never_smoked(clocks))
    )

    frame = analysis_frame(cohort).assign(
        predicted=scores.predicted,
        acceleration=scores.acceleration,
        ratio=log2_ratio(scores.predicted, cohort.people["age"]),
    )
    effects = gap_table(frame, covariates(cohort, "exposure"), design_of(cohort))
    adjusted = effects.query("model == 'adjusted'").set_index("measure")
    gap, shift = adjusted.loc["gap_years"], adjusted.loc["equivalent_years"]
    paper = mann_whitney(first_visits(frame), "ratio", "exposure", "current", "never")
    return {
        "paper_p": paper.loc[0, "p"],
        "gap": gap["estimate"],
        "gap_p": gap["p"],
        "shift": shift["estimate"],
        "shift_low": shift["ci_low"],
        "shift_high": shift["ci_high"],
    }


def calibrate(scenario: str, clock: str, cohorts: int, workers: Workers) -> dict[str, float]:
    """Coverage is of the planted years, among the cohorts that got an `equivalent_years`."""
    # A stride of the largest run, so that no two scenarios share a cohort.
    first = 10_000 * (1 + list(SCENARIOS).index(scenario))
    tasks = [(scenario, clock, first + number) for number in range(cohorts)]
    runs = pd.DataFrame(workers.map(analyse, tasks, scenario))
    truth, given = SCENARIOS[scenario]["smoking_years"], runs.dropna(subset="shift")
    return {
        "cohorts": cohorts,
        "paper_rejects": np.mean(runs["paper_p"] < 0.05),
        "gap_rejects": np.mean(runs["gap_p"] < 0.05),
        "mean_gap": runs["gap"].mean(),
        "shift_given": len(given) / cohorts,
        "mean_shift": given["shift"].mean(),
        "shift_covers": np.mean((given["shift_low"] <= truth) & (truth <= given["shift_high"])),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=list(SCENARIOS))
    parser.add_argument("--clock", choices=["ridge", "stack"], default="ridge")
    parser.add_argument("--cohorts", type=int, default=2000)
    chosen = parser.parse_args()
    for name in chosen.scenarios:
        found = calibrate(name, chosen.clock, chosen.cohorts, Workers())
        print(f"{name:12}", *(f"{key} {value:.4g} " for key, value in found.items()), flush=True)
