"""How closely the marker ranking follows that of full scikit-learn forests, and at what cost.

Usage: python benchmarks/ranking_agreement.py STUDY [--forests N] [--jobs N] [--cache DIR]

Both rankings come from the same code, subsets and held-out rows. Only the forests differ. The
seconds are CPU time in this process, so they are the whole cost only with one job and no cache.
"""

import argparse
import time

import pandas as pd
from sklearn.ensemble import RandomForestRegressor

from bioage.clocks.clock_set import ClockSet
from bioage.clocks.ranking import FORESTS, TREES, BinnedForest, rank_markers
from bioage.clocks.runner import Runner
from bioage.pipeline import load_cohort
from bioage.running.cache import Cache
from bioage.running.workers import Workers

LEAST_AGREEMENT = 0.9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study")
    parser.add_argument("--forests", type=int, default=FORESTS)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cache")
    options = parser.parse_args()

    runner = Runner(Workers(options.jobs), Cache(options.cache) if options.cache else None)
    clocks = ClockSet(load_cohort(options.study), runner)
    exposure = clocks.cohort.exposures[0]
    in_reference = clocks.cohort.people[exposure.column].eq(exposure.reference)
    folds = clocks.folds_of(5).learning_from(in_reference)
    importance = {}
    for name, forest in {"binned": BinnedForest(), "full": RandomForestRegressor(TREES)}.items():
        start = time.process_time()
        ranking = rank_markers(
            clocks.runner, clocks.features, clocks.age, folds, options.forests, forest
        )
        print(f"{name}: {ranking.fitted} forests in {time.process_time() - start:.1f} s")
        importance[name] = ranking.markers.set_index("marker")["importance"]

    both = pd.DataFrame(importance).sort_values("full", ascending=False)
    agreement = both["binned"].corr(both["full"], method="spearman")
    print(both.round(4).to_string(), f"Spearman correlation: {agreement:.3f}", sep="\n")
    raise SystemExit(0 if agreement >= LEAST_AGREEMENT else 1)


if __name__ == "__main__":
    main()
