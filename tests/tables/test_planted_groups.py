"""Attacks every table, sentence and figure of every registered chapter that suits the cohort."""

import json

import pandas as pd
import pytest
import yaml
from matplotlib.text import Text
from planted import RARE_NAMES, planted_cohort, planted_study
from words import whole_report

from bioage.cohort.simulate import simulate, simulated_cohort
from bioage.documents.figures.registry import drawings
from bioage.pipeline import load_cohort, run_study
from bioage.study.settings import Study
from bioage.tables.marks import printable

pytestmark = pytest.mark.slow
SCENARIOS = {
    "cohort": {},
    "trial": {"rows": 300, "visits": 3, "trial": {"arm": "arm", "reference": "placebo"}},
}


@pytest.fixture(scope="module", params=SCENARIOS)
def pair(request, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    cohorts = [planted_cohort(variant, **SCENARIOS[request.param]) for variant in (0, 1)]
    return [run_study(cohort, effort="quick", cache=cache, jobs=1) for cohort in cohorts]


def declared_tables(results):
    for chapter in results.outline.values():
        for shape in chapter.tables:
            if len(results.tables.get(shape.name, ())):
                yield shape, results.tables[shape.name]


def pattern(shape, table):
    """Each row's keys and printed counts, and which statistics a small group's row has."""
    shown = printable(table).filter(items=[*shape.keys, *shape.all_counts])
    shown = shown.map(lambda cell: str(cell).removesuffix(".0"))
    given = table.filter(items=[*shape.statistics, *shape.shares]).notna()
    given = given.mul(shown.filter(items=shape.counts).eq("<5").any(axis=1), axis=0)
    return {tuple(row.items()) for row in shown.join(given).to_dict("records")}


def test_two_cohorts_that_differ_only_in_small_groups_print_the_same_counts(pair):
    first, second = ({s.name: pattern(s, t) for s, t in declared_tables(each)} for each in pair)
    assert {"table_one_levels", "associations"} <= set(first) == set(second)
    differing = {name: sorted(first[name] ^ second[name], key=str)[:4] for name in first}
    assert {name: rows for name, rows in differing.items() if rows} == {}


def test_no_count_is_small_and_none_leaves_a_small_remainder(pair):
    for shape, table in declared_tables(pair[0]):
        counts = table.filter(items=shape.all_counts).astype(float)
        for part, whole in shape.parts.items():
            if {part, whole} <= set(counts):
                counts[f"{whole} - {part}"] = counts[whole] - counts[part]
        assert not (counts.gt(0) & counts.lt(5)).any(axis=None), shape.name


def test_no_count_is_a_few_short_of_the_cohorts(pair):
    sizes = pair[0].tables["cohort_size"].query("split == 'all'")["n"]
    for shape, table in declared_tables(pair[0]):
        counts = table.filter(items=shape.counts).astype(float)
        for size in sizes:
            assert not (counts.lt(size) & counts.gt(size - 5)).any(axis=None), shape.name


def test_no_rare_level_is_named_anywhere(pair):
    results = pair[0]
    figures = {name: drawing() for name, drawing in drawings(results).items() if drawing}
    published = {
        "run.json": json.dumps(results.run, default=str),
        "report": whole_report(results),
        **{name: table.to_csv() for name, table in results.tables.items()},
        **{
            f"figure {name}": " ".join(text.get_text() for text in figure.findobj(Text))
            for name, figure in figures.items()
            if figure
        },
    }
    named = [
        (w, name) for w, text in published.items() for name in RARE_NAMES if name in text.lower()
    ]
    assert named == []
    assert "current" in published["report"].lower()


def test_an_external_cohorts_small_groups_are_protected(tmp_path):
    home = simulate(400, seed=7)
    table = home.table.assign(id=home.table["id"] + 1000)
    settings = {"clock": "phenoage", "clocks": [], "external": tmp_path / "second.yml"}
    printed = []
    for variant in (0, 1):
        study, second = planted_study(variant, data=tmp_path / "second.csv")
        second.to_csv(study.data, index=False)
        stated = study.model_dump(mode="json", exclude_unset=True)
        settings["external"].write_text(yaml.safe_dump(stated))
        cohort = load_cohort(Study.model_validate(home.settings | settings), table)
        results = run_study(cohort, ["external"], "quick", tmp_path / "cache", jobs=1)
        texts = [whole_report(results), json.dumps(results.run, default=str)]
        texts += [table.to_csv() for table in results.tables.values()]
        assert [name for name in RARE_NAMES if name in " ".join(texts).lower()] == []
        printed.append({s.name: pattern(s, t) for s, t in declared_tables(results)})
    assert {"external_gaps", "external_hazards", "external_associations"} <= set(printed[0])
    differing = {name: rows ^ printed[1][name] for name, rows in printed[0].items()}
    assert {name: rows for name, rows in differing.items() if rows} == {}


def test_the_main_estimates_survive(pair):
    rows = pair[0].tables["associations"].query("outcome == 'hypertension' and model == 'adjusted'")
    assert len(rows) and pd.notna(rows["estimate"]).all()


@pytest.mark.parametrize("people", [40, 60])
def test_a_small_study_keeps_its_main_estimate(people):
    cohort = simulated_cohort(people, study={"clock": "panelage", "clocks": []})
    table = run_study(cohort, ["exposure"], jobs=1).tables["exposure_models"]
    main = table.query("clock == 'panelage' and term == 'current' and measure == 'gap_years'")
    assert len(main) and main["estimate"].notna().all()


def test_a_trial_with_twenty_in_an_arm_keeps_its_main_estimate():
    simulation = simulate(80, visits=2)
    table = simulation.table.assign(arm=simulation.table["id"].mod(2).map({0: "a", 1: "b"}))
    trial = {"clock": "panelage", "clocks": [], "trial": {"arm": "arm", "reference": "a"}}
    cohort = load_cohort(Study.model_validate(simulation.settings | trial), table)
    rows = run_study(cohort, ["change"], jobs=1).tables["trial"].query("clock == 'panelage'")
    assert len(rows) and rows["estimate"].notna().all() and rows["n_arm"].eq(20).all()
