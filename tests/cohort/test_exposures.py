import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bioage.cohort.frames import (
    age_bands,
    analysis_frame,
    design_for_columns,
    design_of,
    nested_models,
    subgroup_levels,
)
from bioage.cohort.model import user_column
from bioage.errors import BioageError

SMOKING = {"column": "smk", "reference": 1, "levels": {1: "never", 2: "former", 3: "current"}}
CADMIUM = {"column": "cadmium", "scale": "log2"}


@pytest.fixture
def table(table_of):
    rng = np.random.default_rng(5)
    return table_of().assign(
        smk=rng.integers(1, 4, 120),
        cadmium=rng.lognormal(-1, 0.5, 120).round(3),
        site=rng.choice(["north", "south"], 120),
        income=rng.uniform(0, 5, 120).round(2),
        w=rng.uniform(1, 2, 120),
        half=np.tile([0, 3.0], 60),
    )


def test_codes_get_their_names_and_amounts_their_scale(load, table):
    cohort = load(table, exposure=[CADMIUM, SMOKING | {"exposed": ["current", "2"]}])
    (cadmium, smoking), frame = cohort.exposures, analysis_frame(cohort)
    assert (cadmium.kind, smoking.levels) == ("continuous", ("never", "current", "former"))
    assert_allclose(frame[cadmium.term], np.log2(table["cadmium"]))
    assert list(frame[smoking.term]) == list(table["smk"].map(SMOKING["levels"]))


def test_results_below_a_detection_limit_stay_in(load, table):
    table["cadmium"] = table["cadmium"].astype(object).mask(table["cadmium"] < 0.2, "<0.2")
    cohort = load(table, exposure=CADMIUM)
    measured = cohort.people[cohort.exposures[0].column]
    assert (measured.count(), measured.min()) == (120, pytest.approx(0.2 / 2**0.5))


def test_a_marker_as_the_exposure_keeps_the_tables_unit_and_stays_a_marker(load, table):
    table["glucose (mg/dL)"] = (table.pop("glucose (mmol/L)") * 18).round()
    cohort = load(table, exposure="glucose")
    exposure = cohort.exposures[0]
    assert (exposure.marker, exposure.unit) == ("glucose", "mg/dL")
    assert_allclose(cohort.people[exposure.column], table["glucose (mg/dL)"])
    assert "glucose" in cohort.inputs


def test_models_add_up_and_never_hold_the_exposure(load, table):
    cohort = load(
        table,
        exposure=[CADMIUM, SMOKING],
        models=[["site", "age"], ["smk", "cadmium"]],
        covariates={"exposure": ["income"]},
    )
    models = nested_models(cohort, "exposure", cohort.exposures[0])
    assert [model.names for model in models] == [
        (),
        ("site",),
        ("site", "smk"),
        ("site", "smk", "income"),
    ]
    assert nested_models(cohort, "health")[-1].names == ("site", "smk", "cadmium")
    assert list(cohort.columns["smk"].cat.categories) == ["never", "former", "current"]


def test_users_columns_never_collide_with_ours(load, table):
    table = table.rename(columns={"income": "split", "site": "age_band"})
    frame = analysis_frame(load(table, covariates=["split", "age_band"]))
    assert frame.columns.is_unique
    assert set(frame["split"]) == {"train", "test"}
    assert_allclose(frame[user_column("split")], table["split"])


def test_a_subsamples_weight_goes_with_its_variable(load, table):
    variables = {"cadmium": {"weight": "half", "label": "blood cadmium"}}
    cohort = load(
        table,
        survey={"weight": "w"},
        exposure=[CADMIUM, SMOKING],
        mixture=["cadmium", "income"],
        variables=variables,
    )
    cadmium, smoking = cohort.exposures
    assert cadmium.label == cohort.variable(user_column("cadmium")).label == "blood cadmium"
    assert_allclose(cohort.people[design_of(cohort, cadmium).weight], table["half"])
    assert_allclose(cohort.people[design_of(cohort, smoking).weight], table["w"])
    assert design_for_columns(cohort, ["income", "cadmium"]).weight == cadmium.weight


