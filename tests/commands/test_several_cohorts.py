from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from words import checked

import bioage
from bioage.chapters.compare.analysis import compare
from bioage.chapters.compare.estimates import AnalysedCohort, with_pooled
from bioage.chapters.compare.figures import comparison_drawings
from bioage.chapters.compare.publish import ComparisonPage
from bioage.chapters.compare.tables import ALIKE
from bioage.cohort.simulate import simulate, simulated_cohort
from bioage.commands import several_cohorts as batch
from bioage.errors import BioageError
from bioage.pipeline import clocks_of
from bioage.running.cache import Cache


def write_study(folder, table, study, name="study"):
    table.to_csv(folder / f"{name}.csv", index=False)
    (folder / f"{name}.yml").write_text(yaml.safe_dump(study | {"data": f"{name}.csv"}))
    return folder / f"{name}.yml"


def options(folder):
    return batch.Options(folder / "out", [], ["mortality"], "quick", Cache(folder / "cache"), 1)


@pytest.fixture(scope="module")
def sites():
    simulation = simulate(rows=600, seed=3, survey=True)
    table = simulation.table.assign(site=np.resize(["A", "B"], 600))
    table.loc[table["site"] == "B", "crp"] = np.nan
    table.loc[:6, "site"] = None
    table.loc[7:9, "site"] = "../tiny"
    return table, simulation.settings | {"by": "site", "covariates": ["site", "family_history"]}


def test_each_level_decides_its_own_markers_and_keeps_the_surveys_units(sites, tmp_path):
    table, study = sites
    (tiny, a, b), unplaced = batch.read_members([write_study(tmp_path, table, study)])

    assert unplaced.values.tolist() == [["study", "site", 7]]
    assert (tiny.name, a.name, b.name) == ("tiny", "A", "B")
    assert "fewer than 5" in tiny.problems[0] and "3" not in tiny.problems[0]
    assert [name for name, _ in batch.published_failures([tiny, a, b])] == ["Rare levels"]
    assert "crp" in a.cohort.inputs and "crp" not in b.cohort.inputs
    for member in (a, b):
        cohort = member.cohort
        assert cohort.flow[0].remaining == table["site"].eq(member.name).sum()
        assert len(cohort.sampling_units) == len(table[["stratum", "psu"]].drop_duplicates())
        assert cohort.study.covariates_for("health") == ["family_history"]
        assert cohort.people["split"].eq("test").mean() == pytest.approx(0.2, abs=0.01)


def test_by_is_never_ignored(sites, tmp_path):
    path = write_study(tmp_path, *sites)
    for function in (bioage.load_cohort, bioage.run_study, bioage.train):
        with pytest.raises(BioageError, match="makes several cohorts"):
            function(path)


def test_by_an_id_is_refused_without_naming_anyone(sites, tmp_path):
    table, study = sites
    path = write_study(tmp_path, table.assign(site=table["id"]), study)
    (member,), _ = batch.read_members([path])
    assert member.name == "study" and "2 to 50 levels" in member.problems[0]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["a", "A", "a-2", "..", "NUL", "tables", "x" * 300])))
def test_folder_names_are_safe_and_distinct(names):
    taken = []
    for name in names:
        taken.append(batch.folder_name(name, taken))
    assert len({name.casefold() for name in taken}) == len(names)
    for name in taken:
        assert 0 < len(name.encode()) < 200 and not set(name) & set('./\\:*?"<>| \0\n')
        assert name.casefold() not in ("nul", "tables")


@pytest.mark.parametrize(
    ("problem", "shown"),
    [
        (
            "/home/a b/c.d/x.csv does not exist. See docs/a.md.",
            "x.csv does not exist. See docs/a.md.",
        ),
        (r"Can't read C:\Users\Jo Li\x.csv: denied.", "Can't read x.csv: denied."),
        ('x.csv, column "Glu": "P-17" is not mg/dL.', 'x.csv, column "Glu": "…" is not mg/dL.'),
    ],
)
def test_published_causes_have_no_folder_or_cell(problem, shown):
    assert batch.publishable(problem) == shown


