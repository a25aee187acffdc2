"""Who was analysed, what they were like, and what was done to their data."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.cohort import jumps
from bioage.chapters.cohort.table_one import characteristics, table_one
from bioage.cohort.frames import design_of
from bioage.cohort.model import Cohort

if TYPE_CHECKING:
    from bioage.clocks.clock_set import Clocks


def run(clocks: "Clocks") -> ChapterResult:
    return describe(clocks.cohort)


def describe(cohort: Cohort) -> ChapterResult:
    result, design = table_one(cohort), design_of(cohort)
    result.tables |= {
        "participant_flow": participant_flow(cohort),
        "cohort_size": cohort_size(cohort),
        "missing_values": missing_values(cohort),
        "data_notes": data_notes(cohort),
    }
    result.facts |= {
        "markers": list(cohort.inputs),
        "repeat_visits": design.cluster is not None,
        "weighted": design.weight is not None,
    }
    check = jumps.check(cohort)
    return ChapterResult(
        result.tables | check.tables, result.facts | check.facts, check.needs, check.cautions
    )


def participant_flow(cohort: Cohort) -> pd.DataFrame:
    return pd.DataFrame({"step": index} | asdict(step) for index, step in enumerate(cohort.flow))


def cohort_size(cohort: Cohort) -> pd.DataFrame:
    people = cohort.people
    splits = {"all": people} | {name: people[people["split"] == name] for name in ("train", "test")}
    return pd.DataFrame(
        {"unit": unit, "split": split, "n": n}
        for split, rows in splits.items()
        for unit, n in (("rows", len(rows)), ("people", rows["id"].nunique()))
    )


def missing_values(cohort: Cohort) -> pd.DataFrame:
    """Unweighted, among the rows analysed."""
    variables = characteristics(cohort)
    if "exposure" in cohort.people:
        variables["people", "exposure"] = cohort.people["exposure"]
    return pd.DataFrame(
        {
            "section": section,
            "variable": name,
            "n_missing": values.isna().sum(),
            "percent": 100 * values.isna().mean(),
        }
        for (section, name), values in variables.items()
    )


def data_notes(cohort: Cohort) -> pd.DataFrame:
    keys = ["kind", "column", "detail"]
    notes = pd.DataFrame(map(asdict, cohort.notes), columns=[*keys, "count"])
    return notes.groupby(keys, sort=False)["count"].sum().reset_index(name="values")
