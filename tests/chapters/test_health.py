from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from bioage.chapter import ChapterResult
from bioage.chapters.health import text
from bioage.chapters.health.associations import Subject, associations, with_q_values
from bioage.chapters.health.circularity import omissions
from bioage.chapters.health.outcomes import body_shape, health_frame, targets_of
from bioage.chapters.health.text import findings, overfitting, tables
from bioage.clocks.ingredients import ingredients_of
from bioage.cohort.assembly import read_cohort
from bioage.cohort.eligibility import eligible
from bioage.cohort.frames import design_of
from bioage.cohort.simulate import DISEASES, simulate, simulated_cohort
from bioage.documents.document import Document
from bioage.documents.figures.registry import available, draw
from bioage.pipeline import run_study
from bioage.results import Results
from bioage.stats.splines import choose_knots, natural_basis
from bioage.study.questions import Outcome
from bioage.study.settings import Study
from bioage.tables.disclosure import protect

ROWS = 3_000
BODY = ["height", "weight", "waist"]


@pytest.fixture(scope="module")
def simulation():
    return simulate(ROWS, missing=0)


def read(simulation, table=None, **settings):
    study = Study.model_validate(simulation.settings | settings)
    return eligible(read_cohort(study, simulation.table if table is None else table))


@pytest.fixture(scope="module")
def cohort(simulation):
    return read(simulation)


@pytest.fixture(scope="module")
def excess(simulation):
    """True biological age less age."""
    return simulation.truth["biological_age"] - simulation.truth["age"]


def examine(cohort, acceleration, markers=(), models=("adjusted",)):
    clock = Subject("stack", cohort.people["age"] + acceleration, acceleration, frozenset(markers))
    frame, design = health_frame(cohort), design_of(cohort)
    return with_q_values([associations(frame, design, clock, targets_of(cohort), models)])


@pytest.fixture(scope="module")
def found(cohort, excess):
    return examine(cohort, excess, models=("crude", "adjusted"))


def row_of(table, outcome, term, per, model="adjusted"):
    return table.set_index(["outcome", "term", "per", "model"]).loc[outcome, term, per, model]


def document(cohort, table):
    facts = {"covariates": cohort.study.covariates_for("health"), "adjusted_for_bmi": True}
    chapter = ChapterResult({"associations": protect(table, 5)}, facts, {"circularity": "None."})
    return Document(Results(cohort.study, {"health": chapter}, pd.DataFrame(), {}), [])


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


def test_the_planted_odds_ratio_is_found_and_an_sd_is_that_of_acceleration(found, excess):
    year, sd = (row_of(found, "heart_disease", "biological_age", per) for per in ("year", "sd"))
    assert 1 < year["ci_low"] < np.exp(DISEASES["heart_disease"][1]) < year["ci_high"]
    assert sd["estimate"] == pytest.approx(year["estimate"] ** excess.std())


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
    found = examine(read(simulation, table, diseases=["cancer", "diabetes"]), excess)
    cancer = row_of(found, "cancer", "biological_age", "year")
    assert (cancer["n"], cancer["cases"]) == (known.sum(), table["cancer"].eq("yes").sum())
    assert found.query("outcome == 'disease_count'")["n"].eq(known.sum()).all()
    assert row_of(found, "diabetes", "biological_age", "year")["n"] == ROWS


def test_sparse_and_separated_outcomes_say_so_in_place_of_a_number(simulation, excess):
    table = simulation.table.assign(rare=np.arange(ROWS) < 7, certain=excess > 0)
    cohort = read(simulation, table, diseases=["rare", "certain"])
    found = examine(cohort, excess)
    assert found.query("kind == 'disease'")[["estimate", "p", "q"]].isna().all(axis=None)
    said = unescape(findings.each_outcome(document(cohort, found), ["disease"]))
    assert "no estimate for rare: too few events" in said
    assert "no estimate for certain" in said and "separated" in said


def test_repeating_every_visit_adds_no_precision(cohort, excess, found):
    def twice(frame):
        return pd.concat([frame, frame], ignore_index=True)

    parts = {name: twice(getattr(cohort, name)) for name in ("people", "measured", "columns")}
    repeated = examine(replace(cohort, **parts), twice(excess))
    once = found.query("model == 'adjusted'")
    assert repeated["se"].to_numpy() == pytest.approx(once["se"].to_numpy(), rel=0.1)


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


def test_an_outcome_that_is_a_marker_under_another_name_is_circular(simulation):
    table = simulation.table.rename(columns={"bmi": "q17"})
    markers = [{"column": "q17", "marker": "bmi"}, "height", "weight", "sbp", "mcv", "rdw"]
    cohort = read(simulation, table, markers=markers, units={}, outcomes=["q17"], diseases=[])
    (omission,) = omissions(cohort.inputs, targets_of(cohort)[-1:])
    assert (omission.name, set(omission.markers)) == ("stack_without_q17", {"height", "weight"})


@pytest.mark.parametrize(
    ("sign", "difference", "odds"),
    [
        (1, "**higher** with two or more", "went with **more** "),
        (-1, "**lower** with two or more", "went with **less** "),
        (0, "**not clearly higher or lower** with two or more", "**not clearly associated**"),
    ],
)
def test_the_summary_follows_positive_reversed_and_null_results(
    cohort, excess, sign, difference, odds
):
    noise = pd.Series(np.random.default_rng(2).normal(0, 5, ROWS))
    said = unescape(
        text.summary(document(cohort, examine(cohort, sign * excess if sign else noise)))
    )
    assert difference in said and odds in said and "heart disease" in said
    assert said.startswith("Allowing for age") and "(and BMI, for body shape)" in said
    assert ("**more**" in said, "**less**" in said) == (sign == 1, sign == -1)


def test_no_conclusion_is_drawn_from_a_circular_result(cohort, excess):
    doc = document(cohort, examine(cohort, excess, markers=["waist", "sbp"]))
    assert "ABSI" not in text.summary(doc) and "hypertension" not in text.summary(doc)
    assert "supports no conclusion" in findings.body_shape(doc)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    settings = {
        "markers": [*BODY, "albumin", "creatinine", "alp", "bun", "mcv"],
        "diseases": ["heart_disease", "cancer"],
    }
    cohort = simulated_cohort(900, study=settings)
    return run_study(cohort, ["health"], "quick", cache=tmp_path_factory.mktemp("cache"), jobs=1)


def test_the_absi_association_goes_with_its_ingredients_and_with_overfitting(results):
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


def test_the_chapter_is_written_and_drawn(results, capsys):
    doc = Document(results, [])
    parts = [findings.body_shape, findings.disease_count, findings.comparators, overfitting.finding]
    doc.say(*(part(doc) for part in [*parts, text.summary, text.methods]), *text.departures(doc))
    tables.side_by_side(doc, "diseases", "Diseases.", ["disease"])
    for table in (tables.ingredients, tables.groups, tables.comparators, tables.coefficients):
        table(doc)
    doc.appendix()
    said = unescape(capsys.readouterr().out)
    assert "most of its association" in said and "smaller with XGB-BA2" in said
    assert "nan" not in said.split() and "stack_" not in said
    figures = {"health_quintiles", "health_diseases", "health_overfitting"}
    assert figures <= set(available(results))
    assert all(draw(results, name).axes for name in figures)
