import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import CensoredData, ecdf
from statsmodels.duration.hazard_regression import PHReg
from words import whole_report, words

from bioage.cohort.simulate import simulate
from bioage.cohort.simulated_endpoints import LOG_HAZARD_PER_YEAR
from bioage.documents.figures.registry import draw, drawings
from bioage.pipeline import load_cohort, run_study
from bioage.stats.splines import choose_knots, natural_basis
from bioage.study.settings import Study

DEATH = {"label": "death", "time": "followup_years", "event": "died", "unit": "years"}
CARDIAC = DEATH | {"label": "cardiac death", "event": "cause", "causes": ["heart"]}
GOUT = {"label": "gout", "time": "gout_years", "event": "gout", "unit": "years"}
GOUT |= {"prevalent": "had_gout", "competing": "died"}
MODELS = [["family_history"], ["income"]]
PRIMARY = {"sample": "common", "model": "adjusted", "measure": "hazard_ratio", "per": "sd"}


def simulated(rows, **options):
    """A table with the true biological age as a column, causes of death, and incident gout."""
    simulation, rng = simulate(rows, **options), np.random.default_rng(5)
    table = simulation.table.assign(true_age=simulation.truth["biological_age"])
    gout = rng.exponential(40 * np.exp(-0.05 * (table["true_age"] - table["age"])))
    table = table.assign(
        cause=np.where(table["died"].eq(1), rng.choice(["heart", "other"], rows), None),
        gout=(gout < table["followup_years"]) * 1,
        gout_years=np.minimum(gout, table["followup_years"]).round(2),
        had_gout=rng.binomial(1, 0.05, rows),
        income=np.where(rng.random(rows) < 0.1, np.nan, rng.lognormal(size=rows).round(2)),
        noise=(table["age"] + rng.normal(0, 5, rows)).round(2),
    )
    return table, simulation.settings


def run(table, settings, cache, jobs=1, **changes):
    usual = {"clock": {"column": "true_age"}, "clocks": [], "survival": DEATH}
    settings = {name: value for name, value in settings.items() if name != "covariates"}
    cohort = load_cohort(Study.model_validate(settings | usual | changes), table)
    return run_study(cohort, ["mortality"], "quick", cache=cache, jobs=jobs)


def rows_of(results, table, **keys):
    rows = results.tables[table]
    return rows[rows[list(keys)].eq(pd.Series(keys)).all(axis=1)]


def ratio(results, **keys):
    keys = {"endpoint": "death", "clock": "true_age"} | PRIMARY | keys
    (row,) = rows_of(results, "hazard_ratios", **keys).itertuples()
    return row


def with_ages(table, results):
    ages = results.ages.assign(id=results.ages["id"].astype(int))
    ages["quartile"] = pd.qcut(ages["percentile"], 4, labels=False)
    return table.merge(ages[["id", "acceleration", "quartile"]], on="id")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def large():
    return simulated(3_000)


@pytest.fixture(scope="module")
def small():
    return simulated(900)


@pytest.fixture(scope="module")
def results(large, cache):
    exposures = [large[1]["exposure"], {"column": "bmi", "scale": "log2"}]
    questions = {"survival": [DEATH, CARDIAC, GOUT], "models": MODELS, "exposure": exposures}
    return run(*large, cache, clocks=["phenoage"], subgroups=["sex"], **questions)


def test_true_acceleration_has_the_planted_hazard_ratios(results):
    planted = {"death": LOG_HAZARD_PER_YEAR, "cardiac death": LOG_HAZARD_PER_YEAR, "gout": 0.05}
    for endpoint, log_ratio in planted.items():
        for model in ("age_sex", "model_2", "adjusted", "late"):
            row = ratio(results, endpoint=endpoint, model=model, per="year")
            assert abs(np.log(row.estimate) - log_ratio) < 3 * row.se < 0.05
    cause_specific = ratio(results, endpoint="cardiac death").estimate
    assert (
        1
        < ratio(results, endpoint="cardiac death", measure="subdistribution").estimate
        < cause_specific
    )


