import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bioage
from bioage.clocks.learners import SMALLEST_LEAF
from bioage.clocks.saving import FORMAT_VERSION
from bioage.clocks.training_summary import describe_training
from bioage.cohort.simulate import simulate, simulated_cohort
from bioage.commands.clocks import predict
from bioage.errors import BioageError

DATA = Path(__file__).parents[1] / "data"
STORED = DATA / "clocks"
pytestmark = pytest.mark.slow
SHARED_WITH_INPUTS = ["albumin", "creatinine", "glucose", "crp", "mcv", "wbc", "hdl", "bun"]


@pytest.fixture(scope="module")
def clocks(clocks_of):
    return clocks_of(simulated_cohort(800, seed=5, study={"markers": SHARED_WITH_INPUTS}))


@pytest.fixture(scope="module")
def saved(clocks, tmp_path_factory):
    path = tmp_path_factory.mktemp("clock") / "our.clock"
    bioage.save_clock(clocks.headline.clock, path)
    return path


@pytest.fixture(scope="module")
def table():
    simulation = simulate(800, seed=5)
    units = simulation.settings["units"]
    return simulation.table.rename(columns={name: f"{name} ({units[name]})" for name in units})


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


def test_a_new_process_gives_the_test_rows_ages_without_keras(clocks, saved, table, tmp_path):
    table.to_csv(tmp_path / "people.csv", index=False)
    program = (
        "import sys, bioage; bioage.predict(*sys.argv[1:3]).to_csv(sys.argv[3]);"
        "assert not {'keras', 'jax'} & set(sys.modules)"
    )
    files = [saved, tmp_path / "people.csv", tmp_path / "scores.csv"]
    subprocess.run([sys.executable, "-c", program, *files], check=True)

    test = clocks.folds.test
    scores = pd.read_csv(files[2], dtype={"id": str}).set_index("id")
    scores = scores.loc[clocks.cohort.people["id"][test]]
    assert scores["flag"].isna().all()
    assert scores["biological_age"].values == pytest.approx(clocks.stack.predicted[test], abs=1e-3)
    expected = clocks.headline.acceleration[test].values
    assert scores["acceleration"].values == pytest.approx(expected, abs=1e-3)


def test_us_and_si_units_score_alike(saved):
    si, us = (bioage.predict(saved, DATA / "inputs" / f) for f in ("clean.csv", "us-units.csv"))
    assert si["biological_age"].count() > 70
    # The US file's values are rounded, which can move one across a tree's threshold.
    assert (si["biological_age"] - us["biological_age"]).abs().max() < 0.3


def test_a_score_does_not_depend_on_who_else_is_scored(saved, table):
    clock = bioage.load_clock(saved)
    together = bioage.predict(clock, table).select_dtypes("number")
    for row in (0, 17, 400):
        alone = bioage.predict(clock, table.iloc[[row]]).select_dtypes("number")
        assert alone.values[0] == pytest.approx(together.values[row], abs=1e-3, nan_ok=True)


def test_doubtful_rows_are_flagged_and_have_no_score(saved, table):
    rows = table.dropna().head(5).reset_index(drop=True)
    rows.loc[0, rows.columns.str.match("albumin|creatinine|glucose")] = np.nan
    rows.loc[1, "age"] = 95
    rows.loc[2, "creatinine (µmol/L)"] = 1200
    rows.loc[3, "sex"] = None
    scores = bioage.predict(saved, rows)
    assert scores["flag"].tolist() == [
        "too few markers",
        "age outside the training range",
        "creatinine outside the training range",
        "sex missing or not in the training data",
        "",
    ]
    score_columns = ["biological_age", "acceleration", "log2_ratio", "percentile"]
    assert scores[score_columns].count(axis=1).tolist() == [0, 0, 0, 0, 4]
    assert scores["flagged_age"].notna().tolist() == [False, True, True, False, False]


def test_an_impossible_value_is_flagged_and_not_imputed(saved, table):
    rows = table.dropna().head(3).reset_index(drop=True)
    rows.loc[1, "creatinine (µmol/L)"] = 90_000
    scores = bioage.predict(saved, rows)
    assert "creatinine impossible" in scores.loc[1, "flag"]
    assert scores["biological_age"].notna().tolist() == [True, False, True]


def test_no_leaf_describes_a_few_people_and_nothing_is_pickled(saved):
    with zipfile.ZipFile(saved) as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {
            ".json",
            ".npy",
            ".txt",
            ".ubj",
        }
    for _, (_, lightgbm, xgboost) in bioage.load_clock(saved).score.stack.folds:
        counts = re.findall(r"^leaf_count=(.*)$", lightgbm.model_to_string(), re.MULTILINE)
        assert min(map(int, " ".join(counts).split())) >= SMALLEST_LEAF
        assert xgboost.get_booster().trees_to_dataframe()["Cover"].min() >= SMALLEST_LEAF


def test_no_markers_extreme_value_is_in_a_booster(clocks, saved):
    with zipfile.ZipFile(saved) as archive:
        models = [archive.read(name) for name in archive.namelist() if name.endswith(".txt")]
    for model, (_, members) in zip(models, clocks.headline.clock.score.stack.folds, strict=True):
        ranges = members[1].booster_.dump_model()["feature_infos"]["Column_0"]
        assert f"{ranges['max_value']:.17g}" in members[1].booster_.model_to_string()
        assert f"{ranges['max_value']:.17g}" not in model.decode()


