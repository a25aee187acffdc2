import numpy as np
import pandas as pd
import pytest
from words import whole_report, words

from bioage.chapters.cohort import jumps
from bioage.chapters.cohort.characteristics import characteristics, column_groups
from bioage.chapters.cohort.table_one import fasting_markers, table_one
from bioage.cohort.model import Cohort
from bioage.cohort.simulate import LAB_SENSITIVE, simulate, simulated_cohort
from bioage.documents.figures.registry import draw
from bioage.documents.report import Report
from bioage.pipeline import load_cohort, run_study
from bioage.study.settings import Study
from bioage.tables.census import Census
from bioage.tables.marks import printable

READY_MADE = {"clock": "phenoage", "clocks": []}


def six_rows(**columns):
    people = {"id": list("abcdef"), "visit": 1, "age": [20.0, 30, 40, 50, 60, 70]}
    people |= {"sex": ["female", "male"] * 3, "split": "train"}
    measured = pd.DataFrame({"glucose": [4, 5, 6, 7, 8, np.nan]})
    study = Study(data="a.csv", diseases=["gout"], smallest_group=1)
    gout = pd.DataFrame({"gout": [1, 0, 0, np.nan, 1, 0]})
    return Cohort(study, pd.DataFrame(people | columns), measured, gout, ["glucose"], "")


def cells(cohort):
    census = Census.of(cohort)
    groups = column_groups(cohort, cohort.people.index, census)
    tables = table_one(cohort, characteristics(cohort), groups, census)
    return (
        tables["table_one"].set_index(["variable", "group"]).sort_index(),
        tables["table_one_levels"].set_index(["variable", "group", "level"]).sort_index(),
    )


def few_markers(rows=300, **options):
    """A simulated table with an age that the user brings, and little else to describe."""
    table = simulate(rows, missing=0, **options).table
    table["grim"] = table["age"] + np.random.default_rng(0).normal(0, 4, rows)
    return table.filter(["id", "visit", "age", "sex", "grim", "smoking", "site", "bmi", "crp"])


def described(table, **settings):
    study = Study(data="a.csv", clock={"column": "grim"}, clocks=[], **settings)
    return run_study(load_cohort(study, table), ["cohort"], jobs=1)


def printed(results, part="main"):
    """Table 1 as it is printed, by its labels and headings."""
    table = Report(results).findings("cohort").table_one.printed(part)
    rows = table.rows.set_index(table.rows["label"].str.strip())
    return pd.DataFrame({column.heading: rows[column.name] for column in table.columns[1:]})


SMOKING = {"column": "smoking", "reference": "never"}


def test_table_one_counts_known_values_only():
    amounts, shares = cells(six_rows())
    age = amounts.loc["age", "all"]
    assert (age["n"], age["mean"], age["sd"]) == pytest.approx((6, 45, np.sqrt(1750 / 5)))
    assert age["mean_high"] - 45 == pytest.approx(2.570582 * np.sqrt(350 / 6))  # t on 5 df
    assert amounts.loc[("age", "male"), "mean"] == pytest.approx(50)
    quartiles = ["n", "lower_quartile", "median", "upper_quartile"]
    assert list(amounts.loc[("glucose", "all"), quartiles]) == [5, 5, 6, 7]
    assert list(shares.loc[("gout", "all", "yes"), ["n", "percent"]]) == pytest.approx([2, 40])


def test_table_one_follows_a_surveys_weights_strata_and_units():
    design = {"weight": [1.0, 1, 1, 1, 1, 5], "stratum": [1, 1, 1, 2, 2, 2], "psu": [1, 2, 2] * 2}
    amounts, shares = cells(six_rows(**design))
    age = amounts.loc["age", "all"]
    assert (age["n"], age["mean"], age["median"]) == pytest.approx((6, 55, 60))
    # The units' totals of weight * (age - 55) / 10 are -3.5 and -4, then -0.5 and 8.
    assert age["mean_high"] - 55 == pytest.approx(4.302653 * np.hypot(0.5, 8.5))  # t on 2 df
    assert list(shares.loc[("sex", "all", "male"), ["n", "percent"]]) == pytest.approx([3, 70])
    assert shares.loc[("gout", "all", "yes"), "percent"] == pytest.approx(100 * 2 / 9)


