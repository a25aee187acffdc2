"""The size of the test of the indirect effect, and the coverage of the proportion mediated.

Usage: python benchmarks/mediation_calibration.py [--draws 1000]

Age confounds every path. The truth is worked out from the generating formulas in a million people.
Exits with 1 if a true null is rejected in over 6.5% of cohorts, or coverage is outside 93-97%.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from bioage.stats.design import Design
from bioage.stats.follow_up import FollowUp
from bioage.stats.mediation import Risk, mediate

PEOPLE, STRATA, HORIZON = 1500, 50, 10
MOST_REJECTED, COVERAGE = 0.065, (0.93, 0.97)


@dataclass(frozen=True)
class Scenario:
    """A kind of cohort. The first path leads to the mediator, and the second from it."""

    name: str
    is_endpoint: bool = False
    is_binary: bool = False
    is_survey: bool = False
    visits: int = 1
    first_path: float = 0.5
    second_path: float = 0.5

    def people(self, rng: np.random.Generator, count: int) -> pd.DataFrame:
        """Return the exposure, the mediator and the design. A person's visits are much alike."""
        person = np.arange(count) // self.visits
        unit = person % (2 * STRATA)

        def noise() -> np.ndarray:
            shared = 0.15 * self.is_survey * rng.normal(size=min(count, 2 * STRATA))[unit]
            return shared + 0.8 * rng.normal(size=count)[person] + 0.6 * rng.normal(size=count)

        age = rng.normal(size=count)[person]
        x = 0.3 * age + noise()
        x = (x > 0) * 1.0 if self.is_binary else x
        m = self.first_path * x + 0.3 * age + noise()
        frame = pd.DataFrame({"id": person, "age": age, "x": x, "m": m})
        if self.is_survey:
            return frame.assign(
                stratum=unit // 2, psu=unit % 2, weight=rng.lognormal(0, 0.5, count)
            )
        return frame

    def predictors(self, x: np.ndarray, m: np.ndarray, age: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the outcome's linear predictor, and the competing event's hazard."""
        own = (0.7 if self.is_binary else 0.35) * x + self.second_path * m + 0.5 * age
        return own, np.exp(-4 + 0.2 * x + self.second_path * m / 2 + 0.6 * age)

    def risk(self, x: np.ndarray, m: np.ndarray, age: np.ndarray) -> np.ndarray:
        """Return each person's true risk."""
        own, competing = self.predictors(x, m, age)
        if not self.is_endpoint:
            return expit(own - 1.3)
        hazard = np.exp(own - 3.7)
        return hazard / (hazard + competing) * -np.expm1(-HORIZON * (hazard + competing))

    def true_proportion(self) -> float:
        """Return the share of the total difference in risk that is indirect."""
        everyone = self.people(np.random.default_rng(0), 1_000_000)
        x, m, age = everyone[["x", "m", "age"]].to_numpy().T
        low = 0 * x if self.is_binary else x
        (neither, mediator), (exposure, both) = (
            [self.risk(low + a, m + self.first_path * (low + b - x), age).mean() for b in (0, 1)]
            for a in (0, 1)
        )
        return (both - exposure + mediator - neither) / 2 / (both - neither)

    def effects(self, rng: np.random.Generator) -> pd.DataFrame:
        """Return what `mediate` finds in a new cohort."""
        frame = self.people(rng, PEOPLE)
        values = frame[["x", "m", "age"]].to_numpy().T
        outcome: str | Risk = "y"
        if self.is_endpoint:
            own, competing = self.predictors(*values)
            ends = [rng.exponential(np.exp(3.7 - own)), rng.exponential(1 / competing)]
            ends.append(rng.uniform(5, 15, PEOPLE))
            first = np.argmin(ends, axis=0)
            frame = frame.assign(time=np.min(ends, axis=0), y=first == 0, other=first == 1)
            outcome = Risk(FollowUp("time", "y", competing="other"), HORIZON)
        else:
            luck = rng.random(PEOPLE)[frame["id"]]
            frame["y"] = (luck < self.risk(*values)) * 1.0
        if self.is_binary:
            frame["x"] = frame["x"].astype("category")
        design = Design.of(frame, person="id", weight="weight", stratum="stratum", psu="psu")
        return mediate(frame, "x", "m", outcome, ["age"], design).set_index("effect")


SCENARIOS = [
    Scenario("disease, two groups, independent people", is_binary=True),
    Scenario("disease, an amount, three visits", visits=3),
    Scenario(
        "endpoint with a competing event, an amount, survey", is_endpoint=True, is_survey=True
    ),
]


def holds(scenario: Scenario, draws: int) -> bool:
    """Print one scenario's rates, and return whether they meet the limits."""
    rng, truth = np.random.default_rng(1), scenario.true_proportion()
    rejected = [
        np.mean([not null.effects(rng)["p"]["indirect"] >= 0.05 for _ in range(draws)])
        for null in (replace(scenario, first_path=0), replace(scenario, second_path=0))
    ]
    shares = pd.DataFrame([scenario.effects(rng).loc["proportion"] for _ in range(draws)])
    covered = (shares["ci_low"].le(truth) & shares["ci_high"].ge(truth)).mean()
    print(
        f"{scenario.name}: rejected {rejected[0]:.1%} with no first path and {rejected[1]:.1%} "
        f"with no second; a share of {truth:.3f} had the median estimate "
        f"{shares['estimate'].median():.3f}, and was covered in {covered:.1%}",
        flush=True,
    )
    return bool(max(rejected) <= MOST_REJECTED and COVERAGE[0] <= covered <= COVERAGE[1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=1000)
    draws = parser.parse_args().draws
    with threadpool_limits(1):
        held = [holds(scenario, draws) for scenario in SCENARIOS]
    raise SystemExit(not all(held))
