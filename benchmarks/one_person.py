"""Checks that no one person decides PhenoAge's hazard ratio on the benchmark table.

Usage: python benchmarks/one_person.py SHARED

Everyone's influence on the ratio is found from the score residuals. The most influential and the
most extreme people are then each removed, and the age curve, the limits and the model fitted again.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from bioage.chapters.mortality.followed import Acceleration, Followed
from bioage.chapters.mortality.tables import AGE_AND_SEX
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.scores import Scores
from bioage.pipeline import clocks_of
from bioage.stats.fit import maximise
from bioage.stats.partial_likelihood import PartialLikelihood
from bioage.stats.splines import choose_knots, natural_basis
from bioage.study.settings import Study

LEAST_RATIO, MOST_CHANGE = 1.055, 0.002
REFITTED = 30


def benchmark_clocks(shared: Path) -> ClockSet:
    data = shared.resolve() / "data"
    settings = {
        "data": data / "benchmark.parquet",
        "clock": "phenoage",
        "markers": json.loads((data / "panels.json").read_text())["wide"],
        "split": {"column": "split", "test": "test"},
        "survival": {"time": "followup_months", "event": "died", "unit": "months"},
    }
    return clocks_of(Study.model_validate(settings), jobs=1)


def ratio_for_a_year(followed: Followed, acceleration: pd.Series) -> float:
    fit = followed.assign(acceleration=acceleration).cox("acceleration", AGE_AND_SEX)
    return fit.contrast([1])["estimate"]


def influence(followed: Followed, scores: Scores) -> pd.Series:
    """Return by how much each person raises the log hazard ratio, to first order."""
    rows = Acceleration.of(followed.cohort, scores).added_to(followed).rows
    age, endpoint = rows["age"].to_numpy(float), followed.endpoint
    age_spline = natural_basis(age, choose_knots(age, 4))
    x = np.column_stack([rows["acceleration"], rows["sex"].eq("male"), age_spline])
    time, event = rows[endpoint.time].to_numpy(), rows[endpoint.event].to_numpy() > 0
    likelihood = PartialLikelihood(x, time, event, np.ones(len(x)))
    sets = likelihood.risk_sets(maximise(likelihood, np.zeros(x.shape[1]), [0]))
    onto_ratio = np.linalg.inv(likelihood.information(sets))[:, :1]
    return pd.Series(likelihood.score_residuals(sets, onto_ratio)[:, 0], rows.index)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    clocks = benchmark_clocks(parser.parse_args().shared)
    scores, followed = clocks.headline, Followed.of(clocks.cohort, clocks.cohort.endpoints[0])
    pull = influence(followed, scores).abs()
    suspects = pull.nlargest(REFITTED).index.union(scores.unlimited.abs().nlargest(REFITTED).index)
    without = [
        clocks.scores_of(scores.clock, scores.predicted.mask(scores.predicted.index == person))
        for person in suspects
    ]
    print(f"{len(pull)} people, of whom {scores.limited.sum()} were limited.")
    found = {}
    for name in ("unlimited", "acceleration"):
        ratio = ratio_for_a_year(followed, getattr(scores, name))
        changes = [ratio_for_a_year(followed, getattr(each, name)) - ratio for each in without]
        found[name] = ratio, np.abs(changes).max()
        print(f"{name}: {ratio:.4f} for a year; one person moves it by up to {found[name][1]:.4f}")
    others = pull.drop(suspects, errors="ignore").max()
    print(f"To first order, nobody else moves its logarithm by more than {others:.5f}.")
    ratio, change = found["acceleration"]
    return int(ratio <= LEAST_RATIO or max(change, others) >= MOST_CHANGE)


if __name__ == "__main__":
    raise SystemExit(main())
