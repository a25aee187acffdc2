import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from words import whole_report, words

from bioage.chapters.change.paired import Paired
from bioage.chapters.change.schedule import VisitSchedule
from bioage.cohort.simulate import simulate
from bioage.documents.figures.registry import drawings
from bioage.documents.report import Report
from bioage.pipeline import clocks_of, load_cohort, run_study
from bioage.study.settings import Study
from bioage.tables.marks import printable

PLAIN = {"clocks": [], "covariates": [], "diseases": [], "groups": []}
ONLY_A_TRIAL = {"exposure": [], "survival": [], "smallest_group": 1}


def cohort_of(simulation, table=None, **study):
    settings = Study.model_validate({"clock": "panelage"} | simulation.settings | PLAIN | study)
    return load_cohort(settings, simulation.table if table is None else table)


def run(simulation, table=None, **study):
    return run_study(cohort_of(simulation, table, **study), ["change"], jobs=1)


def row(results, table, **keys):
    rows = results.tables[table]
    rows = rows[rows["clock"].eq(results.headline.name)] if "clock" in rows else rows
    (found,) = rows[(rows[list(keys)] == pd.Series(keys)).all(axis=1)].to_dict("records")
    return found


def assert_recovers(found, truth):
    reach = 0.8 * (found["ci_high"] - found["ci_low"])  # About three standard errors.
    assert abs(found["estimate"] - truth) < reach
    assert truth == 0 or reach < abs(truth)


def small_trial(years, **options):
    return simulate(80, visits=2, trial_years=years, **{"measured_sd": 1.5} | options)


def observed():
    options = {"smoking_pace": 0.5, "pace_sd": 0.5, "quitting": 0.3, "drop_out": 0.1}
    return run(simulate(6000, visits=3, measured_sd=1, **options))


@pytest.mark.slow
def test_a_cohorts_planted_changes_are_recovered():
    results = observed()
    assert_recovers(row(results, "exposure_changes", before="current", after="former"), -7)
    assert row(results, "drop_out", variable="acceleration")["ci_low"] > 1
    assert row(results, "landmark", given="baseline")["estimate"] > 1
    text = words(results, "change")
    assert "from current to former, the change in acceleration was lower than" in text
    assert "describe a selected group" in text
    whole_report(results)


def test_the_pace_its_spread_and_the_icc_are_recovered():
    results = run(simulate(4500, smoking_years=0, visits=3, measured_sd=2, pace_sd=0.5))
    assert_recovers(row(results, "change", term="pace"), 0)
    assert_recovers(row(results, "change", term="years_per_year"), 1)
    assert_recovers(row(results, "change", term="pace_sd"), 0.5)
    assert_recovers(row(results, "change", term="icc"), 25 / (25 + 4 + 0.5))


@pytest.mark.parametrize("pace", [0, 0.5])
def test_groups_that_differ_at_baseline_differ_in_pace_only_if_they_do(pace):
    results = run(simulate(4000, visits=2, smoking_years=10, smoking_pace=pace, measured_sd=2))
    assert_recovers(row(results, "change", term="current"), pace)
    wording = "was associated with a faster" if pace else "was not clearly associated with the"
    assert f"(current against never) {wording} pace" in words(results, "change", "summary")


@pytest.mark.parametrize("has_one_age", [False, True])
def test_the_reference_curve_absorbs_no_change_that_everyone_shares(has_one_age):
    simulation = simulate(1200, visits=2, measured_sd=1)
    table, later = simulation.table, simulation.table["visit"] - 1
    # Ten years pass, in which everyone ages by thirteen.
    first_age = 40 if has_one_age else 40 + table["id"] % 10
    gap = (table["measured_age"] - table["age"]) / 3
    age = first_age + 10 * later
    table = table.assign(age=age, measured_age=age + gap + 3 * later)
    assert_recovers(row(run(simulation, table, survival=[]), "change", term="pace"), 0.3)


@pytest.mark.parametrize("clock", ["panelage", pytest.param("stack", marks=pytest.mark.slow)])
def test_a_dropped_marker_makes_no_change(clock, tmp_path):
    simulation = simulate(400, visits=2, missing=0)
    first = simulation.table.query("visit == 1")
    again = first.assign(visit=2, rdw=first["rdw"].where(first["id"] % 3 > 0))
    cohort = cohort_of(simulation, pd.concat([first, again], ignore_index=True), clock=clock)
    scores = clocks_of(cohort, "quick", tmp_path, jobs=1).headline
    paired = Paired.of(cohort, scores, VisitSchedule.of(cohort))
    as_measured = scores.predicted.groupby(cohort.people["id"]).diff()
    assert as_measured.abs().max() > 0.5
    assert len(paired.later) == 200 and paired.later["change"].abs().max() < 1e-4
    # Scored again, nobody meets a model that learned from them.
    inputs = scores.inputs(cohort)
    held_out, by_every_fold = scores.score_again(inputs), scores.clock.score(inputs)
    gaps = [np.abs(each - scores.predicted).mean() for each in (held_out, by_every_fold)]
    assert gaps[0] <= gaps[1] / 2


