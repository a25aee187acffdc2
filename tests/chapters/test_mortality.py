from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import CensoredData, ecdf

from bioage.chapters.mortality import analysis as mortality
from bioage.chapters.mortality import text
from bioage.chapters.mortality.discrimination import comparison
from bioage.chapters.mortality.hazards import followed, hazard_ratios
from bioage.chapters.mortality.text import findings, tables
from bioage.clocks.mortality import SHAPES, risk_scores
from bioage.cohort.simulate import LOG_HAZARD_PER_YEAR, simulate, simulated_cohort
from bioage.documents.document import Document
from bioage.documents.figures.registry import available, draw
from bioage.pipeline import clocks_of, run_study
from bioage.results import Results
from bioage.stats.design import INDEPENDENT
from bioage.stats.splines import choose_knots, natural_basis
from bioage.stats.survival import cox
from bioage.tables.disclosure import protect

FIGURES = {"mortality_hazards", "survival_by_quartile", "risk_calibration"}


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def cohort():
    return simulated_cohort(4_000)


@pytest.fixture(scope="module")
def results(cohort, cache):
    return run_study(cohort, ["mortality"], "quick", cache=cache, jobs=1)


def with_people(cohort, cache, **columns):
    """The chapter with other follow-up, which leaves the stack cached."""
    changed = replace(cohort, people=cohort.people.assign(**columns))
    chapter = mortality.run(clocks_of(changed, "quick", cache, jobs=1))
    chapter.tables = {name: protect(table, 5) for name, table in chapter.tables.items()}
    return Results(cohort.study, {"mortality": chapter}, pd.DataFrame(), {})


def written(results, capsys):
    doc = Document(results, [])
    parts = [findings.who, findings.hazards, findings.proportionality, findings.discrimination]
    parts += [findings.curves] * doc.ran("mortality.curves")
    parts += [findings.calibration] * doc.ran("mortality.calibration")
    doc.say(*(part(doc) for part in [*parts, text.summary, text.methods]), *text.departures(doc))
    for table in (tables.hazard_ratios, tables.comparison, tables.comparison_by_split):
        table(doc)
    doc.appendix()
    return capsys.readouterr().out


def true_acceleration(cohort, simulation):
    truth = simulation.truth.assign(id=simulation.truth["id"].astype(str))
    rows = cohort.people[["id", "age"]].merge(truth, on=["id", "age"])
    return rows["biological_age"] - rows["age"]


def test_true_acceleration_has_the_planted_hazard_ratio():
    cohort = simulated_cohort(12_000, survey=True)
    truth = true_acceleration(cohort, simulate(12_000, survey=True))
    ratios = hazard_ratios(cohort, {"truth": truth}).query("per == 'year'")
    assert ratios["model"].tolist() == ["age_sex", "adjusted", "late"]
    assert (ratios["ci_low"] < np.exp(LOG_HAZARD_PER_YEAR)).all()
    assert (ratios["ci_high"] > np.exp(LOG_HAZARD_PER_YEAR)).all()
    assert (ratios["ci_low"] > 1.05).all()


def test_true_acceleration_gains_what_the_true_hazard_does(cohort, cache):
    people, truth = followed(cohort), true_acceleration(cohort, simulate(4_000))
    accelerations = pd.DataFrame({"truth": truth})
    clocks = clocks_of(cohort, "quick", cache, jobs=1)
    risks = {shape: risk_scores(clocks, people, accelerations, shape) for shape in SHAPES}
    row = comparison(people, accelerations, risks, INDEPENDENT).iloc[0]

    time, died = people["time"].to_numpy(), people["event"].eq(1).to_numpy()
    outlived = time > time[died, None]

    def by_counting_pairs(score):
        return (np.sign(score[died, None] - score)[outlived].mean() + 1) / 2

    age = people["age"].to_numpy()
    assert row["c_age_sex"] == pytest.approx(by_counting_pairs(age), abs=0.004)
    assert row["c_index"] == pytest.approx(by_counting_pairs(age + truth.to_numpy()), abs=0.004)
    assert row["c_gain_low"] > 0
    assert row["c_gain_spline"] == pytest.approx(row["c_gain"], abs=0.002)


@pytest.mark.parametrize("model", ["age_sex", "adjusted", "late"])
def test_hazard_ratios_are_those_of_a_model_built_by_hand(cohort, results, model):
    """`cox` itself is checked against R in tests/stats."""
    people = cohort.people.assign(x=results.ages["acceleration"]).join(cohort.columns)
    rows = people[people["time"] > 2] if model == "late" else people
    further = [] if model == "age_sex" else ["exposure", "family_history"]
    age = rows["age"].to_numpy(float)
    columns = pd.get_dummies(rows[["x", "sex", *further]], drop_first=True).to_numpy(float)
    columns = np.column_stack([columns, natural_basis(age, choose_knots(age, 4))])
    terms = pd.DataFrame(columns, rows.index).add_prefix("x")
    fit = cox(terms.join(rows[["time", "event"]]), list(terms))
    expected = np.log(fit[["estimate", "ci_low", "ci_high"]].to_numpy(float)[0])

    table = results.tables["hazard_ratios"].query("clock == 'stack' and sample == 'everyone'")
    found = table[table["model"].eq(model)].set_index("per")
    assert found.loc["sd", ["n", "deaths"]].tolist() == [len(rows), rows["event"].sum()]
    logged = np.log(found[["estimate", "ci_low", "ci_high"]])
    np.testing.assert_allclose(logged.loc["year"], expected, atol=1e-6)
    np.testing.assert_allclose(logged.loc["sd"], expected * people["x"].std(), atol=1e-5)


