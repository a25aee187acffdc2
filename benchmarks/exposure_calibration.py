"""Error rates and coverage of the exposure models, over many simulated cohorts.

Usage: python benchmarks/exposure_calibration.py [--cohorts N] [DESIGN ...]

Each cohort has a skewed exposure that depends on age, sex and income, as does the outcome, whose
noise grows with the exposure. Exits with 1 if a true null is rejected in over 6.5% of cohorts, or
if an interval's coverage is outside 93% to 97%.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bioage.chapters.exposure.models.estimates import curve, nested_estimates
from bioage.chapters.exposure.models.participants import ExposureData
from bioage.chapters.exposure.models.subgroups import subgroup_estimates
from bioage.clocks.clock import Clock
from bioage.clocks.scores import Scores
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import analysis_frame
from bioage.cohort.model import Cohort
from bioage.running.workers import Workers
from bioage.study.settings import Study

PEOPLE = 2000
DESIGNS = ["independent", "visits", "survey"]
SLOPE = 0.8
MOST_REJECTED, COVERAGE = 0.065, (0.93, 0.97)
METAL = Exposure("metal", "metal", "continuous", "metal", "log metal", scale="log2")
STUDY = Study.model_validate({"data": "cohort.csv", "exposure": "metal", "models": [["income"]]})


def simulated(design: str, seed: int) -> tuple[Cohort, pd.Series]:
    """Return a cohort, and a biological age in which the exposure plays no part."""
    random = np.random.default_rng([DESIGNS.index(design), seed])
    age, male = random.uniform(20, 80, PEOPLE), random.integers(0, 2, PEOPLE)
    income, unit = random.normal(size=PEOPLE), random.integers(0, 100, PEOPLE)
    dose = (age - 50) / 40 + 0.3 * male - 0.4 * income + random.normal(size=PEOPLE)
    offset = random.normal(0, 4, PEOPLE) * np.exp(dose / 8)
    people = pd.DataFrame({"id": np.arange(PEOPLE), "visit": 1, "age": age, "income": income})
    people["sex"] = pd.Categorical.from_codes(male, ["female", "male"])
    people["region"] = pd.Categorical(random.choice(list("abc"), PEOPLE, p=[0.5, 0.3, 0.2]))
    if design == "survey":
        people = people.assign(stratum=unit // 2, psu=unit % 2)
        people["weight"] = random.lognormal(0.2 * income, 0.5)
        dose, offset = (
            dose + random.normal(0, 0.3, 100)[unit],
            offset + random.normal(size=100)[unit],
        )
    people = people.assign(dose=dose, offset=offset)
    if design == "visits":
        visits = [people.assign(visit=visit, age=age + 2 * visit) for visit in (1, 2, 3)]
        people = pd.concat(visits, ignore_index=True)
        people["dose"] += random.normal(0, 0.3, len(people))
    people = people.assign(**{METAL.term: people["dose"], METAL.column: np.exp2(people["dose"])})
    years = people["age"] - people["income"] + people["offset"] + random.normal(0, 3, len(people))
    return Cohort(STUDY, people, people[[]], people[["income"]], [], "", exposures=[METAL]), years


def analysed(cohort: Cohort, years: pd.Series) -> ExposureData:
    """Return the exposure's data for the last model, with this biological age as the clock."""
    scores = Scores.of(Clock("simulated", "simulated"), years, cohort.people)
    data = ExposureData.of(cohort, analysis_frame(cohort), METAL, scores).scored_by(scores)
    return replace(data, models=data.models[-1:])


def u_shape(dose: Any) -> Any:
    """Return a U whose arms straighten out."""
    return 1.5 * np.sqrt(1 + dose**2)


def parabola(dose: Any) -> Any:
    """Return a U that a spline with straight ends can only approximate."""
    return 0.6 * dose**2


def band_covers(cohort: Cohort, years: pd.Series, shape: Callable[[Any], Any]) -> np.ndarray:
    """Return whether the band holds a planted curve, a tenth of the way in from each end."""
    data = analysed(cohort, years + shape(cohort.people["dose"]))
    assert data.coding
    points = curve(data).iloc[[4, -5]]
    truth = shape(np.log2(points["value"])) - shape(data.coding.median)
    return truth.between(points["ci_low"], points["ci_high"]).to_numpy()


def one_cohort(design: str, seed: int) -> dict[str, float]:
    """Return whether each test rejected, and whether each interval held the truth."""
    cohort, years = simulated(design, seed)
    dose = cohort.people["dose"]
    null = {row["term"]: row for row in nested_estimates(analysed(cohort, years))}
    straight = analysed(cohort, years + SLOPE * dose)
    line = {row["term"]: row for row in nested_estimates(straight)}
    by_region = subgroup_estimates(straight, "region", cohort.people["region"])
    left, right = band_covers(cohort, years, u_shape)
    return {
        "rejects: trend": null["trend"]["p"] < 0.05,
        "rejects: non-linearity": line["nonlinearity"]["p"] < 0.05,
        "rejects: interaction": by_region[0]["p_interaction"] < 0.05,
        "covers: slope": line["unit"]["ci_low"] < SLOPE < line["unit"]["ci_high"],
        "covers: U, left arm": left,
        "covers: U, right arm": right,
        "mean slope": line["unit"]["estimate"],
        "parabola, for comparison": band_covers(cohort, years, parabola).mean(),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("designs", nargs="*", default=DESIGNS)
    parser.add_argument("--cohorts", type=int, default=1000)
    parser.add_argument("--jobs", type=int)
    chosen, found = parser.parse_args(), {}
    for design in chosen.designs:
        tasks = [(design, seed) for seed in range(chosen.cohorts)]
        found[design] = pd.DataFrame(Workers(chosen.jobs).map(one_cohort, tasks, design)).mean()
    rates = pd.DataFrame(found)
    print(rates.to_string(float_format="{:.3f}".format))
    rejects, covers = (rates.filter(like=kind, axis="index") for kind in ("rejects", "covers"))
    return int(
        rejects.max(axis=None) > MOST_REJECTED or not covers.stack().between(*COVERAGE).all()
    )


if __name__ == "__main__":
    raise SystemExit(main())