@pytest.mark.slow
def test_people_in_both_cohorts_are_neither_unseen_nor_pooled_twice(tmp_path):
    simulation = simulate(rows=700, seed=4, missing=0)
    table, study = simulation.table, simulation.settings
    renumbered = table[300:].assign(id=np.arange(400))
    paths = [
        write_study(tmp_path, table[:450], study, "first"),
        write_study(tmp_path, renumbered, study, "second"),
    ]
    batch.write_reports(paths, options(tmp_path))

    transport = pd.read_csv(tmp_path / "out/tables/transport.csv").set_index("tested_on")
    assert 235 < transport.loc["second", "n"] <= 250
    assert 285 < transport.loc["first", "n"] <= 300
    estimates = pd.read_csv(tmp_path / "out/tables/estimates.csv")
    assert estimates["cohort"].tolist() == ["first", "second"]
    assert estimates["note"][1] == "not pooled, as it shares people with first"


def test_only_like_estimates_are_pooled_and_ratios_on_the_log_scale():
    rows = pd.DataFrame(
        dict.fromkeys(ALIKE, "same")
        | {"measure": "odds_ratio", "cohort": list("abcd"), "estimate": [1.0, 4.0, 9.0, 9.0]}
        | {"adjusted_for": ["age", "age", "age, race", "age"], "n": [100, 200, 300, 400]}
        | {"se": 0.5, "p": 0.5, "note": ""}
    )
    (pooled,) = with_pooled(rows, {"d": "why"}).query("cohort == 'all'").itertuples()
    assert (pooled.pooled_from, pooled.n) == ("a, b", 300)
    assert pooled.estimate == pytest.approx(2)  # The geometric mean, as the errors are equal.
    assert pooled.tau2 == pytest.approx(np.log(4) ** 2 / 2 - 0.25)


def test_bad_templates_stop_the_run_before_training(sites, tmp_path):
    path = write_study(tmp_path, *sites)
    with pytest.raises(BioageError, match="has no _quarto.yml"):
        batch.write_reports([path], replace(options(tmp_path), templates=Path(tmp_path)))
    assert not list(tmp_path.rglob("*.step"))


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    """Two cohorts under a ready-made clock, which trains nothing."""
    folder, members = tmp_path_factory.mktemp("compared"), {}
    for seed, name in enumerate(["north", "south*"]):
        cohort = simulated_cohort(900, seed=seed, smoking_years=6, study={"clock": "phenoage"})
        results = bioage.run_study(cohort, ["exposure", "health", "mortality"], "quick", folder, 1)
        members[name] = AnalysedCohort(clocks_of(cohort, "quick", folder, 1), results)
    return compare(members, [("west", "It has no ages.")], pd.DataFrame())


def written(comparison):
    page = ComparisonPage(comparison, dict.fromkeys(comparison_drawings(comparison), True))
    return checked("".join(page.fill(f"chapters/compare/{p}.md") for p in ("results", "methods")))


@pytest.mark.slow
def test_a_ready_made_clock_is_pooled_and_never_judged_by_its_error(comparison):
    assert set(comparison.tables) == {"cohorts", "estimates"}
    pooled = comparison.tables["estimates"].query("cohort == 'all'")
    assert set(pooled["analysis"]) == {"exposure", "health", "mortality"}
    assert set(pooled["clock"]) == {"phenoage"}
    text = written(comparison)
    assert "north and south*" in text and "west: It has no ages." in text and "MAE" not in text
    assert all(drawing().axes for drawing in comparison_drawings(comparison).values())


@pytest.mark.slow
@pytest.mark.parametrize(("low", "is_said"), [(0.7, True), (-0.1, False)])
def test_a_wide_pooled_interval_does_not_hide_that_the_cohorts_agree(comparison, low, is_said):
    rows = comparison.tables["estimates"].query("analysis == 'exposure'").head(3)
    rows = rows.assign(estimate=2.6, ci_low=[low, 1.1, -4.6], ci_high=[4.0, 4.3, 9.8])
    text = written(replace(comparison, tables=comparison.tables | {"estimates": rows}))
    assert ("own interval was above 0" in " ".join(text.split())) == is_said
