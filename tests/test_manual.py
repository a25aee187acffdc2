"""The manual: its links lead somewhere, and its worked examples run as they are printed."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner
from words import whole_report

import bioage
from bioage.commands.cli import app
from bioage.study.file import KEYS

PROJECT = Path(__file__).parents[1]
PAGES = [*PROJECT.glob("*.md"), *PROJECT.glob("docs/**/*.md"), PROJECT / "reports/README.md"]
EXAMPLES = re.findall(
    r"```sh\nbioage (simulate .*?)\n```\n\n```yaml\n(.*?)```\n\n[^`]*`(\w+)\.csv`",
    (PROJECT / "docs/questions.md").read_text("utf-8"),
    re.DOTALL,
)


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")
        ):
            path = page.parent / target if target else page
            if not path.exists() or (anchor and anchor not in anchors_of(path)):
                broken.append(f"{page.name}: {target}#{anchor}")
    assert broken == []


def test_every_setting_is_described():
    manual = (PROJECT / "docs/study-file.md").read_text("utf-8")
    assert [key for key in sorted(KEYS) if not re.search(rf"[`{{]{key}[`:]", manual)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "study", "table"), EXAMPLES, ids=[each[2] for each in EXAMPLES]
)
def test_a_worked_example_gives_its_table(command, study, table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = shlex.split(command)
    assert CliRunner().invoke(app, arguments).exit_code == 0
    path = tmp_path / arguments[-1] / "mine.yml"
    path.write_text(study, encoding="utf-8")
    results = bioage.run_study(path, cache=tmp_path / "cache", jobs=1)
    assert results.tables[table]["estimate"].notna().any()
    assert "Summary" in whole_report(results)
