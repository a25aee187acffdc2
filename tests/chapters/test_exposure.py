from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bioage.chapters.exposure import text
from bioage.chapters.exposure.analysis import effects, run
from bioage.chapters.exposure.comparison import Comparison
from bioage.chapters.exposure.explanations import marker_shares
from bioage.chapters.exposure.risk_groups import classify
from bioage.chapters.exposure.text import analyses, findings, tables
from bioage.chapters.exposure.text.rows import effect, select
from bioage.cohort.simulate import simulate, simulated_cohort
from bioage.documents.document import Document
from bioage.documents.figures.registry import available
from bioage.pipeline import clocks_of, load_cohort
from bioage.results import Results
from bioage.study.questions import RiskGroups
from bioage.study.settings import Study
from bioage.tables.disclosure import protect

CURRENT = {"column": "smoking", "reference": "never", "exposed": "current", "dose": "pack_years"}
MATCHED = CURRENT | {"exposed": ["current", "former"], "match": ["site"]}


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def lean(rows, seed, lipids=False, **options):
    """One exposed level, three bands and two inputs, since every subgroup costs a regression."""
    study = {"exposure": CURRENT, "age_bands": [45, 70], "markers": ["hba1c", "sbp"]}
    cohort = simulated_cohort(rows, seed=seed, study=study, **options)
    return cohort if lipids else replace(cohort, measured=cohort.measured.drop(columns="hdl"))


def document(clocks):
    result = effects(clocks)
    result.needs |= dict.fromkeys(["ranking", "networks", "classifier"], "Not run.")
    result.tables = {name: protect(table, 5) for name, table in result.tables.items()}
    return Document(Results(clocks.cohort.study, {"exposure": result}, pd.DataFrame(), {}), [])


def with_known_clock(cohort, cache, extra=0.0):
    """Clocks whose reference clock is half of age, plus noise and `extra`. Nothing is trained."""
    clocks = clocks_of(cohort, "quick", cache, 1)
    predicted = 25 + clocks.age / 2 + np.random.default_rng(0).normal(0, 4, len(cohort)) + extra
    clocks.reference = clocks.scores("reference", predicted, clocks.reference_folds.learnable)
    clocks.comparators = {}
    return clocks


def is_current(cohort):
    return cohort.people["exposure"].eq("current").to_numpy()


def everything_said(doc, capsys):
    """Writes every sentence and table that ran, and draws every figure."""
    doc.say(findings.introduction(doc), findings.accuracy(doc), analyses.ratios(doc))
    doc.say(*(findings.everything_about(doc, level) for level in doc.labels.levels[1:]))
    for part in ("risk_groups", "markers", "comparators", "dose", "matching"):
        if doc.ran(f"exposure.{part}"):
            doc.say(getattr(analyses, part)(doc))
    if doc.ran("exposure.matching"):
        tables.balance(doc, "balance", "Balance.")
    if doc.ran("exposure.risk_groups"):
        tables.risk_gaps(doc, "risk_gaps", "Gaps.")
        tables.ratios(doc, "risk", "Ratios.", risk_group=None, sex=None, age_band=None)
    if doc.ran("exposure.markers"):
        tables.markers(doc, "shares", "Shares.")
    tables.gaps(doc, "gaps", "Gaps.")
    tables.accuracy(doc, "accuracy", "Accuracy.")
    tables.ratios(doc, "ratios", "Ratios.", sex=None, age_band=None)
    doc.appendix()
    for drawing, arguments in available(doc.results).values():
        if drawing.__module__.endswith(".exposure"):
            drawing(**arguments)
    return capsys.readouterr().out


@pytest.fixture(scope="module")
def study(cache):
    cohort = simulated_cohort(3000, seed=1, study={"exposure": MATCHED, "age_bands": [40, 50]})
    clocks = clocks_of(cohort, "quick", cache, 1)
    return document(clocks), cohort.people.assign(reference=clocks.reference.predicted)


