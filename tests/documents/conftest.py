"""A toy chapter, with awkward names, for the tests of rendering and of the output folder."""

import os

import numpy as np
import pandas as pd
import pytest

from bioage.chapter import Chapter, ChapterResult
from bioage.chapters import outline
from bioage.documents.project import copy_templates
from bioage.results import ReportedClock, Results
from bioage.study.settings import Study
from bioage.tables.shape import ESTIMATE_COLUMNS, ResultTable
from bioage.tables.withholding import Withholding

AWKWARD = "=1+1 *a* <b>x</b> $y$ @z | {{< env HOME >}} #let `q` \\ 吸烟"
TABLES = [
    ResultTable("toy_effects", keys=["level", "model"], counts=["n"], statistics=ESTIMATE_COLUMNS),
    ResultTable("toy_long", keys=["clock", "marker"], counts=["n"], statistics=["mae"]),
    ResultTable("toy_bins", keys=["x_bin", "y_bin"], counts=["n"]),
]

FINDINGS = """
from bioage.documents.findings import ChapterFindings
from bioage.documents.printed_tables import Column, N, P, PrintedTable, with_interval


class Findings(ChapterFindings):
    @property
    def effects(self):
        columns = [Column("level", "Level"), Column("model", "Model"), with_interval(), P, N]
        return PrintedTable(self.tables["toy_effects"], columns)

    @property
    def long(self):
        columns = [Column("marker", "Marker", self.labels.marker), N, Column("mae", "MAE")]
        return PrintedTable(self.tables["toy_long"], columns, Column("clock"))
"""
FIGURES = """
from bioage.documents.figures.plots import density, forest
from bioage.documents.figures.registry import figure
from bioage.documents.figures.theme import legend_above, panels


@figure
def toy_forest(toy_effects, toy_bins, labels):
    drawn, (left, right) = panels(2)
    forest(left, toy_effects, "level", labels, hue="model", row_label=str)
    density(right, toy_bins, "x_bin", "y_bin", step=(2, 2))
    legend_above(drawn)
    return drawn
"""
RESULTS = """
# Toy {#sec-toy}

Kept prose, with @fig-toy-forest, @tbl-toy-effects and @tbl-toy-long, as before [@yang2022].
{% if ran("mortality") %} Vanishing aside. {% endif %}
Said **{{ study.title }}** by {{ -1.25001 | number(1) }}.

{% call figure("toy_forest", alt="Alt " ~ study.title) %} Figure {{ study.title }} {% endcall %}
{% call table("toy_effects", found.effects, "Note " ~ study.title) %}
  Table {{ study.title }}
{% endcall %}
{% call table("toy_long", found.long, appendix=true) %} A long table {% endcall %}

{% if found.ran("dose") %}
  ## Dose prose
{% endif %}
"""


@pytest.fixture(scope="session")
def toy_package(tmp_path_factory):
    """Where this process and Quarto's can both import it."""
    folder = tmp_path_factory.mktemp("packages")
    (folder / "toy").mkdir()
    for name, code in {"__init__": "", "findings": FINDINGS, "figures": FIGURES}.items():
        (folder / "toy" / f"{name}.py").write_text(code)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        yield "toy"


@pytest.fixture(scope="module")
def awkward():
    return AWKWARD


@pytest.fixture(scope="module")
def results(toy_package):
    effects = pd.DataFrame(
        {
            "level": [AWKWARD, "former", "rare", "rarer"],
            "model": "adjusted",
            "estimate": [1.234, -0.5, 7.77, 8.88],
            "ci_low": [0.5, -1.5, 7.0, 8.0],
            "ci_high": [2.0, 0.5, 9.0, 9.0],
            "p": [1e-9, 0.32, 0.01, 0.01],
            "n": [1200, 800, 3, 2],
        }
    )
    long = pd.DataFrame(
        {"clock": np.repeat(["stack", "kdm"], 35), "marker": "hba1c", "n": 100, "mae": np.nan}
    )
    bins = pd.DataFrame({"x_bin": [21, 23, 27], "y_bin": [31, 31, 35], "n": [10, 20, 30]})
    frames = {"toy_effects": effects, "toy_long": long, "toy_bins": bins}
    study = Study(data="/secret/a.csv", title=AWKWARD, authors=[AWKWARD, "Second"], simulated=True)
    chapters = {
        "toy": ChapterResult(
            Withholding(5).apply(TABLES, frames), needs={"dose": "It needs a `dose`."}
        ),
        "external": ChapterResult(needs={"external": "This needs a second cohort."}),
    }
    return Results(
        study,
        chapters,
        ages=pd.DataFrame({"id": ["person-17"], "age": [50.0]}),
        run={"settings": study.model_dump(mode="json"), "seconds": {"cohort": 1.0}},
        outline=outline() | {"toy": Chapter(toy_package, TABLES, analyses=["dose"])},
        clocks=[ReportedClock("phenoage", "PhenoAge")],
    )


@pytest.fixture(scope="module")
def templates(tmp_path_factory):
    """Ours, with the toy chapter's words, and without the sections that need a real study."""
    folder = tmp_path_factory.mktemp("templates")
    copy_templates(folder)
    (folder / "reports/chapters/toy").mkdir()
    (folder / "reports/chapters/toy/results.md").write_text(RESULTS)
    for section in ("summary", "methods"):
        (folder / f"reports/report/{section}.md").write_text("")
    (folder / "reports/manuscript.qmd").write_text("No paper.")
    (folder / "reports/checklists/strobe.yml").write_text("items: []")
    return folder
