from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from words import words

import bioage
from bioage.chapters.external import CHAPTER
from bioage.chapters.transport import seen_before
from bioage.cohort.simulate import simulate, simulated_cohort

pytestmark = pytest.mark.slow
SETTINGS = {
    "markers": ["sbp", "albumin", "creatinine", "alp", "bun", "mcv", "rdw", "hba1c", "crp", "ldl"],
    "diseases": ["hypertension"],
}
SECOND = simulate(600, seed=2, lab_shift=0.7)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("external")


@pytest.fixture(scope="module")
def home(folder):
    return simulated_cohort(900, study=SETTINGS | {"external": folder / "second.yml"})


def write_second(home, table, **settings):
    settings = {"exposure": None, "survival": None} | settings
    study = home.study.external
    table.to_csv(study.with_name("cohort.csv"), index=False)
    study.write_text(yaml.safe_dump(SECOND.settings | SETTINGS | settings))


def validate(home, table, **settings):
    write_second(home, table, **settings)
    return bioage.run_study(home, ["external"], "quick", home.study.external.parent / "cache", 1)


@pytest.fixture(scope="module")
def results(home):
    repeated = {name: SECOND.settings[name] for name in ("exposure", "survival")}
    return validate(home, SECOND.table, **repeated)


def abroad(results):
    return results.tables["external_accuracy"].set_index("cohort").loc["external"]


def said(results, part="results"):
    return " ".join(words(results, "external", part).split())


def test_accuracy_is_that_of_the_saved_clocks_own_scores(home, results, folder):
    clock = bioage.train(home, effort="quick", cache=folder / "cache", jobs=1)
    scores = bioage.predict(clock, SECOND.table).dropna(subset="biological_age")
    found, private = abroad(results), results.private["external_ages"]
    assert len(private) == len(scores) == results.tables["external_flow"]["remaining"].iloc[-1]
    assert found["mae"] == pytest.approx((scores["biological_age"] - scores["age"]).abs().mean())
    assert found["offset"] == pytest.approx(scores["acceleration"].mean())
    both = private.merge(scores, on="id")
    np.testing.assert_allclose(both["biological_age_x"], both["biological_age_y"], atol=1e-4)


def test_every_clock_is_carried_over_with_its_hazard_ratio_and_c_index(results):
    table = results.tables["external_clocks"].set_index(["cohort", "clock"])
    clocks = [clock.name for clock in results.clocks]
    assert len(clocks) > 4 and set(clocks) <= set(table.loc["external"].index)
    assert table[["mae", "hr_per_sd", "c_index"]].notna().all(axis=None)
    assert set(clocks[1:]) <= set(results.private["external_ages"])


def test_a_laboratorys_shift_is_found_and_not_calibrated_away(results):
    shifts = results.tables["external_shifts"].set_index("marker")["estimate"]
    assert set(shifts.index[shifts.abs() > 0.3]) == {"creatinine", "rdw", "alp", "hba1c"}
    assert abroad(results)["offset_low"] > 2
    assert results.tables["external_clocks"].query("clock == 'phenoage'")["offset"].diff().max() > 1


def test_nothing_is_trained_on_the_second_cohort(home, results):
    """Other ages and outcomes there train nothing, and move no prediction."""
    again = validate(home, SECOND.table.assign(age=SECOND.table["age"].to_numpy()[::-1]))
    assert "Training the stack" in results.run["seconds"]
    assert not [step for step in again.run["seconds"] if step.startswith("Training")]
    both = results.private["external_ages"].merge(again.private["external_ages"], on="id")
    np.testing.assert_allclose(both["biological_age_x"], both["biological_age_y"], atol=1e-4)
    assert len(both) > 500 and abs(abroad(again)["slope"]) < 0.2


def test_a_circular_outcome_is_repeated_with_a_frozen_clock_that_lacks_its_markers(home, results):
    def odds(found):
        table = found.tables["external_associations"].query("outcome == 'hypertension'")
        return table.query("cohort == 'external' and per == 'sd'").set_index("clock")

    sbp = SECOND.table["sbp"].sample(frac=1, random_state=0).to_numpy()
    before, after = odds(results), odds(validate(home, SECOND.table.assign(sbp=sbp)))
    free = "stack_without_hypertension"
    assert before.loc[["stack", free], "circular"].tolist() == [True, False]
    assert after.loc[free, "estimate"] == pytest.approx(before.loc[free, "estimate"], rel=0.02)
    assert after.loc["stack", "estimate"] < 0.95 * before.loc["stack", "estimate"]


