"""A categorical exposure's levels, compared by age and sex."""

from dataclasses import replace
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from words import whole_report, words

from bioage.chapters.exposure.groups.comparison import LevelComparison
from bioage.chapters.exposure.groups.explanations import marker_shares
from bioage.chapters.exposure.groups.risk_groups import classify
from bioage.clocks.clock import Clock
from bioage.clocks.registry import CLOCKS
from bioage.cohort.simulate import simulate, simulated_cohort
from bioage.documents.figures.registry import drawings
from bioage.documents.report import Report
from bioage.pipeline import clocks_of, load_cohort, run_study
from bioage.study.questions import RiskGroups
from bioage.study.settings import Study

CURRENT = {"column": "smoking", "reference": "never", "exposed": "current", "dose": "pack_years"}
MATCHED = CURRENT | {"exposed": ["current", "former"], "match": ["site"]}


def lean(rows, seed, lipids=False, **options):
    """One exposed level, three bands and two inputs, since every subgroup costs a regression."""
    study = {"exposure": CURRENT, "age_bands": [45, 70], "markers": ["hba1c", "sbp"]}
    cohort = simulated_cohort(rows, seed=seed, study=study, **options)
    return cohort if lipids else replace(cohort, measured=cohort.measured.drop(columns="hdl"))


def with_known_clock(cohort, extra=0.0, beside=()):
    """Results under a clock that is half of age, plus noise and `extra`. Nothing is trained."""
    noise = np.random.default_rng(0).normal(0, 4, len(cohort))
    predicted = 25 + cohort.people["age"] / 2 + noise + extra
    markers = tuple(cohort.inputs[:2])
    facts = {"takes_age": False, "trained_on": "age", "fewest_markers": 1}
    clock = Clock("known", "Known clock", markers, lambda rows: predicted[rows.index], **facts)
    study = cohort.study.model_copy(update={"clock": "known", "clocks": list(beside)})
    # A cache of its own, since the cache can't tell one made-up clock from another.
    with mock.patch.dict(CLOCKS, known=clock), TemporaryDirectory() as cache:
        return run_study(replace(cohort, study=study), ["exposure"], cache=cache, jobs=1)


def compared(results):
    return Report(results).findings("exposure").groups[0]


def levels(cohort):
    return cohort.people[cohort.exposures[0].column]


def is_current(cohort):
    return levels(cohort).eq("current").to_numpy()


def everything_said(results):
    """Fills every template and draws every figure."""
    for drawing in filter(None, drawings(results).values()):
        drawing()
    return whole_report(results)


@pytest.fixture(scope="module")
def cohort():
    return simulated_cohort(3000, seed=1, study={"exposure": MATCHED, "age_bands": [40, 50]})


@pytest.fixture(scope="module")
def results(cohort):
    """The exposed are as they would be if five years older."""
    return with_known_clock(cohort, 2.5 * is_current(cohort), beside=["phenoage", "light"])


def test_the_planted_years_are_found(results):
    found = compared(results)
    for level, truth in {"current": 5, "former": 0}.items():
        row = found.effect(level, "equivalent_years")
        assert row["ci_low"] < truth < row["ci_high"] < row["ci_low"] + 3
    gap, matched = found.gap("current"), found.matched("current")["gap"]
    assert gap.low < 2.5 < gap.high and matched.low < gap.value < matched.high
    age = found.select("exposure_balance", level="current", variable="age")
    before, after = age.set_index("stage").loc[["before", "after"], "estimate"]
    assert before < -0.2 and abs(after) < 0.02


def test_the_effect_table_has_its_fixed_columns_and_unique_keys(results):
    table = results.tables["exposure_effect"]
    key = ["exposure", "clock", "level", "measure", "model", "sex", "age_band", "risk_group"]
    assert list(table.columns[:9]) == [*key, "estimate"]
    assert table[key].notna().all(axis=None) and not table.duplicated(key).any()
    assert (table["q"] >= table["p"] - 1e-12)[table["p"].notna()].all()


