import docx
import pytest

from bioage.cohort.simulate import simulated_cohort
from bioage.documents import quarto
from bioage.documents.project import copy_templates
from bioage.documents.publish import publish
from bioage.pipeline import run_study
from bioage.running.cache import Cache

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def study_results():
    cohort = simulated_cohort(200, study={"clock": "light", "clocks": []})
    return run_study(cohort, ["cohort"], jobs=1)


@pytest.fixture
def cache(tmp_path_factory):
    return Cache(tmp_path_factory.mktemp("cache"))


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def test_only_what_an_edit_changes_is_rendered_again(study_results, cache, tmp_path, monkeypatch):
    rendered = []

    def copy_markdown(document, reports, target, options):
        rendered.append(target)
        return document.encode()

    def documents_rendered():
        rendered.clear()
        publish(study_results, tmp_path / "out", ["docx"], None, cache, tmp_path)
        return set(rendered)

    monkeypatch.setattr(quarto, "_render", copy_markdown)
    copy_templates(tmp_path)
    both = {"report.docx", "manuscript.docx"}
    assert documents_rendered() == both
    assert documents_rendered() == set()
    append(tmp_path / "reports/chapters/cohort/results.md", "\nOne more sentence.\n")
    assert documents_rendered() == {"report.docx"}
    assert "One more sentence." in (tmp_path / "out/report.docx").read_text("utf-8")
    for name in ("_quarto.yml", "reports/references.bib", "reports/style/word.lua"):
        append(tmp_path / name, "\n")
        assert documents_rendered() == both


def test_quartos_own_run_of_the_cells_gives_the_same_document(study_results, cache, tmp_path):
    def paragraphs(name):
        written = publish(study_results, tmp_path / name, ["docx"], None, cache, tmp_path)
        return [[p.text for p in docx.Document(path).paragraphs] for path in written]

    copy_templates(tmp_path)
    direct = paragraphs("direct")
    append(tmp_path / "reports/report.qmd", "\n```{python}\nprint(6 * 7)\n```\n")
    report, manuscript = paragraphs("executed")
    assert len(direct[0]) > 30
    assert [report, manuscript] == [[*direct[0], "42"], direct[1]]
