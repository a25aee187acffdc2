"""A CSV file holds its table and nothing else."""

import pandas as pd
import pytest

from bioage.running.spreadsheets import write_csv

ROWS = pd.DataFrame({"level": ["x", "y"], "n": [1, 2]})


@pytest.mark.parametrize("sizes", [(0, 2), (0, 0, 1, 0, 2), (2, 0), (0,), (0, 0)])
def test_empty_parts_of_a_joined_table_write_nothing(tmp_path, sizes):
    write_csv(pd.concat([ROWS[:size] for size in sizes]), tmp_path / "table.csv")
    lines = [line for size in sizes for line in [b'"x",1\n', b'"y",2\n'][:size]]
    assert (tmp_path / "table.csv").read_bytes() == b"".join([b"level,n\n", *lines])
