"""The last model within subgroups, and the test of whether they differ."""

import numpy as np
import pandas as pd

from bioage.chapters.exposure.models.estimates import level_sizes, main_rows
from bioage.chapters.exposure.models.participants import ExposureData
from bioage.stats.fit import Fit
from bioage.stats.ranks import q_values
from bioage.stats.terms import Interaction
from bioage.stats.tidy import Row, notes

SUBGROUP = "subgroup"


def subgroup_estimates(data: ExposureData, name: str, levels: pd.Series) -> list[Row]:
    """Return the rows of exposure_subgroups.csv for one of the study's `subgroups`.

    Each level has a model of its own. The test is of product terms in one model of them all.
    """
    data = data.with_columns({SUBGROUP: levels})
    sizes = level_sizes(data, SUBGROUP)
    # Against the largest level, a small one can fail without taking the others along.
    by_size = levels.cat.reorder_categories(sorted(sizes, key=lambda level: -sizes[level]))
    together = data.with_columns({SUBGROUP: by_size})
    term = data.exposure.term
    test = interaction_test(together.fit(Interaction(term, SUBGROUP), also=[term, SUBGROUP]))
    rows = []
    for level in sizes:
        within = data.among(levels.eq(level))
        key = data.key | {"subgroup": name, "level": level, "p_interaction": test["p"]}
        for row in main_rows(within, within.fit(term)):
            untested = f"no test of interaction: {test['note']}" if np.isnan(test["p"]) else ""
            rows.append(key | row | {"note": notes(row["note"], untested)})
    return rows


def interaction_test(fit: Fit) -> Row:
    """Return the joint test of those of a fit's product terms that could be estimated."""
    estimated = np.array([label not in fit.refused for label in fit.labels])
    return (fit.test(estimated) if estimated.any() else fit.joint_test()).iloc[0].to_dict()


def with_q_for_interaction(table: pd.DataFrame, test: list[str]) -> pd.DataFrame:
    """Return the table with q-values among each clock's tests, which `test` tells apart."""
    tests = table.drop_duplicates(["clock", *test])[["clock", *test, "p_interaction"]]
    q = tests.pop("p_interaction").groupby(tests["clock"]).transform(q_values)
    return table.merge(tests.assign(q_interaction=q), "left", ["clock", *test])