def test_the_planted_years_are_found(study):
    doc, _ = study
    for level, truth in {"current": 5, "former": 0}.items():
        row = effect(doc, "equivalent_years", level=level).iloc[0]
        assert row["ci_low"] < truth < row["ci_high"] < row["ci_low"] + 3
    matched = select(doc.tables["exposure_matched"], level="current", model="adjusted").iloc[0]
    gap = effect(doc, "gap_years", level="current").iloc[0]
    assert 2 < gap["estimate"] < 5
    assert matched["ci_low"] < gap["estimate"] < matched["ci_high"]
    age = select(doc.tables["exposure_balance"], level="current", variable="age")
    before, after = age.set_index("stage").loc[["before", "after"], "estimate"]
    assert before < -0.2 and abs(after) < 0.02


def test_the_effect_table_has_its_fixed_columns_and_unique_keys(study):
    table = study[0].tables["exposure_effect"]
    key = ["clock", "level", "measure", "model", "sex", "age_band", "risk_group"]
    assert list(table.columns[:8]) == [*key, "estimate"]
    assert table[key].notna().all(axis=None) and not table.duplicated(key).any()
    assert {"reference", "phenoage", "reference_same_people"} <= set(table["clock"])
    assert (table["q"] >= table["p"] - 1e-12)[table["p"].notna()].all()
    compared = effect(study[0], "gap_years", level="current", clock=None).set_index("clock")["n"]
    assert compared["phenoage"] == compared["reference_same_people"] < compared["reference"]


def test_ratios_and_rank_tests_equal_a_direct_calculation(study):
    doc, people = study
    band = people.query("40 <= age < 50 and sex == 'male'")
    ratio = np.log2(band["reference"] / band["age"])
    current, never = ratio[band["exposure"] == "current"], ratio[band["exposure"] == "never"]
    keys = {"level": "current", "sex": "male", "age_band": "40-50"}
    means = select(doc.tables["exposure_ratios"], **keys).iloc[0]
    assert [means["estimate"], means["sd"]] == pytest.approx([current.mean(), current.std()])
    difference = effect(doc, "log2_ratio", "crude", **keys).iloc[0]["estimate"]
    assert difference == pytest.approx(current.mean() - never.mean())
    test = select(doc.tables["exposure_rank_tests"], **keys).iloc[0]
    assert test["p"] == pytest.approx(stats.mannwhitneyu(current, never).pvalue)


def test_every_level_has_its_printed_tests(study, capsys):
    doc, _ = study
    tables.ratios(doc, "ratios", "Ratios.", sex=None, age_band=None)
    doc.appendix()
    current, former = capsys.readouterr().out.split("**Former**")
    for level, printed in {"current": current, "former": former}.items():
        means = select(doc.tables["exposure_ratios"]).set_index("level")
        cells = [
            f"{means['estimate'][name]:.2f} ({means['sd'][name]:.2f})" for name in (level, "never")
        ]
        assert " | ".join(cells) in unescape(printed).replace("−", "-")


def test_the_methods_describe_what_ran(study):
    methods = text.methods(study[0])
    assert "in 3 folds" in methods and "exactly on sex and site" in methods
    assert "not known to be fasting" in methods and "survey" not in methods


def test_a_moved_marker_takes_nearly_all_of_the_gap(cache):
    options = {"smoking_years": 0, "moved_marker": "bun", "moved_sd": 2}
    cohort = simulated_cohort(4000, seed=2, study={"exposure": CURRENT}, **options)
    clock = clocks_of(cohort, "quick", cache, 1).reference
    comparison = Comparison.of(cohort, cohort.study.exposure).scored_by(clock)
    parts = marker_shares(comparison, cohort.measured[cohort.inputs], 1).tables["exposure_markers"]
    shares = select(parts, level="current").set_index("marker")["share"]
    assert shares["bun"] == pytest.approx(1, abs=0.2)
    assert shares.drop(["bun", "total"]).abs().max() < 0.15


