"""Table 1: everyone, and each exposure level or else each sex, as the design weights them."""

from dataclasses import replace

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.cohort.frames import design_of, first_visits, named_levels
from bioage.cohort.model import Cohort
from bioage.stats.describe import means, proportions, quantiles
from bioage.stats.design import Design
from bioage.stats.terms import is_numeric

OTHER = "other or unknown"
# A column of a few people would be mostly small counts, and hiding those would empty the others.
OTHERS_NEEDED = 0.05
SUBSAMPLE_SHARE = 0.95
# Not zero, as some who fasted too briefly for a weight were measured all the same.
RATE_OUTSIDE_SUBSAMPLE = 0.25


def characteristics(cohort: Cohort) -> dict[tuple[str, str], pd.Series]:
    """Each variable to describe, by section and name."""
    study, people = cohort.study, cohort.people
    covariates = [name for names in study.covariates.values() for name in names]
    found = {("people", name): people[name] for name in ("age", "sex")}
    found |= {("covariates", name): cohort.columns[name] for name in covariates}
    found |= {("covariates", name): named_levels(cohort.columns[name]) for name in study.groups}
    for outcome in [*study.diseases, *study.outcomes]:
        found["outcomes", outcome.column] = cohort.columns[outcome.column]
    if study.survival:
        found["survival", "follow_up"] = people["time"]
        found["survival", "died"] = people["event"]
    return found | {("markers", name): cohort.measured[name] for name in cohort.inputs}


def table_one(cohort: Cohort) -> ChapterResult:
    design, group = design_of(cohort), _groups(cohort)
    fasting = _fasting_markers(cohort)
    frame = cohort.people[[*design.columns, *(["fasting_weight"] if fasting else [])]]
    if design.cluster:
        frame = frame.assign(id=pd.factorize(frame["id"])[0])  # Numbers group faster than text.
    parts = {"all": frame[group.notna()]}
    parts |= {level: frame[group == level] for level in group.cat.categories}

    amounts, shares = [], []
    for (section, name), values in characteristics(cohort).items():
        if section == "survival":  # Nobody dies once for each visit.
            values = values[first_visits(cohort.people[["id", "visit"]]).index]
        is_fasting = section == "markers" and name in fasting
        weighting = replace(design, weight="fasting_weight") if is_fasting else design
        values = _as_described(values)
        for level, part in parts.items():
            key = {"section": section, "variable": name, "group": level}
            rows = part.assign(value=values)
            if is_numeric(values):
                amounts.append(key | _amount(rows, weighting))
            else:
                shares += [key | share for share in _shares(rows, weighting)]
    return ChapterResult(
        tables={"table_one": pd.DataFrame(amounts), "table_one_levels": pd.DataFrame(shares)},
        facts={"few_left_out_of_table_one": bool(group.isna().any()), "fasting_markers": fasting},
    )


def _groups(cohort: Cohort) -> pd.Series:
    people = cohort.people
    if "exposure" not in people or people["exposure"].isna().all():
        return named_levels(people["sex"])
    group = named_levels(people["exposure"])
    if group.isna().mean() < OTHERS_NEEDED:
        return group
    return group.cat.set_categories(group.cat.categories.union([OTHER], sort=False)).fillna(OTHER)


def _fasting_markers(cohort: Cohort) -> list[str]:
    """Those measured in the fasting subsample alone, which has weights of its own."""
    if "fasting_weight" not in cohort.people:
        return []
    sampled = cohort.people["fasting_weight"].notna()
    if sampled.mean() >= SUBSAMPLE_SHARE:
        return []
    present = cohort.measured[cohort.inputs].notna()
    rare_outside = present[~sampled].mean() < RATE_OUTSIDE_SUBSAMPLE * present[sampled].mean()
    return list(present.columns[rare_outside])


def _as_described(values: pd.Series) -> pd.Series:
    if not is_numeric(values):
        return named_levels(values)
    if values.dropna().isin([0, 1]).all():
        return values.map({0: "no", 1: "yes"}).astype(pd.CategoricalDtype(["no", "yes"]))
    return values


def _amount(rows: pd.DataFrame, design: Design) -> dict[str, float]:
    mean = means(rows, ["value"], design).iloc[0]
    lower, median, upper = quantiles(rows, ["value"], design).to_dict("records")
    return {
        "n": mean["n"],
        "mean": mean["estimate"],
        "mean_low": mean["ci_low"],
        "mean_high": mean["ci_high"],
        "sd": mean["sd"],
        "median": median["estimate"],
        "median_low": median["ci_low"],
        "median_high": median["ci_high"],
        "lower_quartile": lower["estimate"],
        "upper_quartile": upper["estimate"],
    }


def _shares(rows: pd.DataFrame, design: Design) -> list[dict[str, float]]:
    return [
        {
            "level": row["level"],
            "n": row["count"],
            "percent": 100 * row["estimate"],
            "percent_low": 100 * row["ci_low"],
            "percent_high": 100 * row["ci_high"],
        }
        for row in proportions(rows, ["value"], design).to_dict("records")
        if row["n"]
    ]
