import inspect
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

from bioage.cohort.assembly import read_cohort
from bioage.cohort.demo import write_demo
from bioage.cohort.eligibility import eligible
from bioage.cohort.frames import analysis_frame
from bioage.cohort.simulate import (
    NO_AGE_SIGNAL,
    U_SHAPED,
    simulate,
    simulated_cohort,
    write_simulation,
)
from bioage.cohort.simulated_markers import decimal_places
from bioage.cohort.simulated_scenario import Scenario
from bioage.commands.simulate import simulate as simulate_command
from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.stats.cox import cox
from bioage.stats.follow_up import FollowUp
from bioage.study.file import load_study

MARKERS = list(decimal_places(25))


@pytest.fixture(scope="module")
def large():
    return simulate(40_000, seed=3, smoking_years=5, missing=0)


def clock(table, ages):
    model = make_pipeline(SplineTransformer(knots="quantile"), Ridge())
    return model.fit(inputs(table), ages)


def inputs(table):
    return table[MARKERS].assign(male=table["sex"].eq("male") * 1.0)


def test_smoking_adds_its_years_to_current_smokers_alone():
    null, real = (simulate(2000, 1, years, missing=0) for years in (0, 5))
    current = real.table["smoking"].eq("current")
    added = real.truth["biological_age"] - null.truth["biological_age"]
    np.testing.assert_allclose(added, 5 * current, atol=1e-9)
    pd.testing.assert_frame_equal(real.table[MARKERS][~current], null.table[MARKERS][~current])


def test_a_clock_sees_smokers_as_never_smokers_five_years_older(large):
    table = large.table
    predicted = pd.Series(clock(table, table["age"]).predict(inputs(table)))
    never, current = table["smoking"].eq("never"), table["smoking"].eq("current")
    curve = predicted[never].groupby(table["age"]).mean()
    excess = (predicted - (table["age"] + 5).map(curve))[current]
    assert excess.groupby(table["age"] >= 45).mean().abs().max() < 0.4
    assert (predicted - table["age"].map(curve))[current].mean() > 3
    assert 6.8 < (predicted - table["age"]).abs().mean() < 8


def test_the_documented_markers_have_their_documented_shapes(large):
    table = large.table.query("smoking == 'never'")
    correlation = table[[*NO_AGE_SIGNAL, U_SHAPED]].corrwith(table["age"])
    assert correlation.abs().max() < 0.025
    curvature = table[[*NO_AGE_SIGNAL, U_SHAPED]].corrwith((table["age"] - 49.5) ** 2)
    assert curvature[U_SHAPED] < -0.3
    assert curvature.drop(U_SHAPED).abs().max() < 0.025


def test_deaths_follow_the_planted_gompertz_hazard(large):
    hazard = 0.004 * np.exp(0.085 * (large.truth["biological_age"] - 50))
    expected = hazard * np.expm1(0.085 * large.table["followup_years"]) / 0.085
    totals = pd.concat([large.table["died"], expected], axis=1).groupby(hazard > 0.01).sum()
    np.testing.assert_allclose(totals["died"], totals[0], rtol=0.07)


@pytest.mark.parametrize(("younger", "low", "high"), [(True, -11, -6), (False, -1, 1)])
def test_smokers_can_be_younger(younger, low, high):
    age = simulate(20_000, exposed_younger=younger).table.groupby("smoking")["age"].mean()
    assert low < age["current"] - age["never"] < high


def test_visits_share_a_persons_offset_and_part_of_the_noise():
    simulation = simulate(9000, visits=3)
    assert simulation.truth.groupby("id")["offset"].nunique().eq(1).all()
    assert simulation.table["age"].between(20, 79).all()
    bilirubin = np.log(simulation.table.pivot(index="id", columns="visit", values="bilirubin"))
    assert 0.55 < bilirubin[1].corr(bilirubin[3]) < 0.7


def test_smoking_can_move_one_marker_alone():
    null, moved = (simulate(2000, 1, 0, moved_marker=name).table for name in (None, "ldl"))
    pd.testing.assert_frame_equal(null.drop(columns="ldl"), moved.drop(columns="ldl"))
    shift = np.log(moved["ldl"] / null["ldl"]) / np.log(null["ldl"]).std()
    np.testing.assert_allclose(shift.groupby(null["smoking"]).mean(), [1, 0, 0], atol=0.02)


def test_survivor_bias_leaves_old_smokers_healthier():
    simulation = simulate(30_000, survivor_bias=0.5)
    table = simulation.table
    offset = simulation.truth["offset"].groupby([table["smoking"], table["age"] >= 60]).mean()
    assert len(table) == 30_000
    assert offset["current", True] < -2.5 < offset["current", False]
    assert offset["never"].abs().max() < 0.3


def test_the_widest_scenario_is_read_whole_and_plausible():
    cohort = simulated_cohort(3000, markers=50, visits=2, survey=True, missing=0, patchy_markers=4)
    assert (len(cohort), len(cohort.inputs), len(cohort.sampling_units)) == (3000, 50, 40)
    assert not [note for note in cohort.notes if note.kind in ("blanked", "converted", "unused")]
    missing = np.sort(cohort.measured.isna().mean())[-5:]
    np.testing.assert_allclose(missing, [0, 0.3, 0.4, 0.5, 0.6], atol=0.03)
    for name, median in cohort.measured.drop(columns="urine_protein").median().items():
        low, high = catalogue().markers[name].median
        assert low <= median <= high, name


