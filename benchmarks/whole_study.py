"""The whole `standard` report, with a cold cache, beside the textbook scripts' training steps.

Usage: python benchmarks/whole_study.py SHARED TEXTBOOK_PYTHON [--out DIR]
TEXTBOOK_PYTHON is an interpreter that has TensorFlow and the libraries that textbook.py imports.
Exits with 1 unless the report, manuscript included, is LEAST_SPEED_UP times faster.
"""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path

from harness import BIOAGE, Targets, step_seconds, timed, write_study

LEAST_SPEED_UP = 70
# Our steps that do each of the textbook's stages. They also find importances, which it doesn't.
STAGES = {
    "ranking": ["Ranking markers"],
    "networks": ["Training the paper's networks"],
    "imputation": ["Comparing imputers"],
    "learners": ["Training the stack", "Training the learners", "Blending the members"],
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("shared", type=Path)
parser.add_argument("python")
parser.add_argument("--out", type=Path, help="Keeps the report here.")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    study, out = write_study(options.shared, "blood", folder), options.out or folder / "report"
    run = timed(BIOAGE, "report", study, "--out", out, "--cache", folder / "cache")
    steps = step_seconds(out)
ours = {stage: sum(steps[step] for step in names) for stage, names in STAGES.items()}

print(f"bioage took {run.seconds:.1f} s: {steps}", flush=True)
printed = timed(options.python, options.shared / "baseline" / "textbook.py").printed
theirs: Counter[str] = Counter()
for stage, seconds, repeats in re.findall(r"^(\w+).*?([\d.]+) s x (\d+)", printed, re.MULTILINE):
    theirs[stage] += float(seconds) * int(repeats)
ours["whole"], theirs["whole"] = run.seconds, theirs.total()

print(printed)
for stage, seconds in ours.items():
    print(f"{stage:12}{theirs[stage]:8.0f} s{seconds:8.1f} s{theirs[stage] / seconds:8.1f} times")
print(f"Peak memory {run.gigabytes:.1f} GB")
targets = Targets()
targets.share_of("The whole study", run.seconds, 1 / LEAST_SPEED_UP, theirs["whole"], "textbook")
targets.exit()
