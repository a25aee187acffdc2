import numpy as np
import pandas as pd
import pytest
from designs import design_from
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bioage.cohort.age_terms import AGE, AGE_BY_SEX
from bioage.stats.cox import cox
from bioage.stats.describe import means, proportions, quantiles
from bioage.stats.design import Design
from bioage.stats.follow_up import FollowUp
from bioage.stats.regression import fit_regression, regress
from bioage.stats.tidy import COLUMNS

CLUSTERED = Design(cluster="person")
MODELS = {
    "linear": ("clock", "smoker"),
    "logistic": ("disease", "clock"),
    "poisson": ("count", "clock"),
}


@pytest.mark.parametrize(
    ("name", "family", "kind"),
    [
        ("lm, HC3", "linear", "plain"),
        ("lm, clustered by person (HC1)", "linear", "clustered"),
        ("logistic: disease ~ clock + age + male", "logistic", "plain"),
        ("poisson, HC0", "poisson", "plain"),
        *((f"svyglm, {family}", family, "survey") for family in MODELS),
    ],
)
def test_regressions_equal_r(sample, survey, r, agrees, name, family, kind):
    design = {"plain": Design(), "clustered": CLUSTERED, "survey": survey}[kind]
    outcome, term = MODELS[family]
    fit = fit_regression(sample, outcome, [term, "age", "male"], (), design, family)
    agrees(fit.table(), r[name], log=family != "linear")
    assert list(fit.table())[:10] == ["term", "level", *COLUMNS]
    if kind == "survey":
        assert fit.df == r[name]["df"]


def test_dispersion_equals_r(sample, r):
    table = regress(sample, "count", "clock", ["age", "male"], family="poisson")
    expected = r["poisson: count ~ clock + age + male"]["dispersion"]
    assert table.dispersion[0] == pytest.approx(expected)


def test_subpopulations_and_lonely_psus_equal_r(sample, survey, r, agrees):
    men = sample[sample.male == 1]
    table = regress(men, "clock", ["smoker", "age"], design=survey)
    agrees(table, r["svyglm, linear, men as a subpopulation"])
    table = regress(sample[sample.age > 76], "clock", "smoker", design=survey)
    expected = r["subpopulation without some PSUs"]
    agrees(table, {"estimate": expected["estimate"], "se": expected["se"]})
    assert table.p[0] > expected["p"]  # Forty people of unequal weight get a wider interval.
    lonely = sample[(sample.stratum > 2) | (sample.psu == 1)]
    agrees(regress(lonely, "clock", "smoker", design=design_from(lonely)), r["lonely PSU"])
    no_psus = design_from(sample.drop(columns="psu"))
    expected = {name: r["strata without PSUs"][name] for name in ("estimate", "se")}
    agrees(regress(men, "clock", "smoker", design=no_psus), expected)


def test_splines_joint_tests_and_contrasts_equal_r(sample, survey, r, agrees):
    table = regress(sample, "disease", "clock", [AGE, "band"], CLUSTERED, "logistic")
    agrees(table, r["logistic, clustered"], log=True)
    fit = fit_regression(sample, "clock", "band", ["age"], survey)
    assert list(fit.table().level) == ["mid", "high"]
    agrees(fit.joint_test(), r["joint test"])
    agrees(fit.contrasts([[-1, 1]]), r["contrast"])


def test_table_one_equals_r(sample, survey, r, agrees):
    agrees(means(sample, ["ferritin"], survey), r["svymean"])
    agrees(proportions(sample, ["smoker"], survey).query("level == 1"), r["svyciprop"])
    agrees(quantiles(sample, ["clock"], survey), r["svyquantile"])
    agrees(means(sample, ["sbp"]), {"se": sample.sbp.sem(), "sd": sample.sbp.std()})


def test_design_is_clustered_only_when_ids_repeat(sample):
    assert design_from(sample[["id"]]).is_independent
    assert design_from(sample[["id"]].assign(id=sample.person)).cluster == "id"


def test_covariates_that_use_up_the_degrees_of_freedom(sample, survey):
    row = regress(
        sample, "clock", "smoker", [AGE_BY_SEX, "band", "urea", "sbp", "albumin"], survey
    ).iloc[0]
    assert "degrees of freedom" in row.note
    assert row.p == pytest.approx(2 * stats.t.sf(abs(row.statistic), 15))


def test_redundant_adjusters_and_odd_names_change_nothing(sample, agrees):
    plain = regress(sample, "clock", "smoker", [AGE])
    odd = sample.assign(**{"a + b ~ `c`": sample.smoker, "same": 0.1, "one level": "x"})
    table = regress(odd, "clock", "a + b ~ `c`", [AGE, "age", "same", "one level"])
    agrees(table, {"estimate": plain.estimate, "se": plain.se})


def test_sparse_adjuster_levels_leave_the_term(sample, r, agrees):
    table = regress(sample, "disease", "clock", ["rare"], family="logistic")
    agrees(table, r["logistic, level without events"], log=True)
    agrees(
        cox(sample, FollowUp("time", "event"), "clock", ["rare"]),
        r["cox, level without events"],
        log=True,
    )
    alone = regress(sample.assign(site=["a"] + ["b"] * 799), "clock", "smoker", ["site"])
    without = regress(sample[1:], "clock", "smoker")
    agrees(alone, {"estimate": without.estimate, "se": without.se})


@pytest.mark.parametrize(
    ("term", "rows", "why"),
    [
        (lambda d: d.disease * 100 + d.clock, 800, "separated"),
        (lambda d: d.disease * d.clock, 800, "separated"),
        (lambda d: d.disease, 800, "separated"),
        (lambda d: d.rare, 800, "separated"),
        (lambda d: d.age * 2 + 1, 800, "determined"),
        (lambda d: 0.3, 800, "constant"),
        (lambda d: d.clock, 30, "too few events"),
        (lambda d: d.index < 3, 800, "too few people"),
        (lambda d: np.nan, 800, "too few people"),
    ],
)
def test_a_failed_fit_says_why(sample, term, rows, why):
    row = regress(sample.assign(x=term)[:rows], "disease", "x", ["age"], family="logistic").iloc[0]
    assert why in row.note
    assert row[COLUMNS[:6]].isna().all()


@pytest.mark.parametrize("kind", ["category", "str"])
def test_a_lost_reference_level_is_not_replaced(sample, kind):
    rows = sample.assign(group=sample.band.cat.rename_categories(["a", "b", "c"]).astype(kind))
    table = regress(rows.assign(clock=rows.clock.where(rows.group != "a")), "clock", "group")
    assert table.estimate.isna().all()
    assert table.note.str.contains("reference").all()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 150), st.integers(0, 10_000), st.booleans())
def test_any_small_table_gives_a_number_or_a_reason(n, seed, weighted):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame({"x": rng.lognormal(0, 2, n), "age": rng.integers(20, 24, n)}).assign(
        id=rng.integers(0, n + 1, n),
        event=rng.random(n) < rng.random(),
        time=rng.integers(0, 5, n),
        site=rng.choice(list("abcd"), n, p=[0.6, 0.3, 0.08, 0.02]),
    )
    if weighted:
        rows = rows.assign(
            weight=rng.integers(0, 4, n), stratum=rng.integers(0, 3, n), psu=rng.integers(0, 2, n)
        )
    model = (["x", "site"], [AGE], design_from(rows))
    tables = [regress(rows, "event", *model, family) for family in MODELS] + [
        cox(rows, FollowUp("time", "event"), *model)
    ]
    for row in pd.concat(tables).itertuples():
        assert row.note if np.isnan(row.estimate) else row.ci_low < row.estimate < row.ci_high
