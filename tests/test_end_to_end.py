"""The commands as a user runs them, and the documents as a reader meets them."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import docx
import pandas as pd
import pypdf
import pytest
import yaml
from playwright.sync_api import sync_playwright

from bioage.chapters import CHAPTERS
from bioage.cohort.demo import write_demo
from bioage.cohort.simulate import simulate

pytestmark = pytest.mark.slow
ID_PREFIX = "PERSON"
AWKWARD = "=1+1 *a* <b>x</b> $y$ @z {{< env HOME >}} 吸烟"
FORMATS = ["html", "pdf", "docx"]


def run_report(folder, *arguments):
    command = [Path(sys.executable).with_name("bioage"), "report", *arguments]
    options = ["--out", "out", "--effort", "quick", "--cache", "cache", "--jobs", "1"]
    return subprocess.run([*command, *options], cwd=folder, capture_output=True, text=True)


def with_telltale_ids(table):
    return table.assign(id=ID_PREFIX + table["id"].astype(str))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secret-folder")
    study = write_demo(folder)
    for path in folder.glob("demo/*.csv"):
        with_telltale_ids(pd.read_csv(path)).to_csv(path, index=False)
    finished = run_report(folder, study)
    assert finished.returncode == 0, finished.stderr
    assert not re.search("Warning|findfont", finished.stderr)
    return folder / "out"


@pytest.fixture(scope="module")
def several(tmp_path_factory):
    """Two cohorts with an awkwardly named disease, and a third whose table is missing."""
    folder = tmp_path_factory.mktemp("secret-folder")
    for seed, name in enumerate(["north", "south"], start=1):
        simulation = simulate(rows=700, seed=seed)
        table = with_telltale_ids(simulation.table).rename(columns={"cancer": AWKWARD})
        table.to_csv(folder / f"{name}.csv", index=False)
        settings = simulation.settings | {"data": f"{name}.csv", "diseases": [AWKWARD]}
        settings["markers"] = ["albumin", "creatinine", "hba1c", "mcv", "rdw", "sbp"]
        settings["ignore"] = ["alp"]
        (folder / f"{name}.yml").write_text(yaml.safe_dump(settings))
    (folder / "broken.yml").write_text("data: lost/nowhere.csv\n")
    studies = ["north.yml", "broken.yml", "south.yml"]
    return folder / "out", run_report(folder, *studies, "--chapters", "exposure,health,mortality")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(params=["report", "manuscript", "compare"])
def document(request):
    """A document's path, without its suffix."""
    if request.param == "compare":
        return request.getfixturevalue("several")[0] / "compare"
    return request.getfixturevalue("demo") / request.param


def text_of(path):
    if path.suffix == ".pdf":
        words = " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
    else:
        paragraphs = docx.Document(path).element.xpath("//w:p")
        words = " ".join("".join(p.xpath(".//w:t/text()")) for p in paragraphs)
    return " ".join(words.replace("\N{MINUS SIGN}", "-").split())


def one_row(out, table, query):
    rows = pd.read_csv(out / "tables" / f"{table}.csv", na_values=["<5", "withheld"]).query(query)
    assert len(rows) == 1
    return rows.iloc[0]


def states(text, estimate, low, high):
    """Whether the text has this estimate with its interval, to one, two or three decimals."""
    return any(
        re.search(rf"(?<![\d.]){estimate:z.{d}f}\b.{{0,60}}?{low:z.{d}f} to {high:z.{d}f}\b", text)
        for d in (1, 2, 3)
    )


HEADLINE_GAP = (
    "clock == 'reference' and level == 'current' and measure == 'gap_years' and "
    "model == 'adjusted' and sex == 'all' and age_band == 'all' and risk_group == 'all'"
)


@pytest.mark.parametrize("width", [1280, 360])
def test_html_is_whole_offline_and_fits_the_screen(browser, document, width):
    page, faults = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    address = document.with_suffix(".html").as_uri()
    inside = (address, "data:", "blob:")
    page.on("request", lambda sent: sent.url.startswith(inside) or faults.append(sent.url))
    page.goto(address)

    assert faults == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not re.search(r"\[not in this report\]|\?@|\bnan\b", page.inner_text("main"), re.I)
    links = page.eval_on_selector_all("main a[href*='#']", "links => links.map(a => a.href)")
    # The manuscript also points into its supplement, the report.
    anchors = {
        f"{html.as_uri()}#{anchor}"
        for html in document.parent.glob("*.html")
        for anchor in re.findall(r' id="([^"]+)"', html.read_text(encoding="utf-8"))
    }
    assert links and set(links) <= anchors
    images = page.eval_on_selector_all("main img", "all => all.map(i => [i.alt, i.naturalWidth])")
    assert images and all(alt and pixels for alt, pixels in images)


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
def test_documents_have_no_raw_values_or_broken_references(document, suffix):
    text = text_of(document.with_suffix(suffix))
    unfinished = r"(?i:\bnan\b)|\binf\b|<NA>|\[not in this report\]|\?@|&#\d|\b[a-z]+\d{4}\?"
    unfinished += r"|[@#](?:sec|tbl|fig)-|\*\*"
    assert re.findall(unfinished, text) == []
    assert re.findall(r"(?<![\d./])\d+\.\d{7,}", text) == []


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
def test_the_summary_has_the_tables_headline_numbers(demo, suffix):
    text = text_of(demo / f"report{suffix}")
    summary = text[: text.index("Cautions.")]
    accuracy = one_row(demo, "accuracy", "clock == 'stack' and split == 'test'")
    gap = one_row(demo, "exposure_models", "role == 'primary'")
    query = "clock == 'stack' and sample == 'common' and model == 'adjusted' and per == 'sd'"
    hazard = one_row(demo, "hazard_ratios", query)

    assert states(summary, accuracy.mae, accuracy.mae_low, accuracy.mae_high)
    assert states(summary, gap.estimate, gap.ci_low, gap.ci_high)
    assert states(summary, hazard.estimate, hazard.ci_low, hazard.ci_high)
    assert not states(summary, gap.estimate + 0.2, gap.ci_low, gap.ci_high)


