"""What the benchmarks share: the NHANES benchmark table as a study, timed commands, targets."""

import json
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import yaml

BIOAGE = Path(sys.executable).with_name("bioage")
CHECKOUT = Path(__file__).resolve().parents[1]
DISEASES = [
    "hypertension",
    "diabetes",
    "coronary_heart_disease",
    "stroke",
    "cancer",
    "copd",
    "kidney_disease",
]


def write_study(shared: Path, panel: str, folder: Path) -> Path:
    """A study of `shared`/data/benchmark.parquet with its own split and one panel of markers."""
    data = shared.resolve() / "data"
    settings = {
        "title": f"NHANES 2001-2016, panel {panel}",
        "data": str(data / "benchmark.parquet"),
        "markers": json.loads((data / "panels.json").read_text())[panel],
        "ages": [45, 79] if panel == "exam" else [20, 79],
        "split": {"column": "split", "test": "test"},
        "exposure": {"column": "smoking", "reference": "never", "exposed": "current"},
        "diseases": DISEASES,
        "covariates": ["family_history"],
        "survival": {"time": "followup_months", "event": "died", "unit": "months"},
    }
    path = folder / f"{panel}.yml"
    path.write_text(yaml.safe_dump(settings))
    return path


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float  # The peak of the command and its workers together.
    printed: str


def timed(*command: object, environment: dict[str, str] | None = None) -> Run:
    """Run a command, with these variables added to its environment."""
    start, peak, finished = time.perf_counter(), [0], threading.Event()
    arguments, variables = [str(part) for part in command], os.environ | (environment or {})
    process = psutil.Popen(arguments, env=variables, stdout=subprocess.PIPE, text=True)

    def watch() -> None:
        while not finished.wait(0.5):
            try:
                family = [process, *process.children(recursive=True)]
                peak.append(sum(member.memory_info().rss for member in family))
            except psutil.NoSuchProcess:
                continue

    threading.Thread(target=watch, daemon=True).start()
    printed, _ = process.communicate()
    finished.set()
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return Run(time.perf_counter() - start, max(peak) / 2**30, printed)


def step_seconds(report: Path) -> dict[str, float]:
    return json.loads((report / "run.json").read_text())["seconds"]


def run_release(checkout: Path, *arguments: object) -> Run:
    """Run the `bioage` command of a checkout of commit 4e1a264, in this environment."""
    program = [sys.executable, "-P", "-c", "from bioage.cli import main; main()"]
    return timed(*program, *arguments, environment={"PYTHONPATH": str(checkout.resolve())})


class Targets:
    """Prints each figure beside its limit, and remembers those that missed."""

    def __init__(self) -> None:
        self.missed: list[str] = []

    def at_most(self, name: str, found: float, limit: float, unit: str, basis: str = "") -> None:
        """Judge one figure. `basis` says where its limit comes from."""
        if found > limit:
            self.missed.append(name)
        verdict = "MISSED" if found > limit else "met"
        print(f"{name:46}{found:7.1f} {unit}, limit {limit:6.1f}  {verdict:7}{basis}", flush=True)

    def share_of(self, name: str, seconds: float, share: float, baseline: float, of: str) -> None:
        """Judge a time that may be at most this share of a baseline's."""
        self.at_most(name, seconds, share * baseline, "s", f"{of}: {baseline:.1f} s")

    def exit(self) -> None:
        """End the program, with status 1 if anything was missed."""
        sys.exit(f"Missed: {'; '.join(self.missed)}" if self.missed else 0)
