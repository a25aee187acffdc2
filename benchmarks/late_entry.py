"""Checks that late entry gives no false protection, in simulated cohorts with no true effect.

Usage: python benchmarks/late_entry.py [COHORTS]

Follow-up starts years before the markers are taken, so only survivors are measured. Those with a
greater acceleration are measured later, and so have more immortal time. Each table is read as a
study's would be, on either time scale. A third analysis wrongly ignores the entry.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

from bioage.chapters.mortality.followed import Acceleration, Followed
from bioage.pipeline import clocks_of, load_cohort
from bioage.study.settings import Study

PEOPLE = 1000
COVERAGE = (0.93, 0.97)
LEAST_FOOLED = 0.25  # Ten times the share that chance would make protective.
SETTINGS = {
    "data": "simulated",
    "id": "id",
    "age": "age",
    "sex": "sex",
    "clock": {"column": "clock"},
    "survival": {"time": "years", "event": "died", "unit": "years", "entry": "entry"},
}


def simulated(rng: np.random.Generator) -> pd.DataFrame:
    age_at_start, acceleration = rng.uniform(50, 75, PEOPLE), rng.normal(0, 5, PEOPLE)
    entry = np.clip(3 + 0.3 * acceleration + rng.normal(0, 1.5, PEOPLE), 0, 8).round(2)
    # Gompertz deaths, which depend on age alone.
    rate = 0.01 * np.exp(0.085 * (age_at_start - 55))
    death = np.log1p(0.085 * rng.exponential(size=PEOPLE) / rate) / 0.085
    table = pd.DataFrame(
        {
            "age": (age_at_start + entry).round(2),
            "sex": rng.choice(["female", "male"], PEOPLE),
            "clock": (age_at_start + entry + acceleration).round(2),
            "entry": entry,
            "years": np.minimum(death, 12).round(2),
            "died": (death < 12) * 1,
        }
    )
    return table[table["years"] > table["entry"]].reset_index(names="id")


def hazard_ratios(table: pd.DataFrame) -> list[dict]:
    fits = {}
    for scale in ("age", "follow-up"):
        cohort = load_cohort(Study.model_validate(SETTINGS | {"time_scale": scale}), table)
        acceleration = Acceleration.of(cohort, clocks_of(cohort, jobs=1).headline)
        fits[f"time scale: {scale}"] = acceleration.added_to(Followed.of(cohort, cohort.death))
    delayed = fits["time scale: follow-up"]
    fits["entry ignored"] = replace(delayed, endpoint=replace(delayed.endpoint, entry=None))
    return [
        {"analysis": name} | followed.cox("acceleration", "age_sex").contrast([acceleration.sd])
        for name, followed in fits.items()
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cohorts", type=int, nargs="?", default=1000)
    cohorts, rng = parser.parse_args().cohorts, np.random.default_rng(1)
    rows = [row for _ in range(cohorts) for row in hazard_ratios(simulated(rng))]
    found = pd.DataFrame(rows)
    found = found.assign(
        log_ratio=np.log(found["estimate"]),
        protective=found["ci_high"] < 1,
        covered=found["ci_low"].le(1) & found["ci_high"].ge(1),
    )
    summary = found.groupby("analysis", sort=False)[["log_ratio", "protective", "covered"]].mean()
    print(summary.assign(ratio_per_sd=np.exp(summary.pop("log_ratio"))).round(3).to_string())
    is_sound = summary["covered"].iloc[:2].between(*COVERAGE).all()
    # Unless the wrong analysis is fooled, the simulation tests nothing.
    return int(not is_sound or summary.loc["entry ignored", "protective"] < LEAST_FOOLED)


if __name__ == "__main__":
    raise SystemExit(main())
