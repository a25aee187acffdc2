"""Whole reports on simulated cohorts of growing size, with 50 markers.

Usage: python benchmarks/scale.py {ready-made,trained} [ROWS ...] [--release CHECKOUT]

`trained` is the default report. `ready-made` is led by PanelAge, and has five endpoints with
competing risks, three exposures and a covariate that needs imputing. Exits with 1 if a run needs
8 GB, if a step grows faster than the rows, or if 500,000 people take more than their share of the
time of commit 4e1a264's trained report. That is timed too if a checkout of it is given.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from harness import BIOAGE, Targets, run_release, step_seconds, timed

BIOBANK, MOST_GIGABYTES = 500_000, 8
SHARES = {"ready-made": 0.1, "trained": 0.5}
RECORDED_RELEASE_SECONDS = 26 * 60  # On the machine of docs/performance.md.
# Sorting and the processor's cache make linear work somewhat steeper, and short steps are noisy.
GROWTH_ALLOWANCE, SHORTEST_STEP_JUDGED = 1.3, 1.0


def simulate(folder: Path, rows: int, *options: object) -> Path:
    """Return the study file of a new simulated cohort."""
    timed(BIOAGE, "simulate", "--rows", rows, "--markers", 50, "--out", folder, *options)
    return folder / "study.yml"


def ready_made_study(folder: Path, rows: int) -> Path:
    """Return the study file of a cohort with five endpoints and three exposures."""
    study = simulate(folder, rows, "--causes", "--incident-disease", "--pollutant-years", 0.5)
    table, draws = pd.read_csv(folder / "cohort.csv"), np.random.default_rng(1)
    table["fibre"] = draws.gamma(6, 3, rows).round(1)
    table["income"] = np.where(draws.random(rows) < 0.1, np.nan, draws.gamma(3, 1, rows).round(2))
    table.to_parquet(folder / "cohort.parquet")
    settings = yaml.safe_load(study.read_text("utf-8"))
    other_deaths = settings["survival"][1] | {"label": "other death", "causes": ["other"]}
    settings["survival"].append(other_deaths)
    settings["exposure"].append({"column": "fibre", "unit": "g/day"})
    settings["covariates"].append("income")
    settings |= {"data": "cohort.parquet", "clock": "panelage"}
    study.write_text(yaml.safe_dump(settings), "utf-8")
    return study


def release_seconds(checkout: Path | None, folder: Path) -> tuple[float, str]:
    """Return the time of the release's trained report on 500,000 people, and its source."""
    if checkout is None:
        return RECORDED_RELEASE_SECONDS, "4e1a264, as recorded"
    options = ["--out", folder / "report", "--cache", folder / "cache"]
    return run_release(checkout, "report", simulate(folder, BIOBANK), *options).seconds, "4e1a264"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=SHARES)
    parser.add_argument("rows", type=int, nargs="*", default=[50_000, BIOBANK])
    parser.add_argument("--release", type=Path)
    asked = parser.parse_args()
    targets, seconds = Targets(), {}
    for rows in sorted(asked.rows):
        with tempfile.TemporaryDirectory() as scratch:
            folder, name = Path(scratch), f"{rows:,} people, {asked.kind}"
            study = (simulate if asked.kind == "trained" else ready_made_study)(folder, rows)
            options = ["--out", folder / "report", "--cache", folder / "cache"]
            run = timed(BIOAGE, "report", study, *options)
            seconds[rows] = step_seconds(folder / "report") | {"whole": run.seconds}
            print(pd.Series(seconds[rows]).round(1).to_string(), flush=True)
            targets.at_most(f"{name}: memory", run.gigabytes, MOST_GIGABYTES, "GB")
            if rows == BIOBANK:
                baseline = release_seconds(asked.release, folder / "release")
                targets.share_of(name, run.seconds, SHARES[asked.kind], *baseline)
    if len(seconds) > 1:
        fewer, more = list(seconds)[-2:]
        table = pd.DataFrame(seconds)
        growth = (table[more] / table[fewer].clip(lower=SHORTEST_STEP_JUDGED)).dropna()
        limit = GROWTH_ALLOWANCE * more / fewer
        targets.at_most("Steepest growth", growth.max(), limit, "times", str(growth.idxmax()))
    targets.exit()


if __name__ == "__main__":
    main()