def test_adding_a_comparator_changes_no_other_clocks_rows(cohort, results):
    alone = with_known_clock(cohort, 2.5 * is_current(cohort), beside=["light"])
    first, second = (compared(each).effect("current", clock="light") for each in (results, alone))
    assert list(first[["estimate", "se", "paired"]]) == list(second[["estimate", "se", "paired"]])
    assert compared(results).effect("current", clock="phenoage")["paired"] != first["paired"]


def test_ratios_and_rank_tests_equal_a_direct_calculation(cohort, results):
    found, ages = compared(results), results.ages.assign(level=levels(cohort))
    band = ages.query("40 <= age < 50 and sex == 'male'")
    band = band.dropna(subset="biological_age")
    ratio = np.log2(band["biological_age"] / band["age"])
    current, never = ratio[band["level"] == "current"], ratio[band["level"] == "never"]
    keys = {"level": "current", "sex": "male", "age_band": "40-49"}
    means = found.select("exposure_ratios", **keys).iloc[0]
    assert [means["estimate"], means["sd"]] == pytest.approx([current.mean(), current.std()])
    difference = found.effects("log2_ratio", "crude", **keys).iloc[0]["estimate"]
    assert difference == pytest.approx(current.mean() - never.mean())
    test = found.select("exposure_rank_tests", **keys).iloc[0]
    assert test["p"] == pytest.approx(stats.mannwhitneyu(current, never).pvalue)


def test_every_level_has_its_printed_tests(results):
    found = compared(results)
    rows = found.printed_ratios(sex=None, age_band=None).rows.query("subgroup == 'All'")
    means = found.select("exposure_ratios").set_index("level")
    cell = {name: f"{row.estimate:z.2f} ({row.sd:.2f})" for name, row in means.iterrows()}
    assert list(rows["exposed"].str.replace("−", "-")) == [cell["current"], cell["former"]]
    assert set(rows["reference"].str.replace("−", "-")) == {cell["never"]}


def test_the_methods_describe_what_ran(results):
    methods = words(results, "exposure", "methods")
    assert "exactly on sex and site" in methods and "not known to be fasting" in methods
    assert "survey" not in methods and "trained again" not in methods


@pytest.mark.slow
def test_a_moved_marker_takes_nearly_all_of_the_gap(tmp_path):
    options = {"smoking_years": 0, "moved_marker": "bun", "moved_sd": 2}
    cohort = simulated_cohort(4000, seed=2, study={"exposure": CURRENT}, **options)
    scores = clocks_of(cohort, "quick", tmp_path, 1).reference_stack(levels(cohort).eq("never"))
    comparison = LevelComparison.of(cohort, cohort.exposures[0]).scored_by(scores)
    parts = marker_shares(comparison, cohort.measured[cohort.inputs], 1).tables["exposure_markers"]
    shares = parts.set_index("marker")["share"]
    assert shares["bun"] == pytest.approx(1, abs=0.2)
    assert shares.drop(["bun", "total"]).abs().max() < 0.15


@pytest.mark.parametrize(
    ("years", "said"), [(5, "higher in"), (0, "not clearly different between"), (-5, "lower in")]
)
def test_the_text_follows_the_truth(years, said):
    cohort = lean(2000, seed=3)
    results = with_known_clock(cohort, years / 2 * is_current(cohort))
    text = words(results, "exposure")
    assert f"age acceleration was {said} the “current” group" in text
    assert "poorly (p =" not in text and "reverses" not in text
    # The exposed are younger, so the paper's pooled ratio is higher whatever the truth.
    assert compared(results).log2_ratio("current", "crude").value > 0


