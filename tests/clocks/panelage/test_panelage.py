import numpy as np
import pandas as pd
import pytest

import bioage
from bioage.clocks.panelage import build
from bioage.clocks.panelage.clock import PANELAGE
from bioage.clocks.panelage.markers import FULL_PANEL, MARKERS, SYSTEMS
from bioage.clocks.panelage.parameters import (
    FOLDS,
    SHIPPED,
    fold_of,
    read_parameters,
    shipped_scorer,
    write_parameters,
)
from bioage.cohort.nhanes.cycles import parse_cycles
from bioage.cohort.nhanes.files import folder_source
from bioage.cohort.nhanes.harmonise import harmonise
from bioage.cohort.simulate import simulated_cohort
from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue


@pytest.fixture(scope="module")
def cohort():
    return simulated_cohort(400)


@pytest.fixture(scope="module")
def people(cohort):
    """Each has lost a share of their markers, from none to nearly all."""
    inputs, rng = PANELAGE.inputs(cohort), np.random.default_rng(0)
    lost = rng.random((len(inputs), len(MARKERS))) < rng.random((len(inputs), 1))
    return inputs.assign(**inputs[list(MARKERS)].mask(lost))


def test_the_parameters_are_small_and_in_the_catalogues_units():
    assert SHIPPED.stat().st_size < 2e6
    scorer = shipped_scorer()
    assert scorer.markers == MARKERS
    typical = scorer.models[0].basis.typical_values(male=1, age=50)
    for name, value in zip(MARKERS, typical, strict=True):
        low, high = catalogue().markers[name].median
        assert low < value < high, name


def test_three_markers_are_enough_and_the_parts_add_up(people):
    details, parts = PANELAGE.details(people), PANELAGE.parts(people)
    enough = people[list(MARKERS)].count(axis=1) >= 3
    assert 0.5 < enough.mean() < 1
    assert details["biological_age"].notna().equals(enough)
    assert parts[enough].isna().equals(people.loc[enough, list(MARKERS)].isna())
    gap = details["biological_age"] - people["age"]
    np.testing.assert_allclose(parts.sum(axis=1, min_count=1), gap, atol=1e-9)


def test_a_score_depends_on_nobody_else_nor_on_the_id_or_the_order_of_columns(people):
    together = PANELAGE.details(people)
    for row in people.index[:12]:
        alone = people.loc[[row]].dropna(axis=1).drop(columns="id").iloc[:, ::-1]
        np.testing.assert_allclose(PANELAGE.details(alone), together.loc[[row]], atol=1e-6)


def test_fewer_markers_hold_less_and_the_full_panel_holds_everything():
    typical = shipped_scorer().models[0].basis.typical_values(male=0, age=60)
    person = pd.DataFrame([typical], columns=MARKERS).assign(age=60, sex="female")
    panels = [[*FULL_PANEL[:count], "age", "sex"] for count in (3, 10, 30, len(FULL_PANEL))]
    found = pd.concat([PANELAGE.details(person[panel]) for panel in panels])
    assert (found["information"].diff().dropna() > 0).all()
    assert ((found["ci_high"] - found["ci_low"]).diff().dropna() < 0).all()
    assert found["information"].iloc[-1] == pytest.approx(1)


def test_extreme_values_saturate_and_ages_stay_possible(cohort):
    inputs = PANELAGE.inputs(cohort)
    high, higher = (PANELAGE.score(inputs.assign(crp=crp)) for crp in (150, 600))
    assert high.equals(higher) and (high > PANELAGE.score(inputs.assign(crp=1))).all()
    for factor in (0.01, 100):
        ages = PANELAGE.score(inputs.assign(**inputs[list(MARKERS)] * factor))
        assert ages.between(inputs["age"] / 2, 120).all()


def test_a_systems_age_is_the_subset_of_its_markers(cohort, clocks_of):
    clocks = clocks_of(cohort)
    whole = clocks.get("panelage")
    by_name = {scores.name: scores for scores in clocks.systems}
    assert list(by_name) == [f"panelage_{system}" for system in SYSTEMS]
    kidney_alone = clocks.without(whole, set(MARKERS) - set(SYSTEMS["kidney"]), "the_rest")
    scored = kidney_alone.predicted.dropna()
    assert len(scored) > 300
    np.testing.assert_allclose(by_name["panelage_kidney"].predicted[scored.index], scored)


def test_predict_scores_one_row_with_five_markers():
    row = {"age": 61, "sex": "male", "Albumin (g/dL)": 3.6, "Creatinine (mg/dL)": 1.9}
    row |= {"HbA1c (%)": 8.9, "CRP (mg/L)": 12, "RDW (%)": 15.5}
    found = bioage.predict("panelage", pd.DataFrame([row])).iloc[0]
    assert 61 < found["ci_low"] < found["biological_age"] < found["ci_high"]
    assert found["percentile"] > 90 and 0.2 < found["information"] < 0.7


def test_no_participant_is_scored_by_a_model_that_saw_them(runner, tmp_path, monkeypatch):
    rng, markers = np.random.default_rng(0), MARKERS[:3]
    monkeypatch.setattr(build, "MARKERS", markers)
    monkeypatch.setattr(build, "SUBSTITUTES", ())
    people = pd.DataFrame(rng.normal(size=(600, 3)), columns=markers).assign(
        age=rng.integers(20, 81, 600),
        sex=rng.choice(["female", "male"], 600),
        years=rng.uniform(0, 15, 600),
        died=lambda people: rng.random(600) < people["age"] / 200,
    )

    def scores(training):
        write_parameters(tmp_path / "fitted.npz", markers, build.fit_folds(training, runner))
        return read_parameters(tmp_path / "fitted.npz")(people)

    fold = fold_of(people["sex"].eq("male").to_numpy(), people["age"].to_numpy())
    assert set(fold) == set(range(FOLDS))
    changed = people.assign(died=people["died"] ^ (fold == 7), bun=people["bun"] + 5 * (fold == 7))
    assert scores(people).eq(scores(changed)).tolist() == (fold == 7).tolist()


def test_building_replaces_no_other_file(runner, tmp_path):
    (tmp_path / "mine.npz").write_text("mine")
    with pytest.raises(BioageError, match="isn't PanelAge's parameters"):
        build.build_parameters(folder_source(tmp_path), tmp_path / "mine.npz", runner)
    assert (tmp_path / "mine.npz").read_text() == "mine"


@pytest.mark.slow
def test_the_shipped_parameters_are_what_the_recipe_gives_on_cdcs_files(shared):
    table = harmonise(parse_cycles(build.CYCLES), folder_source(shared / "data" / "nhanes")).table
    people = build.training_people(build.followed_adults(table))
    inputs = build.model_inputs(people, MARKERS)
    held_out = fold_of(inputs[:, -2], inputs[:, -1]) == 3
    refitted = build.recipe().fit(inputs[~held_out], build.follow_up_of(people[~held_out]))
    expected = refitted.predict(inputs[held_out])[:, 0]
    np.testing.assert_allclose(PANELAGE.score(people[held_out]), expected, atol=0.01)

    healthy = people[people["crp"].lt(3) & people["wbc"].between(4, 10)][
        [*FULL_PANEL, "age", "sex"]
    ]
    inflamed = healthy.assign(crp=40, wbc=14)
    assert PANELAGE.score(inflamed).gt(PANELAGE.score(healthy)).mean() > 0.99
