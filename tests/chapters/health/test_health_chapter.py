import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control
from sklearn.linear_model import LogisticRegression, PoissonRegressor
from words import whole_report, words

from bioage.clocks.ingredients import ingredients_of
from bioage.cohort.body import body_shape
from bioage.cohort.simulate import DISEASES, simulate, simulated_cohort
from bioage.documents.figures.registry import draw
from bioage.pipeline import load_cohort, run_study
from bioage.stats.splines import choose_knots, natural_basis
from bioage.study.questions import Outcome
from bioage.study.settings import Study

ROWS = 2_000
BODY = ["height", "weight", "waist"]


@pytest.fixture(scope="module")
def simulation():
    return simulate(ROWS, missing=0)


@pytest.fixture(scope="module")
def excess(simulation):
    """True biological age less age."""
    return simulation.truth["biological_age"] - simulation.truth["age"]


def examine(simulation, acceleration, table=None, markers=BODY, **settings):
    """The chapter, for a clock that the table brings."""
    table = simulation.table if table is None else table
    others = set(simulation.settings["units"]) - set(markers)
    table = table.drop(columns=list(others)).assign(own_age=table["age"] + acceleration)
    study = simulation.settings | {"clock": {"column": "own_age"}, "clocks": [], "units": {}}
    study |= {"units": {name: simulation.settings["units"][name] for name in markers}}
    return run_study(load_cohort(Study.model_validate(study | settings), table), ["health"], jobs=1)


@pytest.fixture(scope="module")
def truth(simulation, excess):
    return examine(simulation, excess, smallest_group=1)


@pytest.fixture(scope="module")
def found(truth):
    return truth.tables["associations"].query("clock == 'own_age'")


def row_of(table, outcome, term, per, model="adjusted", clock="own_age"):
    keys = ["clock", "outcome", "term", "per", "model"]
    return table.set_index(keys).loc[clock, outcome, term, per, model]


def test_body_shape_follows_the_published_formulas():
    shape = body_shape(pd.DataFrame({"waist": [90.0], "height": [180.0], "weight": [81.0]}))
    assert shape.iloc[0].to_dict() == pytest.approx(
        {"bmi": 25, "absi": 0.078460, "whtr": 0.5}, abs=1e-6
    )


@pytest.fixture(scope="module")
def by_hand(simulation):
    people = simulation.table[["age", *BODY, *DISEASES]].astype(float)
    people["clock"] = simulation.truth["biological_age"]
    people["bmi"] = people.eval("weight / (height / 100) ** 2")
    people["absi"] = people.eval("waist / 100 / (bmi ** (2 / 3) * (height / 100) ** 0.5)")
    people["fifth"] = pd.qcut(people.eval("(waist / 100) / (height / 100)"), 5, labels=False)
    people["total"] = people[list(DISEASES)].sum(axis=1, skipna=False)
    people["one"], people["more"] = people["total"].eq(1), people["total"].ge(2)
    dummies = pd.get_dummies(simulation.table[["sex", "family_history"]], drop_first=True)
    people[["male", "history"]] = dummies
    return people.join(pd.get_dummies(people["fifth"] + 1, prefix="q")).astype(float)


@pytest.mark.parametrize(
    ("outcome", "term", "per", "response", "columns"),
    [
        ("absi", "continuous", "unit", "clock", ["absi", "bmi"]),
        ("whtr", "Q5", "level", "clock", ["q_5", "q_4", "q_3", "q_2", "bmi"]),
        ("whtr", "trend", "level", "clock", ["fifth", "bmi"]),
        ("disease_count", "2+", "level", "clock", ["more", "one"]),
        ("disease_count", "biological_age", "year", "total", ["clock"]),
        ("cancer", "biological_age", "year", "cancer", ["clock"]),
    ],
)
def test_adjusted_models_equal_a_fit_by_hand(by_hand, found, outcome, term, per, response, columns):
    people = by_hand.dropna(subset="total" if outcome == "disease_count" else response)
    age, y = people["age"].to_numpy(), people[response].to_numpy()
    spline = natural_basis(age, choose_knots(age, 4))
    x = np.column_stack([people[[*columns, "male", "history"]], spline, np.ones(len(y))])
    exact = {"fit_intercept": False, "solver": "newton-cholesky", "tol": 1e-10}
    if response == "clock":
        inverse = np.linalg.pinv(x)
        coefficient, leverage = inverse[0] @ y, (x * inverse.T).sum(axis=1)
        se = np.linalg.norm(inverse[0] * (y - x @ (inverse @ y)) / (1 - leverage))
    elif response == "total":
        fit = PoissonRegressor(alpha=0, **exact).fit(x, y)
        coefficient, mean = fit.coef_[0], fit.predict(x)
        se = np.linalg.norm(x @ np.linalg.inv((x.T * mean) @ x)[0] * (y - mean))
    else:
        fit = LogisticRegression(alpha=0, **exact).fit(x, y)
        coefficient, variance = fit.coef_[0, 0], fit.predict_proba(x).prod(axis=1)
        se = np.linalg.inv((x.T * variance) @ x)[0, 0] ** 0.5
    ours = row_of(found, outcome, term, per)
    assert ours["n"] == len(people)
    assert [ours["coefficient"], ours["se"]] == pytest.approx([coefficient, se], rel=1e-5)


