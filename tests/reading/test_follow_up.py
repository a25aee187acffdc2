import pandas as pd
import pytest

from bioage.reading.formats import load_table
from bioage.reading.propose import propose
from bioage.study.settings import Study


@pytest.mark.parametrize(
    ("event", "time", "before"),
    [("dm", "dm_days", "dm_at_start"), ("STROKE", "TIMESTRK", "PREVSTRK")],
)
def test_an_incident_endpoint_is_drafted_with_prevalent_cases_and_death(event, time, before):
    columns = {event: [0, 0, 0, 1] * 20, time: range(100, 180), before: [1, 0, 0, 0] * 20}
    frame = pd.DataFrame({"died": [0, 1] * 40, "fu_days": range(900, 980), **columns})
    (drafted,) = propose(load_table(Study(data="table.csv"), frame)).doubtful["survival"]
    assert [drafted[key] for key in ("event", "prevalent", "competing")] == [event, before, "died"]
