"""A scan of 500 exposures against a loop of R's `svyglm`, for its numbers and its CPU time.

Usage: python benchmarks/scan_against_r.py [--people 10000] [--in-r 500]

The survey has 75 strata and 24 adjusting columns, and each exposure has its own missing values.
With `--in-r`, R fits only that many exposures and its time is scaled up. Exits with 1 unless
estimates, errors and p-values agree to 1e-6 and the scan is 50 times faster. A p-value is compared
unless bioage has widened its interval. Needs Rscript, with the package survey.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scan_calibration import EXPOSURES, NAMES, design_of, null_cohort
from threadpoolctl import threadpool_limits

from bioage.stats.scan import scan
from bioage.stats.terms import Spline

TOLERANCE, TIMES_FASTER, STRATA = 1e-6, 50, 75
LEVELS = {"race": 5, "education": 5, "cycle": 5, "smoking": 3}
ADJUST = [Spline("age", by="male"), *LEVELS]


def in_r(frame: pd.DataFrame, count: int) -> pd.DataFrame:
    """Return R's results for the first exposures, with the CPU `seconds` of its loop."""
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "cohort.csv"), Path(folder, "found.csv")
        frame.drop(columns=NAMES[count:]).to_csv(given, index=False)
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), given, found], check=True)
        return pd.read_csv(found)


def main(people: int, count: int) -> bool:
    """Print the comparison, and return whether it meets both targets."""
    rng = np.random.default_rng(1)
    frame = null_cohort(rng, people, STRATA, is_survey=True)
    for name, levels in LEVELS.items():
        frame[name] = pd.Categorical(rng.integers(levels, size=people))
    with threadpool_limits(1):
        started = time.process_time()
        ours = scan(frame, "y", NAMES, ADJUST, design_of(frame))[:count]
        seconds = time.process_time() - started
    theirs = in_r(frame, count)
    their_seconds = theirs["seconds"].iloc[0] * EXPOSURES / count
    gaps = (ours[["estimate", "se", "p", "n"]] / theirs[["estimate", "se", "p", "n"]] - 1).abs()
    widened = ours["note"].str.startswith("widened")
    gaps.loc[widened, "p"] = 0
    print(f"Largest relative differences, in {count} exposures: {gaps.max(skipna=False).to_dict()}")
    print(f"bioage widened {widened.sum()} intervals, whose p-values are not compared.")
    print(
        f"CPU: {seconds:.2f} s against {their_seconds:.1f} s, {their_seconds / seconds:.0f} times"
    )
    return bool(gaps.le(TOLERANCE).all(axis=None) and their_seconds >= TIMES_FASTER * seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=10_000)
    parser.add_argument("--in-r", type=int, default=EXPOSURES)
    options = parser.parse_args()
    raise SystemExit(not main(options.people, options.in_r))
