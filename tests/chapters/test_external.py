from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pytest
import yaml

from bioage.api import predict
from bioage.chapter import ChapterResult
from bioage.chapters.external import analysis as external
from bioage.chapters.external import text
from bioage.chapters.external import text_replication as replication
from bioage.chapters.transport import seen_before
from bioage.cohort.simulate import simulate, simulated_cohort
from bioage.documents.document import Document
from bioage.documents.figures.registry import draw
from bioage.pipeline import clocks_of
from bioage.results import Results
from bioage.tables.disclosure import protect

SETTINGS = {
    "markers": ["sbp", "albumin", "creatinine", "alp", "bun", "mcv", "rdw", "hba1c", "crp", "ldl"],
    "diseases": ["hypertension"],
}
SECOND = simulate(600, seed=2, lab_shift=0.7)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("external")


@pytest.fixture(scope="module")
def clocks(folder):
    home = simulated_cohort(900, study=SETTINGS | {"external": folder / "second.yml"})
    return clocks_of(home, "quick", folder / "cache", jobs=1)


def validate(clocks, table, **settings):
    settings = {"exposure": None, "survival": None} | settings
    study = clocks.cohort.study.external
    table.to_csv(study.with_name("cohort.csv"), index=False)
    study.write_text(yaml.safe_dump(SECOND.settings | SETTINGS | settings))
    return external.run(clocks)


@pytest.fixture(scope="module")
def chapter(clocks):
    repeated = {name: SECOND.settings[name] for name in ("exposure", "survival")}
    return validate(clocks, SECOND.table, **repeated)


def document(clocks, chapter):
    tables = {name: protect(table, 5) for name, table in chapter.tables.items()}
    chapters = {"external": replace(chapter, tables=tables)}
    return Document(Results(clocks.cohort.study, chapters, pd.DataFrame(), {}), [])


def abroad(chapter):
    return chapter.tables["external_accuracy"].set_index("cohort").loc["external"]


def test_accuracy_is_that_of_the_frozen_clock_s_own_scores(clocks, chapter):
    scores = predict(clocks.frozen(), SECOND.table).dropna(subset="biological_age")
    found = abroad(chapter)
    assert found["n"] == len(scores) == chapter.tables["external_flow"]["remaining"].iloc[-1]
    assert found["mae"] == pytest.approx((scores["biological_age"] - scores["age"]).abs().mean())
    assert found["offset"] == pytest.approx(scores["acceleration"].mean())


def test_a_laboratory_s_shift_is_found_and_not_calibrated_away(chapter):
    shifts = chapter.tables["external_shifts"].set_index("marker")["estimate"]
    assert set(shifts.index[shifts.abs() > 0.3]) == {"creatinine", "rdw", "alp", "hba1c"}
    assert abroad(chapter)["offset_low"] > 2


def test_nothing_is_trained_on_the_second_cohort(clocks, chapter, folder):
    """Other ages and outcomes there add no fit to the cache, and move no prediction."""
    fits = set((folder / "cache").rglob("*"))
    shuffled = SECOND.table.assign(age=SECOND.table["age"].to_numpy()[::-1])
    again = validate(clocks, shuffled)
    assert fits and set((folder / "cache").rglob("*")) == fits
    before, after = (
        each.tables["external_calibration"].query("cohort == 'external'")["predicted"].to_numpy()
        for each in (chapter, again)
    )
    assert after == pytest.approx(before)
    assert abs(abroad(again)["slope"]) < 0.2


def test_a_circular_outcome_is_repeated_with_a_frozen_clock_that_lacks_its_ingredients(
    clocks, chapter
):
    def odds(found):
        table = found.tables["external_associations"].query("outcome == 'hypertension'")
        return table.query("cohort == 'external' and per == 'sd'").set_index("clock")

    sbp = SECOND.table["sbp"].sample(frac=1, random_state=0).to_numpy()
    before, after = odds(chapter), odds(validate(clocks, SECOND.table.assign(sbp=sbp)))
    sound = "stack_without_hypertension"
    assert before.loc[["stack", sound], "circular"].tolist() == [True, False]
    assert after.loc[sound, "estimate"] == pytest.approx(before.loc[sound, "estimate"], rel=0.02)
    assert after.loc["stack", "estimate"] < 0.95 * before.loc["stack", "estimate"]


def test_shared_people_and_an_absent_marker_are_counted_and_cautioned(clocks):
    copies = simulate(900).table.head(100).assign(id=np.arange(5_000, 5_100))
    table = pd.concat([SECOND.table, copies]).drop(columns="ldl")
    units = {name: unit for name, unit in SECOND.settings["units"].items() if name != "ldl"}
    found = validate(clocks, table, markers=SETTINGS["markers"][:-1], units=units)
    flow = found.tables["external_flow"].set_index("reason")["excluded"]
    assert 90 <= flow["Also in the development cohort"] <= 100
    assert found.facts["absent_markers"] == ["ldl"] and len(found.cautions) == 2


def test_strangers_with_the_same_ids_are_not_shared_people(clocks):
    assert not seen_before(clocks.cohort, simulated_cohort(600, seed=2, study=SETTINGS)).any()


def test_too_few_people_give_one_line(clocks):
    found = validate(clocks, SECOND.table.head(25))
    assert not found.tables and "30 new people" in found.needs["external"]


@pytest.mark.parametrize(
    ("interval", "wording"),
    [
        ((1.01, 1.05), "1 held in the second."),
        ((0.98, 1.05), "none held in the second and 1 could not be told from none"),
        ((0.95, 0.99), "none held in the second and 1 reversed."),
    ],
)
def test_the_tally_follows_a_positive_null_or_reversed_result(clocks, interval, wording):
    rows = pd.DataFrame([(1.02, 1.06), interval], columns=["ci_low", "ci_high"])
    rows = rows.assign(estimate=rows.mean(axis=1), cohort=["home", "external"])
    hazards = rows.assign(clock="stack", model="age_sex", per="year", q=0.01)
    doc = document(clocks, ChapterResult({"external_hazards": hazards}))
    assert wording in unescape(replication.tally(doc))
    doc = document(clocks, ChapterResult({"external_hazards": hazards.assign(q=0.08)}))
    assert replication.tally(doc).startswith("No association")


def test_the_chapter_is_written_and_drawn(clocks, chapter, capsys):
    doc = document(clocks, chapter)
    parts = [text.people, text.calibration, text.shifts, text.summary, text.methods]
    doc.say(*(part(doc) for part in parts))
    for table in (text.notes, text.accuracy_table, replication.tables):
        table(doc)
    said = unescape(capsys.readouterr().out)
    assert "miscalibrated there: mean acceleration" in said
    assert "looked older than" in said and "Stack without ingredients" in said
    assert "nan" not in said.split() and "stack_" not in said
    assert len(draw(doc.results, "external_agreement").axes) == 2
