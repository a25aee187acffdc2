"""The mortality clock against PhenoAge, by their gain in C over age and sex.

Usage: python benchmarks/mortality_clock.py STUDY

STUDY describes NHANES 2001-2016, with survival, and its table has a `cycle` column. Exits with 1
unless the clock's out-of-fold gain is at least twice PhenoAge's, each added as a line.
The same is shown with each added as a spline, which is kinder to PhenoAge's skewed values.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from bioage.chapters.mortality.hazards import follow_up_design, followed
from bioage.clocks import phenoage
from bioage.clocks.mortality import SHAPES, mortality_clock, risk_scores
from bioage.cohort.model import Cohort
from bioage.documents.formats import estimate
from bioage.pipeline import clocks_of, load_cohort
from bioage.reading.opening import open_study
from bioage.stats.concordance import concordance

TARGET = 2
FIRST_LATER_CYCLE = "2009"


def gains(cohort: Cohort, splits: list[str]) -> dict[tuple[str, str], dict]:
    """For each split and shape, among people who have PhenoAge. `train` is out of fold."""
    people, design = followed(cohort), follow_up_design(cohort)
    with tempfile.TemporaryDirectory() as cache:
        clocks = clocks_of(cohort, cache=cache, jobs=1)
        start = time.process_time()
        ages = {"mortality": mortality_clock(clocks, people)["age"]}
        seconds = time.process_time() - start
        ages["phenoage"] = phenoage.phenoage(cohort.measured, cohort.people["age"])
        accelerations = pd.DataFrame({k: clocks.scores(k, v).acceleration for k, v in ages.items()})
        people = people[ages["phenoage"][people.index].notna()]
        risks = {shape: risk_scores(clocks, people, accelerations, shape) for shape in SHAPES}

    found = {}
    for split, shape in product(splits, SHAPES):
        rows = people[people["split"].eq(split)].join(risks[shape])
        c = concordance(rows, cohort.death.since_visit, list(ages), design, "age_sex").set_index(
            ["score", "measure"]
        )
        paired = concordance(rows, cohort.death.since_visit, "mortality", design, "phenoage").iloc[
            -1
        ]
        ours, theirs = c.loc["mortality", "c_gain"], c.loc["phenoage", "c_gain"]
        found[split, shape] = {
            "n": len(rows),
            "deaths": int(rows["event"].sum()),
            "C, age and sex": written(c.loc["age_sex", "c_index"]),
            "gain, PhenoAge": written(theirs),
            "gain, mortality clock": written(ours),
            "difference": written(paired),
            "ratio": round(ours["estimate"] / theirs["estimate"], 3),
            "CPU seconds to fit": round(seconds, 1),
        }
    return found


def written(row: pd.Series) -> str:
    return estimate(row["estimate"], row["ci_low"], row["ci_high"], 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study")
    study = open_study(parser.parse_args().study)
    cohort = load_cohort(study.model_copy(update={"groups": ["cycle"]}))
    nine = replace(cohort, inputs=[name for name in cohort.inputs if name in phenoage.MARKERS])
    later = cohort.columns["cycle"].astype(str) >= FIRST_LATER_CYCLE
    by_cycle = cohort.people.assign(split=np.where(later, "test", "train"))

    results = {}
    for markers, panel in {"All markers": cohort, "PhenoAge's markers": nine}.items():
        usual = gains(panel, ["train", "test"])
        in_time = gains(replace(panel, people=by_cycle), ["test"])
        for shape in SHAPES:
            results[markers, shape, "out of fold"] = usual["train", shape]
            results[markers, shape, "test rows"] = usual["test", shape]
            results[markers, shape, "2001-2008 to 2009-2016"] = in_time["test", shape]
    print(pd.DataFrame.from_dict(results, orient="index").to_string())
    ratio, curved = (results["All markers", shape, "out of fold"]["ratio"] for shape in SHAPES)
    print(f"\nOut of fold the gain is {ratio:.2f} times PhenoAge's; the target is {TARGET}.")
    print(f"With both clocks as splines it is {curved:.2f} times.")
    raise SystemExit(0 if ratio >= TARGET else 1)


if __name__ == "__main__":
    main()
