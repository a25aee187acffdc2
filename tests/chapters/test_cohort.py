from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bioage.chapters.cohort import jumps, text
from bioage.chapters.cohort import text_table_one as printed
from bioage.chapters.cohort.analysis import describe
from bioage.chapters.cohort.table_one import table_one
from bioage.cohort.model import Cohort
from bioage.cohort.simulate import LAB_SENSITIVE, simulate, simulated_cohort
from bioage.documents.document import Document
from bioage.documents.figures.registry import draw
from bioage.pipeline import load_cohort
from bioage.results import Results
from bioage.study.settings import Study
from bioage.tables.disclosure import protect

SURVIVAL = {"time": "time", "event": "event", "unit": "years"}


def six_rows(study=None, **columns):
    people = pd.DataFrame(
        {
            "id": list("abcdef"),
            "visit": 1,
            "age": [20.0, 30, 40, 50, 60, 70],
            "sex": ["female", "male"] * 3,
            "split": "train",
        }
        | columns
    )
    measured = pd.DataFrame({"glucose": [4, 5, 6, 7, 8, np.nan]})
    settings = Study(data="a.csv", diseases=["gout"], **(study or {}))
    gout = pd.DataFrame({"gout": [1, 0, 0, np.nan, 1, 0]})
    return Cohort(settings, people, measured, gout, ["glucose"], "")


def cells(cohort):
    tables = table_one(cohort).tables
    return (
        tables["table_one"].set_index(["variable", "group"]).sort_index(),
        tables["table_one_levels"].set_index(["variable", "group", "level"]).sort_index(),
    )


def document(cohort):
    chapter = describe(cohort)
    chapter.tables = {name: protect(table, 5) for name, table in chapter.tables.items()}
    return Document(Results(cohort.study, {"cohort": chapter}, pd.DataFrame(), {}), [])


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
    assert table_one(cohort).facts["fasting_markers"] == ["ldl"]


def test_repeat_visits_widen_intervals_and_nobody_dies_twice():
    visits = {"id": list("aabbcc"), "visit": [1, 2] * 3, "sex": ["female"] * 4 + ["male"] * 2}
    deaths = {"time": [9.0, 8, 5, 4, 7, 6], "event": [0.0, 0, 1, 1, 0, 0]}
    amounts, shares = cells(six_rows({"survival": SURVIVAL}, **visits, **deaths))
    # The three people's mean ages are 25, 45 and 65, whose SD is 20.
    assert amounts.loc[("age", "all"), "mean_high"] - 45 == pytest.approx(4.302653 * 20 / 3**0.5)
    assert list(amounts.loc[("follow_up", "all"), ["n", "mean"]]) == pytest.approx([3, 7])
    assert shares.loc[("died", "all", "yes"), "n"] == 1


def test_the_printed_table_has_each_exposure_levels_own_numbers():
    cohort = simulated_cohort(600)
    rows, _ = printed.layout(document(cohort), markers=False)
    smokers = cohort.people.query("exposure == 'current'")
    cell, men = rows.set_index("label")["group current"], smokers["sex"].eq("male")
    assert cell["Age (years)"] == f"{smokers['age'].mean():.1f} ({smokers['age'].std():.1f})"
    assert cell["Sex: male"] == f"{men.sum()} ({100 * men.mean():.1f})"


@pytest.mark.parametrize(
    ("children", "opening"),
    [(0, "No row was excluded, and 200"), (2, "After exclusions, 198"), (9, "Of 200 rows")],
)
def test_the_summary_gives_no_small_exclusion_away(children, opening):
    table = simulate(200, missing=0).table[["age", "sex", "albumin", "sbp"]]
    table.loc[table.index < children, "age"] = 12
    summary = text.summary(document(load_cohort(Study(data=Path("a.csv")), table)))
    assert summary.startswith(opening)
    assert f"Their mean age was {table['age'][children:].mean():.1f}" in summary


def test_a_mean_age_that_leaves_some_people_out_says_so():
    cohort = simulated_cohort(600)
    cohort.people.loc[:9, "exposure"] = None
    assert "Among those in @tbl-table-one" in text.summary(document(cohort))


def test_a_sites_shifted_analyser_is_found_and_nothing_else_is():
    doc = document(simulated_cohort(1500, site_shift=0.7))
    flagged = doc.tables["marker_jumps"].query("flagged")
    assert set(zip(flagged["marker"], flagged["level"], strict=True)) == {
        (marker, "A") for marker in LAB_SENSITIVE
    }
    assert flagged["estimate"].to_numpy() == pytest.approx(0.7, abs=0.15)
    assert "4 markers differ by site" in doc.results.chapters["cohort"].cautions[0]
    assert "4 of 25 markers were flagged" in text.jumps(doc)
    assert len(draw(doc.results, "jumping_markers").axes[0].texts) == 4


def test_sites_that_differ_only_in_age_and_sex_have_no_jump():
    cohort = simulated_cohort(1500, smoking_years=0)
    people, chance = cohort.people, np.random.default_rng(0).random(len(cohort))
    older_men = chance < (people["age"] - 20) / 80 + 0.25 * people["sex"].eq("male")
    cohort.columns["site"] = pd.Categorical(np.where(older_men, "A", "B"))
    sbp = cohort.measured["sbp"]
    assert sbp[older_men].mean() - sbp[~older_men].mean() > jumps.SMALLEST_JUMP * sbp.std()

    result = jumps.check(cohort)
    assert result.tables["marker_jumps"]["p"].count() == 25
    assert not result.tables["marker_jumps"]["flagged"].any()
    assert not result.cautions


def test_without_a_grouping_the_jump_check_says_what_it_needs():
    assert "needs groups" in jumps.check(six_rows()).needs["jumps"]