@pytest.mark.parametrize(
    ("years", "wording"),
    [(-3, "was lower with active than"), (0, "did not clearly differ"), (3, "was higher with")],
)
def test_a_trial_of_twenty_an_arm_reads_as_it_came_out(years, wording):
    results = run(small_trial(years), **ONLY_A_TRIAL)
    found = row(results, "trial", arm="active", visit="2")
    assert_recovers(found, years)
    assert found["n"] == 40
    assert wording in words(results, "change", "summary")
    assert "\n\n::: {#tbl-trial " in Report(results).part("change", "results")
    assert "CONSORT" in whole_report(results) and "STROBE" not in whole_report(results)


def test_a_trials_difference_is_an_analysis_of_covariance():
    import statsmodels.formula.api as smf

    simulation = small_trial(2)
    wide = simulation.table.query("visit == 1").set_index("id")
    wide["after"] = simulation.table.query("visit == 2").set_index("id")["measured_age"]
    formula = "after ~ C(treatment, Treatment('placebo')) + measured_age + age + sex"
    expected = smf.ols(formula, wide).fit(cov_type="HC3")
    results = run(simulation, **ONLY_A_TRIAL)
    found = row(results, "trial", arm="active")
    assert [found["estimate"], found["se"]] == pytest.approx(
        [expected.params.iloc[1], expected.bse.iloc[1]]
    )
    assert row(results, "trial_size", n=40)["sd"] == pytest.approx(np.sqrt(expected.scale))


@pytest.mark.slow
def test_the_marker_that_a_treatment_moves_carries_its_effect():
    simulation = simulate(240, visits=2, trial_years=0)
    table = simulation.table
    treated = table["treatment"].eq("active") & table["visit"].eq(2)
    results = run(simulation, table.assign(rdw=table["rdw"] + 1.5 * treated), **ONLY_A_TRIAL)
    parts = results.tables["trial_markers"].set_index("marker")["estimate"]
    total = parts.pop("(total)")
    assert parts.idxmax() == "rdw" and parts.sum() == pytest.approx(total)
    assert total == pytest.approx(row(results, "trial", arm="active")["estimate"])
    assert "came from red" in words(results, "change")


def test_everyone_randomised_is_counted_and_no_treated_visit_becomes_a_baseline():
    simulation = simulate(180, visits=3, trial_years=2, measured_sd=1)
    table = simulation.table.assign(
        visit=lambda t: t["visit"].map({1: "Baseline", 2: "Month 24", 3: "Month 48"})
    )
    active = table["id"][table["treatment"].eq("active")].unique()
    at_baseline = table["visit"].eq("Baseline")
    table.loc[table["id"].eq(active[0]), "sex"] = None
    table.loc[table["id"].eq(active[1]) & at_baseline, "measured_age"] = np.nan
    table = table[~(table["id"].eq(active[2]) & at_baseline)]
    # Nobody leaves by growing too old for the study.
    oldest = int(table["age"][at_baseline].max())
    results = run(simulation, table, ages=[20, oldest], **ONLY_A_TRIAL)
    flow = results.tables["trial_flow"].query("arm == 'active'")
    assert flow["n"].tolist() == [30, 27, 27, 27, 27]
    assert results.tables["trial_flow"].query("arm == 'placebo'")["n"].eq(30).all()
    assert_recovers(row(results, "trial", visit="all"), 2)
    assert "Of these, 30 and 27, respectively" in words(results, "change")


def test_irregular_visits_fall_into_windows_whatever_the_order_of_rows():
    simulation = simulate(240, visits=4, trial_years=2, measured_sd=1)
    table, rng = simulation.table, np.random.default_rng(0)
    planned = table["visit"].map({1: 0, 2: 182, 3: 365, 4: 730})
    table = table.assign(day=planned + planned.gt(0) * rng.integers(-40, 40, len(table)))
    table = table.assign(age=table.groupby("id")["age"].transform("min") + table["day"] / 365.25)
    one, other = (
        run(simulation, each.drop(columns="visit"), visit="day", **ONLY_A_TRIAL).tables["trial"]
        for each in (table, table.sample(frac=1, random_state=0))
    )
    assert one["visit"].unique().tolist() == ["all", "month 6", "year 1", "year 2"]
    assert one["n"].eq(60).all()
    pd.testing.assert_frame_equal(one, other)