@pytest.mark.parametrize(
    ("endpoint", "model"), [(DEATH, "age_sex"), (DEATH, "late"), (GOUT, "adjusted")]
)
def test_hazard_ratios_are_those_of_statsmodels(large, results, endpoint, model):
    everyone = with_ages(large[0], results)
    rows = everyone.dropna(subset=["income", "family_history"])
    rows = rows[rows["had_gout"].eq(0)] if endpoint is GOUT else rows
    rows = rows[rows["followup_years"] > 2] if model == "late" else rows
    further = [] if model == "age_sex" else ["family_history", "income"]
    columns = pd.get_dummies(rows[["acceleration", "sex", *further]], drop_first=True, dtype=float)
    age = rows["age"].to_numpy(float)
    columns = np.column_stack([columns, natural_basis(age, choose_knots(age, 4))])
    fit = PHReg(rows[endpoint["time"]], columns, rows[endpoint["event"]], ties="efron").fit()

    yearly = ratio(results, endpoint=endpoint["label"], model=model, per="year")
    assert (np.log(yearly.estimate), yearly.se) == pytest.approx((fit.params[0], fit.bse[0]), 1e-5)
    assert (yearly.n, yearly.events) == (len(rows), rows[endpoint["event"]].sum())
    per_sd = ratio(results, endpoint=endpoint["label"], model=model)
    assert per_sd.estimate == pytest.approx(yearly.estimate ** everyone["acceleration"].std())


def test_nested_models_use_the_same_people_and_prevalent_cases_are_counted(large, results):
    nested = rows_of(results, "hazard_ratios", endpoint="death", clock="true_age", sample="common")
    assert nested.loc[nested["model"].ne("late"), "n"].nunique() == 1
    assert ratio(results, sample="everyone", model="age_sex").n > ratio(results).n
    table, (row,) = (
        with_ages(large[0], results),
        rows_of(results, "follow_up", endpoint="gout").itertuples(),
    )
    at_risk = table[table["had_gout"].eq(0)]
    assert (row.n, row.n_prevalent) == (len(at_risk), table["had_gout"].sum())
    assert row.person_years == pytest.approx(at_risk["gout_years"].sum())
    assert f"The {row.n_prevalent} participants who already had gout" in words(results, "mortality")


def test_the_gain_in_c_is_that_of_the_true_hazard(large, results):
    table = with_ages(large[0], results)
    time, died = table["followup_years"].to_numpy(), table["died"].eq(1).to_numpy()
    outlived = time > time[died, None]

    def by_counting_pairs(column):
        score = table[column].to_numpy()
        return (np.sign(score[died, None] - score)[outlived].mean() + 1) / 2

    row = rows_of(results, "mortality", endpoint="death", clock="true_age", split="all").iloc[0]
    assert row["c_age_sex"] == pytest.approx(by_counting_pairs("age"), abs=0.005)
    assert row["c_index"] == pytest.approx(by_counting_pairs("true_age"), abs=0.005)
    assert (
        rows_of(results, "time_dependent_auc", endpoint="death", clock="true_age")[
            "auc_gain_low"
        ].max()
        > 0
    )
    assert rows_of(results, "against_risk_factors", clock="true_age")["c_gain"].item() > 0
    assert {"smoking", "diabetes", "sbp"} <= set(
        results.chapters["mortality"].facts["risk_factors"]
    )


def test_a_comparator_that_scores_fewer_shrinks_nobody_else(small, cache):
    table, settings = small
    table = table.assign(albumin=table["albumin"].where(table.index % 4 > 0))
    alone, beside = (run(table, settings, cache, clocks=clocks) for clocks in ([], ["phenoage"]))
    for name, number in {"hazard_ratios": "estimate", "mortality": "c_gain_spline"}.items():
        one, other = (
            rows_of(each, name, clock="true_age")[["n", number]] for each in (alone, beside)
        )
        np.testing.assert_allclose(one, other)
    pair = rows_of(beside, "clock_pairs", clock="phenoage", shape="spline")
    assert pair["n"].item() == beside.ages["phenoage"].count() < 0.8 * len(beside.ages)


