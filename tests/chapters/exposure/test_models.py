"""The exposure models, from a table and a study to tables and words, against planted truths."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.multitest import multipletests
from words import whole_report, words

from bioage import load_cohort
from bioage.cohort.simulate import simulate
from bioage.documents.figures.registry import draw
from bioage.pipeline import run_study
from bioage.study.settings import Study

SLOPE = 1.5
METAL = {"column": "metal", "scale": "log2", "unit": "µg/L"}
SOLVENT = {"column": "solvent", "unit": "ng/mL"}
SMOKING = {"column": "smoking", "reference": "never", "exposed": ["current", "former"]}


def table_of(rows=1500, **options):
    """A doubling of `metal` adds 1.5 years to `bio`, and twice that in the south.

    Income confounds it. `tin` takes a year off for each SD, and `solvent` does nothing.
    """
    simulation = simulate(rows, missing=0, **options)
    table, random = simulation.table, np.random.default_rng(4)
    person = table["id"].to_numpy() - 1
    income, dose, tin, noise, luck = random.normal(size=(5, rows))[:, person]
    dose, south = dose - income / 2, luck > 0.8
    table = table.assign(
        income=income.round(2),
        metal=np.exp2(dose).round(3),
        tin=tin.round(2),
        solvent=np.where(person % 5 < 2, 0.011, (0.02 + random.lognormal(0, 1, rows)).round(3)),
        region=np.where(south, "south", "north"),
        bio=table["age"] + SLOPE * dose * (1 + south) - 2 * income - tin + 3 * noise,
    )
    table["bio"] += random.normal(size=rows)
    return table, simulation.settings


def run(table, settings, tmp_path_factory, **study):
    chosen = {"clock": {"column": "bio"}, "clocks": [], "exposure": METAL, "covariates": []}
    cohort = load_cohort(Study.model_validate(settings | chosen | study), table)
    return run_study(cohort, ["exposure"], cache=tmp_path_factory.mktemp("cache"), jobs=1)


@pytest.fixture(scope="module")
def table():
    table, settings = table_of()
    return table.assign(income=table["income"].mask(table["id"] % 8 == 0)), settings


@pytest.fixture(scope="module")
def results(table, tmp_path_factory):
    return run(
        *table,
        tmp_path_factory,
        exposure=[METAL, SOLVENT],
        models=[["income", "metal"], ["region"]],
        subgroups=["sex", "region"],
        mixture=["metal", "tin"],
    )


def terms(results, exposure="metal", model=3, clock="bio", measure="gap_years"):
    chosen = "exposure == @exposure and model == @model and clock == @clock and measure == @measure"
    return results.tables["exposure_models"].query(chosen).set_index("term")


def test_the_last_model_equals_a_formula_fitted_by_hand(table, results):
    rows = (
        table[0].astype({"id": str}).merge(results.ages[["id", "acceleration"]].astype({"id": str}))
    )
    rows = rows.dropna(subset="income")
    knots = list(rows["age"].quantile([0.25, 0.5, 0.75]))
    by_age = f"sex * cr(age, knots={knots}, constraints='center')"
    by_hand = smf.ols(f"acceleration ~ np.log2(metal) + {by_age} + income + region", rows)
    fitted, found = by_hand.fit(cov_type="HC3"), terms(results)
    expected = [values["np.log2(metal)"] for values in (fitted.params, fitted.bse)]
    assert list(found.loc["unit", ["estimate", "se"]]) == pytest.approx(expected, rel=1e-6)
    assert found.estimate["sd"] == pytest.approx(expected[0] * np.log2(rows["metal"]).std())


def test_nested_models_share_their_people_and_remove_confounding(results):
    first, last = terms(results, model=1), terms(results)
    assert list(last.index) == ["unit", "sd", "Q2", "Q3", "Q4", "trend", "nonlinearity"]
    assert {*first.n, *last.n} == {1500 - 1500 // 8}
    average_slope = SLOPE * 1.21  # A fifth live in the south.
    assert last.ci_low["unit"] < average_slope < last.ci_high["unit"] < first.ci_low["unit"]
    assert last.estimate[["Q2", "Q3", "Q4"]].is_monotonic_increasing
    assert terms(results, measure="odds_ratio").ci_low["unit"] > 1


def test_one_question_is_primary_and_each_test_counts_once(results):
    models = results.tables["exposure_models"]
    primary = models.query("role == 'primary'")[["exposure", "clock", "model", "term", "measure"]]
    assert primary.to_numpy().tolist() == [["metal", "bio", 3, "unit", "gap_years"]]
    family = models.query("clock == 'bio' and model == 3 and measure == 'gap_years'")
    tests = family.query("term != 'sd'")
    np.testing.assert_allclose(tests.q, multipletests(tests.p, method="fdr_bh")[1])
    assert list(family.query("term == 'sd'").q) == list(family.query("term == 'unit'").q)


def test_a_detection_limit_is_the_first_group(results):
    groups = results.tables["exposure_groups"].query("exposure == 'solvent'").set_index("level")
    assert groups.up_to["Q1"] == 0.011
    assert groups.n_people["Q1"] / groups.n_people.sum() == pytest.approx(0.4, abs=0.01)
    assert "same low value, 0.011 ng/mL" in words(results, "exposure")


def test_subgroups_are_judged_by_their_interaction(results):
    rows = results.tables["exposure_subgroups"].query("exposure == 'metal' and clock == 'bio'")
    rows = rows.set_index("level")
    for level, truth in {"north": SLOPE, "south": 2 * SLOPE}.items():
        assert abs(rows.estimate[level] - truth) < 3 * rows.se[level]
    assert rows.p_interaction["north"] < 0.001 < rows.p_interaction["male"]
    assert "association with metal differed by region" in words(results, "exposure")


def test_imputation_brings_back_those_who_lacked_a_covariate(results):
    imputed = results.tables["exposure_imputed"].query("exposure == 'metal'").set_index("term")
    complete = terms(results)
    assert set(imputed.n) == {1500}
    assert abs(imputed.estimate["unit"] - complete.estimate["unit"]) < 1.5 * complete.se["unit"]
    checks = results.tables["exposure_sensitivity"].set_index("analysis")
    assert checks.estimate["imputed"] == imputed.estimate["unit"]
    assert checks.n["without_illness"] < checks.n["main"]
    assert checks.e_value["main"] > checks.e_value_interval["main"] > 1


def test_a_mixture_is_the_sum_of_its_components(results):
    rows = results.tables["exposure_mixture"].query("clock == 'bio' and model == 3")
    whole, parts = rows.iloc[0], rows.iloc[1:].set_index("component")
    assert whole.estimate == pytest.approx(parts.estimate.sum())
    assert dict(parts.weight) == {"metal": 1, "tin": -1}
    # Neighbouring quartiles of a normal variable are 0.83 SD apart, by least squares.
    assert abs(parts.estimate["tin"] + 0.83) < 3 * parts.se["tin"]


def test_joint_categories_follow_the_one_exposure_that_matters(results):
    cells = results.tables["exposure_joint"].query("clock == 'bio'")
    cells = cells.set_index(["level", "other_level"])
    assert cells.is_reference["low", "low"]
    assert cells.ci_low["high"].min() > 1.5 > cells.ci_high["low", "high"]
    assert results.tables["exposure_interactions"].p_interaction.min() > 0.01


def test_the_words_name_the_clocks_and_a_null_result_reads_as_one(results):
    summary = words(results, "exposure", "summary")
    assert "Higher values of metal were associated with higher age acceleration on" in summary
    assert "Solvent was not clearly associated with" in summary
    assert "which was trained on mortality" in summary
    assert "Model 2 added income and metal" in whole_report(results)


@pytest.mark.slow
def test_the_figures_are_drawn_from_the_tables(results):
    curve = results.tables["exposure_curves"].query("exposure == 'metal' and clock == 'bio'")
    np.testing.assert_allclose(
        draw(results, "exposure_splines").axes[0].lines[0].get_ydata(), curve.estimate
    )
    forest = draw(results, "exposure_subgroup_forest").axes[0]
    assert "p for interaction < 0.001" in [text.get_text() for text in forest.texts]
    assert len(draw(results, "exposure_nested_models").axes) == 2
    assert len(draw(results, "exposure_mixture_weights").axes[0].patches) == 2


def test_a_u_shape_is_not_reported_as_no_association(tmp_path_factory):
    table, settings = table_of(800)
    table["bio"] = table["age"] + 2 * table["tin"] ** 2 + 3 * table["income"]
    results = run(table, settings, tmp_path_factory, exposure={"column": "tin"})
    curve = results.tables["exposure_curves"].query("clock == 'bio'")
    assert curve.ci_low.iloc[[0, -1]].min() > 2
    assert "not linear (q < 0.001)" in words(results, "exposure", "summary")
    assert "exposure_imputed" not in results.tables


def test_an_exposure_among_the_clocks_markers_is_judged_without_it(tmp_path_factory):
    table, settings = table_of(800)
    table["rdw"] = np.random.default_rng(1).permutation(table["rdw"])  # It says nothing of health.
    results = run(table, settings, tmp_path_factory, clock="phenoage", exposure={"column": "rdw"})
    circular, sound = (
        terms(results, "rdw", 1, name) for name in ("phenoage", "phenoage_without_rdw")
    )
    assert circular.ci_low["unit"] > 2
    assert sound.ci_low["unit"] < 0 < sound.ci_high["unit"]
    summary = words(results, "exposure", "summary")
    assert "not clearly associated with age acceleration on PhenoAge without" in summary
    assert "partly circular" in summary


def test_an_index_under_any_name_is_circular_and_its_sound_estimate_is_primary(tmp_path_factory):
    table, settings = table_of(400)
    table["mine"] = np.log(table["triglycerides"] * table["glucose"] / 2).round(2)
    results = run(table, settings, tmp_path_factory, clock="phenoage", exposure=["mine", SMOKING])
    primary = results.tables["exposure_models"].query("role == 'primary'")
    assert list(primary["clock"]) == ["phenoage_without_mine"]
    summary = words(results, "exposure", "summary")
    assert "itself uses glucose" in summary
    assert "“former” against “never”" in summary
    assert "27.5, 50, 72.5 and 95 with at least 1,000" in words(results, "exposure", "methods")


def test_repeat_visits_are_counted_as_people_and_widen_the_interval(tmp_path_factory):
    table, settings = table_of(900, visits=3, survey=False)
    found = terms(run(table, settings, tmp_path_factory), model=1).loc["unit"]
    as_strangers = table.drop(columns="visit").assign(id=table.index)
    del settings["visit"]
    naive = terms(run(as_strangers, settings, tmp_path_factory), model=1).loc["unit"]
    assert (found.n, found.n_people) == (900, 300)
    assert found.se > 1.4 * naive.se


def test_levels_are_compared_in_a_survey_and_a_rare_one_is_never_named(tmp_path_factory):
    table, settings = table_of(1000, survey=True)
    table["smoking"] = table["smoking"].astype(object).mask(table["id"] < 4, "hookah")
    table["bio"] += 4 * table["smoking"].eq("current")
    exposure = SMOKING | {"exposed": ["current", "former", "hookah"]}
    results = run(table, settings, tmp_path_factory, exposure=[exposure, METAL], subgroups=["sex"])
    found = terms(results, "smoking", 1)
    assert list(found.index) == ["current", "former"]
    assert (abs(found.estimate - [4, 0]) < 3 * found.se).all()
    assert "unweighted" in set(results.tables["exposure_sensitivity"].analysis)
    published = whole_report(results) + "".join(map(pd.DataFrame.to_csv, results.tables.values()))
    assert "hookah" not in published.lower()


def test_wild_weights_give_no_estimate_and_state_the_effective_size(tmp_path_factory):
    table, settings = table_of(600)
    table["w"] = np.where(table["id"] <= 8, 1e6, 1 + table["id"] % 3)
    results = run(table, settings, tmp_path_factory, survey={"weight": "w"}, subgroups=["sex"])
    assert results.tables["exposure_models"].estimate.isna().all()
    assert "effective sample size 8" in words(results, "exposure", "summary")
    assert "E-value was" not in whole_report(results)
