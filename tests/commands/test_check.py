import numpy as np
import pandas as pd
import pytest
import yaml

from bioage.commands.check import check
from bioage.commands.report import report
from bioage.documents import quarto
from bioage.errors import BioageError


def people(count, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "id": range(count),
            "age": rng.integers(20, 80, count),
            "sex": rng.choice(["f", "m"], count),
            "MCV": rng.normal(90, 4, count),
            "Albumin": rng.normal(43, 3, count),
        }
    )


@pytest.fixture
def study(tmp_path):
    def study(frame, name="study", encoding="utf-8", **settings):
        frame.to_csv(tmp_path / f"{name}.csv", index=False, encoding=encoding)
        (tmp_path / f"{name}.yml").write_text(yaml.safe_dump({"data": f"{name}.csv"} | settings))
        return tmp_path / f"{name}.yml"

    return study


@pytest.fixture
def shown(capsys, monkeypatch):
    monkeypatch.setattr("bioage.commands.printing.console.width", 200)

    def shown(path):
        check(path)
        return " ".join(capsys.readouterr().out.split())

    return shown


def test_every_column_is_described_and_people_are_counted(study, shown):
    first = people(120).assign(gout=[1] * 4 + [0] * 116, area=["x", "y"] * 60, income=range(120))
    visits = pd.concat(first.assign(age=first["age"] + n, MCV=first["MCV"] + n) for n in range(3))
    text = shown(study(visits, diseases=["gout"], covariates=["area", "income"]))
    assert "360 rows, 120 people" in text and "gout yes in 4 of 120" in text
    assert "area x: 60, y: 60" in text and "income 0 to 119, median 59.5" in text
    assert f"{visits['Albumin'].min():.5g} to {visits['Albumin'].max():.5g}" in text


def test_an_encoding_other_than_utf8_is_named(study, shown):
    frame = people(120).rename(columns={"age": "年龄", "sex": "性别", "Albumin": "白蛋白"})
    assert "gb18030" in shown(study(frame.assign(性别=["男", "女"] * 60), encoding="gbk"))


def test_too_few_people_for_the_chosen_clock(study, shown):
    with pytest.raises(BioageError, match="at least 100"):
        check(study(people(60), clock="stack"))
    assert "No report can be made yet" in shown(study(people(60)))


def fails_before_training(path, message, tmp_path, formats="none"):
    with pytest.raises(BioageError, match=message):
        check(path)
    with pytest.raises(BioageError, match=message):
        report([path], tmp_path / "out", formats, cache=tmp_path / "cache", jobs=1)
    assert not list((tmp_path / "cache").rglob("*.*"))


def test_one_sampling_unit_in_each_stratum(study, tmp_path):
    frame = people(120).assign(w=1.5, stratum=list(range(6)) * 20, psu=1)
    path = study(frame, survey={"weight": "w", "stratum": "stratum", "psu": "psu"})
    fails_before_training(path, "one sampling unit in each stratum", tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.drop(columns="MCV"), "(?i)mcv|markers"),
        (lambda frame: frame.assign(age=frame["age"] // 10 + 85), "ages"),
    ],
)
def test_an_external_cohort_that_cannot_be_scored(study, tmp_path, change, message):
    study(change(people(80, seed=1)), name="second")
    with pytest.raises(BioageError, match=message):
        check(study(people(120), external="second.yml"))


@pytest.mark.parametrize(
    ("script", "message"),
    [("echo 1.6.42", "too old"), ("echo 'deno: not found' >&2; exit 127", "can't start: deno")],
)
def test_a_quarto_that_would_fail(study, tmp_path, monkeypatch, script, message):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/quarto").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "bin/quarto").chmod(0o755)
    monkeypatch.setattr(quarto, "_PREFIX", tmp_path)
    fails_before_training(study(people(120)), message, tmp_path, "html")


def test_the_date_of_a_single_visit_is_described_as_a_date(study, shown):
    frame = people(120).assign(date=["2020-01-05", "2021-03-09"] * 60)
    born = (2020 - frame.pop("age")).astype(str) + "-01-01"
    text = shown(study(frame.assign(dob=born)))
    assert "2020-01-05: 60, 2021-03-09: 60" in text and "yes in" not in text