def test_a_gap_that_changes_with_age_is_neither_one_shift_nor_an_effect_of_dose():
    cohort = lean(6000, seed=4)
    people = cohort.people
    dose = (people["age"] - 18) * np.random.default_rng(1).uniform(0.5, 1.5, len(people))
    cohort = replace(cohort, people=people.assign(**{cohort.exposures[0].dose: dose}))
    results = with_known_clock(cohort, is_current(cohort) * (60 - people["age"]) / 8)
    summary, text = words(results, "exposure", "summary"), words(results, "exposure")
    assert "reversed with age" in summary and "and negative at 70+," in summary
    assert "equivalent" not in summary and "no single shift" in text
    assert "This cohort showed the same pattern" in text
    assert compared(results).trend("current")["estimate"] == pytest.approx(-1.25, abs=0.2)
    # Were dose taken for age, the curve would fall by about five years.
    low, high = compared(results).dose_range("current")
    assert abs(high["estimate"] - low["estimate"]) < 2.5 and low["p_dose"] > 0.01


def test_the_gaps_on_either_side_of_55_are_the_planted_ones():
    cohort = lean(6000, seed=5)
    results = with_known_clock(cohort, 3.0 * is_current(cohort) * (cohort.people["age"] >= 55))
    split = compared(results).split_at_age("current")
    for ages, truth in {"below": 0, "above": 3, "difference": 3}.items():
        assert split[ages].value == pytest.approx(truth, abs=0.6)
    text = words(results, "exposure")
    assert "did not clearly show that pattern" in text and "which was not seen here" in text


@pytest.mark.parametrize(
    ("gaps", "extreme", "ending"),
    [
        ([0, 4, 0], "highest at ages 45-69", "not clearly different from zero at <45 or 70+"),
        ([0, -4, 0], "lowest at ages 45-69", "not clearly different from zero at <45 or 70+"),
        ([9, 6, 3], "highest at ages <45", "and lowest at 70+"),
    ],
)
def test_every_band_without_a_clear_gap_is_named(gaps, extreme, ending):
    cohort = lean(2500, seed=3)
    planted = np.take(gaps, np.digitize(cohort.people["age"], [45, 70])) * is_current(cohort)
    summary = words(with_known_clock(cohort, planted), "exposure", "summary")
    assert extreme in summary and ending in summary and "reversed" not in summary


def test_the_summary_says_when_a_gap_is_what_remains_of_opposite_parts():
    cohort = lean(3000, seed=6, smoking_years=0)
    markers = cohort.measured[["hba1c", "sbp"]]
    moved = markers + np.outer(is_current(cohort), markers.std())
    extra = ((moved - markers.mean()) / markers.std()).fillna(0) @ [4, -3.5]
    extra += 25 - cohort.people["age"] / 2  # The clock then reads these two markers alone.
    results = with_known_clock(replace(cohort, measured=cohort.measured.assign(**moved)), extra)
    assert "the balance of large opposite parts" in words(results, "exposure", "summary")


def test_risk_groups_are_compared_at_equal_age():
    """The exposed are younger, which alone raises their log2 ratio in every group."""
    found = compared(with_known_clock(lean(6000, seed=3, lipids=True)))
    ratios = found.effects("log2_ratio", "crude", level="current", risk_group=None)
    assert (ratios["ci_low"] > 0).all()
    gaps = found.effects("gap_years", level="current", risk_group=None)
    assert len(gaps) == 5 and (gaps["estimate"].abs() < 3 * gaps["se"]).all()
    assert "higher" not in found.risk_group_directions("current")


def test_a_true_dose_response_is_recovered():
    cohort = lean(20_000, seed=5)
    dose = cohort.people[cohort.exposures[0].dose].fillna(0)
    results = with_known_clock(cohort, 0.1 * dose * is_current(cohort))
    curve = compared(results).select("exposure_dose", level="current")
    assert (curve["estimate"] - 0.1 * curve["dose"]).abs().max() < 0.5
    assert "the gap varied with pack years" in words(results, "exposure")


