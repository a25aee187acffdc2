import numpy as np
import pandas as pd
import pytest

from bioage.clocks.participants import participants
from bioage.cohort.assembly import read_cohort
from bioage.study.settings import Study


@pytest.fixture
def table_of():
    """Makes a clean table of `people`, each seen at these days since entry."""

    def make(people=120, days=(0,), seed=0):
        rng = np.random.default_rng(seed)
        person, day = np.repeat(np.arange(people), len(days)), np.tile(days, people)
        table = pd.DataFrame(
            {
                "id": person + 1,
                "age": rng.uniform(25, 75, people)[person].round(2) + day / 365.25,
                "sex": rng.choice(["female", "male"], people)[person],
                "albumin (g/L)": rng.normal(43, 3, len(person)).round(2),
                "glucose (mmol/L)": rng.normal(5.2, 0.5, len(person)).round(2),
                "MCV (fL)": rng.normal(90, 4, len(person)).round(2),
                "BMI": rng.normal(27, 3, len(person)).round(2),
            }
        )
        return table.assign(day=day) if len(days) > 1 else table

    return make


@pytest.fixture
def load():
    """Reads a table under these settings, as `bioage check` does."""

    def read(table, **settings):
        settings = {"data": "table.csv"} | ({"visit": "day"} if "day" in table else {}) | settings
        return participants(read_cohort(Study.model_validate(settings), table))

    return read
