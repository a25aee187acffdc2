"""The study files and the notebook in analysis/."""

import shutil
from pathlib import Path

import nbclient
import nbformat
import pytest

import bioage
from bioage.cohort.nhanes.cycles import parse_cycles
from bioage.cohort.nhanes.files import folder_source
from bioage.cohort.nhanes.harmonise import harmonise
from bioage.cohort.nhanes.study import write_nhanes
from bioage.commands.nhanes import nhanes

ANALYSIS = Path(__file__).parents[1] / "analysis"


@pytest.fixture(scope="module")
def with_nhanes(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysis")
    data = harmonise(parse_cycles("2001-2016"), folder_source(shared / "data/nhanes"))
    write_nhanes(data, folder / "nhanes")
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "markers", "youngest"),
    [("nhanes", 50, 20), ("mamoshina-2019", 23, 20), ("yang-2022", 18, 45)],
)
def test_the_nhanes_studies_load(with_nhanes, name, markers, youngest):
    cohort = bioage.load_cohort(shutil.copy(ANALYSIS / f"{name}.yml", with_nhanes))
    assert len(cohort) > 15_000
    assert len(cohort.inputs) == markers
    assert cohort.people["age"].agg(["min", "max"]).tolist() == [youngest, 79]


@pytest.mark.slow
def test_the_cadmium_study_loads_after_its_one_command(shared, tmp_path):
    source = shared / "data/nhanes"
    nhanes(tmp_path / "nhanes-cadmium", "2005-2014", source, add=["cadmium=PBCD:LBXBCD"])
    cohort = bioage.load_cohort(shutil.copy(ANALYSIS / "cadmium.yml", tmp_path))
    assert cohort.people[cohort.exposures[0].term].count() > 20_000
    assert [endpoint.is_death for endpoint in cohort.endpoints] == [False, True]


@pytest.mark.slow
def test_the_walkthrough_runs(monkeypatch):
    notebook = nbformat.read(ANALYSIS / "walkthrough.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    nbclient.execute(notebook, cwd=str(ANALYSIS))

    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    assert any("image/png" in data for data in shown)
    assert any("huber" in data.get("text/plain", "") for data in shown)
    assert any("biological_age" in data.get("text/plain", "") for data in shown)
