import shutil

import docx
import pypdf
import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import sync_playwright

from bioage.documents import quarto
from bioage.documents.figures.theme import font_families
from bioage.documents.fonts import chinese_font
from bioage.documents.project import copy_templates
from bioage.documents.publish import publish
from bioage.errors import BioageError

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def report(results, templates, tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    publish(results, out, templates=templates)
    return out


@pytest.fixture(scope="module")
def page(report):
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
        page.faults = []
        page.on("pageerror", lambda error: page.faults.append(error))
        page.on("console", lambda line: line.type == "error" and page.faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith("http") and page.faults.append(sent))
        page.goto((report / "report.html").as_uri())
        yield page


@pytest.fixture(params=["html", "pdf", "docx"])
def text(request, report):
    """Without spaces, which line breaks disturb."""
    if request.param == "html":
        words = request.getfixturevalue("page").inner_text("main")
    elif request.param == "pdf":
        words = "".join(p.extract_text() for p in pypdf.PdfReader(report / "report.pdf").pages)
    else:
        words = "".join(docx.Document(report / "report.docx").element.xpath("//w:t/text()"))
    return squeezed(words)


def squeezed(words):
    return "".join(words.split())


def test_users_text_stays_text(text, awkward):
    for place in ("Said", "Figure", "Table", "Note"):
        assert squeezed(place + awkward) in text
    assert text.startswith(squeezed(awkward))
    assert squeezed(awkward + "Second") in text[:200]


def test_numbers_are_formatted_and_small_groups_withheld(text):
    assert squeezed("1.23 (0.50 to 2.00) <0.001 1,200") in text
    assert "by−1.3." in text
    assert "<5" in text
    assert "7.77" not in text
    assert squeezed("HbA1c 100 –") in text


def test_prose_follows_what_ran(text):
    for kept in ("Kept prose", "It needs a `dose`", "needs a second cohort", "simulated"):
        assert squeezed(kept) in text
    for gone in ("Dose prose", "Vanishing", "?@", "@sec"):
        assert squeezed(gone) not in text
    assert squeezed("with Figure 1, Table 1 and Table 2, as before (Yang et al. 2022)") in text
    assert "BMCBioinformatics" in text
    assert text.count("HbA1c") == 70


def test_chinese_is_set_in_a_regular_weight(report):
    if chinese_font() is None:
        pytest.skip("needs the font in environment.yml")
    with TTFont(chinese_font(), lazy=True) as font:
        assert font["OS/2"].usWeightClass == 400
        assert "fvar" not in font
    assert font_families() == ["DejaVu Sans", "Noto Sans CJK SC"]
    assert b"NotoSansCJKsc" in (report / "report.pdf").read_bytes()


def test_html_works_offline_on_a_phone(page, awkward):
    assert page.faults == []
    assert page.locator("nav[role=doc-toc]:visible").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert squeezed(page.get_attribute("main img", "alt")) == squeezed("Alt" + awkward)
    assert page.evaluate("document.querySelector('main img').naturalWidth") > 0


def test_word_tables_are_tables(report):
    effects, long = docx.Document(report / "report.docx").tables
    assert effects.cell(1, 4).text == "1,200"
    assert len(long.rows) == 73


def test_columns_are_as_wide_as_their_contents(page):
    widths = page.eval_on_selector_all(
        "#tbl-toy-effects col", "columns => columns.map(c => parseFloat(c.style.width))"
    )
    level, _, estimate, _, n = widths
    assert level > estimate > 2 * n


def test_a_broken_template_gives_its_cause_and_writes_nothing(results, tmp_path):
    copy_templates(tmp_path)
    (tmp_path / "reports/report/summary.md").write_text("{{ typo }}")
    with pytest.raises(BioageError, match=r"UndefinedError: 'typo'.*report/summary.md, line 1"):
        publish(results, tmp_path / "out", ["html"], templates=tmp_path)
    assert not (tmp_path / "out").exists()


def test_templates_are_never_overwritten(templates):
    with pytest.raises(BioageError, match="exists already"):
        copy_templates(templates)


def test_missing_quarto_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setattr(quarto, "_PREFIX", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BioageError, match="quarto.org"):
        quarto.require_quarto()