def test_curves_are_kaplan_meiers_in_steps_that_show_no_small_number(large, results):
    table = with_ages(large[0], results)
    top = table[table["quartile"].eq(3)]
    curve = rows_of(results, "survival_curves", endpoint="death", clock="true_age", quartile=4)
    expected = ecdf(CensoredData.right_censored(top["followup_years"], top["died"].eq(0))).sf
    np.testing.assert_allclose(curve["estimate"][1:], expected.evaluate(curve["time"][1:]))
    times = top.loc[top["died"].eq(1), "followup_years"]
    in_step = np.histogram(times, [-1, *(curve["time"][1:] + 1e-9), np.inf])[0]
    assert len(curve) > 15 and not set(in_step) & {1, 2, 3, 4}

    counted = results.tables["survival_curves"].dropna(subset="n_at_risk")
    steps = counted.groupby(["endpoint", "clock", "quartile"])[["deaths", "n_at_risk"]].diff().abs()
    assert not steps.isin([1, 2, 3, 4]).any(axis=None)


def test_restricted_means_are_the_areas_under_the_curves(large, results):
    table, grid = with_ages(large[0], results), np.arange(0.0005, 10, 0.001)

    def area(rows):
        follow_up = CensoredData.right_censored(rows["followup_years"], rows["died"].eq(0))
        return 10 * ecdf(follow_up).sf.evaluate(grid).mean()

    expected = area(table[table["quartile"].eq(3)]) - area(table[table["quartile"].eq(0)])
    keys = {"endpoint": "death", "clock": "true_age", "quartile": 4, "measure": "difference"}
    assert rows_of(results, "restricted_means", **keys)["estimate"].item() == pytest.approx(
        expected, abs=1e-3
    )
    assert f"lived on average {-expected:.2f} years" in words(results, "mortality")


def test_acceleration_accounts_for_the_hazard_of_smoking(results):
    """The simulator's smokers die sooner only because they are five years older."""
    keys = {"endpoint": "death", "exposure": "smoking", "term": "current"}
    rows = rows_of(results, "exposure_hazards", **keys).set_index("model")
    assert rows.loc["adjusted", "ci_low"] > 1
    assert rows.loc["with_acceleration", "ci_low"] < 1 < rows.loc["with_acceleration", "ci_high"]
    joint = rows_of(
        results, "joint_hazards", endpoint="death", level="current", acceleration="accelerated"
    )
    assert joint["ci_low"].item() > 1


@pytest.mark.slow
def test_the_whole_chapter_is_written_and_drawn(results):
    report = whole_report(results)
    assert "was associated with a higher hazard of gout" in report
    assert "per doubling of body mass index" in report
    assert "did not clearly differ by sex" in report
    drawn = {name for name, drawing in drawings(results).items() if drawing}
    assert len(drawn) == 8 and all(draw(results, name).axes for name in drawn)


def test_an_interaction_is_found_where_one_was_planted(large, cache):
    table, settings = large
    table = table.assign(
        true_age=table["true_age"].where(table["sex"].eq(table["sex"][0]), table["noise"])
    )
    found = run(table, settings, cache, subgroups=["sex", "family_history"])
    assert "with death differed by sex (q" in words(found, "mortality")


def test_no_sentence_calls_another_event_a_death(small, cache):
    gout = {key: value for key, value in GOUT.items() if key != "competing"}
    found = run(*small, cache, survival=gout)
    text = " ".join(words(found, "mortality", part) for part in ("results", "summary", "methods"))
    text = re.sub(r"[@#][\w-]+|\S+\.(png|csv)|a clock trained on mortality", "", text)
    assert "gout" in text and not re.search(
        r"\b(died?|deaths?|mortality|surviv\w+|lived)\b", text, re.I
    )
    assert not found.ran("mortality.clock") and not found.needs


def test_a_clock_that_foretells_nothing_reads_so_and_disagreement_is_said(large, cache):
    found = run(*large, cache, clock={"column": "noise"}, clocks=["panelage"])
    summary = " ".join(words(found, "mortality", "summary").split())
    assert "was not clearly associated with the hazard of death" in summary
    assert "The clocks did not agree" in summary and "a clock trained on mortality" in summary


