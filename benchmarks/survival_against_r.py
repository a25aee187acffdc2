"""Sets the survival statistics beside R's, in numbers and in CPU time, on two real cohorts.

Usage: python benchmarks/survival_against_r.py SHARED

The weights and the late entries are drawn at random, since neither cohort has them.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bioage.cohort.age_terms import AGE
from bioage.stats.concordance import concordance
from bioage.stats.cox import cox, fit_fine_gray
from bioage.stats.design import Design
from bioage.stats.follow_up import FollowUp
from bioage.stats.incidence import cumulative_incidence, kaplan_meier, restricted_means

TOLERANCE = 1e-6
LEAST_SPEED_UP = 3
SINCE_VISIT = FollowUp("time", "event", competing="competing")
AGE_SCALE = FollowUp("exit", "event", "age")
LATE = FollowUp("late_exit", "event", "entry", "competing")
CLUSTERS = Design(cluster="cluster")
SURVEY = Design(weight="weight", psu="cluster")


def logged(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(estimate=np.log(table["estimate"]))


ANALYSES: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "Cox": lambda d: logged(cox(d, SINCE_VISIT, "x", ["male", AGE])),
    "Cox, age scale, strata, clusters": lambda d: logged(
        cox(d, AGE_SCALE, "x", (), CLUSTERS, ["male"])
    ),
    "Cox, age scale, strata, survey": lambda d: logged(
        cox(d, AGE_SCALE, "x", (), SURVEY, ["male"])
    ),
    "Fine-Gray": lambda d: logged(fit_fine_gray(d, SINCE_VISIT, "x", ["male"]).table()),
    "Fine-Gray, late entry": lambda d: logged(
        fit_fine_gray(d, LATE, "x", ["male"], CLUSTERS).table()
    ),
    "Kaplan-Meier": lambda d: kaplan_meier(d, SINCE_VISIT, [5], "male"),
    "Cumulative incidence": lambda d: cumulative_incidence(d, SINCE_VISIT, [5], "male"),
    "Restricted mean": lambda d: restricted_means(d, FollowUp("time", "event"), 5, "male").query(
        "measure == 'mean'"
    ),
    "Concordance": lambda d: concordance(d, SINCE_VISIT, "x"),
}


def cirrhosis(folder: Path) -> pd.DataFrame:
    """Death, with transplant competing, against log bilirubin at entry."""
    rows = pd.read_csv(folder / "pbcseq.csv.gz").drop_duplicates("id")
    return rows.assign(
        days=rows["futime"],
        event=rows["status"].eq(2),
        competing=rows["status"].eq(1),
        x=np.log(rows["bili"]),
        male=rows["sex"].eq("m"),
        cluster=rows["id"] // 2,
    )


def fatty_liver(folder: Path) -> pd.DataFrame:
    """Incident heart failure, with death competing, against BMI. Matched sets are the clusters."""
    rows = pd.read_csv(folder / "nafld1.csv.gz").dropna(subset=["bmi", "case.id"])
    diagnoses = pd.read_csv(folder / "nafld3.csv.gz").query("event == 'heart failure'")
    diagnosed = rows["id"].map(diagnoses.groupby("id")["days"].min())
    event = diagnosed.le(rows["futime"])
    rows = rows.assign(
        days=diagnosed.where(event, rows["futime"]),
        event=event,
        competing=rows["status"].eq(1) & ~event,
        x=rows["bmi"],
        cluster=rows["case.id"],
    )
    return rows[rows["days"] > 0]


def prepared(rows: pd.DataFrame) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    years, entry = rows["days"] / 365.25, rng.integers(0, 3, len(rows))
    made = {"time": years, "exit": rows["age"] + years, "entry": entry, "late_exit": entry + years}
    rows = rows.assign(**made, weight=rng.lognormal(0, 0.3, len(rows)))
    columns = ["id", "age", "male", "x", "event", "competing", "cluster", "weight", *made]
    return rows[columns].astype(float)


def from_r(rows: pd.DataFrame) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as scratch:
        rows.to_csv(Path(scratch) / "rows.csv", index=False)
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), scratch], check=True)
        return pd.read_csv(Path(scratch) / "r.csv")


def compared(rows: pd.DataFrame) -> pd.DataFrame:
    found = {}
    for name, theirs in from_r(rows).groupby("analysis", sort=False):
        start = time.process_time()
        ours = ANALYSES[str(name)](rows)
        seconds = time.process_time() - start
        apart = ours[["estimate", "se"]].to_numpy(float) / theirs[["estimate", "se"]].to_numpy() - 1
        found[name] = {
            "relative difference": np.abs(apart).max(),
            "seconds": seconds,
            "seconds in R": theirs["seconds"].iloc[0],
        }
    return pd.DataFrame(found).T


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    folder, missed = parser.parse_args().shared / "data" / "follow-up", False
    for cohort in (cirrhosis, fatty_liver):
        rows = prepared(cohort(folder))
        with threadpool_limits(1):
            table = compared(rows)
        print(f"\n{cohort.__name__}: {len(rows)} people, {rows['event'].sum():.0f} events")
        print(table.to_string(float_format="{:.2g}".format))
        missed |= not table["relative difference"].le(TOLERANCE).all()
    speed_up = table["seconds in R"] / table["seconds"]
    print(
        f"\nOn the larger cohort, the median analysis took 1/{speed_up.median():.1f} of R's time."
    )
    return int(missed or speed_up.median() < LEAST_SPEED_UP)


if __name__ == "__main__":
    raise SystemExit(main())