def test_written_files_give_the_same_cohort_as_memory(tmp_path):
    simulate_command(tmp_path, rows=300, seed=4, visits=2)
    read = eligible(read_cohort(load_study(tmp_path / "study.yml")))
    direct = simulated_cohort(300, 4, visits=2)
    assert read.study.simulated
    pd.testing.assert_frame_equal(read.people, direct.people)
    pd.testing.assert_frame_equal(read.measured, direct.measured)


def test_only_untouched_files_are_replaced(tmp_path):
    write_simulation(simulate(50, seed=1), tmp_path)
    write_simulation(simulate(60, seed=2), tmp_path)
    (tmp_path / "truth.csv").write_text("mine")
    with pytest.raises(BioageError, match="truth.csv was edited"):
        write_simulation(simulate(70, seed=3), tmp_path)
    assert (tmp_path / "truth.csv").read_text() == "mine"
    assert len(pd.read_csv(tmp_path / "cohort.csv")) == 60


@pytest.mark.parametrize("bad", [{"rows": 0}, {"markers": 30}, {"moved_marker": "x"}, {"vists": 2}])
def test_a_bad_option_is_named(bad):
    with pytest.raises(BioageError, match=next(iter(bad))):
        simulate(**bad)


def test_the_committed_demo_is_the_simulators(tmp_path):
    study = load_study(write_demo(tmp_path))
    for name in ["demo.yml", "demo/cohort.csv", "demo/external.csv", "demo/external.yml"]:
        committed = Path(__file__).parents[2] / "analysis" / name
        assert committed.read_text("utf-8") == (tmp_path / name).read_text("utf-8"), name
    cohort = eligible(read_cohort(study))
    external = eligible(read_cohort(load_study(study.external)), frozen_inputs=cohort.inputs)
    assert (len(cohort), len(cohort.inputs), len(external)) == (2000, 25, 800)


def test_planted_changes_are_in_the_truth_and_nowhere_else():
    options = {"smoking_pace": 0.5, "quitting": 0.4, "trial_years": -2, "pollutant_years": 1.5}
    simulation = simulate(6000, visits=3, former_years=1, measured_sd=0, **options)
    table = simulation.table
    later = table["visit"].gt(1)
    expected = (
        table["age"]
        + simulation.truth["offset"]
        + table["smoking"].eq("current") * (5 + 0.5 * 2 * (table["visit"] - 1))
        + table["smoking"].eq("former")
        + 1.5 * np.log2(table["pollutant"])
        - 2 * (later & table["treatment"].eq("active"))
    )
    np.testing.assert_allclose(table["measured_age"], expected, atol=0.02)
    habits = table.pivot(index="id", columns="visit", values="smoking")
    assert habits[2][habits[1].eq("current")].eq("former").mean() == pytest.approx(0.4, abs=0.06)
    assert table["treatment"].value_counts().tolist() == [3000, 3000]


def test_the_biologically_older_drop_out_and_never_return():
    simulation = simulate(9000, visits=3, drop_out=0.2, dropped_marker="rdw")
    people = simulation.truth.groupby("id").agg(
        n=("visit", "size"), last=("visit", "max"), offset=("offset", "first")
    )
    assert people["n"].equals(people["last"])
    assert people["n"].eq(1).mean() == pytest.approx(0.21, abs=0.03)
    assert people["offset"][people["n"].eq(1)].mean() > people["offset"].mean() + 1
    assert simulation.table.groupby("visit")["rdw"].count().gt(0).tolist() == [True, False, False]


def test_each_endpoint_has_its_planted_hazard_ratio_despite_late_entry():
    options = {"causes": True, "incident_disease": True, "late_entry": 10, "measured_sd": 0}
    cohort = simulated_cohort(12_000, smoking_years=0, **options)
    frame = analysis_frame(cohort).assign(true_age=cohort.columns["measured_age"])
    planted = {"cardiovascular death": 0.085, "death from injury": 0, "stroke": 0.06}
    for endpoint in cohort.endpoints[1:]:
        row = cox(frame, endpoint.since_visit, "true_age").iloc[0]
        assert np.log(row["estimate"]) == pytest.approx(planted[endpoint.label], abs=3 * row["se"])
    assert frame[cohort.endpoints[-1].prevalent].mean() > 0.03

    death, smoking = cohort.death, cohort.exposures[0].term
    with_entry = cox(frame, death.on_time_scale, smoking, death.age_terms).iloc[0]
    without = cox(frame, FollowUp(death.exit, death.event), smoking, ["age"]).iloc[0]
    assert without["ci_high"] < 1 and with_entry["ci_low"] < 1 < with_entry["ci_high"]


def test_the_command_takes_every_option():
    assert set(inspect.signature(simulate_command).parameters) == {"out", *Scenario.model_fields}
    with pytest.raises(BioageError, match="trial_years acts between visits"):
        simulate(trial_years=0)
