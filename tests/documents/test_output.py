import errno
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from PIL import Image

from bioage.chapter import ChapterResult
from bioage.documents.figures import files
from bioage.documents.figures.registry import drawings
from bioage.documents.output import deliver
from bioage.documents.publish import check_output, publish
from bioage.errors import BioageError
from bioage.running.cache import Cache


def folder(path, contents):
    for name, text in contents.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    return path


def read(out):
    found = [path for path in out.rglob("*") if path.is_file() and ".bioage" not in path.parts]
    return {path.relative_to(out).as_posix(): path.read_text() for path in found}


OLD = {"report.html": "old", "tables/a.csv": "old", "tables/b.csv": "old"}
NEW = {"report.html": "new", "tables/a.csv": "new"}


@pytest.fixture
def out(tmp_path):
    deliver(folder(tmp_path / "old", OLD), tmp_path / "out")
    return tmp_path / "out"


def test_exports(results, awkward, tmp_path):
    publish(results, tmp_path, formats=[])
    table = pd.read_csv(tmp_path / "tables/toy_effects.csv")
    assert list(table["n"]) == ["1200", "800", "<5", "<5"]
    assert list(table["estimate"].isna()) == [False, False, True, True]
    cell = openpyxl.load_workbook(tmp_path / "tables.xlsx")["toy_effects"]["A2"]
    assert (cell.value, cell.data_type) == (awkward, "s")
    assert json.loads((tmp_path / "run.json").read_bytes())["settings"]["data"] == "a.csv"
    assert (tmp_path / "private/ages.csv").stat().st_mode & 0o077 == 0
    assert round(Image.open(tmp_path / "figures/toy_forest.png").info["dpi"][0]) == 300


def test_figures_are_redrawn_only_when_their_tables_change(results, tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr(files, "_images", lambda *task: drawn.append(task) or {"png": b""})
    changed = results.tables | {"toy_bins": results.tables["toy_bins"].assign(n=9)}
    for version, total in [
        (results, 1),
        (replace(results, study=results.study.model_copy(update={"title": "New"})), 1),
        (replace(results, chapters={"toy": ChapterResult(changed)}), 2),
    ]:
        assert files.save_figures(drawings(version), tmp_path, cache=Cache(tmp_path))["toy_forest"]
        assert len(drawn) == total + 1  # The diagram of the analysis is drawn once.


def test_our_stale_files_go_and_the_users_stay(out, tmp_path):
    folder(out, {"tables/mine.csv": "mine"})
    deliver(folder(tmp_path / "new", NEW), out)
    assert read(out) == NEW | {"tables/mine.csv": "mine"}


@pytest.mark.parametrize("name", ["report.html", "report.docx"])
def test_an_edited_or_foreign_file_is_never_overwritten(out, tmp_path, name):
    folder(out, {name: "mine"})
    with pytest.raises(BioageError, match=f"{name} is in the way"):
        check_output(out)
    with pytest.raises(BioageError, match=f"{name} is in the way"):
        deliver(folder(tmp_path / "new", NEW | {name: "new"}), out)
    assert read(out) == OLD | {name: "mine"}


@pytest.mark.parametrize("moves", range(5))
def test_an_interruption_leaves_the_earlier_report(out, tmp_path, monkeypatch, moves):
    rename, calls = Path.rename, iter(range(100))

    def interrupted(origin, target):
        if next(calls) == moves:
            raise KeyboardInterrupt
        return rename(origin, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        deliver(folder(tmp_path / "new", NEW), out)
    assert read(out) == OLD
    deliver(tmp_path / "new", out)
    assert read(out) == NEW


def test_a_full_disk_is_named(out, tmp_path, monkeypatch):
    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copy", full)
    with pytest.raises(BioageError, match="disk is full"):
        deliver(folder(tmp_path / "new", NEW), out)
    assert read(out) == OLD


def test_runs_at_once_do_not_mix(out, tmp_path):
    runs = [{f"tables/{i}.csv": str(run) for i in range(run, run + 30)} for run in range(4)]
    sources = [folder(tmp_path / str(run), contents) for run, contents in enumerate(runs)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(deliver, sources, [out] * 4))
    assert read(out) in runs
