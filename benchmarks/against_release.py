"""The commands' wall-clock times beside those of commit 4e1a264, in one run.

Usage: python benchmarks/against_release.py CHECKOUT SHARED [NAME ...]

CHECKOUT holds that commit. The names, by default all, are rerun, cadmium, check, predict and
nhanes. Every cache starts empty. Exits with 1 if a target is missed.
"""

import argparse
import shutil
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from exposure_against_r import r_results
from harness import BIOAGE, CHECKOUT, Run, Targets, run_release, step_seconds, timed

from bioage.cohort.demo import write_demo
from bioage.documents.project import copy_templates
from bioage.documents.quarto import environment, require_quarto
from bioage.pipeline import clocks_of

RELEASE = "4e1a264"
NAMES = ["rerun", "cadmium", "check", "predict", "nhanes"]


@dataclass
class Comparison:
    """Each of NAMES is a method that times some commands and judges them."""

    release: Path
    shared: Path
    folder: Path
    targets: Targets

    def old(self, *arguments: object) -> Run:
        """Run the release's command."""
        return run_release(self.release, *arguments)

    def old_report(self, study: Path) -> float:
        """Return the seconds that the release's report takes."""
        options = ["--out", self.folder / "old-report", "--cache", self.folder / "old-cache"]
        return self.old("report", study, *options).seconds

    def new_report(self, study: Path, *options: object, cache: str = "cache") -> float:
        """Return the seconds that this checkout's report takes, having printed its steps."""
        out = self.folder / "report"
        run = timed(BIOAGE, "report", study, "--out", out, "--cache", self.folder / cache, *options)
        steps = (f"{step} {took:.1f}" for step, took in step_seconds(out).items() if took >= 0.5)
        print(f"  {study.name}, {run.seconds:.1f} s:", "; ".join(steps), flush=True)
        return run.seconds

    @cached_property
    def demo(self) -> Path:
        """The demonstration's study file."""
        return write_demo(self.folder / "demo")

    @cached_property
    def old_demo_seconds(self) -> float:
        """The release's first report on the demonstration, which fills its cache."""
        return self.old_report(self.demo)

    def rerun(self) -> None:
        """The demonstration after a new title, after new prose, and through `quarto render`."""
        cold = self.new_report(self.demo)
        print(f"The demo from cold: {cold:.1f} s; {RELEASE}: {self.old_demo_seconds:.1f} s")
        text = self.demo.read_text("utf-8")
        self.demo.write_text(text.replace("title: ", "title: Again, "), "utf-8")
        old, retitled = self.old_report(self.demo), self.new_report(self.demo)
        self.targets.share_of("Rerun with a new title", retitled, 1 / 3, old, RELEASE)

        project = self.folder / "templates"
        copy_templates(project)
        with (project / "reports/chapters/health/results.md").open("a", encoding="utf-8") as file:
            file.write("\nOne more sentence.\n")
        edited = self.new_report(self.demo, "--templates", project)
        self.targets.share_of("Rerun with new prose", edited, 1 / 3, old, RELEASE)

        parameters = ["-P", f"study:{self.demo}", "-P", f"cache:{self.folder / 'cache'}"]
        command = [require_quarto(), "render", project, *parameters, "--quiet"]
        bare = timed(*command, environment=environment()).seconds
        self.targets.share_of("quarto render", bare, 1.5, retitled, "the command")

    def cadmium(self) -> None:
        """analysis/cadmium.yml to its tables, against R's models, and to all its documents."""
        folder, source = self.folder / "cadmium", self.shared / "data" / "nhanes"
        extract = ["--cycles", "2005-2014", "--add", "cadmium=PBCD:LBXBCD", "--source", source]
        timed(BIOAGE, "nhanes", *extract, "--out", folder / "nhanes-cadmium")
        study = Path(shutil.copy(CHECKOUT / "analysis" / "cadmium.yml", folder))
        whole = self.new_report(study, cache="cadmium-cache")
        self.targets.share_of(
            "Cadmium, to all documents", whole, 1 / 2, self.old_demo_seconds, f"{RELEASE}'s demo"
        )
        # R fits only the exposure's and the hazards' models, and its start-up isn't counted.
        program = "import sys, bioage; bioage.run_study(sys.argv[1], cache=sys.argv[2])"
        tables = timed(BIOAGE.with_name("python"), "-c", program, study, folder / "cache").seconds
        _, in_r = r_results(clocks_of(study, cache=folder / "cache", jobs=1))
        self.targets.share_of("Cadmium, to its tables", tables, 1 / 5, sum(in_r.values()), "R")

    def check(self) -> None:
        """`bioage check` on 500,000 people with 50 markers."""
        study = self._simulated("check", 500_000, "--markers", 50)
        old, new = self.old("check", study), timed(BIOAGE, "check", study)
        self.targets.share_of("check, 500,000 people", new.seconds, 1, old.seconds, RELEASE)

    def predict(self) -> None:
        """A million rows, scored with a stack that the release trained on 36,000 people."""
        clock, cache = self.folder / "stack.clock", self.folder / "old-cache"
        self.old("train", self._simulated("learn", 36_000), "--out", clock, "--cache", cache)
        arguments = ["predict", clock, self._simulated("score", 1_000_000), "--out"]
        old = self.old(*arguments, self.folder / "old.csv").seconds
        new = timed(BIOAGE, *arguments, self.folder / "new.csv").seconds
        self.targets.share_of("A saved stack, a million rows", new, 1 / 3, old, RELEASE)

    def nhanes(self) -> None:
        """The default report on NHANES, with each version's own table and study file."""
        extract = ["nhanes", "--source", self.shared / "data" / "nhanes", "--out"]
        timed(BIOAGE, *extract, self.folder / "new-nhanes")
        new = self.new_report(self.folder / "new-nhanes" / "study.yml")
        self.old(*extract, self.folder / "old-nhanes")
        old = self.old_report(self.folder / "old-nhanes" / "study.yml")
        self.targets.share_of("The default NHANES report", new, 1 / 2, old, RELEASE)

    def _simulated(self, name: str, rows: int, *options: object) -> Path:
        folder = self.folder / name
        self.old("simulate", "--rows", rows, "--seed", rows, "--out", folder, *options)
        return folder / "study.yml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("names", nargs="*", choices=NAMES)
    asked, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(asked.checkout, asked.shared.resolve(), Path(scratch), targets)
        for name in asked.names or NAMES:
            getattr(comparison, name)()
    targets.exit()


if __name__ == "__main__":
    main()
