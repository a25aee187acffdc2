import stat

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner
from words import checked

import bioage
from bioage.api import read_for_scoring
from bioage.clocks.attribution import marker_parts, typical_values
from bioage.clocks.clock import Clock
from bioage.clocks.explanation import explain_person
from bioage.clocks.registry import find_clock, ready_made
from bioage.commands.cli import app
from bioage.documents.figures.theme import journal_theme
from bioage.documents.person.figures import largest_parts
from bioage.documents.person.page import PersonPage
from bioage.documents.person.publish import person_drawings
from bioage.errors import BioageError
from bioage.reading.catalogue import marker_named

FIVE = {
    "Albumin (g/dL)": 4.6,
    "Creatinine (mg/dL)": 0.8,
    "HbA1c (%)": 6.9,
    "CRP (mg/L)": 4.2,
    "RDW (%)": 12.4,
}


def visits(*changes):
    """Person 007's visits, two years apart, and someone else."""
    rows = [
        {"id": "007", "visit": 10 * (number + 1), "age": 54 + 2 * number, "sex": "F"}
        | FIVE
        | change
        for number, change in enumerate(changes)
    ]
    return pd.DataFrame([{"id": "008", "visit": 10, "age": 30, "sex": "M"} | FIVE, *rows[::-1]])


def explained(clock, table, person_id=None):
    clock = find_clock(clock)
    return explain_person(clock, read_for_scoring(table, [clock], clock.takes_sex), person_id)


def page_words(person):
    drawn = {"parts": True, "course": not person.course.empty}
    page = PersonPage(person, drawn)
    parts = ("result", "markers", "visits", "about")
    return " ".join(checked("\n\n".join(page.fill(f"person/{p}.md") for p in parts)).split())


def test_the_page_gives_predicts_numbers_in_the_tables_units():
    table = pd.DataFrame([{"age": 54, "sex": "F"} | FIVE])
    person, scores = explained("panelage", table), bioage.predict("panelage", table).iloc[0]
    text = page_words(person)
    assert f"woman, aged 54, is {scores['biological_age']:.1f} years on PanelAge" in text
    assert f"{54 - scores['biological_age']:.1f} years below their chronological age" in text
    assert f"between {scores['ci_low']:.1f} and {scores['ci_high']:.1f} years" in text
    assert f"Kidney age | {scores['panelage_kidney']:.1f}" in text and "Cardiovascular" not in text
    assert "raised most by HbA1c" in text and "Creatinine | 0.8 | " in text
    assert "not a diagnosis" in text and "Over the visits" not in text
    assert person.markers["part"].sum() == pytest.approx(scores["biological_age"] - 54)


@pytest.mark.parametrize("clock", ready_made(), ids=lambda clock: clock.name)
def test_every_ready_made_clock_is_explained(clock):
    values = typical_values(list(clock.markers), 60, "male")
    values["creatinine"] *= 1.5
    headers = [f"{name} ({marker_named(name).unit})" for name in values.index]
    table = pd.DataFrame([values, values]).set_axis(headers, axis=1)
    person = explained(clock.name, table.assign(id="a", visit=[1, 2], age=[58, 60], sex="male"))
    parts = person.markers.set_index("marker")["part"]
    assert abs(parts["creatinine"]) > 0.1
    if clock.parts is None:
        assert parts.drop("creatinine").to_numpy() == pytest.approx(0, abs=1e-6)
    text = page_words(person)
    assert ("biological age of this man" in text) == clock.in_years
    assert ("95% interval" in text or "all the information" in text) == (clock.details is not None)
    with journal_theme():
        assert all(drawing().axes for drawing in person_drawings(person).values())


def test_a_saved_stack_is_explained_with_its_error(request):
    data = request.config.rootpath / "tests" / "data"
    saved, table = data / "clocks" / "format-1.clock", data / "inputs" / "lab-text.csv"
    text = page_words(explained(saved, table, "0002"))
    assert "is 44.6 years" in text and "missed chronological age by" in text
    assert "trained on simulated people" in text


def test_parts_are_shapley_values():
    clock = Clock("toy", "Toy", ("a", "b", "c"), lambda people: people.eval("a * b + 2 * c"))
    person, typical = pd.DataFrame([{"a": 3.0, "b": 5.0, "c": 2.0}]), pd.Series(1.0, list("abc"))
    # The product rises by 14: each factor's own rise, and half of their joint 2 × 4.
    np.testing.assert_allclose(marker_parts(clock, person, typical), [2 + 4, 4 + 4, 2])


def test_visits_are_compared_on_the_markers_that_they_share():
    table = visits({"CRP (mg/L)": np.nan}, {"CRP (mg/L)": 60}, {"Albumin (g/dL)": 460})
    person = explained("panelage", table, "007")
    without_crp = bioage.predict("panelage", table.drop(columns="CRP (mg/L)"))["biological_age"]
    assert person.course["visit"].tolist() == ["10", "20"]
    assert person.course["score"].tolist() == pytest.approx(without_crp[[3, 2]].tolist())
    text = page_words(person)
    assert "participant 007" in text and "could be scored (visit 20)" in text
    assert "the 4 markers that all of them share" in text and "Visit 30 has no score" in text


def test_visits_with_too_little_in_common_are_not_compared():
    first, second = (dict.fromkeys(names, np.nan) for names in ([*FIVE][:2], [*FIVE][3:]))
    text = page_words(explained("panelage", visits(first, second), "007"))
    assert "share too few markers" in text


@pytest.mark.parametrize(
    ("clock", "table", "person_id", "words"),
    [
        ("panelage", visits({}), None, "2 people. Choose one with --id"),
        ("panelage", visits({}), "7", 'nobody has the id "7"'),
        ("panelage", visits({"age": 9}), "007", "age outside the training range"),
        ("phenoage", visits({}), "007", "lacks glucose"),
    ],
)
def test_it_says_why_there_is_no_page(clock, table, person_id, words, tmp_path):
    with pytest.raises(BioageError, match=words):
        bioage.explain(clock, table, tmp_path / "page", person_id)
    assert not (tmp_path / "page").exists()


def test_the_figure_keeps_the_sum_of_small_parts():
    parts = pd.Series(np.linspace(3, -2, 30), [f"marker {number}" for number in range(30)])
    shown = largest_parts(parts)
    assert shown.index[-1] == "18 other markers" and shown.sum() == pytest.approx(parts.sum())


@pytest.mark.slow
def test_the_command_writes_private_files_in_which_an_id_stays_text(tmp_path):
    person_id, out = "*7* <b>x</b> {{< env HOME >}}", tmp_path / "page"
    visits({}, {}).replace("007", person_id).to_csv(tmp_path / "people.csv", index=False)
    arguments = ["explain", "panelage", tmp_path / "people.csv", "--id", person_id, "--out", out]
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
    modes = [stat.S_IMODE(p.stat().st_mode) for p in (out, out / "person.html", out / "person.pdf")]
    assert modes == [0o700, 0o600, 0o600]
    html = (out / "person.html").read_text(encoding="utf-8")
    assert "*7* &lt;b&gt;x&lt;/b&gt;" in html and "env HOME" in html and "Over the visits" in html
