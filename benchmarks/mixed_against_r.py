"""bioage's mixed models against lme4's, on two real cohorts with repeat visits.

Usage: python benchmarks/mixed_against_r.py SHARED

It needs R with lme4 and jsonlite. Exits with 1 if any coefficient, standard error or standard
deviation differs by more than 1e-4 of lme4's value.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bioage.stats.mixed import fit_mixed
from bioage.stats.terms import Interaction

TOLERANCE = 1e-4
TERMS: list[str | Interaction] = ["years", "group", "age", Interaction("years", "group")]


def cohorts(folder: Path) -> dict[str, pd.DataFrame]:
    """Return log bilirubin in the biliary cirrhosis trial, and HDL in Olmsted County."""
    trial = pd.read_csv(folder / "pbcseq.csv.gz")
    trial = trial.assign(y=np.log(trial["bili"]), years=trial["day"] / 365.25, group=trial["trt"])
    county = pd.read_csv(folder / "nafld2.csv.gz").query("test == 'hdl'")
    county = county.merge(pd.read_csv(folder / "nafld1.csv.gz"), on="id")
    county = county.assign(y=county["value"], years=county["days"] / 365.25, group=county["male"])
    columns = ["id", "y", "years", "group", "age"]
    return {"biliary cirrhosis": trial[columns].dropna(), "Olmsted": county[columns].dropna()}


def in_r(visits: pd.DataFrame) -> dict:
    """Return lme4's numbers for both models."""
    with TemporaryDirectory() as folder:
        visits.to_csv(table := Path(folder, "visits.csv"), index=False)
        script = Path(__file__).with_suffix(".R")
        return json.loads(subprocess.check_output(["Rscript", script, table]))


def main(shared: Path) -> int:
    """Print the largest relative difference of each model, and return 1 if any is too large."""
    differences = []
    for name, visits in cohorts(shared / "data" / "follow-up").items():
        for model, theirs in in_r(visits).items():
            start, slope = time.process_time(), "years" if model == "slopes" else None
            with threadpool_limits(1):
                fit = fit_mixed(visits, "y", TERMS, person="id", slope=slope)
            seconds, table = time.process_time() - start, fit.fixed.table()
            variances = [*np.diag(fit.covariance)[: 2 if slope else 1], fit.residual_variance]
            ours = np.concatenate([table["estimate"], table["se"], np.sqrt(variances)])
            expected = np.concatenate([theirs[part] for part in ("estimates", "errors", "sds")])
            differences.append(np.abs(ours / expected - 1).max())
            print(
                f"{name}, {visits['id'].nunique():,} people, {len(visits):,} visits, {model}: "
                f"{differences[-1]:.1e}; {seconds:.2f} s against {theirs['seconds'][0]:.2f} s"
            )
    return int(not np.max(differences) <= TOLERANCE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    raise SystemExit(main(parser.parse_args().shared))
