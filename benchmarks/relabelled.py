"""Recovers a known shift in age from real blood tests.

A random 30% of NHANES's never-smokers are recorded as five years younger than they are and called
exposed, so their `equivalent_years` should be 5.

Usage: python benchmarks/relabelled.py SHARED [--effort quick|standard] [--seed N] [--jobs N]
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from bioage.chapters.exposure.groups.analysis import leading_clock
from bioage.chapters.exposure.groups.comparison import LevelComparison
from bioage.chapters.exposure.groups.gaps import gap_table
from bioage.cohort.model import Cohort
from bioage.pipeline import clocks_of, load_cohort
from bioage.study.settings import Study

YEARS, SHARE = 5, 0.3
# The table ends at 79, so nobody relabelled is older than 74.
AGES = (20, 74)


def relabelled_cohort(shared: Path, seed: int) -> Cohort:
    data = shared / "data"
    table = pd.read_parquet(data / "benchmark.parquet").query("smoking == 'never'")
    chosen = np.random.default_rng(seed).random(len(table)) < SHARE
    table = table.assign(
        age=table["age"] - YEARS * chosen, group=np.where(chosen, "relabelled", "unchanged")
    )
    settings = {
        "data": data / "benchmark.parquet",
        "markers": json.loads((data / "panels.json").read_text())["blood"],
        "ages": AGES,
        "split": "split",
        "exposure": {"column": "group", "reference": "unchanged"},
    }
    return load_cohort(Study.model_validate(settings), table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--effort", choices=["quick", "standard"], default="standard")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()

    cohort = relabelled_cohort(options.shared, options.seed)
    exposure = cohort.exposures[0]
    scores = leading_clock(clocks_of(cohort, options.effort, jobs=options.jobs), exposure)
    rows = gap_table(LevelComparison.of(cohort, exposure).scored_by(scores).frame)
    columns = ["measure", "estimate", "ci_low", "ci_high", "n_exposed", "n_reference", "note"]
    print(rows.query("model == 'adjusted'")[columns].round(2).to_string(index=False))
