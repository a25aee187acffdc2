"""The manuscript's words, read without Quarto."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import yaml
from words import checked

from bioage.cohort.simulate import simulate
from bioage.documents.figures.registry import draw
from bioage.documents.manuscript.paper import Manuscript
from bioage.documents.markdown import plain
from bioage.documents.project import BUILT_IN, copy_templates
from bioage.documents.publish import check_manuscript, write_tables
from bioage.documents.report import Report
from bioage.documents.templates import Templates
from bioage.errors import BioageError
from bioage.pipeline import load_cohort, run_study
from bioage.study.settings import Study

pytestmark = pytest.mark.slow

NOTHING = {"exposure": [], "survival": [], "diseases": [], "covariates": [], "groups": []}
NOISE = [f"noise_{number}" for number in range(40)]
LONG = "one two three four five six seven eight"
MARKUP = "*a* <b>x</b> @tbl-z [y](http://y) {{< env HOME >}} {#fig-z}"
POLLUTANT = {"column": "pollutant", "scale": "log2", "unit": "µg/L"}
SMOKING = {"column": "smoking", "reference": "never", "exposed": ["current", "former"]}
DEATH = {"time": "followup_years", "event": "died", "unit": "years"}
TRIAL = {"visits": 2, "rows": 150}
# For each study: its question, the simulator's options, its settings and its chapters.
STUDIES = {
    "higher": (
        "exposure",
        {"smoking_years": 8},
        {"exposure": SMOKING, "survival": DEATH, "covariates": {"mortality": ["smoking"]}},
        None,
    ),
    "own covariates": (
        "exposure",
        {},
        {"exposure": SMOKING, "survival": DEATH, "models": [["noise_0"]]},
        ["exposure", "mortality"],
    ),
    "reversed": ("exposure", {"smoking_years": -8}, {"exposure": SMOKING}, ["exposure"]),
    "null": ("exposure", {"smoking_years": 0}, {"exposure": SMOKING}, ["exposure"]),
    "mediated": (
        "exposure",
        {"pollutant_years": 3},
        {"exposure": POLLUTANT, "survival": DEATH, "mediation": "death", "subgroups": "sex"},
        ["cohort", "exposure", "mortality", "mediation"],
    ),
    "wordy": (
        "exposure",
        {"smoking_years": 8},
        {
            "exposure": [SMOKING | {"label": LONG, "definition": LONG * 20}, *NOISE[:5]],
            "models": [NOISE[5:20], NOISE[20:]],
            "setting": f"{LONG} " * 200,
            "variables": {
                n: {"label": f"{n} {LONG}", "definition": f"{LONG} " * 15} for n in NOISE
            },
        },
        ["cohort", "exposure"],
    ),
    "markup": (
        "exposure",
        {},
        {"exposure": SMOKING | {"label": MARKUP, "definition": MARKUP}}
        | dict.fromkeys(["title", "setting", "ethics", "funding", "authors"], MARKUP),
        ["cohort", "exposure"],
    ),
    "lowered": ("trial", TRIAL | {"trial_years": -5}, {}, ["cohort", "change"]),
    "raised": ("trial", TRIAL | {"trial_years": 5}, {}, ["change"]),
    "unchanged": ("trial", TRIAL | {"trial_years": 0}, {}, ["change"]),
    "endpoint": ("endpoint", {}, {"survival": DEATH}, ["cohort", "mortality"]),
    "clock": ("clock", {"rows": 1500}, {"survival": DEATH, "clock": "mortality"}, ["mortality"]),
    "change": ("change", {"visits": 3, "rows": 150}, {}, ["cohort", "change"]),
    "health": ("health", {}, {"diseases": ["hypertension", "cancer"]}, None),
    "scan": ("scan", {"pollutant_years": 3}, {"scan": ["pollutant", *NOISE[:4]]}, ["scan"]),
    "mixture": ("mixture", {}, {"mixture": NOISE[:3]}, ["exposure"]),
    "description": ("description", {}, {"exposure": SMOKING}, ["cohort"]),
}


@cache
def results_of(name):
    _, options, settings, chapters = STUDIES[name]
    simulation = simulate(**{"rows": 500, "measured_sd": 1.5} | options)
    noise = np.random.default_rng(0).normal(size=(len(simulation.table), len(NOISE)))
    table = simulation.table.join(pd.DataFrame(noise, simulation.table.index, NOISE))
    study = Study.model_validate(simulation.settings | NOTHING | {"clocks": []} | settings)
    return run_study(load_cohort(study, table), chapters, "quick", jobs=1)


@cache
def manuscript_of(name):
    return Manuscript(Report(results_of(name)))


def whole(manuscript):
    parts = ("title-page", "paper", "displays")
    return "\n\n".join(manuscript.section(f"manuscript/{part}.md") for part in parts)


def with_settings(results, **settings):
    return replace(results, study=results.study.model_copy(update=settings))


@pytest.mark.parametrize("name", STUDIES)
def test_every_kind_of_study_gives_a_paper_within_the_limits(name):
    manuscript = manuscript_of(name)
    assert manuscript.question.name == STUDIES[name][0]
    read = plain if name == "markup" else checked  # Its label looks like a template tag.
    assert 50 < len(read(manuscript.abstract).split()) <= 300
    assert 400 < len(read(manuscript.text).split()) <= 3500
    markdown = whole(manuscript)
    anchors = re.findall(r"\{#((?:tbl|fig)-[\w-]+)", markdown)
    assert sum(anchor.startswith("tbl") for anchor in anchors) <= 3
    assert sum(anchor.startswith("fig") for anchor in anchors) <= 4
    assert set(re.findall(r"@((?:tbl|fig|sec)-[\w-]*\w)", markdown)) == set(anchors)


@pytest.mark.parametrize("name", STUDIES)
def test_the_abstracts_estimates_are_in_the_csv_files(name, tmp_path):
    write_tables(results_of(name).tables, tmp_path)
    rows = [
        row[~np.isnan(row)]
        for path in (tmp_path / "tables").iterdir()
        for row in pd.read_csv(path).apply(pd.to_numeric, errors="coerce").to_numpy(float)
    ]
    abstract = plain(manuscript_of(name).abstract).replace("−", "-")
    number = r"(-?\d+(?:\.\d+)?)"
    estimates = re.findall(rf"{number}(%?)[a-z ]* \(95% [^\d-]*{number} to {number}\)", abstract)
    assert len(estimates) == abstract.count("(95% ")
    assert estimates or name == "description"
    for value, percent, *interval in estimates:
        digits, scale = len(value.partition(".")[2]), 100 if percent else 1
        wanted = {float(each) for each in (value, *interval)}
        assert any(wanted <= set((scale * row).round(digits)) for row in rows), value


@pytest.mark.parametrize(
    ("name", "reading"),
    [
        ("higher", "was higher with “current” than with “never” smoking"),
        ("reversed", "was lower with “current” than with “never” smoking"),
        ("null", "did not clearly differ between “current” and “never” smoking"),
        ("lowered", "lowered age acceleration"),
        ("raised", "raised age acceleration"),
        ("unchanged", "did not clearly change age acceleration"),
    ],
)
def test_a_result_reads_as_its_direction_everywhere(name, reading):
    manuscript = manuscript_of(name)
    results, discussion = plain(manuscript.text).split("# Results")[1].split("# Discussion")
    opening, conclusion = discussion.split(". ")[0], discussion.split("## Conclusions")[1]
    for place in (plain(manuscript.abstract), results, opening, conclusion):
        assert reading in place
    assert ("The data were compatible with" in discussion) == ("not clearly" in reading)


def test_definitions_that_do_not_fit_are_left_to_the_supplement():
    text = plain(manuscript_of("wordy").text)
    assert f"*Noise_5 {LONG}:* {LONG}" in text
    assert "The other variables are defined in [Supplementary Section" in text
    assert "a definition of smoking and death" in plain(manuscript_of("higher").text)


def test_the_abstract_gives_each_models_own_covariates():
    abstract = " ".join(plain(manuscript_of("higher").abstract).split())
    assert "Linear and Cox models were adjusted for age and sex." in abstract
    assert "measured_age, with adjustment for the exposure, it was" in abstract
    apart = " ".join(plain(manuscript_of("own covariates").abstract).split())
    assert "Cox models were adjusted for age, sex and noise 0." in apart
    assert "without adjustment for the exposure" in apart


def test_the_health_abstract_spells_out_body_shape_and_its_adjustment():
    abstract = " ".join(plain(manuscript_of("health").abstract).split())
    assert "A Body Shape Index at equal body mass index" in abstract
    assert not re.search("ABSI|WHtR|SD", abstract)


@pytest.mark.parametrize("name", ["higher", "lowered", "endpoint", "change", "health", "scan"])
def test_the_reports_opening_figure_shows_the_abstracts_first_estimate(name):
    first = re.search(
        r"(-?[\d.]+)[a-z ]* \(95%", plain(manuscript_of(name).abstract).replace("−", "-")
    )
    point = draw(results_of(name), "main_findings").axes[0].lines[0].get_xdata()[0]
    assert point == pytest.approx(float(first[1]), abs=0.005)
    assert manuscript_of(name).supplement["fig-main-findings"] == "1"


def test_the_summary_leaves_the_covariates_to_the_chapters():
    report = manuscript_of("own covariates").report
    assert "noise 0" not in plain(report.section("report/summary.md"))
    assert "noise 0" in plain(report.section("report/results.md"))


def test_users_text_stays_text():
    markdown = whole(manuscript_of("markup"))
    assert plain(markdown).count("<b>x</b> @tbl-z") > 10
    for markup in ("*a*", "<b>", "@tbl-z", "](http", "< env", "#fig-z"):
        assert markup not in markdown


def test_the_checklists_point_to_headings_that_every_manuscript_has():
    wanted = {
        heading
        for path in (BUILT_IN / "reports/checklists").iterdir()
        for item in yaml.safe_load(path.read_text("utf-8"))["items"]
        for heading in item.get("manuscript", [])
    }
    assert len(wanted) > 10
    for name in STUDIES:
        assert wanted <= set(re.findall(r"(?m)^#+ (.*)", whole(manuscript_of(name))))


def test_every_result_table_and_figure_links_to_its_data():
    for name in STUDIES:
        displays = manuscript_of(name).report.displays | manuscript_of(name).displays
        unlinked = {anchor for anchor, block in displays.items() if "](tables/" not in block}
        assert unlinked <= {"tbl-strobe", "tbl-tripod", "tbl-consort", "fig-analysis-diagram"}


def test_a_study_can_name_its_question():
    named = Manuscript(Report(with_settings(results_of("higher"), question="endpoint")))
    assert "hazard of death" in plain(named.abstract).split("Conclusions")[1]
    impossible = Manuscript(Report(with_settings(results_of("higher"), question="trial")))
    assert "“trial”, which the analyses that ran cannot answer" in plain(whole(impossible))


def test_supplement_numbers_follow_an_authors_own_table(tmp_path):
    copy_templates(tmp_path)
    summary = tmp_path / "reports/report/summary.md"
    summary.write_text(summary.read_text("utf-8") + "\n\n: Mine {#tbl-mine}\n", "utf-8")
    edited = Manuscript(Report(results_of("null"), templates=Templates(tmp_path / "reports")))
    before = manuscript_of("null").supplement["tbl-exposure-sensitivity"]
    assert f"[Supplementary Table {int(before) + 1}](report.html#tbl-exposure-sens" in edited.text


def test_citing_what_the_supplement_lacks_is_an_error(tmp_path):
    copy_templates(tmp_path)
    (tmp_path / "reports/manuscript/text.md").write_text("See @tbl-follow-up.")
    manuscript = Manuscript(Report(results_of("null"), templates=Templates(tmp_path / "reports")))
    with pytest.raises(BioageError, match="cites @tbl-follow-up, which neither"):
        whole(manuscript)


def test_unusable_settings_and_templates_are_refused_before_training(tmp_path):
    (tmp_path / "text").write_text("Not a style.")
    for settings, message in [
        ({"question": "cadmium"}, "Choose from trial, exposure"),
        ({"citation_style": tmp_path / "absent.csl"}, "there is no file"),
        ({"citation_style": tmp_path / "text"}, "not a whole CSL style"),
        ({"word_template": tmp_path / "text"}, "not a Word document"),
    ]:
        with pytest.raises(BioageError, match=message):
            check_manuscript(Study(data="a.csv", **settings))
    copy_templates(tmp_path)
    (tmp_path / "reports/manuscript.qmd").unlink()
    with pytest.raises(BioageError, match="has no reports/manuscript.qmd"):
        check_manuscript(Study(data="a.csv"), tmp_path)