def test_fasting_markers_alone_take_the_fasting_weights():
    amounts, _ = cells(six_rows(weight=1.0, fasting_weight=[6, 1, 1, 1, 1, np.nan]))
    assert amounts.loc[("glucose", "all"), "mean"] == pytest.approx(5)
    assert amounts.loc[("age", "all"), "mean"] == pytest.approx(45)


def test_a_few_values_outside_the_fasting_subsample_do_not_hide_it():
    cohort = simulated_cohort(400, survey=True, missing=0)
    row = cohort.people.index
    cohort.people["fasting_weight"] = np.where(row < 200, 2.0, np.nan)
    cohort.measured.loc[row >= 220, "ldl"] = np.nan
    cohort.measured.loc[:, "hdl"] = cohort.measured["hdl"].where(row % 2 == 0)
    assert fasting_markers(cohort) == ["ldl"]


def test_the_printed_table_has_each_levels_own_numbers_with_bmi_and_without_the_sites():
    table = few_markers().assign(cycle=["2009-2010", "2011-2012"] * 150)
    results = described(table, exposure=SMOKING, groups=["site"], covariates=["cycle"])
    smokers = table.query("smoking == 'current'")
    cell, men = printed(results)[f"Current (n = {len(smokers)})"], smokers["sex"].eq("male")
    assert cell["Age (years)"] == f"{smokers['age'].mean():.1f} ({smokers['age'].std():.1f})"
    assert cell["Male"] == f"{men.sum()} ({100 * men.mean():.1f})"
    assert cell.filter(like="Body mass").item().startswith(f"{smokers['bmi'].mean():.1f} (")
    assert {"Site", "Cycle"} <= set(printed(results, "further").index) - set(cell.index)
    counts = results.tables["age_distribution"].set_index(["group", "sex", "age_band"])["n"]
    young_women = table.query("smoking == 'never' and sex == 'female' and age < 30")
    assert counts["never", "female", "<30"] == len(young_women)


def test_a_continuous_exposure_makes_quartiles_and_a_trial_its_arms():
    table = few_markers(200).assign(dose=np.arange(1.0, 201), drug=["a", "b"] * 100)
    quartiles = printed(described(table, exposure={"column": "dose"}))
    assert list(quartiles)[1::3] == ["Q1, ≤50.0 (n = 50)", "Q4, >150 (n = 50)"]
    arms = described(table, exposure=SMOKING, trial={"arm": "drug", "reference": "b"})
    assert list(printed(arms)) == ["All (n = 200)", "B (n = 100)", "A (n = 100)"]


def test_participants_with_repeat_visits_are_described_once():
    table = few_markers(300, visits=3)
    results = described(table)
    first = table.drop_duplicates("id")
    assert printed(results)["All (n = 100)"]["Age (years)"].startswith(f"{first['age'].mean():.1f}")
    assert "All 300 visits by 100 participants" in words(results, "cohort")


def test_one_persons_level_is_merged_and_its_record_is_not_spelt_out():
    table = few_markers().astype({"smoking": object})
    former = table["smoking"].eq("former").sum()
    table.loc[table.index[table["smoking"].eq("never")][0], "smoking"] = "pipe"
    results = described(table, exposure=SMOKING)
    assert list(printed(results))[-1] == f"Former or other (n = {former + 1})"
    assert not printed(results).isin(["<5", "withheld"]).any(axis=None)
    assert "pipe" not in whole_report(results).lower()


def test_a_few_unknown_values_are_merged_so_that_the_cases_can_be_given():
    gout = np.resize([1.0, 0, 0], 300)
    gout[:2] = np.nan
    results = described(few_markers().assign(gout=gout), diseases=["gout"])
    assert printed(results)["All (n = 300)"]["Gout"] == "99 (33.0)"
    missing = printable(results.tables["missing_values"]).set_index("variable")
    assert missing.loc["gout", "n_missing"] == "<5"


@pytest.mark.parametrize(
    ("pregnant", "children", "excluded", "remaining"),
    [
        (2, 9, [0, 11], [200, 189]),
        (9, 2, [0, 11], [200, 189]),
        (6, 9, [0, 6, 9], [200, 194, 185]),
        (1, 2, [0, "<5"], [200, 197]),
    ],
)
def test_small_steps_of_the_flow_are_merged_and_its_totals_stay(
    pregnant, children, excluded, remaining
):
    table = few_markers(200).assign(pregnant=np.arange(200) >= 200 - pregnant)
    table.loc[: children - 1, "age"] = 12
    results = described(table, exclude=[{"column": "pregnant"}])
    flow = printable(results.tables["participant_flow"]).query("step == 0 or excluded != 0")
    assert (list(flow["excluded"]), list(flow["remaining"])) == (excluded, remaining)
    assert f"Of 200 participants assessed, {remaining[-1]} were" in words(results, "cohort")


