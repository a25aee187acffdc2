"""How well each clock tells who dies first, beyond what age and sex tell."""

from collections.abc import Mapping

import pandas as pd

from bioage.chapters.mortality.hazards import DEATH, Model, hazard_ratio
from bioage.stats.concordance import concordance
from bioage.stats.design import Design
from bioage.stats.ranks import q_values
from bioage.stats.tidy import Row, notes

# For each shape of the clocks' term, log hazards from `age_sex` alone and with each clock added.
Risks = Mapping[str, pd.DataFrame]


def comparison(
    people: pd.DataFrame, accelerations: pd.DataFrame, risks: Risks, design: Design
) -> pd.DataFrame:
    """Each clock's hazard ratio at equal age and sex, its C, and its gain. Key: `clock, split`.

    The clock enters as a line, except in `c_gain_spline`.
    """
    test = people["split"].eq("test")
    splits = {"all": people, "cv": people[~test], "test": people[test]}
    rows = []
    for split, members in splits.items():
        if members.empty and split != "all":
            continue
        c, curved = (_indices(members, risks[shape], design) for shape in ("line", "spline"))
        for clock, values in accelerations.items():
            ratio = hazard_ratio(members.assign(acceleration=values), design, Model()).iloc[1]
            index, gain = c.loc[clock, "c_index"], c.loc[clock, "c_gain"]
            rows.append(
                {"clock": clock, "split": split, "n": ratio["n"], "deaths": ratio["deaths"]}
                | {"hr_per_sd": ratio["estimate"]}
                | {name: ratio[name] for name in ("ci_low", "ci_high", "p")}
                | _named("c_age_sex", c.loc["age_sex", "c_index"])
                | _named("c_index", index)
                | _named("c_gain", gain)
                | {"c_gain_p": gain["p"]}
                | _named("c_gain_spline", curved.loc[clock, "c_gain"])
                | {"note": notes(*dict.fromkeys([ratio["note"], gain["note"]]))}
            )
    table = pd.DataFrame(rows)
    for p, q in {"p": "q", "c_gain_p": "c_gain_q"}.items():
        table.insert(list(table).index(p) + 1, q, table.groupby("split")[p].transform(q_values))
    return table


def against_phenoage(people: pd.DataFrame, risks: Risks, design: Design) -> pd.DataFrame:
    """Each other clock's C less PhenoAge's, with a paired interval. Key: `clock, shape`."""
    tables = [
        _indices(people, scores.drop(columns="age_sex"), design, "phenoage").assign(shape=shape)
        for shape, scores in risks.items()
    ]
    table = pd.concat(tables).reset_index().query("measure == 'c_gain'").reset_index(drop=True)
    table["q"] = table.groupby("shape")["p"].transform(q_values)
    table = table.rename(columns={"score": "clock", "events": "deaths"})
    return table[
        ["clock", "shape", "estimate", "ci_low", "ci_high", "p", "q", "n", "deaths", "note"]
    ]


def _indices(
    people: pd.DataFrame, scores: pd.DataFrame, design: Design, baseline: str = "age_sex"
) -> pd.DataFrame:
    table = concordance(people.join(scores), DEATH, list(scores), design, baseline)
    return table.set_index(["score", "measure"])


def _named(name: str, row: pd.Series) -> Row:
    return {name: row["estimate"], f"{name}_low": row["ci_low"], f"{name}_high": row["ci_high"]}
