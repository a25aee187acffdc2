"""Columns that the catalogue lacks, as a clock's inputs."""

import numpy as np
import pandas as pd
import pytest

from bioage import api
from bioage.clocks.imputers import RoundRobinImputer
from bioage.cohort.eligibility import eligible
from bioage.errors import BioageError
from bioage.study.settings import Study


def proteins(count, rows=300):
    rng = np.random.default_rng(0)
    age = rng.uniform(20, 80, rows).round()
    levels = {f"prot_{n}": age / 15 + rng.normal(0, 1, rows) for n in range(count)}
    people = {"id": range(rows), "age": age, "sex": rng.choice(["f", "m"], rows)}
    return pd.DataFrame(people | levels | {"MCV": rng.normal(90, 4, rows)})


def test_columns_are_named_singly_or_by_pattern(read):
    frame = proteins(3).assign(grip=30.0, prot_kit="lot A")
    cohort = read(frame, markers=["prot_*", "grip", "MCV"])
    assert cohort.inputs == ["mcv", "grip", "prot_0", "prot_1", "prot_2"]
    assert cohort.measured["prot_1"].equals(frame["prot_1"])
    assert read(frame).inputs == ["mcv"]
    assert "age" not in read(frame, markers=["*"]).inputs


def test_a_thousand_columns(read):
    assert len(eligible(read(proteins(1000, 120), markers=["prot_*"])).inputs) == 1000


def test_a_known_header_can_be_declared_something_else(read, refusal):
    frame = proteins(2).rename(columns={"prot_0": "ALB", "prot_1": "crp"}).assign(ALB=-0.5)
    assert "Albumin" in refusal(frame, markers=["ALB"])
    entries = [{"column": name, "marker": "other"} for name in ("ALB", "crp")]
    assert read(frame, markers=entries).inputs == ["ALB", "crp (other)"]


def test_they_get_the_guards_against_age_in_disguise(read, refusal):
    frame = proteins(2)
    frame = frame.assign(born=2020 - frame["age"], egfr_2021=140 - frame["prot_0"] * 10)
    with pytest.raises(BioageError, match="nearly a copy of age"):
        eligible(read(frame, markers=["prot_*", "born"]))
    disguised = frame.rename(columns={"born": "prot_born"})
    with pytest.raises(BioageError, match="list its column under `ignore`"):
        eligible(read(disguised, markers=["prot_*"]))
    assert len(eligible(read(disguised, markers=["prot_*"], ignore=["prot_born"])).inputs) == 2
    assert "computed from age" in refusal(frame, markers=["prot_*", "egfr_2021"])


def test_mistakes_are_refused(refusal):
    frame = proteins(1).assign(site="north", grip=["30 kg", "66 lb"] * 150)
    problems = refusal(frame, markers=["olink_*", "site", "grip"])
    assert all(text in problems for text in ('fits "olink_*"', "not numbers", "2 units"))


@pytest.mark.slow
def test_they_are_saved_with_the_clock(tmp_path):
    frame = proteins(4)
    frame.to_csv(tmp_path / "cohort.csv", index=False)
    study = Study(data=tmp_path / "cohort.csv", markers=["prot_*"])
    api.train(study, tmp_path / "own.clock", effort="quick", cache=tmp_path / "cache", jobs=1)
    ages = api.predict(tmp_path / "own.clock", frame)["biological_age"]
    assert ages.corr(frame["age"]) > 0.85 and ages.count() > 290
    frame.loc[:9, "prot_0"] = 999
    with pytest.raises(BioageError, match="`missing: "):
        api.predict(tmp_path / "own.clock", frame)


def test_a_wide_panel_is_imputed_from_each_markers_closest_relatives():
    rng = np.random.default_rng(0)
    truth = np.repeat(rng.normal(size=(400, 150)), 2, axis=1) + rng.normal(0, 0.2, (400, 300))
    gaps = rng.random(truth.shape) < 0.02
    filled = RoundRobinImputer().fit_transform(np.where(gaps, np.nan, truth))
    assert np.corrcoef(filled[gaps], truth[gaps])[0, 1] > 0.85