def test_the_planted_odds_ratio_is_found_and_an_sd_is_that_of_acceleration(found, truth):
    year, sd = (row_of(found, "heart_disease", "biological_age", per) for per in ("year", "sd"))
    assert 1 < year["ci_low"] < np.exp(DISEASES["heart_disease"][1]) < year["ci_high"]
    assert sd["estimate"] == pytest.approx(year["estimate"] ** truth.ages["acceleration"].std())
    assert found.query("sd_of == 'acceleration'")["sd"].nunique() == 1


def test_a_crude_association_can_be_that_of_age_alone(simulation):
    noise = np.random.default_rng(2).normal(0, 5, ROWS)
    table = examine(simulation, noise, markers=[], diseases=["hypertension"]).tables["associations"]
    crude, at_equal_age = (
        row_of(table, "hypertension", "biological_age", "year", model)
        for model in ("crude", "age_sex")
    )
    assert at_equal_age["ci_low"] < 1 < at_equal_age["ci_high"] < crude["ci_low"]


def test_nested_models_use_the_same_participants(simulation, excess):
    table = simulation.table.assign(
        income=np.where(np.arange(ROWS) % 10, np.arange(ROWS) % 7, np.nan)
    )
    nested = {"covariates": [], "models": [["family_history"], ["income"]], "smallest_group": 1}
    results = examine(simulation, excess, table, [], diseases=["cancer"], **nested)
    sizes = results.tables["associations"].query("per == 'year'").set_index("model")["n"]
    known = table["cancer"].notna()
    assert sizes["crude"] == known.sum()
    assert set(sizes[["age_sex", "model_2", "adjusted"]]) == {table["income"][known].count()}
    assert "Model 2 added family history. The adjusted model (Model 3) added income" in words(
        results, "health", "methods"
    )


def test_a_test_given_on_two_scales_counts_once_among_the_q_values(found):
    tests = found.query("model == 'adjusted' and per != 'sd'")
    assert tests["q"].to_numpy() == pytest.approx(false_discovery_control(tests["p"]))
    assert found.groupby(["outcome", "term", "model"])["q"].nunique().eq(1).all()


def test_an_unknown_status_is_not_no(simulation, excess):
    table = simulation.table.copy()
    table["cancer"] = table["cancer"].astype(float).map({0: "no", 1: "yes"})
    table.loc[:499, "cancer"] = ["don't know", None] * 250
    table = table.assign(diabetes=table["diabetes"].fillna(0))
    known = table["cancer"].isin(["no", "yes"])
    results = examine(simulation, excess, table, [], diseases=["cancer", "diabetes"])
    found = results.tables["associations"]
    cancer = row_of(found, "cancer", "biological_age", "year")
    assert (cancer["n"], cancer["cases"]) == (known.sum(), table["cancer"].eq("yes").sum())
    assert found.query("outcome == 'disease_count'")["n"].eq(known.sum()).all()
    assert row_of(found, "diabetes", "biological_age", "year")["n"] == ROWS
    assert "unknown status" in results.cautions[0]


def test_sparse_and_separated_outcomes_say_so_in_place_of_a_number(simulation, excess):
    table = simulation.table.assign(cv=np.arange(ROWS) < 7, certain=excess > 0)
    results = examine(simulation, excess, table, [], diseases=["cv", "certain"])
    found = results.tables["associations"].query("kind == 'disease' and model == 'adjusted'")
    assert found[["estimate", "p", "q"]].isna().all(axis=None)
    said = whole_report(results)
    assert "no estimate for cv (too few" in said and "Cross-validation" not in said
    assert "no estimate for certain" in said and "separated" in said


def test_one_extreme_participant_does_not_decide_an_estimate(simulation, excess, found):
    extreme = excess.copy()
    healthy = simulation.table.query("heart_disease == 0 and age < 30").index[0]
    extreme[healthy] = 95
    results = examine(simulation, extreme, markers=[], diseases=["heart_disease"])
    usual, limited, unlimited = (
        row_of(table, "heart_disease", "biological_age", "year", model)["estimate"]
        for table, model in [
            (found, "adjusted"),
            *((results.tables["associations"], m) for m in ("adjusted", "unlimited")),
        ]
    )
    assert abs(limited - usual) < abs(unlimited - usual) / 2
    assert "affected <5 of the participants" in words(results, "health")