def test_a_gain_that_fails_in_the_test_set_is_said_to(small, cache):
    table, settings = small
    is_test = table.index % 5 == 0
    table = table.assign(part=np.where(is_test, "test", "train"))
    table = table.assign(true_age=table["noise"] + 10 * table["died"] * ~is_test)
    found = run(table, settings, cache, split={"column": "part", "test": "test"})
    assert "the test set alone did not confirm" in " ".join(
        words(found, "mortality", "summary").split()
    )


def test_an_extreme_person_is_limited_and_counted(small, cache):
    table, settings = small
    survivor = table[table["died"].eq(0)].nlargest(1, "age").index
    extreme = table.assign(true_age=table["true_age"].mask(table.index.isin(survivor), 227))
    found = run(extreme, settings, cache, smallest_group=1)
    assert ratio(found, model="unlimited").ci_low < 1 < ratio(found).ci_low
    assert "limited in 1 participant with" in " ".join(words(found, "mortality").split())


def test_few_early_deaths_or_other_causes_cannot_be_had_by_subtraction(small, cache):
    table, settings = small
    deaths = table.index[table["died"].eq(1)]
    table = table.assign(followup_years=table["followup_years"].clip(lower=2.5))
    table.loc[deaths[:2], "followup_years"] = 1
    table.loc[deaths, "cause"] = ["heart"] * (len(deaths) - 3) + ["other"] * 3
    found = run(table, settings, cache, survival=[DEATH, CARDIAC], exposure=[])
    for name in ("follow_up", "hazard_ratios"):
        rows = found.tables[name]
        rows = rows[rows["clock"].eq("true_age")] if "clock" in rows else rows
        for columns in (["events", "deaths"], ["n"]):
            counts = pd.unique(rows.filter(columns).to_numpy(float).ravel())
            assert not {abs(a - b) for a, b in combinations(counts, 2)} & {1, 2, 3, 4}
    assert not found.tables["follow_up"]["competing_events"].eq(3).any()
    assert np.isfinite(ratio(found, model="late").estimate)
    whole_report(found)


def test_few_prevalent_cases_cannot_be_had_by_adding_up_the_quartiles(small, cache):
    table, settings = small
    found = run(table.assign(had_gout=(table.index < 3) * 1), settings, cache, survival=GOUT)
    assert found.tables["follow_up"][["n", "n_prevalent"]].isna().all(axis=None)
    assert found.tables["quartile_rates"]["n"].isna().all()
    curves = found.tables["survival_curves"]
    assert curves[["n", "n_at_risk"]].isna().all(axis=None) and curves["estimate"].notna().all()
    assert draw(found, "survival_by_quartile").axes


def test_an_endpoint_that_nobody_was_followed_for_spoils_no_other(small, cache):
    table, settings = small
    found = run(table.assign(had_gout=1), settings, cache, survival=[DEATH, GOUT])
    assert ratio(found).ci_low > 1
    assert "For gout, the HR per SD was not estimable (too few" in " ".join(
        whole_report(found).split()
    )


def test_age_can_be_the_time_scale(small, cache):
    table, settings = small
    table = table.assign(followup_years=table["followup_years"].where(table.index % 50 > 0, 0))
    found = run(table, settings, cache, time_scale="age", exposure=[])
    rows = with_ages(table, found)
    columns = pd.get_dummies(rows[["acceleration", "sex"]], drop_first=True, dtype=float)
    ends = (rows["age"] + rows["followup_years"].replace(0, 0.5 / 365.25)).round(8)
    # statsmodels has people at risk at the moment of entry, and R doesn't.
    fit = PHReg(ends, columns, rows["died"], entry=rows["age"] + 1e-7, ties="efron").fit()
    assert np.log(ratio(found, model="age_sex", per="year").estimate) == pytest.approx(
        fit.params[0], 1e-5
    )
    assert "Age was the time scale" in words(found, "mortality", "methods")


