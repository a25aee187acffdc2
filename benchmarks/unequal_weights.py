"""How often a true null is rejected when survey weights are random and unequal.

Usage: python benchmarks/unequal_weights.py [--draws N]

Each cell has its own number of people and spread of log-normal weights. Rejections are counted
among the draws that were given an estimate. Exits with 1 if any cell with 200 such draws has over
7%, or if over 7% of any cell's draws reject.
"""

import argparse

import numpy as np
import pandas as pd

from bioage.running.workers import Workers
from bioage.stats.cox import fit_cox
from bioage.stats.design import Design
from bioage.stats.follow_up import FollowUp
from bioage.stats.regression import fit_regression
from bioage.stats.terms import Adjusters, Spline

MOST_REJECTED = 0.07
FEWEST_GIVEN = 200
# People, and the SD of the weights' logarithm.
CELLS = [(1000, 3.0), (1000, 2.3), (200, 1.2), (1000, 1.55), (200, 0.6), (1000, 1.0), (1000, 0.5)]
ADJUST: Adjusters = [Spline("age", by="sex"), "income"]
DESIGN = Design(weight="weight")


def null_cohort(people: int, spread: float, draw: int) -> pd.DataFrame:
    """Return a cohort in which age foretells the outcomes, and neither exposure does."""
    random = np.random.default_rng([people, round(100 * spread), draw])
    age = random.uniform(20, 80, people)
    lifetime = random.exponential(45 * np.exp((50 - age) / 40))
    return pd.DataFrame(
        {
            "age": age,
            "sex": pd.Categorical.from_codes(random.integers(0, 2, people), ["female", "male"]),
            "income": random.normal(size=people),
            "weight": random.lognormal(0, spread, people),
            "exposed": (random.random(people) < 0.25) * 1.0,
            "amount": random.normal(size=people),
            "years": random.normal(age / 10, 5),
            "time": np.minimum(lifetime, 10),
            "died": (lifetime < 10) * 1.0,
        }
    )


def p_values(people: int, spread: float, draw: int) -> list[dict[str, float | str]]:
    """Return one cohort's tests of both exposures, and of the two together, in each model."""
    rows, terms = null_cohort(people, spread, draw), ["exposed", "amount"]
    fits = {
        "linear": fit_regression(rows, "years", terms, ADJUST, DESIGN),
        "logistic": fit_regression(rows, "died", terms, ADJUST, DESIGN, "logistic"),
        "cox": fit_cox(rows, FollowUp("time", "died"), terms, ADJUST, DESIGN),
    }
    size = DESIGN.sample(rows, []).effective_size()
    return [
        {"model": model, "test": test, "p": p, "size": size}
        for model, fit in fits.items()
        for test, p in {
            "exposed": fit.contrast([1, 0])["p"],
            "amount": fit.contrast([0, 1])["p"],
            "joint": fit.joint_test().loc[0, "p"],
        }.items()
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--jobs", type=int)
    chosen, missed = parser.parse_args(), False
    for people, spread in CELLS:
        tasks = [(people, spread, draw) for draw in range(chosen.draws)]
        draws = Workers(chosen.jobs).map(p_values, tasks, "draws")
        tests = pd.DataFrame([row for draw in draws for row in draw])
        by_test = tests.assign(rejected=tests["p"] < 0.05).groupby(["model", "test"], sort=False)
        given, rejected = by_test["p"].count(), by_test["rejected"].sum()
        judged = given.where(given >= FEWEST_GIVEN, chosen.draws)
        missed |= bool((rejected / judged > MOST_REJECTED).any())
        print(f"\n{people} people, median effective size {tests['size'].median():.0f}")
        print((rejected.astype(str) + " of " + given.astype(str)).unstack(sort=False), flush=True)
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
