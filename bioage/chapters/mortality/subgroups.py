"""The hazard ratio of acceleration within subgroups, and the test of interaction."""

import pandas as pd

from bioage.chapters.mortality.followed import Acceleration, Followed
from bioage.chapters.mortality.hazards import labelled
from bioage.stats.terms import Interaction


def subgroup_ratios(
    followed: Followed, acceleration: Acceleration, name: str, levels: pd.Series
) -> pd.DataFrame:
    """Return the last model's ratio for one SD in each level of one of the study's subgroups."""
    last = followed.last_model
    common = acceleration.added_to(followed).complete().assign(level=levels)
    rows = []
    for level in levels.cat.categories:
        fit = common.among(common.rows["level"].eq(level)).cox("acceleration", last)
        rows.append({"level": level} | fit.contrast([acceleration.sd]) | fit.extras)
    table = pd.DataFrame(rows).drop(columns="statistic")

    # One level that is too small to estimate would otherwise leave the others without a test.
    estimated = table.dropna(subset="estimate")["level"].tolist()
    table["p_interaction"] = float("nan")
    if len(estimated) > 1:
        compared = common.assign(level=common.rows["level"].cat.set_categories(estimated))
        product = Interaction("acceleration", "level")
        fit = compared.cox(["acceleration", product], last, further=["level"])
        table["p_interaction"] = fit.joint_test(product)["p"].item()
    table.insert(0, "subgroup", name)
    return labelled(table, followed, acceleration)