@pytest.mark.parametrize(
    ("years", "said"), [(5, "**older**"), (0, "**not clearly different**"), (-5, "**younger**")]
)
def test_the_summary_follows_the_truth(cache, years, said):
    cohort = lean(2000, seed=3)
    doc = document(with_known_clock(cohort, cache, years / 2 * is_current(cohort)))
    summary = text.summary(doc)
    assert said in summary and summary.count("**") == 2 and "poorly" not in summary
    assert findings.reading_a_reversal(doc) is None
    # The exposed are younger, so the paper's pooled ratio is higher whatever the truth.
    assert effect(doc, "log2_ratio", "crude", level="current").iloc[0]["estimate"] > 0


def test_a_gap_that_changes_with_age_is_neither_one_shift_nor_an_effect_of_dose(cache):
    cohort = lean(6000, seed=4)
    people = cohort.people
    dose = (people["age"] - 18) * np.random.default_rng(1).uniform(0.5, 1.5, len(people))
    cohort = replace(cohort, people=people.assign(dose=dose))
    doc = document(with_known_clock(cohort, cache, is_current(cohort) * (60 - people["age"]) / 8))
    summary = text.summary(doc)
    assert "**reversed with age**" in summary and "no single shift" in summary
    assert "and younger at 70&#43;," in summary and findings.reading_a_reversal(doc)
    trend = select(doc.tables["exposure_age_trend"], level="current", model="adjusted").iloc[0]
    assert trend["estimate"] == pytest.approx(-1.25, abs=0.2)
    # Were dose taken for age, the curve would fall by about five years.
    curve = select(doc.tables["exposure_dose"], level="current")
    assert abs(curve["estimate"].iloc[-1] - curve["estimate"].iloc[0]) < 2.5
    assert curve["p_dose"].iloc[0] > 0.01


def test_a_gap_that_fades_is_not_said_to_reverse(cache):
    cohort = lean(4000, seed=4)
    fading = is_current(cohort) * (85 - cohort.people["age"]) / 8
    summary = text.summary(document(with_known_clock(cohort, cache, fading)))
    assert "changed with age" in summary and "reversed" not in summary


@pytest.mark.parametrize(
    ("gaps", "extreme", "ending"),
    [
        ([0.5, 3, 0], "highest at ages 45-70", "not clearly different from zero at <45 or 70+"),
        ([0.5, -3, 0], "lowest at ages 45-70", "not clearly different from zero at <45 or 70+"),
        ([4, 3, 2], "highest at ages <45", "lowest at 70+"),
        ([0.5, 0, -0.5], "highest at ages <45", "in any one band"),
    ],
)
def test_every_band_without_a_clear_gap_is_named(gaps, extreme, ending):
    bands = pd.DataFrame({"age_band": ["<45", "45-70", "70+"], "estimate": gaps})
    bands = bands.assign(ci_low=bands["estimate"] - 1, ci_high=bands["estimate"] + 1)
    said = unescape(findings._course(bands))
    assert said.startswith(extreme) and ending in said


def test_risk_groups_are_compared_at_equal_age(cache):
    """The exposed are younger, which alone raises their log2 ratio in every group."""
    doc = document(with_known_clock(lean(6000, seed=3, lipids=True), cache))
    ratios = effect(doc, "log2_ratio", "crude", level="current", risk_group=None)
    assert (ratios["ci_low"] > 0).all()
    gaps = effect(doc, "gap_years", level="current", risk_group=None)
    assert len(gaps) == 5 and (gaps["estimate"].abs() < 3 * gaps["se"]).all()
    assert "above zero" not in analyses.risk_groups(doc)


def test_a_true_dose_response_is_recovered(cache):
    cohort = lean(20_000, seed=5)
    extra = 0.1 * cohort.people["dose"].fillna(0) * is_current(cohort)
    doc = document(with_known_clock(cohort, cache, extra))
    curve = select(doc.tables["exposure_dose"], level="current")
    assert (curve["estimate"] - 0.1 * curve["dose"]).abs().max() < 0.5
    assert "the gap varied" in analyses.dose(doc)


