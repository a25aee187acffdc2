"""An exposure's gap and equivalent years, from any clock's out-of-fold predictions."""

from collections.abc import Iterable, Sequence

import pandas as pd

from bioage.stats.age_curve import AgeCurve
from bioage.stats.compared import Compared
from bioage.stats.design import INDEPENDENT, Design
from bioage.stats.effects import equivalent_years, gap_years
from bioage.stats.ranks import q_values
from bioage.stats.terms import Adjusters, levels_of

COMPARED = Compared("exposure", "age", "sex")
Grouping = Sequence[str]
POOLED: Grouping = ()
SUBGROUPS = ["sex", "age_band", "risk_group"]
KEY = ["level", "measure", "model", *SUBGROUPS]
STATISTICS = ["estimate", "ci_low", "ci_high", "se", "p", "q", "n", "n_exposed", "n_reference"]
MEASURES = ("gap_years", "equivalent_years")


def gap_table(
    frame: pd.DataFrame,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    groupings: Sequence[Grouping] = (POOLED,),
    measures: Sequence[str] = MEASURES,
) -> pd.DataFrame:
    """Rows of exposure_effect.csv, without `clock`.

    `frame` has `age`, `sex`, `exposure` (categorical, the reference first) and `predicted`.
    Without `acceleration`, that is measured from the reference group's curve. Each grouping
    lists the columns to divide by, such as `["age_band"]`. With nothing to `adjust` for, the
    adjusted rows repeat those of age and sex.
    """
    if "acceleration" not in frame:
        frame = frame.assign(acceleration=_acceleration(frame))

    def estimate(measure: str, covariates: Adjusters) -> pd.DataFrame:
        estimator = {"gap_years": _gap, "equivalent_years": _equivalent}[measure]
        return stack_groupings(estimator(frame, covariates, design, by) for by in groupings)

    families = []
    for measure in measures:
        age_sex = estimate(measure, ())
        adjusted = estimate(measure, adjust) if adjust else age_sex
        families += [family(age_sex, measure, "age_sex"), family(adjusted, measure, "adjusted")]
    return pd.concat(families, ignore_index=True)


def standard_groupings(frame: pd.DataFrame) -> list[Grouping]:
    """Pooled, by sex where there are two, and by age band."""
    return [POOLED, *([["sex"]] if frame["sex"].nunique() > 1 else []), ["age_band"]]


def stack_groupings(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One table, in which a subgroup that a row does not divide by says `all`."""
    filled = (
        table.assign(
            **{key: table[key].astype(str) if key in table else "all" for key in SUBGROUPS}
        )
        for table in tables
    )
    return pd.concat(filled, ignore_index=True)


def family(rows: pd.DataFrame, measure: str, model: str) -> pd.DataFrame:
    """One family of tests, with its q-values, in the columns of exposure_effect.csv."""
    rows = rows.assign(measure=measure, model=model, q=q_values(rows["p"]))
    return rows.reindex(columns=[*KEY, *STATISTICS, "p_constant", "note"])


def _acceleration(frame: pd.DataFrame) -> pd.Series:
    reference = frame[(levels_of(frame["exposure"])[0] == 0) & frame["predicted"].notna()]
    curve = AgeCurve.fit(reference["predicted"], reference["age"], reference["sex"])
    return pd.Series(
        curve.acceleration(frame["predicted"], frame["age"], frame["sex"]), frame.index
    )


def _gap(frame: pd.DataFrame, adjust: Adjusters, design: Design, by: Grouping) -> pd.DataFrame:
    return gap_years(frame, COMPARED, "acceleration", adjust, design, by)


def _equivalent(
    frame: pd.DataFrame, adjust: Adjusters, design: Design, by: Grouping
) -> pd.DataFrame:
    rows = equivalent_years(frame, COMPARED, "predicted", adjust, design, by)
    return rows.assign(n_exposed=rows["n"], n=rows["n"] + rows["n_reference"])
