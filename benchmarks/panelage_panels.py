"""PanelAge on subsets of its markers, in the benchmark table's test rows.

Usage: python benchmarks/panelage_panels.py SHARED

PanelAge's recipe is fitted to NHANES 2001-2018 without those rows. Exits with 1 on any miss.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from mortality_clock import benchmark_clocks, gains_in_test_rows
from panelage_holdout import adults, fitted, risk

from bioage.clocks.clock_set import ClockSet
from bioage.clocks.panelage.build import CYCLES, recipe, training_people
from bioage.clocks.panelage.clock import PANELAGE
from bioage.clocks.panelage.estimator import PanelEstimator
from bioage.clocks.panelage.markers import FULL_PANEL, SYSTEMS
from bioage.clocks.panelage.scoring import PanelScorer
from bioage.clocks.published.formulas import PHENOAGE
from bioage.stats.concordance import concordance

BLOOD_COUNT = [
    name
    for name in FULL_PANEL
    if name in SYSTEMS["blood"] + SYSTEMS["immune"] and name not in ("iron", "crp")
]
# Each panel's markers, and the least ratio of its gain in C to PhenoAge's.
PANELS = {
    "All 50 markers": (FULL_PANEL, 1.7),
    "PhenoAge's nine": (PHENOAGE.markers, 1.3),
    "Blood count": (BLOOD_COUNT, 1.0),
}
RANDOM_PANELS, MOST_LOST_IN_C, COVERAGE = 50, 0.002, (0.93, 0.97)
INFLAMED, LEAST_SHARE_OLDER = {"crp": 40, "wbc": 14}, 0.99


def gains_are_reached(clocks: ClockSet, scorer: PanelScorer) -> bool:
    """Print each panel's gain in C, and return whether all reach their targets."""
    people = PANELAGE.inputs(clocks.cohort)
    scores = {
        name: clocks.scores_of(PANELAGE, scorer(people[[*markers, "age", "sex"]]))
        for name, (markers, _) in PANELS.items()
    }
    gains = gains_in_test_rows(clocks, scores)
    print(gains.round(4).to_string())
    return all(gains.loc[name, "ratio"] >= target for name, (_, target) in PANELS.items())


def random_panels_hold(clocks: ClockSet, scorer: PanelScorer, learners: pd.DataFrame) -> bool:
    """Print how random panels compare with clocks refitted to them, and with the full panel."""
    cohort, rng = clocks.cohort, np.random.default_rng(1)
    test = cohort.people["split"].eq("test")
    people, follow_up = PANELAGE.inputs(cohort)[test], cohort.death.since_visit
    full, rows = scorer(people[[*FULL_PANEL, "age", "sex"]]), []
    for size in rng.integers(3, 41, RANDOM_PANELS):
        panel = rng.choice(FULL_PANEL, size, replace=False).tolist()
        refitted = fitted(PanelEstimator(), learners, panel)
        risks = cohort.people[test].assign(
            projected=risk(scorer, people, panel), refitted=risk(refitted, people, panel)
        )
        gain = concordance(risks, follow_up, "projected", baseline="refitted")["estimate"].iloc[-1]
        found = scorer.details(people[[*panel, "age", "sex"]]).dropna()
        held = full[found.index].between(found["ci_low"], found["ci_high"]).mean()
        rows.append({"markers": size, "C less refitted": gain, "coverage": held})
    panels = pd.DataFrame(rows)
    print(panels.agg(["mean", "min", "max"]).round(4).to_string())
    covers = panels["coverage"].between(*COVERAGE).all()
    return covers and panels["C less refitted"].mean() >= -MOST_LOST_IN_C


def inflammation_ages(clocks: ClockSet) -> bool:
    """Print what inflammation adds in healthy people, on the shipped clock and three panels."""
    cohort = clocks.cohort
    people = PANELAGE.inputs(cohort)
    undiagnosed = cohort.columns[[disease.column for disease in cohort.study.diseases]].eq(0)
    healthy = people[undiagnosed.all(axis=1) & people["crp"].lt(3) & people["wbc"].between(4, 10)]
    shares = []
    for markers in (FULL_PANEL, PHENOAGE.markers, ["crp", "wbc", "albumin"]):
        before = healthy[[*markers, "age", "sex"]].dropna(thresh=5)
        added = PANELAGE.score(before.assign(**INFLAMED)) - PANELAGE.score(before)
        shares.append(added.gt(0).mean())
        print(
            f"With {len(markers)} markers, {shares[-1]:.2%} of {len(added):,} healthy people are "
            f"older when inflamed, by a median of {added.median():.1f} years."
        )
    return min(shares) >= LEAST_SHARE_OLDER


def print_birthday_step(clocks: ClockSet) -> None:
    """Print how far the shipped clock's score moves when a birthday changes a person's fold."""
    people = PANELAGE.inputs(clocks.cohort)
    step = (PANELAGE.score(people) - PANELAGE.score(people.assign(age=people["age"] - 1e-6))).abs()
    print(f"A birthday moves it by {step.median():.2f} years, and {step.quantile(0.99):.2f} in 1%.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    shared = parser.parse_args().shared
    clocks = benchmark_clocks(shared)
    table = pd.read_parquet(shared / "data" / "benchmark.parquet", columns=["id", "split"])
    everyone = training_people(adults(shared, CYCLES))
    learners = everyone[~everyone["id"].isin(table.loc[table["split"].eq("test"), "id"])]
    print(f"Trained on {len(learners):,} of {len(everyone):,} people.")
    scorer = fitted(recipe(), learners)
    reached = [
        gains_are_reached(clocks, scorer),
        random_panels_hold(clocks, scorer, learners),
        inflammation_ages(clocks),
    ]
    print_birthday_step(clocks)
    raise SystemExit(0 if all(reached) else 1)


if __name__ == "__main__":
    main()