def test_late_entry_gives_no_false_protection(cache):
    """Deaths depend on age alone, and the accelerated are measured later."""
    rng, people = np.random.default_rng(1), 6_000
    at_start, acceleration = rng.uniform(50, 75, people), rng.normal(0, 5, people)
    entry = np.clip(3 + 0.3 * acceleration + rng.normal(0, 1.5, people), 0, 8).round(2)
    death = np.log1p(8.5 * rng.exponential(size=people) / np.exp(0.085 * (at_start - 55))) / 0.085
    table = pd.DataFrame({"age": (at_start + entry).round(2), "entry": entry, "died": death < 12})
    table = table.assign(
        sex=rng.choice(["female", "male"], people),
        true_age=table["age"] + acceleration,
        followup_years=np.minimum(death, 12).round(2),
    )
    table = table.query("followup_years > entry").reset_index(names="id")
    settings = {"data": "late", "id": "id", "age": "age", "sex": "sex"}
    delayed = run(table, settings, cache, survival=DEATH | {"entry": "entry"})
    row = ratio(delayed, model="age_sex")
    assert row.ci_low < 1 < row.ci_high < 1.1
    assert "with entry delayed" in " ".join(words(delayed, "mortality", "methods").split())


@pytest.mark.parametrize("time_scale", [{}, {"time_scale": "age"}])
def test_a_visit_before_follow_up_began_is_not_called_its_start(cache, time_scale):
    table, settings = simulated(600)
    said = {}
    for year in (2000, 2001):
        dated = table.assign(seen="2000-03-15", began=f"{year}-03-15")
        changes = {"date": "seen", "survival": DEATH | {"start": "began"}} | time_scale
        said[year] = " ".join(words(run(dated, settings, cache, **changes), "mortality").split())
    assert "whichever came later" in said[2001] and "whichever" not in said[2000]


def test_repeat_visits_count_each_person_once(cache):
    table, settings = simulated(1_800, visits=3)
    row = run(table, settings, cache).tables["follow_up"].iloc[0]
    assert row["events"] == table.groupby("id")["died"].max().sum()
    assert row["n"] == table["id"].nunique()


@pytest.mark.slow
@pytest.mark.parametrize(("people", "deaths"), [(20, 12), (60, 30)])
def test_a_small_study_gets_a_chapter_with_true_reasons(cache, people, deaths):
    table, settings = simulated(people)
    table = table.assign(died=(table.index < deaths) * 1)
    found = run(
        table, settings, cache, clock="panelage", clocks=None, models=MODELS, subgroups=["sex"]
    )
    report = " ".join(whole_report(found).split())
    assert np.isfinite(ratio(found, clock="panelage", sample="everyone", model="age_sex").estimate)
    assert "rest on fewer than 100 events" in report
    if deaths < 13:
        assert "not estimable (too few events to cross-validate a model)" in report
    for drawing in filter(None, drawings(found).values()):
        drawing()


def test_too_few_events_leave_one_line(small, cache):
    table, settings = small
    found = run(table.assign(died=(table.index < 9) * 1), settings, cache)
    assert found.needs == ["The analyses of death need at least 10 participants with the event."]


@pytest.mark.slow
def test_the_cohorts_own_mortality_clock_is_calibrated(large, cache):
    found = run(*large, cache, clock="mortality")
    overall = rows_of(found, "mortality_calibration", group="all")
    assert overall["horizon"].tolist() == [5, 10]
    assert overall["predicted"].between(overall["ci_low"], overall["ci_high"]).all()
    assert whole_report(found).count("which agreed with it") == 2

    chapter = found.chapters["mortality"]
    table = chapter.tables["mortality_calibration"]
    flat = table.assign(predicted=table["estimate"].where(table["group"].eq("all"), 0.999))
    chapter = replace(chapter, tables=chapter.tables | {"mortality_calibration": flat})
    assert "interval in 0 of" in words(replace(found, chapters={"mortality": chapter}), "mortality")


@pytest.mark.slow
def test_the_workers_give_the_same_tables(small, tmp_path, monkeypatch):
    questions = {"survival": [DEATH, CARDIAC], "subgroups": ["sex"]}
    expected = run(*small, tmp_path, **questions).tables
    monkeypatch.setattr("bioage.chapters.mortality.tasks.FEWEST_ROWS_FOR_WORKERS", 0)
    found = run(*small, tmp_path / "other cache", jobs=2, **questions).tables
    assert list(found) == list(expected)
    for name, table in expected.items():
        pd.testing.assert_frame_equal(found[name], table)
