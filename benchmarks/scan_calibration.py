"""How often a scan of 500 null exposures makes any discovery, which is its false discovery rate.

Usage: python benchmarks/scan_calibration.py [--draws 1000] [--design survey]

Exposures depend on age, on one another and on the sampling unit, and each has its own missing
values. Half are normal, a quarter log-normal and a quarter yes-or-no. Exits with 1 above 6.5%.
"""

import argparse

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bioage.stats.design import Design
from bioage.stats.ranks import q_values
from bioage.stats.scan import scan
from bioage.stats.terms import Spline

EXPOSURES, PEOPLE, STRATA = 500, 1000, 30
MOST_FALSE = 0.065
NAMES = [f"x{number}" for number in range(EXPOSURES)]
KINDS = np.array(["normal", "normal", "log-normal", "yes or no"] * (EXPOSURES // 4))


def null_cohort(
    rng: np.random.Generator, people: int, strata: int, is_survey: bool
) -> pd.DataFrame:
    """Return a cohort in which `y` and the exposures have only age in common."""
    unit, age = rng.integers(2 * strata, size=people), rng.uniform(20, 80, people)
    clustering = 0.15 * is_survey
    x = rng.standard_normal((EXPOSURES, people)) + 0.4 * rng.standard_normal(people)
    x += clustering * rng.standard_normal((EXPOSURES, 2 * strata))[:, unit] + (age - 50) / 60
    x[2::4] = np.exp(x[2::4])
    x[3::4] = x[3::4] > rng.uniform(0, 2, (EXPOSURES // 4, 1))
    x[rng.random(x.shape) < rng.uniform(0, 0.3, (EXPOSURES, 1))] = np.nan
    y = rng.standard_normal(people) + clustering * rng.standard_normal(2 * strata)[unit]
    columns = {"id": np.arange(people), "age": age, "y": 5 * y + age / 20}
    columns["male"] = rng.integers(2, size=people)
    if is_survey:
        columns |= {"stratum": unit // 2, "psu": unit % 2, "weight": rng.lognormal(0, 0.6, people)}
    return pd.DataFrame(x.T, columns=NAMES).join(pd.DataFrame(columns))


def design_of(frame: pd.DataFrame) -> Design:
    """Return the design of a `null_cohort`."""
    return Design.of(frame, person="id", weight="weight", stratum="stratum", psu="psu")


def holds(design: str, draws: int) -> bool:
    """Print the rates under one design, and return whether the false discovery rate holds."""
    rng, p = np.random.default_rng(1), []
    for _ in range(draws):
        frame = null_cohort(rng, PEOPLE, STRATA, design == "survey")
        p.append(scan(frame, "y", NAMES, [Spline("age"), "male"], design_of(frame))["p"])
    false = np.mean([(q_values(each) < 0.05).any() for each in p])
    print(f"{design}: any discovery in {false:.1%} of {draws} scans")
    for kind in np.unique(KINDS):
        of_kind = np.array(p)[:, kind == KINDS]
        rates = [f"p < {level}: {np.mean(of_kind < level):.3%}" for level in (0.05, 0.001, 0.0001)]
        print(f"  {kind}: {', '.join(rates)}, untested: {np.isnan(of_kind).mean():.1%}", flush=True)
    return bool(false <= MOST_FALSE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--design", choices=["independent", "survey"], action="append")
    options = parser.parse_args()
    with threadpool_limits(1):
        held = [holds(name, options.draws) for name in options.design or ["independent", "survey"]]
    raise SystemExit(not all(held))
