"""Measures how often the survival statistics reject a true null, with and without weights.

Usage: python benchmarks/survival_error_rates.py [COHORTS]

Two scores foretell the event equally well, and a group and a noise term not at all. A competing
event and censoring both occur. Weights are log-normal, and unrelated to anything.
"""

import argparse

import numpy as np
import pandas as pd

from bioage.stats.concordance import concordance, time_dependent_auc
from bioage.stats.cox import cox, fit_fine_gray, proportional_hazards
from bioage.stats.design import INDEPENDENT, Design
from bioage.stats.follow_up import FollowUp
from bioage.stats.incidence import restricted_means

PEOPLE, HORIZON, MOST_REJECTED = 600, 5, 0.07
SPREADS_OF_LOG_WEIGHT = (0, 0.7, 1.3)
FOLLOW_UP = FollowUp("time", "event", competing="competing")


def simulated(rng: np.random.Generator, spread: float) -> pd.DataFrame:
    first, second, noise = rng.normal(size=(3, PEOPLE))
    event = rng.exponential(15 * np.exp(-0.5 * (first + second)))
    ends = np.array([event, rng.exponential(30, PEOPLE), rng.uniform(1, 12, PEOPLE)])
    columns = {"first": first, "second": second, "noise": noise, "group": noise > 0}
    columns |= {"event": ends.argmin(axis=0) == 0, "competing": ends.argmin(axis=0) == 1}
    return pd.DataFrame(columns).assign(
        time=ends.min(axis=0), weight=rng.lognormal(0, spread, PEOPLE)
    )


def p_values(rows: pd.DataFrame, design: Design) -> dict[str, float]:
    tables = {
        "Cox": cox(rows, FOLLOW_UP, "noise", ["first"], design),
        "Fine-Gray": fit_fine_gray(rows, FOLLOW_UP, "noise", ["first"], design).table(),
        "Proportional hazards": proportional_hazards(rows, FOLLOW_UP, "first", ["second"], design),
        "Difference in C": concordance(rows, FOLLOW_UP, "first", design, "second"),
        "Difference in AUC": time_dependent_auc(
            rows, FOLLOW_UP, "first", HORIZON, design, "second"
        ),
        "Restricted means": restricted_means(rows, FOLLOW_UP, HORIZON, "group", design),
    }
    return {name: table["p"].iloc[-1] for name, table in tables.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cohorts", type=int, nargs="?", default=1000)
    cohorts, rng = parser.parse_args().cohorts, np.random.default_rng(1)
    rejected, given = {}, {}
    for spread in SPREADS_OF_LOG_WEIGHT:
        design = Design(weight="weight") if spread else INDEPENDENT
        p = pd.DataFrame(p_values(simulated(rng, spread), design) for _ in range(cohorts))
        rejected[spread], given[spread] = p.lt(0.05).sum() / p.count(), p.notna().mean()
    for title, shares in {"Rejected at 5%": rejected, "Given an estimate": given}.items():
        print(f"\n{title}, by the SD of the log weights\n{pd.DataFrame(shares).round(3)}")
    return int(pd.DataFrame(rejected).gt(MOST_REJECTED).any(axis=None))


if __name__ == "__main__":
    raise SystemExit(main())
