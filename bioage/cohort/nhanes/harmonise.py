"""One table from several cycles: common names and units, CDC's calibrations, pooled weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from bioage.cohort.nhanes.cycles import Cycle, pooled_weight
from bioage.cohort.nhanes.files import Source, read_file
from bioage.cohort.nhanes.lifestyle import lifestyle_columns
from bioage.cohort.nhanes.questionnaires import interview_columns
from bioage.cohort.nhanes.variables import ReleasedMarker, variable_map
from bioage.errors import BioageError

YOUNGEST = 20  # The adult questionnaires start here.
CAUSES = {
    1: "heart",
    2: "cancer",
    3: "lung",
    4: "accident",
    5: "stroke",
    6: "alzheimers",
    7: "diabetes",
    8: "pneumonia",
    9: "kidney",
    10: "other",
}
FEWER_CAUSES_SINCE = 2015
FEWER_CAUSES = {1: "heart", 2: "cancer", 10: "neither heart nor cancer"}


@dataclass(frozen=True)
class Harmonised:
    """`table` has every interviewed adult. `gaps` has a line for each thing a cycle lacks."""

    table: pd.DataFrame
    cycles: Sequence[Cycle]
    gaps: list[str]


def harmonise(cycles: Sequence[Cycle], source: Source) -> Harmonised:
    """Return the adults of these cycles in one table."""
    parts = [_one_cycle(cycle, cycles, source) for cycle in cycles]
    table = pd.concat([part.table for part in parts]).rename_axis("id").reset_index()
    return Harmonised(table, cycles, [gap for part in parts for gap in part.gaps])


def _one_cycle(cycle: Cycle, pooled: Sequence[Cycle], source: Source) -> Harmonised:
    adults = _adults(cycle, source)
    gaps = []

    def load(subject: str, name: str | None) -> pd.DataFrame:
        path = source(name, cycle.first) if name else None
        if path is None:
            cause = f"{name} was not found" if name else "NHANES did not release it"
            gaps.append(f"no {subject}, as {cause}")
            return pd.DataFrame(index=adults)
        frame = read_file(path)
        if not frame.index.isin(adults).any():
            raise BioageError(f"{path} holds nobody from {cycle.label}. Replace it with CDC's own.")
        return frame.reindex(adults)

    measured: dict[str, pd.Series] = {}
    file_of: dict[str, str] = {}
    answered = []
    for subject, component in variable_map().components.items():
        stem = component.stem(cycle)
        frame = load(subject, stem and cycle.file_name(stem))
        answered.append(frame.reindex(columns=component.answers))
        measured |= {name: _marker(frame, marker) for name, marker in component.markers.items()}
        if stem and len(frame.columns):
            file_of |= dict.fromkeys([*component.markers, *component.gives], cycle.file_name(stem))
    answers = pd.concat(answered, axis=1)
    deaths = load("mortality", cycle.mortality_file).reindex(columns=["died", "cause", "months"])

    markers = _calibrated(pd.DataFrame(measured), cycle)
    fasting_weight = pooled_weight(answers.filter(like="WTSAF"), cycle, pooled)
    # CDC gives no fasting weight to those who came in the morning but had not fasted.
    fasted = fasting_weight > 0
    markers["fasting_glucose"] = markers["fasting_glucose"].where(fasted)
    # Since 2021, results from blood have a weight that allows for those who gave none.
    sample = "WTPH" if answers["WTPH2YR"].count() else "WTMEC"
    causes = FEWER_CAUSES if cycle.first >= FEWER_CAUSES_SINCE else CAUSES
    parts = [interview_columns(answers), lifestyle_columns(answers), markers]
    table = pd.concat(parts, axis=1).assign(
        cycle=cycle.label,
        died=deaths["died"],
        cause=deaths["cause"]
        .map(causes)
        .astype("str")
        .fillna("unknown")
        .where(deaths["died"].eq(1)),
        followup_months=deaths["months"],
        survey_weight=pooled_weight(answers.filter(like=sample), cycle, pooled),
        fasting_weight=fasting_weight.where(fasted),
        stratum=answers["SDMVSTRA"],
        psu=answers["SDMVPSU"],
    )
    gaps += [
        f"no {name}, as {file_name} has none"
        for name, file_name in file_of.items()
        if not holds_answers(table[name])
    ]
    if causes is FEWER_CAUSES and table["cause"].count():
        gaps.append("no cause of death but heart disease and cancer, as CDC released no other")
    return Harmonised(table, [cycle], [f"{cycle.label}: {gap}." for gap in gaps])


def holds_answers(values: pd.Series) -> bool:
    """Return whether anyone has a value other than "unknown"."""
    return bool((values.notna() & values.ne("unknown")).any())


def _adults(cycle: Cycle, source: Source) -> pd.Index:
    name = cycle.file_name("DEMO")
    path = source(name, cycle.first)
    people = read_file(path) if path else pd.DataFrame()
    if "RIDAGEYR" not in people:
        raise BioageError(
            f"The demographics of {cycle.label}, {name}, were not found. "
            "Put that file in the --source folder, or leave the cycle out of --cycles."
        )
    return people.index[people["RIDAGEYR"] >= YOUNGEST]


def _marker(frame: pd.DataFrame, marker: ReleasedMarker) -> pd.Series:
    """The mean of a marker's columns: a file has several only for repeated readings."""
    factors = [marker.factors.get(name, 1.0) for name in marker.names]
    values = frame.reindex(columns=marker.names) * factors
    return (values.where(values > 0) if marker.readings else values).mean(axis=1)


def _calibrated(markers: pd.DataFrame, cycle: Cycle) -> pd.DataFrame:
    result = markers.copy()
    for name, lines in variable_map().calibrations.get(cycle.label, {}).items():
        for line in lines:  # Where two lines meet, the later one holds.
            result[name] = line.apply(markers[name]).fillna(result[name])
    # Globulin is total protein minus albumin, so it follows albumin's calibration.
    result["globulin"] -= (result["albumin"] - markers["albumin"]).fillna(0)
    return result
