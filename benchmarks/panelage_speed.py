"""PanelAge on a million rows with scattered missing values, against the time to read them.

Usage: python benchmarks/panelage_speed.py SHARED [--rows 1000000]

The rows are drawn from the benchmark table, and lose a tenth of their values at random. Exits with
1 unless `predict` takes at most TARGET times the CPU time to score them as to read their CSV file.
The time of pandas, which checks no number, unit or person, is shown too.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv

from bioage.api import read_for_scoring
from bioage.clocks.panelage.clock import PANELAGE
from bioage.clocks.panelage.markers import FULL_PANEL
from bioage.clocks.prediction import predictions
from bioage.study.settings import Study

TARGET, SHARE_MISSING = 3, 0.1


def write_table(shared: Path, rows: int, path: Path) -> dict[str, str]:
    """Write the CSV file, and return its markers' units."""
    benchmark = shared / "data" / "benchmark.parquet"
    markers = read_for_scoring(benchmark, [PANELAGE], needs_sex=True).markers
    table = pd.read_parquet(benchmark).sample(rows, replace=True, random_state=1)
    lost = np.random.default_rng(1).random((rows, len(FULL_PANEL))) < SHARE_MISSING
    values = table[list(FULL_PANEL)].round(2).mask(lost)
    values = values.assign(id=range(rows), age=table["age"], sex=table["sex"].astype(str))
    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(values, preserve_index=False), path)
    return {name: markers[name].unit for name in FULL_PANEL}


def timed[T](step: str, work: Callable[[], T]) -> tuple[T, float]:
    """Print how long the work took, and return its result and its seconds of CPU."""
    start, start_of_cpu = time.perf_counter(), time.process_time()
    result = work()
    seconds, cpu = time.perf_counter() - start, time.process_time() - start_of_cpu
    print(f"{step:<48}{seconds:6.1f} s, {cpu:6.1f} s of CPU")
    return result, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "people.csv")
        study = Study(data=path, units=write_table(arguments.shared, arguments.rows, path))
        timed("Reading with pandas", lambda: len(pd.read_csv(path)))
        read = partial(read_for_scoring, study, [PANELAGE], needs_sex=True)
        reading, to_read = timed("Reading as predict does", read)
    _, to_score = timed("Scoring as predict does", lambda: predictions([PANELAGE], reading))
    people = PANELAGE.inputs(reading.cohort)
    timed("Scoring without systems and flags", lambda: PANELAGE.details(people))
    print(f"Scoring takes {to_score / to_read:.1f} times as long as reading; {TARGET} is allowed.")
    raise SystemExit(0 if to_score <= TARGET * to_read else 1)


if __name__ == "__main__":
    main()