def test_a_scans_patterns_become_its_numeric_columns(load, table):
    table = table.assign(x_1=table["income"], X_2=table["cadmium"], x_note="text")
    assert load(table, scan=["x_*", "w"]).study.scan == ["x_1", "X_2", "w"]


def test_a_column_that_a_pattern_finds_has_its_subsamples_weight(load, table):
    variables = {"cadmium": {"weight": "half"}}
    cohort = load(table, survey={"weight": "w"}, scan=["cad*"], variables=variables)
    assert_allclose(cohort.people[design_for_columns(cohort, ["cadmium"]).weight], table["half"])


def test_a_subgroup_that_is_an_amount_is_split_at_its_median(load, table):
    levels = subgroup_levels(load(table, subgroups=["income"]), "income")
    edge = float(levels.cat.categories[1].removeprefix("≥"))
    assert edge == pytest.approx(table["income"].median(), abs=0.01)
    assert list(levels.cat.codes) == list((table["income"] >= edge) * 1)


def test_age_bands_do_not_overlap():
    bands = age_bands(pd.Series([29.9, 30, 39.9, 40]), [30, 40])
    assert list(bands) == ["<30", "30-39", "30-39", "40+"]


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"cadmium": 2.5}, {"exposure": CADMIUM}, "everyone has the same value"),
        (
            {"x": lambda t: (t["age"] > 70) * 1},
            {"exposure": "x", "ages": [20, 60]},
            "doesn't vary among the eligible",
        ),
        ({"cadmium": lambda t: t["cadmium"] - 0.3}, {"exposure": CADMIUM}, "zero or less"),
        ({}, {"exposure": "site"}, "is unexposed"),
        ({"site": "north"}, {"subgroups": ["site"]}, "a subgroup needs 2"),
        (
            {"nmol": lambda t: np.log(t["cadmium"] * 8.9)},
            {"exposure": CADMIUM, "models": [["nmol"]]},
            "repeats the exposure",
        ),
        (
            {"ever": lambda t: (t["smk"] > 1) * 1},
            {"exposure": SMOKING, "covariates": ["ever"]},
            "repeats the exposure",
        ),
        ({"gp": lambda t: "Dr " + (t["id"] // 2).astype(str)}, {"models": [["gp"]]}, "61 levels"),
        ({}, {"exposure": CADMIUM, "mediation": ["death"]}, "no endpoint's label"),
        ({}, {"scan": ["DR1T*"]}, "no column of numbers that matches"),
        ({}, {"exposure": CADMIUM | {"weight": "half"}}, "needs the `survey`"),
        (
            {"income": lambda t: t["income"].mask(t["id"] < 6, 999)},
            {"models": [["income"]]},
            "missing: ",
        ),
        (
            {"smk": lambda t: t["smk"].mask(t["id"] == 1, 7)},
            {"models": [["smk"]], "variables": {"smk": {"suspected_codes": [7]}}},
            "do 7 mean no answer",
        ),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(load, table, columns, settings, message):
    with pytest.raises(BioageError, match=message):
        load(table.assign(**columns), **settings)


def test_a_person_is_in_one_arm(load, table_of):
    table = table_of(days=(0, 200))
    table["arm"] = table["id"].mod(2).map({0: "drug", 1: "placebo"}).where(table["day"] == 0)
    trial = {"arm": "arm", "reference": "placebo"}
    cohort = load(table, trial=trial)
    assert list(cohort.people[cohort.arm.column][:4]) == ["placebo", "placebo", "drug", "drug"]
    table.loc[1, "arm"] = "drug"
    with pytest.raises(BioageError, match="same person in another arm"):
        load(table, trial=trial)
