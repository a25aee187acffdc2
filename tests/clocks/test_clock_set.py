import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from shutil import copy

import numpy as np
import pandas as pd
import pytest
from words import checked

import bioage
from bioage.chapters.headline import reported_clock
from bioage.clocks import registry
from bioage.clocks.clock import Clock
from bioage.clocks.labels import clock_label
from bioage.clocks.participants import eligible_for
from bioage.clocks.scores import Scores
from bioage.cohort.simulate import simulate, simulated_cohort
from bioage.documents.manuscript.paper import Manuscript
from bioage.documents.report import Report
from bioage.errors import BioageError
from bioage.results import Results
from bioage.study.file import load_study

SAVED = Path(__file__).parents[1] / "data" / "clocks" / "format-1.clock"


@pytest.fixture(scope="module")
def cohort():
    return simulated_cohort(600, seed=3, missing=0, study={"clock": "phenoage"})


def with_settings(cohort, **settings):
    return replace(cohort, study=cohort.study.model_copy(update=settings))


def test_ready_made_clocks_train_nothing_and_load_no_learner():
    program = (
        "import sys; from bioage.pipeline import clocks_of;"
        "from bioage.cohort.simulate import simulated_cohort;"
        "clocks = clocks_of(simulated_cohort(200, study={'clock': 'kdm'}), jobs=1);"
        "assert len(clocks.all) > 3 and clocks.systems; assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_headline_comes_first_and_the_rest_are_those_that_the_markers_allow(clocks_of, cohort):
    names = [scores.name for scores in clocks_of(cohort).all]
    assert names[0] == "phenoage" and names.count("phenoage") == 1
    assert {"panelage", "kdm", "kdm8", "light"} <= set(names) and "bortz" not in names


def test_listed_clocks_replace_the_default_but_one_trained_on_death_is_still_found(
    clocks_of, cohort
):
    clocks = clocks_of(with_settings(cohort, clock="kdm", clocks=["kdm8"]))
    assert [scores.name for scores in clocks.all] == ["kdm", "kdm8"]
    assert clocks.trained_on_death.name == "panelage"


def test_a_listed_clock_that_the_markers_do_not_allow_is_refused(clocks_of, cohort):
    with pytest.raises(BioageError, match="Bortz Blood Age needs all of its 25 markers.*cystatin"):
        clocks_of(with_settings(cohort, clocks=["bortz"])).require_usable()


def test_a_small_cohort_gets_panelage_and_cannot_train(clocks_of):
    small = simulated_cohort(25, missing=0, study={"exposure": None, "survival": None})
    clocks = clocks_of(with_settings(small, clock=None))
    assert clocks.headline.name == "panelage" and clocks.headline.acceleration.count() >= 20
    with pytest.raises(BioageError, match="at least 100 eligible people"):
        clocks.get("stack")


def test_a_column_is_a_clock_of_its_own_name(clocks_of):
    simulation = simulate(200, seed=1)
    table = simulation.table.assign(grim=simulation.table["age"] + np.resize([-3.0, 3.0], 200))
    study = bioage.Study(**simulation.settings | {"clock": {"column": "grim"}})
    clocks = clocks_of(bioage.load_cohort(study, table))
    assert clocks.headline.name == "grim"
    assert clocks.headline.acceleration.abs().mean() == pytest.approx(3, abs=0.2)
    assert clocks.without(clocks.headline, ["glucose"], "diabetes") is clocks.headline


def test_a_saved_clock_is_found_beside_the_study_file(clocks_of, cohort, tmp_path):
    copy(SAVED, tmp_path / "ours.clock")
    (tmp_path / "study.yml").write_text("data: x.csv\nclock: ours.clock\nclocks: [kdm]\n")
    study = load_study(tmp_path / "study.yml")
    clocks = clocks_of(with_settings(cohort, clock=study.clock, clocks=study.clocks))
    assert [scores.name for scores in clocks.all] == ["ours", "kdm"]
    assert clocks.headline.predicted.corr(cohort.people["age"]) > 0.4


def test_a_new_clock_is_one_entry(clocks_of, cohort, monkeypatch):
    pressure = Clock(
        name="pressure",
        label="Pressure age",
        markers=("sbp",),
        score=lambda people: people["age"] + (people["sbp"] - 120) / 4,
    )
    monkeypatch.setitem(registry.CLOCKS, pressure.name, pressure)
    assert "pressure" in [scores.name for scores in clocks_of(cohort).beside]
    assert clock_label("pressure") == "Pressure age"
    person = pd.DataFrame({"age": [50], "sbp (mmHg)": [140]})
    assert bioage.predict("pressure", person)["biological_age"].item() == 55


def test_acceleration_is_limited_to_five_robust_sds(cohort):
    people = cohort.people
    predicted = people["age"] + np.random.default_rng(0).normal(0, 2, len(people))
    predicted[7] += 150
    scores = Scores.of(Clock("made_up", "Made up"), predicted, people)
    median = np.median(scores.unlimited)
    limit = median + 5 * 1.4826 * np.median(np.abs(scores.unlimited - median))
    assert scores.unlimited[7] > 130 and scores.acceleration[7] == pytest.approx(limit)
    assert np.flatnonzero(scores.limited).tolist() == [7]


def test_an_overfitted_clock_is_limited_by_its_spread_in_test_rows(cohort):
    people = cohort.people
    spread = np.where(people["split"].eq("test"), 8, 0.3)
    predicted = people["age"] + np.random.default_rng(0).normal(0, spread)
    predicted[7] += 150
    scores = Scores.of(Clock("overfitted", "Overfitted", in_sample=True), predicted, people)
    assert np.flatnonzero(scores.limited).tolist() == [7]


@pytest.mark.parametrize("name", ["phenoage", "kdm", "panelage", "kdm_cohort"])
def test_a_clock_without_a_marker_ignores_its_values(clocks_of, cohort, name):
    measured = cohort.measured.assign(creatinine=cohort.measured["creatinine"].to_numpy()[::-1])
    whole, narrowed = [], []
    for clocks in (clocks_of(cohort), clocks_of(replace(cohort, measured=measured))):
        whole.append(clocks.get(name))
        narrowed.append(clocks.without(whole[-1], ["creatinine", "egfr"], "ckd"))
    assert narrowed[0].name == f"{name}_without_ckd"
    assert narrowed[0].predicted.count() == len(cohort)
    assert (whole[0].predicted - whole[1].predicted).abs().max() > 0.5
    np.testing.assert_allclose(narrowed[0].predicted, narrowed[1].predicted)


def test_nothing_is_left_of_a_clock_without_all_its_markers(clocks_of, cohort):
    clocks = clocks_of(cohort)
    assert clocks.without(clocks.get("light"), ["creatinine", "glucose", "crp"], "x") is None


def test_the_order_of_calls_changes_nothing(clocks_of, cohort):
    first, second = clocks_of(cohort), clocks_of(cohort)
    second.without(second.get("kdm_cohort"), ["sbp"], "hypertension")
    second.without(second.headline, ["glucose"], "diabetes")
    for ours, theirs in zip(first.all, second.all, strict=True):
        assert ours.name == theirs.name and ours.acceleration.equals(theirs.acceleration)


def test_folds_keep_a_family_together(clocks_of, cohort):
    families = cohort.people.assign(family=(np.arange(len(cohort)) // 4).astype(str))
    folds = clocks_of(replace(cohort, people=families)).folds
    by_family = pd.Series(folds.fold)[folds.learnable].groupby(families["family"])
    assert by_family.nunique().max() == 1 and len(set(folds.fold[folds.learnable])) == 3


def test_every_clock_has_its_methods(clocks_of, cohort):
    clocks = clocks_of(cohort)
    described = [*clocks.all, clocks.get("kdm_cohort"), clocks.get(str(SAVED))]
    reported = [reported_clock(scores) for scores in described]
    reported += [
        replace(reported[0], name=name) for name in ("gold", "bortz", "dysregulation", "other")
    ]
    reported.append(replace(reported_clock(clocks.get("kdm_cohort")), name="dysregulation_cohort"))
    report = Report(Results(cohort.study, {}, clocks=reported), figures={})
    texts = {clock.name: checked(report.clock_methods(clock)) for clock in reported}
    assert "also includes uric acid" in texts["kdm"] and "also includes" not in texts["kdm8"]
    assert "trained beforehand" in texts["format-1"]
    assert "aged 20 to 30 with a body mass index under 30" in texts["dysregulation_cohort"]


def summary_of(cohort):
    results = bioage.run_study(cohort, ["cohort"], jobs=1)
    return " ".join(checked(Report(results).fill("report/summary.md")).split())


def test_the_summary_says_when_the_headline_is_used_beyond_its_ages(cohort):
    assert "extrapolated" not in summary_of(cohort)
    older = replace(cohort, people=cohort.people.assign(age=cohort.people["age"] + 15))
    assert "PhenoAge is meant for ages 20 to 84" in summary_of(older)


def test_the_summary_says_when_a_clock_of_simulated_people_scores_real_ones(cohort):
    real = with_settings(cohort, clock=str(SAVED), clocks=[], simulated=False)
    assert "was trained on simulated people" in summary_of(real)
    manuscript = Manuscript(Report(bioage.run_study(real, ["cohort", "health"], jobs=1)))
    assert "was trained on simulated people" in manuscript.section("manuscript/title-page.md")


def test_those_of_a_sex_that_a_saved_headline_never_saw_are_excluded_and_counted(cohort):
    saved = bioage.load_clock(SAVED)
    of_women = replace(saved, training=saved.training.model_copy(update={"sexes": ["female"]}))
    kept = eligible_for(cohort, of_women)
    assert set(kept.people["sex"]) == {"female"}
    assert kept.flow[-1].excluded == cohort.people["sex"].eq("male").sum()
    assert "not female" in kept.flow[-1].reason


def test_a_column_that_is_not_in_years_is_never_reported_in_years():
    table = simulate(60).table[["id", "age", "sex"]]
    pace = np.random.default_rng(0).normal(1, 0.1, 60)

    def results(values, **settings):
        study = bioage.Study(data="frame", clock={"column": "score", **settings})
        return bioage.run_study(bioage.load_cohort(study, table.assign(score=values)), ["cohort"])

    for values in (pace, 12 * table["age"] * pace):
        with pytest.raises(BioageError, match="not those of an age in years"):
            results(values)
    standardised = results(pace / pace.std(), unit="SD")
    assert standardised.headline.unit == "SD" and standardised.ages["log2_ratio"].isna().all()
    assert results(table["age"] * (pace - 1)).headline.unit == "years"