def test_a_report_on_alcohol_in_women_without_lipids(cache, capsys):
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
    doc = document(with_known_clock(load_cohort(Study(**settings), table), cache))
    said = everything_said(doc, capsys)
    assert "alcohol use" in said and "smok" not in said.lower() and " nan" not in said
    assert not doc.ran("exposure.risk_groups")
    assert set(doc.tables["exposure_effect"]["sex"]) == {"all"}
    assert effect(doc, "gap_years")["estimate"].notna().all()


def test_a_small_band_has_no_test_and_no_table_gives_its_count_away(cache, capsys):
    cohort = lean(1500, seed=7)
    oldest = is_current(cohort) & (cohort.people["age"] >= 70)
    doc = document(with_known_clock(cohort.keep(~oldest | (oldest.cumsum() <= 3), "thin"), cache))
    assert "&#60;5" in everything_said(doc, capsys)
    shown = set()
    for name in ("exposure_effect", "exposure_ratios", "exposure_rank_tests"):
        bands = select(doc.tables[name], level="current", age_band=None).query("age_band != 'all'")
        assert bands.query("age_band == '70+'")["estimate"].isna().all()
        shown |= set(bands.dropna(subset="n")["age_band"])
    assert len(shown) == 1


def test_a_hundred_people_get_sentences_or_one_line(cache, capsys):
    cohort = simulated_cohort(140, seed=8, study={"exposure": MATCHED, "age_bands": [30, 70]})
    assert " nan" not in everything_said(document(with_known_clock(cohort, cache)), capsys)
    never = cohort.people["exposure"].eq("never")
    few = replace(cohort, people=cohort.people.copy())
    few.people.loc[never & (never.cumsum() > 20), "exposure"] = "current"
    result = run(clocks_of(few, "quick", cache, 1))
    assert not result.tables and "reference group" in result.needs["exposure"]


@pytest.mark.parametrize("has_weight", [True, False])
def test_risk_groups_use_the_fasting_weight_or_none(cache, has_weight):
    cohort = lean(1500, seed=9, lipids=True, survey=True)
    weight = pd.Series(np.random.default_rng(0).uniform(1, 9, len(cohort)))
    measured = cohort.measured.assign(fasting_glucose=cohort.measured["glucose"][::2])
    people = cohort.people.assign(fasting_weight=weight) if has_weight else cohort.people
    clocks = with_known_clock(replace(cohort, people=people, measured=measured), cache)
    doc = document(clocks)
    high = (measured["total_cholesterol"] / measured["hdl"] > 4) & (measured["fasting_glucose"] > 5)
    rows = high & people["exposure"].eq("never")
    ratio = np.log2(clocks.reference.predicted / people["age"])[rows]
    found = select(
        doc.tables["exposure_ratios"], level="never", risk_group="ratio > 4, glucose > 5"
    )
    expected = np.average(ratio, weights=weight[rows] if has_weight else None)
    assert found["estimate"].item() == pytest.approx(expected)
    assert ("could not be weighted" in analyses.risk_groups(doc)) != has_weight


def test_rank_tests_count_people_and_gaps_count_visits(cache):
    cohort = lean(1200, seed=10, visits=3)
    doc = document(with_known_clock(cohort, cache))
    current = cohort.people[is_current(cohort)]
    test = select(doc.tables["exposure_rank_tests"], level="current")
    assert test["n_exposed"].item() == current["id"].nunique()
    assert effect(doc, "gap_years", "crude", level="current")["n_exposed"].item() == len(current)


def test_a_value_at_a_threshold_is_in_the_lower_group():
    ratio, glucose = pd.Series([4 + 1e-12, 4.1, np.nan]), pd.Series([5.1, 5.0, 6.0])
    groups = classify(ratio, glucose, RiskGroups())
    assert groups[:2].tolist() == ["ratio ≤ 4, glucose > 5", "ratio > 4, glucose ≤ 5"]
    assert pd.isna(groups[2])
