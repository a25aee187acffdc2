"""Who was analysed, what they were like, and what was done to their data."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.cohort import jumps
from bioage.chapters.cohort.absent import absence_cautions
from bioage.chapters.cohort.characteristics import (
    Characteristic,
    ColumnGroups,
    characteristics,
    column_groups,
)
from bioage.chapters.cohort.flow import participant_flow
from bioage.chapters.cohort.table_one import fasting_markers, table_one
from bioage.cohort.frames import age_bands, design_of, first_visits, named_levels
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.tables.census import Census
from bioage.tables.shape import POOLED

if TYPE_CHECKING:
    from bioage.clocks.clock_set import ClockSet

LEAST_EFFECTIVE_SHARE = 0.1  # National surveys have about a half.


def analyse(cohort: Cohort, clocks: "ClockSet") -> ChapterResult:
    """Returns the description of the cohort. It trains and scores no clock."""
    baseline, census = first_visits(cohort.people[["id", "visit"]]).index, Census.of(cohort)
    described, groups = characteristics(cohort), column_groups(cohort, baseline, census)
    tables = table_one(cohort, described, groups, census) | {
        "age_distribution": age_distribution(cohort, groups),
        "participant_flow": participant_flow(cohort),
        "cohort_size": cohort_size(cohort),
        "missing_values": missing_values(described, baseline),
        "data_notes": data_notes(cohort),
    }
    study_clocks = [clocks.headline_clock, *clocks.clocks_beside]
    facts = {
        "markers": list(cohort.inputs),
        "variables": [list(each.key.values()) for each in described],
        "repeat_visits": len(baseline) < len(cohort),
        "weighted": design_of(cohort, groups.exposure).weight is not None,
        "uses_split": any(clock.needs_training for clock in study_clocks),
        "grouped_by": groups.exposure and groups.name,
        "quartile_edges": list(groups.edges),
        "some_left_out_of_table_one": bool(groups.levels.isna().any()),
        "fasting_markers": fasting_markers(cohort),
    }
    in_use = {*cohort.inputs, *(marker for clock in study_clocks for marker in clock.markers)}
    cautions = list(absence_cautions(cohort, [name for name in cohort.measured if name in in_use]))
    cautions += weight_cautions(cohort)
    description = ChapterResult(tables, facts, cautions=cautions)
    return ChapterResult.joined(
        [description, compare_excluded(cohort), jumps.check_for_jumps(cohort)]
    )


def weight_cautions(cohort: Cohort) -> list[str]:
    """Returns a caution if the weights are so unequal that a few people decide each description."""
    sample = design_of(cohort).sample(cohort.people, [])
    if (effective := sample.effective_size()) >= LEAST_EFFECTIVE_SHARE * sample.people():
        return []
    return [message("cohort", "unequal_weights", effective=round(effective))]


def age_distribution(cohort: Cohort, groups: ColumnGroups) -> pd.DataFrame:
    """Returns the participants of each sex and age band in each of Table 1's groups, unweighted."""
    people = cohort.people.loc[groups.levels.index]
    keys = {
        "group": groups.levels if groups.exposure else pd.Series(POOLED, people.index, "category"),
        "sex": named_levels(people["sex"]),
        "age_band": named_levels(age_bands(people["age"], cohort.study.age_bands)),
    }
    counts = pd.DataFrame(keys).groupby(list(keys), observed=False).size().reset_index(name="n")
    counts.insert(0, "grouped_by", groups.name)
    return counts.astype(dict.fromkeys(keys, "str"))


def cohort_size(cohort: Cohort) -> pd.DataFrame:
    """Returns the numbers of rows and of people, in all and in each split."""
    people = cohort.people
    splits = {POOLED: people} | {
        name: people[people["split"] == name] for name in ("train", "test")
    }
    return pd.DataFrame(
        {"unit": unit, "split": split, "n": n}
        for split, rows in splits.items()
        for unit, n in (("rows", len(rows)), ("people", rows["id"].nunique()))
    )


def missing_values(described: list[Characteristic], baseline: pd.Index) -> pd.DataFrame:
    """Returns how many participants lack each variable at their first visit, unweighted."""
    gaps = [(each.key, each.values.loc[baseline].isna()) for each in described]
    return pd.DataFrame(
        key | {"n_missing": lacks.sum(), "percent": 100 * lacks.mean(), "n": len(lacks)}
        for key, lacks in gaps
    )


def data_notes(cohort: Cohort) -> pd.DataFrame:
    """Returns each change to the table, with the number of values that it touched."""
    keys = ["kind", "column", "detail"]
    notes = pd.DataFrame(map(asdict, cohort.notes), columns=[*keys, "count"])
    return notes.groupby(keys, sort=False)["count"].sum().reset_index(name="values")


def compare_excluded(cohort: Cohort) -> ChapterResult:
    """Returns the age, sex and endpoints of those whose markers kept them out, and of the rest."""
    others = cohort.excluded.people if cohort.excluded else cohort.people[:0]
    others = others[~others["id"].isin(cohort.people["id"])]
    if others["id"].nunique() < cohort.study.smallest_group:
        return ChapterResult(skipped=["excluded"])
    endpoints = sorted(cohort.endpoints, key=lambda each: not each.is_death)
    rows: list[dict[str, Any]] = []
    for group, visits in (("analysed", cohort.people), ("excluded", others)):
        people = first_visits(visits)
        age = {"n": len(people), "mean": people["age"].mean(), "sd": people["age"].std()}
        rows.append({"group": group, "variable": "age", "endpoint": ""} | age)
        flags = {("female", ""): people["sex"].eq("female")}
        flags |= {("event", each.label): people[each.event].dropna() for each in endpoints}
        rows += [
            {"group": group, "variable": variable, "endpoint": endpoint}
            | {"n": len(flag), "cases": flag.sum(), "percent": 100 * flag.mean()}
            for (variable, endpoint), flag in flags.items()
        ]
    return ChapterResult({"excluded_participants": pd.DataFrame(rows)})
