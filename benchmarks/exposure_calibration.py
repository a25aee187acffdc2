"""Error rates and coverage of the exposure models, over many simulated cohorts.

Usage: python benchmarks/exposure_calibration.py [--cohorts N] [DESIGN ...]

Each cohort has a skewed exposure that depends on age, sex and income, as does the outcome, whose
noise grows with the exposure. Exits with 1 if a true null is rejected in over 6.5% of cohorts, or
if an interval's coverage is outside 93% to 97%. A parabola's coverage is reported and not judged:
the spline is straight beyond its outer knots, so no such band can hold a parabola in large samples.
"""

import argparse
from typing import Any

import numpy as np
import pandas as pd

from bioage.chapters.exposure.models.participants import QUARTILE_NUMBER, ExposureData
from bioage.chapters.exposure.models.subgroups import interaction_test
from bioage.clocks.clock import Clock
from bioage.clocks.scores import Scores
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import analysis_frame
from bioage.cohort.model import Cohort
from bioage.running.workers import Workers
from bioage.stats.terms import Interaction
from bioage.stats.tidy import Row
from bioage.study.settings import Study

PEOPLE = 2000
DESIGNS = ["independent", "visits", "survey"]
SLOPE = 0.8
PLACES = ["left arm", "right arm", "left end", "right end"]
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


def scores_of(cohort: Cohort, years: pd.Series) -> Scores:
    """Return this biological age as a clock's scores."""
    return Scores.of(Clock("simulated", "simulated"), years, cohort.people)


def analysed(cohort: Cohort, years: pd.Series) -> ExposureData:
    """Return the exposure's data, with this biological age as the clock."""
    scores = scores_of(cohort, years)
    return ExposureData.of(cohort, analysis_frame(cohort), METAL, scores).scored_by(scores)


def u_shape(dose: Any) -> Any:
    """Return a U whose arms straighten out."""
    return 1.5 * np.sqrt(1 + dose**2)


def parabola(dose: Any) -> Any:
    """Return a U whose arms keep bending."""
    return dose**2 / 2


def rejects(row: Row) -> float:
    """Return 1 if a test rejects and 0 if not, or NaN if it was not given."""
    return np.nan if np.isnan(row["p"]) else float(row["p"] < 0.05)


def covers(row: Row, truth: float) -> float:
    """Return 1 if an interval holds the truth and 0 if not, or NaN if it was not given."""
    return np.nan if np.isnan(row["ci_low"]) else float(row["ci_low"] < truth < row["ci_high"])


def one_cohort(design: str, seed: int) -> dict[str, float]:
    """Return whether each test rejected, and whether each interval held the truth."""
    cohort, years = simulated(design, seed)
    dose = cohort.people["dose"]
    null = analysed(cohort, years).with_columns({"region": cohort.people["region"]})
    straight = null.scored_by(scores_of(cohort, years + SLOPE * dose))
    assert null.coding and null.coding.spline
    spline, median = null.coding.spline, null.coding.median
    points = np.linspace(spline.knots[0], spline.knots[-1], 11)[[1, -2, 0, -1]]
    bands = {}
    for name, shape in {"covers: U": u_shape, "holds: parabola": parabola}.items():
        bent = null.scored_by(scores_of(cohort, years + shape(dose)))
        rows = bent.fit(spline).curve(spline, points, median).to_dict("records")
        for place, row in zip(PLACES, rows, strict=True):
            bands[f"{name}, {place}"] = covers(row, shape(row["at"]) - shape(median))
    slope = straight.fit(METAL.term).contrast([1])
    crossed = straight.fit(Interaction(METAL.term, "region"), also=[METAL.term, "region"])
    return {
        "rejects: trend": rejects(null.fit(QUARTILE_NUMBER).contrast([1])),
        "rejects: non-linearity": rejects(straight.fit(spline).nonlinearity(spline).iloc[0]),
        "rejects: interaction": rejects(interaction_test(crossed)),
        "covers: slope": covers(slope, SLOPE),
        **bands,
        "mean slope": slope["estimate"],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("designs", nargs="*", default=DESIGNS)
    parser.add_argument("--cohorts", type=int, default=1000)
    parser.add_argument("--jobs", type=int)
    chosen, found = parser.parse_args(), {}
    for design in chosen.designs:
        tasks = [(design, seed) for seed in range(chosen.cohorts)]
        cohorts = pd.DataFrame(Workers(chosen.jobs).map(one_cohort, tasks, design))
        found[design] = cohorts.mean()
        print(f"{design}: {cohorts.isna().any(axis='columns').sum()} cohorts lacked some result.")
    rates = pd.DataFrame(found)
    print(rates.to_string(float_format="{:.3f}".format))
    rejected, covered = (rates.filter(like=kind, axis="index") for kind in ("rejects", "covers"))
    return int(
        rejected.max(axis=None) > MOST_REJECTED or not covered.stack().between(*COVERAGE).all()
    )


if __name__ == "__main__":
    raise SystemExit(main())
