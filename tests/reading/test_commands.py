import csv
import subprocess
import sys

import pandas as pd
import pytest

from bioage.cohort.assembly import read_cohort
from bioage.commands.check import check
from bioage.commands.init import init
from bioage.errors import BioageError
from bioage.pipeline import clocks_of
from bioage.reading.opening import open_study
from bioage.running.spreadsheets import write_csv


@pytest.fixture
def saved(tmp_path):
    def saved(frame):
        frame.to_csv(tmp_path / "cohort.csv", index=False)
        return tmp_path / "cohort.csv"

    return saved


def test_check_exports_what_it_understood(inputs, expected, tmp_path, capsys):
    check(inputs / "us-units.csv", tmp_path / "out.csv")
    exported = pd.read_csv(tmp_path / "out.csv", dtype={"id": str})
    pd.testing.assert_frame_equal(
        exported, expected, check_like=True, check_dtype=False, rtol=0.005
    )
    shown = " ".join(capsys.readouterr().out.split())
    assert "left out egfr" in shown and "led by PanelAge" in shown


def test_check_keeps_markup_as_text_and_never_overwrites_the_table(clean, saved, capsys):
    path = saved(clean.assign(**{"[/b]:cat:\x1b[2J": 1}))
    check(path)
    assert "[/b]:cat: [2J" in capsys.readouterr().out
    with pytest.raises(BioageError, match="own file"):
        check(path, path)


def test_check_loads_no_heavy_library(inputs):
    script = (
        "import sys, pathlib; from bioage.commands.check import check;"
        "check(pathlib.Path(sys.argv[1])); sys.exit(bool({'scipy', 'sklearn'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script, inputs / "clean.csv"], check=True)


def test_plain_columns_are_used_and_doubtful_ones_listed(clean, saved, tmp_path):
    frame = clean.assign(
        Smoking=["Non-smoker", "Ex-smoker", "Current smoker", "unknown"] * 20,
        Diabetes=["Y", "N"] * 40,
        Stroke=[1, 2] * 40,
        died=[0, 1] * 40,
        **{"Follow-up (months)": 30},
    )
    study = open_study(saved(frame))
    assert study.exposures[0].reference == "Non-smoker"
    assert study.exposures[0].exposed == ["Current smoker", "Ex-smoker"]
    assert [disease.column for disease in study.diseases] == ["Diabetes"]
    cohort = read_cohort(study)
    assert cohort.people[cohort.endpoints[0].time][0] == 2.5
    assert [n.column for n in cohort.notes if "bioage init" in n.detail] == ["Stroke"]

    init(saved(frame), tmp_path / "study.yml")
    drafted = open_study(tmp_path / "study.yml")
    assert (drafted.exposures, drafted.endpoints) == (study.exposures, study.endpoints)
    assert 'QUESTION: "Stroke" holds "1", "2"' in (tmp_path / "study.yml").read_text("utf-8")

    unclear = open_study(saved(clean.assign(smoking=[0, 1, 2, 1] * 20, died=1, time=5)))
    assert unclear.exposures == [] and unclear.endpoints == []


def test_a_draft_is_finished_by_switching_a_line_on(inputs, tmp_path):
    init(inputs / "ambiguous-crp.csv", out := tmp_path / "new" / "study.yml")
    with pytest.raises(BioageError, match="CRP"):
        read_cohort(open_study(out))
    out.write_text(out.read_text("utf-8").replace("# CRP: mg/L", "CRP: mg/L"), "utf-8")
    assert read_cohort(open_study(out)).measured["crp"][0] == 0.81
    with pytest.raises(BioageError, match="exists already"):
        init(inputs / "clean.csv", out)


def test_a_header_cannot_add_settings_to_a_draft(clean, saved, tmp_path, is_expected):
    frame = clean.rename(columns={"MCV (fL)": "*MCV:\n["}).assign(**{"x\nseed: 7\u2028by: x": 1})
    init(saved(frame), tmp_path / "study.yml")
    study = open_study(tmp_path / "study.yml")
    assert (study.seed, study.by) == (1, None) and is_expected(read_cohort(study))


def test_too_small_a_cohort(clean, read):
    with pytest.raises(BioageError, match="(?s)100 eligible people.*2 usable markers"):
        clocks_of(read(clean, markers=["mcv"])).require_trainable()
    clocks_of(read(pd.concat([clean, clean.assign(id=clean["id"] + "b")]))).require_trainable()


def test_exported_text_stays_text(tmp_path):
    texts = ["007", "=1+1", "+a", "-b", "@c", "-1.5", 'a,"b"', "体检"]
    write_csv(pd.DataFrame({"=id": texts, "x": -1.5}), tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert [row[0] for row in rows] == ["'=id", "007", "'=1+1", "'+a", "'-b", "'@c", *texts[5:]]
    assert rows[1][1] == "-1.5" and len(list(tmp_path.iterdir())) == 1