def test_a_report_on_alcohol_in_women_without_lipids():
    drawn = simulate(900, seed=6).table.query("sex == 'female'")
    drawn = drawn.assign(drinks=drawn["smoking"].map({"never": "none", "current": "daily"}))
    settings = {
        "data": "cohort.csv",
        "markers": [{"column": "albumin", "unit": "g/L"}, "mcv", "rdw"],
        "exposure": {"column": "drinks", "reference": "none", "label": "Alcohol use"},
        "covariates": ["drinks"],
        "age_bands": [50],
    }
    table = drawn[["id", "age", "sex", "drinks", "albumin", "mcv", "rdw"]]
    results = with_known_clock(load_cohort(Study(**settings), table))
    said = everything_said(results)
    assert "alcohol use" in said and "smok" not in said.lower()
    assert not results.ran("exposure.risk_groups")
    assert set(results.tables["exposure_effect"]["sex"]) == {"all"}
    assert compared(results).gap("daily").is_known


def test_a_small_band_has_no_test_and_no_table_gives_its_count_away():
    cohort = lean(1500, seed=7)
    oldest = is_current(cohort) & (cohort.people["age"] >= 70)
    results = with_known_clock(cohort.keep(~oldest | (oldest.cumsum() <= 3), "thin"))
    assert "counts that would reveal them are withheld" in everything_said(results)
    for name, count in {"effect": "n_exposed", "ratios": "n", "rank_tests": "n_exposed"}.items():
        rows = compared(results).select(f"exposure_{name}", level="current", age_band=None)
        assert rows.query("age_band == '70+'")["estimate"].isna().all()
        assert rows.dropna(subset=count)["age_band"].nunique() <= 2  # Of three bands and `all`.


def test_a_small_cohort_gets_whole_sentences():
    cohort = simulated_cohort(140, seed=8, study={"exposure": MATCHED, "age_bands": [30, 70]})
    assert "Smoking by age and sex" in everything_said(with_known_clock(cohort))


def test_each_categorical_exposure_has_its_own_rows_and_section():
    exposures = [CURRENT, {"column": "site", "reference": "A"}]
    cohort = simulated_cohort(900, seed=9, study={"exposure": exposures, "clock": "phenoage"})
    results = run_study(cohort, ["exposure"], jobs=1)
    table = results.tables["exposure_effect"]
    assert set(table["exposure"]) == {"smoking", "site"} and set(table["measure"]) == {"gap_years"}
    assert "Site by age and sex" in everything_said(results)


@pytest.mark.parametrize("has_weight", [True, False])
def test_risk_groups_use_the_fasting_weight_or_none(has_weight):
    cohort = lean(1500, seed=9, lipids=True, survey=True)
    weight = pd.Series(np.random.default_rng(0).uniform(1, 9, len(cohort)))
    measured = cohort.measured.assign(fasting_glucose=cohort.measured["glucose"][::2])
    people = cohort.people.assign(fasting_weight=weight) if has_weight else cohort.people
    results = with_known_clock(replace(cohort, people=people, measured=measured))
    high = (measured["total_cholesterol"] / measured["hdl"] > 4) & (measured["fasting_glucose"] > 5)
    rows = high & levels(cohort).eq("never")
    keys = {"level": "never", "risk_group": "ratio > 4, glucose > 5"}
    found = compared(results).select("exposure_ratios", **keys)
    weights = weight[rows] if has_weight else None
    expected = np.average(results.ages["log2_ratio"][rows], weights=weights)
    assert found["estimate"].item() == pytest.approx(expected)
    assert ("could not be weighted" in words(results, "exposure")) != has_weight


def test_rank_tests_count_people_and_gaps_count_visits():
    cohort = lean(1200, seed=10, visits=3)
    found, current = compared(with_known_clock(cohort)), cohort.people[is_current(cohort)]
    test = found.select("exposure_rank_tests", level="current")
    assert test["n_exposed"].item() == current["id"].nunique()
    gap = found.effects("gap_years", "age_sex", level="current")
    assert gap["n_exposed"].item() == len(current)


def test_a_value_at_a_threshold_is_in_the_lower_group():
    ratio, glucose = pd.Series([4 + 1e-12, 4.1, np.nan]), pd.Series([5.1, 5.0, 6.0])
    groups = classify(ratio, glucose, RiskGroups())
    assert groups[:2].tolist() == ["ratio ≤ 4, glucose > 5", "ratio > 4, glucose ≤ 5"]
    assert pd.isna(groups[2])