def test_the_trained_range_does_not_tell_the_highest_value(clocks):
    def summary(*highest):
        measured, learned = clocks.cohort.measured.copy(), clocks.folds.learnable
        measured.loc[np.flatnonzero(learned)[:2], "creatinine"] = highest
        cohort = replace(clocks.cohort, measured=measured)
        return describe_training(
            cohort, cohort.inputs, clocks.stack.predicted, learned, "quick"
        ).markers

    assert summary(1500, 500) == summary(1000, 1000)


def test_predict_says_what_it_changed_or_lacked_and_keeps_ids_as_text(saved, tmp_path, capsys):
    people = pd.read_csv(DATA / "inputs" / "lab-text.csv", dtype=str).drop(columns="MCV (fL)")
    people.loc[0, "id"] = "=1+1"
    people.to_csv(tmp_path / "people.csv", index=False)
    predict([str(saved)], tmp_path / "people.csv", tmp_path / "scores.csv")
    printed = capsys.readouterr().out
    assert "so imputed: mcv" in printed and "simulated people" in printed
    assert "Creatinine (µmol/L): 1 blanked (impossible" in printed
    assert pd.read_csv(tmp_path / "scores.csv")["id"][:2].tolist() == ["'=1+1", "0002"]


def test_predict_keeps_scores_that_the_user_has_added_to(saved, tmp_path):
    people, out = DATA / "inputs" / "clean.csv", tmp_path / "scores.csv"
    for clock in (str(saved), "phenoage", str(saved)):
        predict([clock], people, out)
    pd.read_csv(out).assign(comment="seen").to_csv(out, index=False)
    with pytest.raises(BioageError, match="was edited"):
        predict([str(saved)], people, out)
    assert "comment" in pd.read_csv(out)


def test_a_pickled_array_is_refused(saved, tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}], dtype=object))
    objects = (tmp_path / "objects.npy").read_bytes()
    swapped = rewritten(saved, tmp_path / "c", lambda n, b: objects if ".npy" in n else b)
    with pytest.raises(BioageError, match="damaged") as refusal:
        bioage.load_clock(swapped)
    assert "allow_pickle" in str(refusal.value.__cause__)


@pytest.mark.parametrize("damage", ["truncated", "flipped", "empty"])
def test_a_damaged_file_is_refused(saved, tmp_path, damage):
    content = bytearray(saved.read_bytes())
    content[len(content) // 2] ^= 0xFF
    cut = {"truncated": len(content) // 3, "flipped": None, "empty": 0}[damage]
    (tmp_path / "c").write_bytes(content[:cut])
    with pytest.raises(BioageError, match="damaged"):
        bioage.load_clock(tmp_path / "c")


def test_a_newer_format_is_refused(saved, tmp_path):
    def newer(name, content):
        if name != "clock.json":
            return content
        return json.dumps(json.loads(content) | {"format_version": FORMAT_VERSION + 1})

    with pytest.raises(BioageError, match="Upgrade bioage"):
        bioage.load_clock(rewritten(saved, tmp_path / "c", newer))


def test_an_imputer_that_keeps_rows_is_refused_before_training(tmp_path):
    cohort = simulated_cohort(200, study={"imputer": "knn"})
    with pytest.raises(BioageError, match="keeps participants' rows"):
        bioage.train(cohort, tmp_path / "c", cache=tmp_path / "cache")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("imputer", ["mean", "autoencoder"])
def test_the_other_imputers_survive_saving(clocks_of, tmp_path, imputer):
    settings = {"imputer": imputer, "markers": SHARED_WITH_INPUTS}
    clocks = clocks_of(simulated_cohort(300, missing=0.1, study=settings))
    bioage.save_clock(clocks.headline.clock, tmp_path / "c")
    found, test = bioage.load_clock(tmp_path / "c").predict(clocks.cohort), clocks.folds.test
    assert found[test].values == pytest.approx(clocks.stack.predicted[test], abs=1e-3)


def test_saving_replaces_only_another_clock(clocks, tmp_path):
    (tmp_path / "data.csv").write_text("mine")
    with pytest.raises(BioageError, match="not a saved clock"):
        bioage.save_clock(clocks.headline.clock, tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_text() == "mine"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_released_format_gives_its_stored_predictions(version):
    found = bioage.predict(STORED / f"format-{version}.clock", DATA / "inputs" / "lab-text.csv")
    stored = pd.read_csv(STORED / f"format-{version}.csv")
    for column in ("biological_age", "acceleration", "percentile", "flagged_age"):
        assert found[column].values == pytest.approx(stored[column].values, abs=0.01, nan_ok=True)


def test_a_saved_clock_carries_a_column_that_is_not_in_the_catalogue(table, tmp_path):
    grip = 60 - table["age"] / 2 + np.random.default_rng(0).normal(0, 6, len(table))
    with_grip = table.filter(regex="^(id|age|sex|albumin|creatinine)").assign(Grip=grip.round(1))
    study = bioage.Study(data="frame", markers=["albumin", "creatinine", "Grip"])
    bioage.train(bioage.load_cohort(study, with_grip), tmp_path / "c", "quick", tmp_path, jobs=1)
    scores = bioage.predict(tmp_path / "c", with_grip)
    assert scores["biological_age"].corr(grip) < -0.85
    assert "so imputed: Grip" in bioage.predict(tmp_path / "c", table).attrs["notes"][0]
