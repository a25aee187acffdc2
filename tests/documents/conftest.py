import numpy as np
import pandas as pd
import pytest

from bioage.chapter import ChapterResult
from bioage.documents.figures import registry
from bioage.documents.figures.plots import density, forest
from bioage.documents.figures.theme import legend_above, panels
from bioage.documents.project import copy_templates
from bioage.results import Results
from bioage.study.settings import Study
from bioage.tables.disclosure import protect

AWKWARD = "=1+1 *a* <b>x</b> $y$ @z | {{< env HOME >}} #let `q` \\ 吸烟"

CHAPTER = """
::::: {.when ran="exposure"}

# Exposure {#sec-exposure}

Kept prose, with @fig-toy-forest, @tbl-toy-effects and @tbl-toy-long, as before [@yang2022].
Deaths are in @sec-mortality. [Vanishing aside.]{.when ran="mortality"}

```{python}
if doc.ran("exposure"):
    awkward = doc.study.title
    doc.say(sentence("Said **{name}** by {gap:.1f}.", name=awkward, gap=-1.25001))
    doc.figure("toy_forest", "Figure " + awkward, "Alt " + awkward)
    doc.table("toy_effects", "Table " + awkward, note="Note " + awkward)
    doc.table("toy_long", "A long table", group="clock", appendix=True)
```

::: {.when ran="exposure.dose"}
## Dose

Dose prose.

```{python}
if doc.ran("exposure.dose"):
    doc.table("toy_dose", "Never made")
```
:::

:::::

::::: {.when ran="mortality"}
# Mortality {#sec-mortality}

Mortality prose.
:::::

::::: {.when ran="external"}
# External validation {#sec-external}

External prose.
:::::
"""


def toy_forest(toy_effects, toy_bins, labels):
    figure, (left, right) = panels(2)
    forest(left, toy_effects, "level", labels, hue="model")
    density(right, toy_bins, "x_bin", "y_bin", step=(2, 2))
    legend_above(figure)
    return figure


@pytest.fixture(scope="module")
def awkward():
    return AWKWARD


@pytest.fixture(scope="module")
def results():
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
    tables = {"toy_effects": protect(effects, 5), "toy_long": long, "toy_bins": bins}
    study = Study(data="/secret/a.csv", title=AWKWARD, authors=[AWKWARD, "Second"], simulated=True)
    chapters = {
        "exposure": ChapterResult(tables, needs={"dose": "This needs a `dose` column."}),
        "external": ChapterResult(needs={"external": "This needs a second cohort."}),
    }
    ages = pd.DataFrame({"id": ["person-17"], "age": [50.0]})
    run = {"settings": study.model_dump(mode="json"), "seconds": {"cohort": 1.0}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry._DRAWINGS, "toy_forest", toy_forest)
        yield Results(study, chapters, ages, run)


@pytest.fixture(scope="module")
def templates(tmp_path_factory):
    """Ours, with one small chapter in place of the real ones."""
    folder = tmp_path_factory.mktemp("templates")
    copy_templates(folder)
    for chapter in (folder / "reports").glob("_*.qmd"):
        chapter.write_text("")
    (folder / "reports/_exposure.qmd").write_text(CHAPTER)
    (folder / "reports/_appendix.qmd").write_text("```{python}\ndoc.appendix()\n```\n")
    return folder