@pytest.mark.parametrize(
    ("outcome", "included", "excluded"),
    [
        (Outcome(column="absi"), {"waist", "height", "weight", "bmi"}, {"sbp"}),
        (Outcome(column="has_diabetes"), {"glucose", "hba1c"}, {"waist"}),
        (Outcome(column="q7", label="Kidney disease"), {"creatinine", "egfr"}, {"glucose"}),
        (Outcome(column="frail", ingredients=["bmi"]), {"bmi", "weight", "height"}, {"sbp"}),
        (Outcome(column="hypertension", ingredients=[]), set(), {"sbp"}),
    ],
)
def test_ingredients(outcome, included, excluded):
    ingredients = ingredients_of(outcome, {*BODY, "bmi", "glucose", "creatinine", "sbp"})
    assert included <= ingredients and not excluded & ingredients


@pytest.mark.parametrize(
    ("sign", "difference", "odds"),
    [
        (1, "was higher in participants with two", "positively associated with"),
        (-1, "was lower in participants with two", "inversely associated with"),
        (0, "not clearly higher or lower in participants", "not clearly associated with"),
    ],
)
def test_the_summary_follows_positive_reversed_and_null_results(
    simulation, excess, sign, difference, odds
):
    acceleration = sign * excess if sign else np.random.default_rng(2).normal(0, 5, ROWS)
    results = examine(simulation, acceleration, markers=[], diseases=["heart_disease", "diabetes"])
    said = words(results, "health", "summary")
    assert difference in said and odds in said and "heart disease" in said
    assert ("positively" in said, "inversely" in said) == (sign == 1, sign == -1)


@pytest.mark.slow
def test_a_clock_trained_on_death_stands_beside_and_a_disagreement_is_said(simulation, excess):
    markers = list(simulation.settings["units"])
    results = examine(simulation, -excess, markers=markers, diseases=["heart_disease", "diabetes"])
    said = words(results, "health", "summary")
    assert "On PanelAge, which was trained on death" in said and "disagreed" in said
    table = results.tables["associations"].query("outcome == 'diabetes' and model == 'adjusted'")
    circular = table.drop_duplicates("clock").set_index("clock")["circular"]
    assert circular["panelage"] and not circular.filter(like="panelage_without_").item()


def test_no_conclusion_is_drawn_from_a_circular_result():
    outcome = {"column": "cancer", "ingredients": ["creatinine", "glucose", "crp"]}
    study = {"clock": "light", "clocks": [], "diseases": [outcome]}
    said = words(run_study(simulated_cohort(400, study=study), ["health"], jobs=1), "health")
    assert "define cancer, so that association is circular and supports no conclusion" in said


@pytest.mark.slow
def test_the_absi_association_goes_with_its_markers_and_with_overfitting(tmp_path):
    settings = {
        "markers": [*BODY, "albumin", "creatinine", "alp", "bun", "mcv"],
        "diseases": ["heart_disease", "cancer"],
        "clocks": [],
    }
    results = run_study(
        simulated_cohort(900, study=settings), ["health"], "quick", tmp_path, jobs=1
    )
    table = results.tables["associations"].query("outcome == 'absi' and model == 'adjusted'")
    absi = table.query("per == 'sd'").set_index("clock")
    assert absi.loc[["stack", "stack_without_absi"], "circular"].tolist() == [True, False]
    assert absi.loc["stack_without_absi", "estimate"] < absi.loc["stack", "estimate"] / 2
    assert absi.loc["xgb_ba2", "ci_high"] < absi.loc["stk_ba", "ci_low"]
    assert absi.index[absi["in_sample"]].tolist() == ["xgb_ba1", "xgb_ba2"]
    change = results.tables["overfitting_change"].set_index(["clock", "outcome"])["estimate"]
    assert change["xgb_ba2", "absi"] == pytest.approx(
        absi.loc["xgb_ba2", "estimate"] - absi.loc["stk_ba", "estimate"]
    )

    said = whole_report(results)
    assert "without them" in said and "smaller on XGB-BA2" in said and "stack_" not in said
    poisson = results.tables["associations"].query("measure == 'rate_ratio' and per == 'year'")
    slopes = poisson.query("model == 'adjusted'").set_index("clock")["coefficient"]
    assert ("contradicts Yang" in said) == (slopes["xgb_ba2"] >= slopes["stk_ba"])
    shown = draw(results, "health_quintiles").axes[0].lines[0].get_xdata()
    valid = table.query("clock == 'stack_without_absi' and term.str.startswith('Q')")
    assert list(shown) == list(valid["estimate"])
    assert len(draw(results, "health_overfitting").axes) == 8
