"""Cohorts with small groups planted in them, for attacking whatever a report publishes."""

import numpy as np
import pandas as pd

from bioage import load_cohort
from bioage.cohort.simulate import simulate
from bioage.study.settings import Study

RARE_NAMES = ["hookah", "astronaut", "lighthouse", "meteorite", "submariner"]


def planted_cohort(variant, **options):
    """The cohort of `planted_study`."""
    return load_cohort(*planted_study(variant, **options))


def planted_study(variant, rows=500, visits=1, **settings):
    """One of two studies and tables, 0 or 1, that differ only in who is in their small groups.

    Each small group takes its people from the level that covers for it.
    """
    simulation = simulate(rows * visits, missing=0, visits=visits)
    table = simulation.table.astype({"smoking": object, "site": object})
    people = table.drop_duplicates("id")

    def few(among):
        chosen = people.loc[among, "id"].iloc[[slice(0, 2), slice(5, 8)][variant]]
        return table["id"].isin(chosen)

    def plant(column, name):
        smallest = table.drop_duplicates("id")[column].value_counts().idxmin()
        table.loc[few(table.loc[people.index, column].eq(smallest)), column] = name

    table["job"] = np.array(["desk", "desk", "desk", "farm", "farm", "shop"])[table["id"] % 6]
    table["job"] = table["job"].astype(object)
    for column, name in {"smoking": "hookah", "job": "astronaut", "site": "lighthouse"}.items():
        plant(column, name)
    table["arm"] = np.where(table["id"] % 4 < 2, "placebo", "drug")
    table["dose"] = np.sqrt(table["id"] * 37 % 101)
    table["gout"] = few(people["hypertension"].eq(1)) * 1

    follow_up = simulation.settings["survival"]
    dead = table[follow_up["event"]].eq(1)
    table["cause"] = (
        pd.Series(np.where(table["id"] % 3, "heart", "tumour")).where(dead).astype(object)
    )
    table.loc[dead & few(dead[people.index] & (people["id"] % 3 == 0)), "cause"] = "meteorite"
    by_cause = [
        {key: follow_up[key] for key in ("time", "unit")}
        | {"event": "cause", "causes": [cause], "label": f"{cause} death"}
        for cause in ("heart", "tumour")
    ]

    # Both cohorts exclude the same few people, and seven children.
    table["service"] = np.where(table["id"].isin(people["id"][-2:]), "submariner", "none")
    children = table["id"].isin(people["id"][-9:-2])
    table.loc[children, "age"] = (
        5 + table["age"][children] - table["age"][children].groupby(table["id"]).transform("min")
    )

    study = {
        "clock": "phenoage",
        "clocks": [],
        "exposure": {
            "column": "smoking",
            "reference": "never",
            "exposed": ["current", "former", "hookah"],
        },
        "survival": [follow_up, *by_cause],
        "diseases": ["hypertension", "cancer", "gout"],
        "covariates": ["job"],
        "groups": ["site"],
        "scan": ["dose"],
        "mediation": ["death"],
        "subgroups": ["sex", "job", "gout"],
        "exclude": [{"column": "service", "values": ["submariner"]}],
    }
    return Study.model_validate(simulation.settings | study | settings), table
