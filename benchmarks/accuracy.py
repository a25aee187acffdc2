"""Checks of the clocks on the NHANES benchmark table.

Usage: python benchmarks/accuracy.py SHARED [learners] [imputers] [shuffled] [percentiles]
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from harness import write_study
from sklearn.preprocessing import scale

from bioage.chapters.exposure.groups.analysis import leading_clock
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.crossfit import seeded_clone
from bioage.clocks.imputers import IMPUTERS
from bioage.cohort.model import Cohort
from bioage.pipeline import clocks_of, load_cohort


def cohort_of(shared: Path, panel: str) -> Cohort:
    with tempfile.TemporaryDirectory() as folder:
        return load_cohort(write_study(shared, panel, Path(folder)))


def age_clocks(clocks: ClockSet) -> dict[str, np.ndarray]:
    fits = {"stack": clocks.stack, "stk_ba": clocks.paper.stacks["gam"]} | clocks.paper.learners
    return {name: fit.predicted for name, fit in fits.items()}


def learners(shared: Path) -> None:
    clocks = clocks_of(cohort_of(shared, "blood"))
    errors = pd.DataFrame(age_clocks(clocks)).sub(clocks.age, axis=0).abs()
    print(errors.groupby(np.where(clocks.folds.test, "test", "cv")).mean().T.round(3))


def imputers(shared: Path) -> None:
    """On the rows and hidden values of `textbook.py imputation`, to compare with what it prints."""
    table = pd.read_parquet(shared / "data" / "benchmark.parquet")
    markers = [named.column for named in cohort_of(shared, "blood").study.markers]
    complete = scale(table[markers].assign(male=table["sex"].eq("male") * 1.0).dropna())
    hidden = np.random.default_rng(0).random(complete.shape) < 0.1
    cut = int(0.8 * len(complete))
    train, test = np.split(np.where(hidden, np.nan, complete), [cut])
    for name, imputer in IMPUTERS.items():
        filled = seeded_clone(imputer, 0).fit(train).transform(test)
        print(f"{name:20} MSE {np.mean((filled - complete[cut:])[hidden[cut:]] ** 2):.3f}")


def shuffled(shared: Path) -> None:
    """With ages shuffled between people, no clock should explain any of their variance."""
    cohort = cohort_of(shared, "wide")
    age = np.random.default_rng(0).permutation(cohort.people["age"])
    clocks = clocks_of(replace(cohort, people=cohort.people.assign(age=age)))
    reference = leading_clock(clocks, cohort.exposures[0]).predicted.to_numpy()
    predictions = age_clocks(clocks) | {"reference": reference}
    errors = pd.DataFrame(predictions).sub(age, axis=0) ** 2
    splits = np.where(clocks.folds.test, "test", "cv")
    variance = pd.Series(age).groupby(splits).var(ddof=0)
    print((1 - errors.groupby(splits).mean().div(variance, axis=0)).T.round(4))


def percentiles(shared: Path) -> None:
    clocks = clocks_of(cohort_of(shared, "blood"))
    people, stack = clocks.cohort.people, clocks.headline
    above = stack.curve.percentile(stack.acceleration, people["age"], people["sex"]) > 90
    test = people.assign(above=above)[clocks.folds.test]
    print(test.groupby(test["age"] // 10 * 10)["above"].agg(["size", "mean"]).round(3))


CHECKS = {check.__name__: check for check in (learners, imputers, shuffled, percentiles)}
if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("checks", nargs="*", help="Default: all four.")
    options = parser.parse_args()
    for chosen in options.checks or CHECKS:
        print(f"\n{chosen}", flush=True)
        CHECKS[chosen](options.shared)
