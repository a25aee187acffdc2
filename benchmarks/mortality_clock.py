"""The mortality clock against PhenoAge, by their gain in C over age and sex.

Usage: python benchmarks/mortality_clock.py SHARED

Both are added as splines, on the benchmark table's panel `wide`, among people who have PhenoAge.
Exits with 1 unless the clock's gain in the test rows is at least TARGET times PhenoAge's. A second
table gives the same for every ready-made clock that the table allows.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import write_study

from bioage.clocks.clock_set import ClockSet
from bioage.clocks.hazard_models import ridge_cox
from bioage.clocks.runner import Runner
from bioage.clocks.scores import Scores
from bioage.pipeline import load_cohort
from bioage.running.workers import Workers
from bioage.stats.concordance import concordance
from bioage.stats.splines import choose_knots, natural_basis

TARGET = 1.7
AGE_DF, CLOCK_DF = 4, 3
NO_PENALTY = 0.02  # As good as none.


def benchmark_clocks(shared: Path) -> ClockSet:
    """Return the clocks of the benchmark table, with its own split."""
    with tempfile.TemporaryDirectory() as folder:
        cohort = load_cohort(write_study(shared, "wide", Path(folder)))
    return ClockSet(cohort, Runner(Workers(1)))


def gains_in_test_rows(clocks: ClockSet, scores: dict[str, Scores]) -> pd.DataFrame:
    """Return each clock's gain in C, and its ratio to PhenoAge's, among people who have them all.

    The Cox models of age, sex and each clock's acceleration are fitted to the training rows.
    """
    death, scores = clocks.cohort.death, {"PhenoAge": clocks.get("phenoage")} | scores
    accelerations = pd.DataFrame({name: found.acceleration for name, found in scores.items()})
    people = clocks.cohort.people.join(accelerations).dropna(subset=[death.time, *scores])
    train = people["split"].eq("train").to_numpy()

    def spline(column: str, df: int) -> np.ndarray:
        values = people[column].to_numpy(float)
        return natural_basis(values, choose_knots(values[train], df))

    def log_hazard(*terms: np.ndarray) -> np.ndarray:
        basis = np.column_stack([people["sex"].eq("male"), spline("age", AGE_DF), *terms])
        follow_up = people.loc[train, [death.time, death.event]].to_numpy(float)
        return basis @ ridge_cox(basis[train], follow_up, np.full(basis.shape[1], NO_PENALTY))

    risks = {name: log_hazard(spline(name, CLOCK_DF)) for name in scores}
    test = people.assign(age_sex=log_hazard(), **risks)[~train]
    found = concordance(test, death.since_visit, list(scores), baseline="age_sex")
    gains = found[found["measure"].eq("c_gain")].set_index("score")
    gains["ratio"] = gains["estimate"] / gains.loc["PhenoAge", "estimate"]
    return gains[["estimate", "ci_low", "ci_high", "ratio", "n", "events"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    clocks = benchmark_clocks(parser.parse_args().shared)
    whole = clocks.get("mortality")
    others = set(whole.clock.markers) - set(clocks.get("phenoage").clock.markers)
    scores = {"All markers": whole, "PhenoAge's nine": clocks.without(whole, others, "others")}
    gains = gains_in_test_rows(clocks, scores)
    print(gains.round(4).to_string())
    ready_made = {found.clock.label: found for found in clocks.beside}
    print(gains_in_test_rows(clocks, ready_made).round(4).to_string())
    raise SystemExit(0 if gains.loc["All markers", "ratio"] >= TARGET else 1)


if __name__ == "__main__":
    main()
