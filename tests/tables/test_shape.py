import pandas as pd
import pytest

from bioage.tables.shape import Contrast, Levels, ResultTable
from bioage.tables.withholding import Withholding

BY_ARM = ResultTable("by_arm", keys=["arm"], counts=["participants"], statistics=["n"])


@pytest.mark.parametrize("smallest_group", [1, 5])
def test_an_undeclared_column_or_table_is_an_error(smallest_group):
    frame = pd.DataFrame({"arm": ["a"], "participants": [9], "deaths": [2]})
    with pytest.raises(ValueError, match="undeclared columns.*deaths"):
        Withholding(smallest_group).apply([BY_ARM], {"by_arm": frame})
    with pytest.raises(ValueError, match="by_site.*not declared"):
        Withholding(smallest_group).apply([BY_ARM], {"by_site": frame})
    with pytest.raises(ValueError, match="lacks its keys"):
        BY_ARM.check(frame[["participants"]])


def test_the_declaration_says_what_is_a_count_and_the_name_does_not():
    frame = pd.DataFrame({"arm": ["a", "b"], "participants": [3, 40], "n": [50, 2]})
    shown = Withholding(5).apply([BY_ARM], {"by_arm": frame})["by_arm"]
    assert list(shown["withheld"]) == ["participants <5", ""]
    assert shown["n"].fillna(-1).tolist() == [-1, 2]


@pytest.mark.parametrize(
    "mistake",
    [
        {"statistics": ["n"]},
        {"totals": ["quartil"]},
        {"parts": {"deaths": "n"}},
        {"groups": [Levels("level", named_in="subgroup")]},
        {"groups": [Contrast("level", level_count="n_exposed")]},
    ],
)
def test_a_mistaken_declaration_is_refused_at_once(mistake):
    with pytest.raises(ValueError, match="The table t"):
        ResultTable("t", keys=["level"], counts=["n"], **mistake)
