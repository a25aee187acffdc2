"""Both documents as Quarto makes them, from an author's own templates and styles."""

import re
import subprocess
from html import unescape

import docx
import pypdf
import pytest
from PIL import Image

import bioage
from bioage.cohort.simulate import simulate, write_simulation
from bioage.documents import quarto
from bioage.documents.project import BUILT_IN, copy_templates

pytestmark = pytest.mark.slow

EDITS = {
    "clocks/any.md": ("was supplied with the data", "came from our own laboratory"),
    "chapters/mortality/passages.md": ("Age and sex alone gave", "By themselves, age and sex gave"),
}
TITLE = "*a* <b>x</b> @z {{< env HOME >}}"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    copy_templates(folder)
    for name, (old, new) in EDITS.items():
        path = folder / "reports" / name
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")

    template = docx.Document()
    template.styles["Heading 1"].font.name = "Journal Sans"
    template.save(folder / "journal.docx")
    style = (BUILT_IN / "reports/style/numbered.csl").read_text("utf-8")
    (folder / "journal.csl").write_text(style.replace('prefix="["', 'prefix="[ref. "'), "utf-8")

    simulation = simulate(500, measured_sd=1.5)
    simulation.settings.update(title=TITLE, exposure=[], clocks=[], groups=[])
    simulation.settings.update(citation_style="journal.csl", word_template="journal.docx")
    write_simulation(simulation, folder)
    return folder


@pytest.fixture(scope="module")
def out(project):
    results = bioage.run_study(project / "study.yml", ["cohort", "mortality"], jobs=1)
    written = bioage.write_report(results, project / "out", ["html", "docx"], project)
    names = ["report.html", "report.docx", "manuscript.html", "manuscript.docx"]
    assert [path.name for path in written] == names
    return project / "out"


def word_text(path):
    return "".join(docx.Document(path).element.xpath("//w:t/text()"))


@pytest.mark.parametrize("document", ["report", "manuscript"])
def test_edited_sentences_and_users_text_reach_word(out, document):
    text = word_text(out / f"{document}.docx")
    assert all(new in text for _, new in EDITS.values())
    assert text.replace(" ", "").startswith(TITLE.replace(" ", ""))
    assert ".csv." not in text and "?@" not in text
    assert ("Strengths and limitationsThe" in text) == (document == "manuscript")


def test_each_reference_to_the_supplement_has_the_number_that_quarto_gave(out):
    report = unescape((out / "report.html").read_text("utf-8"))
    link = r'href="report.html#([\w-]+)"[^>]*>Supplementary\s(\w+)\s([\d.]+)<'
    references = re.findall(link, (out / "manuscript.html").read_text("utf-8"))
    assert len(references) == word_text(out / "manuscript.docx").count("Supplementary ") > 3
    for anchor, kind, number in references:
        label = r'data-number="([\d.]+)"' if kind == "Section" else rf"{kind}\s(\d+):"
        assert re.search(rf'(?s)id="{anchor}".*?{label}', report)[1] == number


@pytest.mark.parametrize("document", ["report", "manuscript"])
def test_links_to_data_lead_to_files(out, document):
    links = re.findall(r'href="(tables/[^"]+)"', (out / f"{document}.html").read_text("utf-8"))
    assert len(links) > 5 and all((out / link).is_file() for link in links)


def test_word_follows_the_journals_styles_and_numbers_its_lines(out):
    paper = docx.Document(out / "manuscript.docx")
    assert paper.element.xpath("//w:sectPr/w:lnNumType")
    headings = [each for each in paper.paragraphs if each.style.name == "Heading 1"]
    assert [each.text for each in headings[:2]] == ["Abstract", "Introduction"]
    assert headings[0].style.font.name == "Journal Sans"
    assert "[ref. 1,2]" in word_text(out / "manuscript.docx")


def test_words_captions_have_one_style_each_and_tables_have_their_own(out):
    paper = docx.Document(out / "manuscript.docx")
    styles = paper.element.xpath("//w:pStyle/@w:val")
    assert styles.count("TableCaption") == len(paper.tables) > 0
    assert styles.count("ImageCaption") == len(paper.inline_shapes)
    assert paper.element.xpath("//w:p[count(w:pPr) > 1]") == []


def test_figures_come_at_both_widths(out):
    figures = len(docx.Document(out / "manuscript.docx").inline_shapes)
    assert figures > 1
    for number in range(1, figures + 1):
        for columns, inches in {"one": 3.5, "two": 7}.items():
            path = out / f"manuscript-figures/figure-{number}-{columns}-column.tiff"
            with Image.open(path) as image:
                assert image.width == pytest.approx(300 * inches, rel=0.02)
            page = pypdf.PdfReader(path.with_suffix(".pdf")).pages[0]
            assert page.mediabox.width == pytest.approx(72 * inches, rel=0.02)


def test_a_bare_quarto_render_makes_both_documents(project):
    options = ["--to", "html", "-P", "study:study.yml", "-P", "chapters:cohort"]
    command = [quarto.require_quarto(), "render", *options]
    subprocess.run(command, cwd=project, env=quarto.environment(), check=True)
    made = project / "_output/reports"
    assert "Reporting checklists" in (made / "report.html").read_text("utf-8")
    assert "Supplementary" in (made / "manuscript.html").read_text("utf-8")
    assert (made / "tables/table_one.csv").is_file()