def test_only_first_visits_are_followed():
    cohort = simulated_cohort(3_000, visits=3)
    people = followed(cohort)
    assert len(people) == cohort.people["id"].nunique()
    assert people["age"].tolist() == cohort.people.groupby("id")["age"].min()[people["id"]].tolist()
    ratios = hazard_ratios(cohort, {"any": cohort.people["age"] % 7})
    assert ratios["deaths"].iloc[0] == cohort.people.groupby("id")["event"].max().sum()


def test_clocks_are_compared_on_the_same_people(results):
    table = results.tables["mortality"].set_index(["sample", "split", "clock"])
    assert table.index.is_unique
    common, everyone = (table.sort_index().loc[name, "all"] for name in ("common", "everyone"))
    assert set(common.index) == {"stack", "phenoage", "kdm", "dysregulation", "mortality"}
    assert set(common["n"]) == {results.ages.notna().all(axis=1).sum()}
    assert everyone["n"].to_dict() == dict.fromkeys(["stack", "mortality"], len(results.ages))
    assert common["n"].max() < len(results.ages)
    np.testing.assert_allclose(table["c_gain"], table["c_index"] - table["c_age_sex"], atol=1e-12)
    per = results.tables["hazard_ratios"].query("clock == 'dysregulation'")["per"]
    assert set(per) == {"sd"}


def test_the_mortality_clock_is_on_the_scale_of_age_and_calibrated(results):
    ages = results.ages
    by_decade = (ages["mortality"] - ages["age"]).groupby(ages["age"] // 10).mean()
    assert by_decade.abs().max() < 2
    overall = results.tables["mortality_calibration"].query("group == 'all'")
    assert overall["horizon"].tolist() == [5, 10]
    assert overall["predicted"].between(overall["ci_low"], overall["ci_high"]).all()


def test_curves_are_kaplan_meiers_and_show_no_small_number(cohort, results):
    curves = results.tables["survival_curves"]
    steps = curves.groupby(["clock", "quartile"])[["deaths", "n_at_risk"]].diff().abs()
    assert not steps.isin([1, 2, 3, 4]).any(axis=None)
    top = cohort.people[results.ages["percentile"] >= 75]
    expected = ecdf(CensoredData.right_censored(top["time"], top["event"].eq(0))).sf
    curve = curves.query("clock == 'stack' and quartile == 4 and time > 0")
    assert len(curve) > 4
    np.testing.assert_allclose(curve["estimate"], expected.evaluate(curve["time"]))
    assert curve["n_at_risk"].tolist() == [top["time"].ge(time).sum() for time in curve["time"]]


def test_the_text_and_figures_report_the_finding(results, capsys):
    report = written(results, capsys)
    assert "went with higher mortality" in report
    assert "nan" not in report.split()
    assert all(draw(results, name).axes for name in FIGURES)


def test_risks_that_are_right_only_on_average_are_said_to_miss(results):
    table = results.tables["mortality_calibration"]
    flat = table.assign(predicted=table["estimate"].where(table["group"].eq("all"), 0.999))
    chapter = replace(results.chapters["mortality"], tables={"mortality_calibration": flat})
    said = findings.calibration(Document(replace(results, chapters={"mortality": chapter}), []))
    assert "neither clearly too many" in said and "for 0 of the" in said


def test_markers_unrelated_to_death_gain_nothing(cohort, cache, capsys):
    people, rng = cohort.people, np.random.default_rng(0)
    peer = (
        people.index.to_series().groupby([people["age"], people["sex"]]).transform(rng.permutation)
    )
    shuffled = {name: people[name].to_numpy()[peer] for name in ("time", "event")}
    results = with_people(cohort, cache, **shuffled)
    table = results.tables["mortality"].query("split == 'all'")
    assert (table["c_gain_low"] < 0).all() and (table["c_gain"] < 0.002).all()
    assert "was not clearly associated with mortality" in written(results, capsys)


def test_short_follow_up_has_no_calibration_and_no_late_model(cohort, cache, capsys):
    results = with_people(cohort, cache, time=cohort.people["time"] / 10)
    assert set(results.chapters["mortality"].needs) == {"calibration"}
    late = results.tables["hazard_ratios"].query("model == 'late'")
    assert late["estimate"].isna().all() and late["note"].ne("").all()
    assert "the ratio for one SD was not estimable" in written(results, capsys)


@pytest.mark.parametrize(("deaths", "needs"), [(0, "mortality"), (22, "clock"), (60, "clock")])
def test_few_deaths_become_a_line(cohort, cache, capsys, deaths, needs):
    event = cohort.people["event"]
    results = with_people(cohort, cache, event=event * (event.cumsum() <= deaths))
    assert "deaths" in results.chapters["mortality"].needs[needs]
    if deaths:
        assert "mortality clock" not in written(results, capsys)
        assert all(draw(results, name).axes for name in FIGURES & set(available(results)))


def test_deaths_unrelated_to_age_give_no_clock(cohort, cache):
    order = np.random.default_rng(0).permutation(len(cohort))
    shuffled = {name: cohort.people[name].to_numpy()[order] for name in ("time", "event")}
    needs = with_people(cohort, cache, **shuffled).chapters["mortality"].needs
    assert "rise with age" in needs["clock"]
