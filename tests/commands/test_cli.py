import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from bioage.commands import cli

INPUTS = Path(__file__).parents[1] / "data" / "inputs"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """The exit code and the output of a command, run in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["bioage", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        printed = capsys.readouterr()
        return stop.value.code, printed.out + printed.err

    return run


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        ("data: absent.csv", "absent.csv"),
        (f"data: {INPUTS / 'clean.csv'}\nage: years_old", "years_old"),
        (f"data: {INPUTS / 'clean.csv'}\ncolour: red", "colour"),
        (f"data: {INPUTS / 'clean.csv'}\nclock: stack", "at least 100"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(run, study, cause):
    Path("study.yml").write_text(study)
    code, printed = run("report", "study.yml", "--out", "out", "--to", "none")
    assert code == 1
    assert cause in printed
    assert len(printed.splitlines()) == 1
    assert not Path("out").exists()


def test_phenoage_equals_the_reference_values(run):
    assert run("predict", "phenoage", INPUTS / "us-units.csv", "--out", "ages.csv")[0] == 0
    found, expected = pd.read_csv("ages.csv"), pd.read_csv(INPUTS / "expected.csv")
    assert found["biological_age"].values == pytest.approx(expected["phenoage"].values, abs=0.05)


def test_predict_replaces_its_own_output_and_nothing_else(run):
    Path("mine.csv").write_text("id,age\n1,50\n")
    for out, expected in (("ages.csv", 0), ("ages.csv", 0), ("mine.csv", 1)):
        assert run("predict", "phenoage", INPUTS / "clean.csv", "--out", out)[0] == expected
    assert Path("mine.csv").read_text() == "id,age\n1,50\n"


def test_an_export_replaces_an_earlier_one_and_nothing_else(run):
    Path("mine.csv").write_text("id,age,sex\n1,50,male\n")
    for table, out, expected in (("clean", "a", 0), ("us-units", "a", 0), ("clean", "mine", 1)):
        assert run("check", INPUTS / f"{table}.csv", "--export", f"{out}.csv")[0] == expected
    assert Path("mine.csv").read_text() == "id,age,sex\n1,50,male\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_only_their_owner_can_read_rows_about_people(run):
    run("check", INPUTS / "clean.csv", "--export", "export.csv")
    run("predict", "phenoage", INPUTS / "clean.csv", "--out", "ages.csv")
    assert [Path(name).stat().st_mode & 0o077 for name in ("export.csv", "ages.csv")] == [0, 0]


def test_without_quarto_nothing_is_trained(run, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    code, printed = run("demo", "--out", "out", "--cache", "cache")
    assert code == 1
    assert "quarto.org" in printed
    assert not list(Path().iterdir())


def test_simulate_train_predict_and_clear_the_cache(run):
    run("simulate", "--rows", 400, "--out", "sim")
    options = ["--effort", "quick", "--jobs", 1, "--cache", "cache"]
    assert run("train", "sim/study.yml", "--out", "our.clock", *options)[0] == 0
    assert run("predict", "our.clock", "sim/study.yml", "--out", "ages.csv")[0] == 0
    truth = pd.read_csv("sim/truth.csv")["biological_age"]
    assert pd.read_csv("ages.csv")["biological_age"].corr(truth) > 0.8
    assert list(Path("cache").iterdir())
    run("clear-cache", "--cache", "cache")
    assert not list(Path("cache").iterdir())


def test_starting_the_command_imports_nothing_heavy():
    program = "import sys, bioage.commands.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    assert not {"numpy", "pandas", "sklearn", "matplotlib"} & set(loaded.split())
