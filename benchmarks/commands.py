"""How long each command, the Python API and `quarto render` take, start-up included.

Usage: python benchmarks/commands.py
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import pandas as pd
from harness import BIOAGE, CHECKOUT, step_seconds, timed

from bioage.cohort.demo import write_demo
from bioage.documents.quarto import environment, require_quarto


def show(name: str, *command: object) -> None:
    run = timed(*command)
    print(f"{name:44}{run.seconds:7.1f} s{run.gigabytes:6.1f} GB", flush=True)


argparse.ArgumentParser(description=__doc__).parse_args()
with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    cache, out = folder / "cache", folder / "report"
    show("--help", BIOAGE, "--help")
    show("demo, cold", BIOAGE, "demo", "--out", out, "--cache", cache)

    study = write_demo(folder / "demo")
    edited = study.read_text().replace("title: ", "title: Again, ")
    study.write_text(edited.replace("covariates:\n", "covariates:\n- site\n"))
    show("new title and covariate", BIOAGE, "report", study, "--out", out, "--cache", cache)
    print("Its steps:", *step_seconds(out), sep="; ")
    program = "import sys, bioage; bioage.run_study(sys.argv[1], cache=sys.argv[2])"
    show("run_study, cached", sys.executable, "-c", program, study, cache)
    os.environ.update(environment())
    parameters = ["-P", f"study:{study}", "-P", f"cache:{cache}", "--quiet"]
    document = CHECKOUT / "reports" / "report.qmd"
    show("quarto render, cached", require_quarto(), "render", document, *parameters)

    for name, rows in (("learn", 36_000), ("score", 1_000_000)):
        timed(BIOAGE, "simulate", "--rows", rows, "--seed", rows, "--out", folder / name)
    clock, many = folder / "clock", folder / "score" / "study.yml"
    learn = folder / "learn" / "study.yml"
    show("train, 36,000 people", BIOAGE, "train", learn, "--out", clock, "--cache", cache)
    show("predict, a million rows", BIOAGE, "predict", clock, many, "--out", folder / "ages.csv")
    pd.read_csv(many.with_name("cohort.csv"), nrows=1).to_csv(
        many.with_name("one.csv"), index=False
    )
    many.write_text(many.read_text().replace("cohort.csv", "one.csv"))
    show("predict, one row", BIOAGE, "predict", clock, many, "--out", folder / "ages.csv")