def test_shared_people_and_an_absent_marker_are_counted_and_cautioned(home):
    copies = simulate(900).table.head(100).assign(id=np.arange(5_000, 5_100))
    table = pd.concat([SECOND.table, copies]).drop(columns="ldl")
    units = {name: unit for name, unit in SECOND.settings["units"].items() if name != "ldl"}
    found = validate(home, table, markers=SETTINGS["markers"][:-1], units=units)
    flow = found.tables["external_flow"]
    assert 90 <= flow["excluded"][flow["reason"].str.contains("Also in the dev")].item() <= 105
    assert "lacked LDL cholesterol, which the headline clock imputed" in said(found)
    assert len(found.cautions) == 2


def test_strangers_with_the_same_ids_are_not_shared_people(home):
    assert not seen_before(home, simulated_cohort(600, seed=2, study=SETTINGS)).any()


def test_too_few_people_are_found_before_any_training(home):
    write_second(home, SECOND.table.head(25))
    assert "30 new people" in CHAPTER.needs(home)


@pytest.mark.parametrize("clock", ["panelage", "dysregulation", {"column": "grim"}])
def test_any_clock_can_lead(folder, clock):
    def with_columns(table):
        noise = np.random.default_rng(len(table)).normal(size=(2, len(table)))
        columns = {"grim": table["age"] + 3 * noise[0], "uric acid (mg/dL)": 5 + noise[1] / 2}
        return table.assign(**columns)

    first = simulate(400, seed=6)
    settings = {"clock": clock, "clocks": [], "external": folder / "second.yml"}
    home = bioage.load_cohort(bioage.Study(**first.settings | settings), with_columns(first.table))
    repeated = {name: SECOND.settings[name] for name in ("exposure", "survival")}
    found = validate(home, with_columns(SECOND.table), markers=None, **repeated)
    assert "was applied unchanged to a second cohort" in said(found, "summary")
    assert "Associations in both cohorts" in said(found) and "MAE" not in said(found)
    assert "Training the stack" not in found.run["seconds"]


def test_a_continuous_exposure_is_repeated_under_another_header(folder):
    def with_dose(table, header):
        # Noisy enough not to be taken for a copy of CRP, which would leave the clock.
        noise = np.random.default_rng(0).lognormal(size=len(table))
        return table.assign(**{header: table["crp"].fillna(1) * noise})

    first = simulate(400, seed=6)
    exposure = {"column": "dust", "scale": "log2"}
    settings = {"clock": "light", "exposure": exposure, "external": folder / "second.yml"}
    study = bioage.Study(**first.settings | settings)
    home = bioage.load_cohort(study, with_dose(first.table, "dust"))
    theirs = exposure | {"column": "PM", "label": "dust"}
    found = validate(home, with_dose(SECOND.table, "PM"), markers=None, exposure=theirs)
    gaps = found.tables["external_gaps"].query("clock == 'light' and model == 'adjusted'")
    assert gaps["cohort"].tolist() == ["home", "external"] and gaps["ci_low"].gt(0).all()
    assert "Dust, per doubling" in said(found)


@pytest.mark.parametrize(
    ("interval", "q", "wording"),
    [
        ((1.01, 1.05), 0.01, "1 held in the second."),
        ((0.98, 1.05), 0.01, "none held in the second and 1 was not clear there."),
        ((0.95, 0.99), 0.01, "none held in the second and 1 reversed."),
        ((1.01, 1.05), 0.08, "No association that both cohorts could test"),
    ],
)
def test_the_tally_follows_a_positive_null_or_reversed_result(results, interval, q, wording):
    chapter = results.chapters["external"]
    keys = "clock == 'stack' and model == 'age_sex' and per == 'year' and sample == 'everyone'"
    low, high = np.transpose([(1.02, 1.06), interval])
    hazards = chapter.tables["external_hazards"].query(keys)
    hazards = hazards.assign(ci_low=low, ci_high=high, estimate=(low + high) / 2, q=q)
    others = {"external_gaps", "external_associations"}
    tables = {name: table for name, table in chapter.tables.items() if name not in others}
    changed = replace(chapter, tables=tables | {"external_hazards": hazards})
    assert wording in said(replace(results, chapters={"external": changed}), "summary")


def test_the_chapter_is_written_and_drawn(results):
    text = " ".join(said(results, part) for part in ("summary", "results", "methods", "departures"))
    assert "biological age there was higher than" in text
    assert "Stack without markers of hypertension" in text and "stack_" not in text
    assert len(bioage.figure(results, "external_agreement").axes) == 2