def test_every_chapter_ran(demo):
    ran = json.loads((demo / "run.json").read_text())["chapters"]
    assert ran == [name for name in CHAPTERS if name not in ("scan", "mediation", "change")]
    tables = {path.stem for path in (demo / "tables").iterdir()}
    of_each = "table_one imputation_accuracy accuracy exposure_effect associations mortality"
    assert {*of_each.split(), "external_accuracy"} <= tables
    assert set(pd.ExcelFile(demo / "tables.xlsx", engine="openpyxl").sheet_names) == tables


def test_every_csv_file_has_the_rows_and_columns_of_its_sheet(demo):
    for name, sheet in pd.read_excel(demo / "tables.xlsx", None, engine="openpyxl").items():
        table = pd.read_csv(demo / "tables" / f"{name}.csv")
        assert (list(table), len(table)) == (list(sheet), len(sheet)), name


def test_comparators_are_described_only_where_the_markers_allow_them(demo, several):
    described = "PhenoAge.{0,40} was developed to predict death"
    assert re.search(described, text_of(demo / "report.docx"))
    assert not re.search(described, text_of(several[0] / "north/report.docx"))


def test_the_summary_ends_within_two_pages(demo):
    opening = " ".join(
        page.extract_text() for page in pypdf.PdfReader(demo / "report.pdf").pages[:2]
    )
    assert "no diagnosis" in " ".join(opening.split())


def test_a_columns_name_stays_text(several):
    out, _ = several
    for document in ("compare", "north/report"):
        for suffix in ("pdf", "docx"):
            assert AWKWARD.replace(" ", "") in text_of(out / f"{document}.{suffix}").replace(
                " ", ""
            )
        assert "<b>x</b>" not in (out / f"{document}.html").read_text()
    assert f"'{AWKWARD}" in (out / "north/tables/associations.csv").read_text()
    sheet = pd.read_excel(out / "north/tables.xlsx", "associations", engine="openpyxl")
    assert AWKWARD in set(sheet["outcome"])


def test_public_files_hold_no_id_and_no_path(document):
    out = document.parent
    secrets = [ID_PREFIX, "secret-folder", sys.prefix, str(Path(__file__).parents[1])]
    secrets.append(f"{tempfile.gettempdir()}/bioage-")
    files = [path for path in out.rglob("*") if path.is_file()]
    private = [path for path in files if path.parent.name == "private"]
    assert private and all(ID_PREFIX in path.read_text() for path in private)
    for path in set(files) - set(private):
        content = path.read_bytes()
        if path.suffix in (".docx", ".xlsx"):
            with zipfile.ZipFile(path) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        elif path.suffix == ".pdf":
            content += text_of(path).encode()
        assert [secret for secret in secrets if secret.encode() in content] == [], path.name


def test_a_failing_cohort_is_named_and_stops_no_other(several):
    out, finished = several
    assert finished.returncode == 1
    assert re.search(r"Error: broken: .*nowhere\.csv", finished.stderr)
    assert "Traceback" not in finished.stderr
    assert finished.stdout.index("Left out broken") < finished.stdout.index("Cohort north")
    assert not (out / "broken").exists()
    for suffix in FORMATS:
        assert (out / f"north/report.{suffix}").is_file()
        assert (out / f"south/report.{suffix}").is_file()
    assert re.search(r"broken: .{0,20}nowhere\.csv", text_of(out / "compare.docx"))


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
def test_the_comparison_has_each_reports_own_numbers(several, suffix):
    out, _ = several
    text = text_of(out / f"compare{suffix}")
    gaps = [one_row(out / name, "exposure_effect", HEADLINE_GAP) for name in ("north", "south")]
    pooled = one_row(out, "estimates", "cohort == 'all' and contrast == 'current against never'")
    for row in [*gaps, pooled]:
        assert states(text, row.estimate, row.ci_low, row.ci_high)
    assert min(g.estimate for g in gaps) <= pooled.estimate <= max(g.estimate for g in gaps)
    assert set(pd.read_csv(out / "tables/estimates.csv")["analysis"]) == {
        "exposure",
        "health",
        "mortality",
    }
    assert pd.read_csv(out / "tables/transport.csv")["n"].between(600, 700).all()


def test_a_report_without_the_clocks_chapter_still_describes_its_clock(several):
    text = text_of(several[0] / "north/report.docx")
    headline = json.loads((several[0] / "north/run.json").read_text())["headline"]["accuracy"]
    own = one_row(several[0], "accuracy", "cohort == 'north' and split == 'test'")
    assert headline["mae"] == pytest.approx(own.mae)
    assert states(text[: text.index("Cautions.")], own.mae, own.mae_low, own.mae_high)
    assert "into 3 folds" in text
    assert "For the authors to supply: who approved" in text
    assert "[not in this report]" not in text