def test_a_step_that_excludes_many_visits_of_a_few_people_is_small():
    table = few_markers(300, visits=3)
    table["moved"], table["ill"] = table["id"].le(2), table["id"].between(11, 20)
    results = described(table, exclude=[{"column": "moved"}, {"column": "ill"}])
    assert set(results.tables["participant_flow"]["excluded"]) == {0, 36}


def test_a_marker_that_whole_groups_lack_is_a_caution():
    table = few_markers().assign(cycle=np.repeat(["2009", "2011", "2013"], 100))
    settings = {"groups": ["cycle"], "eligibility": {"person_missing": 1}}
    assert described(table, **settings).cautions == []
    table.loc[100:, "crp"] = np.nan
    (caution,) = described(table, **settings).cautions
    assert caution.startswith("C-reactive protein was absent") and "2011 or 2013" in caution


def test_users_names_do_not_pass_through_our_labels():
    table = few_markers().assign(cv=[0, 1] * 150, train=["sd", "mae", "cv"] * 100)
    labels = printed(described(table, diseases=["cv"], covariates=["train"])).index
    assert {"Cv", "Train", "Sd", "Mae"} <= set(labels)


def test_twenty_people_with_no_marker_get_the_chapter():
    table = few_markers(20)[["id", "age", "sex", "grim"]]
    said = whole_report(described(table))
    assert f"Their mean age was {table['age'].mean():.1f}" in said


def test_the_excluded_are_compared_with_the_analysed():
    simulation = simulate(300, missing=0)
    table, lacking = simulation.table, simulation.table["id"] % 6 == 0
    table.loc[lacking, ["albumin", "mcv", "rdw", "alp", "sbp", "hdl", "ldl", "wbc"]] = np.nan
    study = Study.model_validate(simulation.settings | READY_MADE | {"groups": []})
    said = words(run_study(load_cohort(study, table), ["cohort"], jobs=1), "cohort")
    ages = table["age"].groupby(lacking).mean()
    assert f"mean age of {ages[True]:.1f} years, against {ages[False]:.1f}" in said


@pytest.mark.slow
def test_a_sites_shifted_analyser_is_found_and_nothing_else_is():
    results = run_study(
        simulated_cohort(1500, site_shift=0.7, study=READY_MADE), ["cohort"], jobs=1
    )
    flagged = results.tables["marker_jumps"].query("flagged")
    assert set(zip(flagged["marker"], flagged["level"], strict=True)) == {
        (marker, "A") for marker in LAB_SENSITIVE
    }
    assert flagged["estimate"].to_numpy() == pytest.approx(0.7, abs=0.15)
    assert "4 markers differ by site" in results.cautions[0]
    assert "4 of 25 markers were flagged" in whole_report(results)
    assert len(draw(results, "jumping_markers").axes[0].texts) == 4


def test_sites_that_differ_only_in_age_and_sex_have_no_jump():
    cohort = simulated_cohort(1500, smoking_years=0)
    people, chance = cohort.people, np.random.default_rng(0).random(len(cohort))
    older_men = chance < (people["age"] - 20) / 80 + 0.25 * people["sex"].eq("male")
    cohort.columns["site"] = pd.Categorical(np.where(older_men, "A", "B"))
    sbp = cohort.measured["sbp"]
    assert sbp[older_men].mean() - sbp[~older_men].mean() > jumps.SMALLEST_JUMP * sbp.std()

    result = jumps.check_for_jumps(cohort)
    assert result.tables["marker_jumps"]["p"].count() == 25
    assert not result.tables["marker_jumps"]["flagged"].any()
    assert not result.cautions


@pytest.mark.parametrize("heaviest", [3, 1000])
def test_weights_that_leave_a_handful_of_people_are_a_caution(heaviest):
    table = few_markers().assign(w=[heaviest] * 8 + [1] * 292)
    cautions = " ".join(described(table, survey={"weight": "w"}).cautions)
    assert ("effective sample size is 9." in cautions) == (heaviest == 1000)
