from pathlib import Path

import pytest

from bioage.errors import BioageError
from bioage.study.file import load_study
from bioage.study.table import TableSettings


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "study.yml").write_text(text, "utf-8")
        return load_study(tmp_path / "study.yml")

    return load


def test_text_stays_text_and_paths_follow_the_file(load, tmp_path):
    study = load(
        "data: a.csv\nexternal: b/c.yml\ntitle: 007\nseed: 010\nsimulated: yes\nmarkers:\n"
        "exposure: {column: 1.10, reference: no, exposed: yes}"
    )
    assert (study.data, study.external) == (tmp_path / "a.csv", tmp_path / "b/c.yml")
    assert (study.title, study.seed, study.simulated, study.markers) == ("007", 10, True, None)
    exposure = study.exposures[0]
    assert (exposure.column, exposure.reference, exposure.exposed) == ("1.10", "no", ["yes"])


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no settings"),
        ("title: x", "`data` is missing"),
        ("data: a\nunits: {a: b}\nunits: {c: d}", "'units' is given twice. Merge their entries"),
        ("data: a\ndata: b", "line 2: 'data' is given twice"),
        ("data: a\ndisease: [x]", "Did you mean `diseases`"),
        ("data: a\nseed: many", "`seed` is 'many'"),
        ("data: a\nages: [20, nan]", "finite"),
        ("data: a\nsurvival: died", "takes keys and values"),
        ("data: a\ntitle: a: b", "line 2"),
        ("data: !!python/object/apply:os.getcwd []", "not allowed"),
        ("data: &a [*a]", "refers to itself"),
        pytest.param(ALIASES, "expands", id="aliases"),
        pytest.param("#" * 1_000_001, "over 1 MB", id="large"),
    ],
)
def test_faults_take_one_line(load, text, message):
    with pytest.raises(BioageError, match=message) as raised:
        load(text)
    assert "\n" not in str(raised.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(BioageError, match="does not exist"):
        load_study(tmp_path / "absent.csv")


def test_the_manual_has_every_key_of_the_table():
    manual = (Path(__file__).parents[2] / "docs" / "study-file.md").read_text("utf-8")
    assert {key for key in TableSettings.model_fields if f"`{key}`" not in manual} == set()