def test_without_times_there_is_a_trial_and_a_reliability_but_no_pace():
    simulation = small_trial(4)
    table = simulation.table.assign(age=simulation.table.groupby("id")["age"].transform("min"))
    results = run(simulation, table, **ONLY_A_TRIAL)
    assert set(results.tables["change"]["term"]) == {"icc"}
    assert any("time between visits" in need for need in results.needs)
    assert "was higher with active" in whole_report(results)
    assert drawings(results)["trial_effect"]().axes[0].get_xticklabels()[1].get_text() == "Visit 2"


@pytest.mark.parametrize(
    "names", [("pre", "post"), ("Week 0", "End of study"), ("Baseline", "Follow-up"), ("x", "y")]
)
def test_a_trials_visits_are_ordered_by_their_names_or_not_compared(names):
    simulation = small_trial(4)
    table = simulation.table.assign(age=simulation.table.groupby("id")["age"].transform("min"))
    named = run(simulation, table.assign(visit=np.take(names, table["visit"] - 1)), **ONLY_A_TRIAL)
    if "x" in names:
        assert "order of each participant's visits" in named.needs[0] and not named.tables
    else:
        expected = row(run(simulation, table, **ONLY_A_TRIAL), "trial", arm="active")["estimate"]
        assert row(named, "trial", visit=names[1])["estimate"] == pytest.approx(expected)


def test_a_trial_without_a_second_visit_says_what_it_needs():
    simulation = small_trial(2)
    results = run(simulation, simulation.table.query("visit == 1"), **ONLY_A_TRIAL)
    assert "comparison of the trial's arms needs" in results.needs[0]


def test_a_withheld_flow_says_why_and_how_to_get_it_whole():
    simulation = small_trial(2)
    table, trial = simulation.table.query("id > 2 or visit == 1"), {"exposure": [], "survival": []}
    assert "smallest_group: 1" in words(run(simulation, table, **trial), "change")
    assert "smallest_group: 1" not in words(run(simulation, **trial), "change")


def with_small_groups(few):
    """A trial in which `few` people are in a rare arm, miss a visit, and take up smoking."""
    simulation = simulate(600, visits=3, trial_years=2, measured_sd=1, quitting=0.5)
    table = simulation.table.astype({"treatment": object, "smoking": object})
    people = table.drop_duplicates("id").query("smoking == 'never'")
    active, placebo = (people["id"][people["treatment"].eq(arm)] for arm in ("active", "placebo"))
    table.loc[table["id"].isin(active[:few]), "treatment"] = "meteorite"
    table.loc[table["id"].isin(placebo[:few]) & table["visit"].gt(1), "smoking"] = "current"
    table.loc[table["id"].isin(placebo[10 : 10 + few]), "measured_age"] = np.nan
    return run(
        simulation, table[~(table["id"].isin(placebo[20 : 20 + few]) & table["visit"].eq(3))]
    )


def test_no_table_sentence_or_figure_gives_a_small_group_away():
    results = with_small_groups(2)
    shapes = [s for s in results.outline["change"].tables if s.name in results.tables]
    sizes = []
    for shape in shapes:
        counts = results.tables[shape.name].filter(shape.all_counts).astype(float)
        assert not (counts.gt(0) & counts.lt(5)).any(axis=None), shape.name
    for arm in ("placebo", "active"):
        for name, column in [("trial_flow", "n"), ("change_by_visit", "n"), ("trial", "n_arm")]:
            sizes += results.tables[name].query("arm == @arm")[column].dropna().tolist()
        sizes += results.tables["trial"]["n_reference"].dropna().tolist() * (arm == "placebo")
        assert not any(0 < gap < 5 for gap in np.diff(sorted(sizes)))
        sizes.clear()
    assert set(results.tables["exposure_changes"]["before"]) == {"current"}
    figures = [drawn for drawing in drawings(results).values() if drawing and (drawn := drawing())]
    published = [
        whole_report(results),
        *(printable(table).to_csv() for table in results.tables.values()),
        *(text.get_text() for figure in figures for text in figure.findobj(Text)),
    ]
    assert len(figures) >= 2 and not any("meteorite" in text.lower() for text in published)
    assert_recovers(row(results, "trial", arm="active", visit="all"), 2)
