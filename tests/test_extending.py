"""The manual's recipes, followed word for word in a copy of the project."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

PROJECT = Path(__file__).parents[1]
MANUAL = (PROJECT / "docs/extending.md").read_text(encoding="utf-8")
RUN = """
import bioage
from bioage.cohort.simulate import simulated_cohort
from bioage.documents.markdown import plain
from bioage.documents.report import Report

cohort = simulated_cohort(300, study={"clock": "%s", "clocks": ["light"]})
results = bioage.run_study(cohort, ["%s"], jobs=1)
bioage.write_report(results, "out", formats=[])
print(*(plain(Report(results).fill(f"report/{part}.md")) for part in ("results", "methods")))
"""
pytestmark = pytest.mark.slow


@pytest.fixture
def project(tmp_path):
    for folder in ("bioage", "reports"):
        shutil.copytree(PROJECT / folder, tmp_path / folder)
    return tmp_path


def add_the_files_of(heading, project):
    """Each block of code in that section whose first line names its file."""
    section = MANUAL.split(f"## {heading}\n")[1].split("\n\n## ")[0]
    blocks = re.findall(r"```\w+\n(?:#|<!--) (\S+/\S+)(?: -->)?\n(.*?)```", section, re.DOTALL)
    assert blocks
    for path, code in blocks:
        (project / path).parent.mkdir(exist_ok=True)
        (project / path).write_text(code, encoding="utf-8")


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def run(project, clock, chapter):
    command = [sys.executable, "-c", RUN % (clock, chapter)]
    variables = os.environ | {"PYTHONPATH": str(project)}
    finished = subprocess.run(command, cwd=project, env=variables, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def test_a_chapter_is_one_folder_its_templates_and_one_registration(project):
    add_the_files_of("Add a chapter", project)
    replace_in(project / "bioage/chapters/__init__.py", '"cohort",', '"cohort", "sexes",')
    text = run(project, "phenoage", "sexes")
    gaps = pd.read_csv(project / "out/tables/sex_gap.csv").set_index("clock")
    assert list(gaps.index) == ["phenoage", "light"]
    assert f"difference of {gaps['estimate']['phenoage']:z.2f} years" in text.replace("−", "-")
    assert "regressed on sex" in text and (project / "out/figures/sex_gaps.png").is_file()


def test_a_clock_is_one_entry(project):
    add_the_files_of("Add a clock", project)
    registry = project / "bioage/clocks/registry.py"
    the_import = "from bioage.clocks.published.pressure import PRESSURE\n"
    replace_in(registry, "from bioage.errors", the_import + "from bioage.errors")
    replace_in(registry, "        STACK,\n", "        STACK,\n        PRESSURE,\n")
    text = " ".join(run(project, "pressure", "health").split())
    rows = pd.read_csv(project / "out/tables/associations.csv").query("clock == 'pressure'")
    circular = rows.groupby("outcome")["circular"].all()
    assert circular["hypertension"] and not circular["cancer"]
    assert "Pressure age was computed from age and 1 marker" in text
