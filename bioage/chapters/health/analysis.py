"""Biological age against body shape, disease and the study's other outcomes."""

from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.health import overfitting
from bioage.chapters.health.associations import Subject, associations, with_q_values
from bioage.chapters.health.circularity import omissions
from bioage.chapters.health.outcomes import COUNT, Target, health_frame, targets_of
from bioage.clocks import phenoage
from bioage.cohort.frames import design_of
from bioage.stats.terms import levels_of

if TYPE_CHECKING:
    from bioage.clocks.clock_set import Clocks

SAME_PEOPLE = "stack_same_people"
PHENOAGE_MARKERS = frozenset([*phenoage.MARKERS, "fasting_glucose"])
MANY_UNKNOWN = 0.2


def run(clocks: "Clocks") -> ChapterResult:
    cohort = clocks.cohort
    frame, design, targets = health_frame(cohort), design_of(cohort), targets_of(cohort)
    if not targets:
        return ChapterResult(needs={"health": "It needs people who have both waist and height."})

    inputs = frozenset(cohort.inputs)
    stack = Subject("stack", clocks.headline.predicted, clocks.headline.acceleration, inputs)
    papers = [
        Subject(name, s.predicted, s.acceleration, inputs, in_sample=name in overfitting.IN_SAMPLE)
        for name, s in clocks.paper.scores.items()
    ]
    comparators = _on_the_same_people(clocks, stack)
    omitted = omissions(cohort.inputs, targets)
    sound = [omission.subject(clocks) for omission in omitted if omission.remaining]
    tasks = [(frame, design, clock, targets) for clock in [stack, *sound, *papers, *comparators]]
    found = clocks.runner.workers.map(associations, tasks, "Fitting the health regressions")

    tables = {"associations": with_q_values(found)}
    if grouped := [target for target in targets if target.kind in ("body shape", "count")]:
        tables["health_groups"] = _groups(frame.assign(predicted=stack.predicted), grouped)
        tables["overfitting_errors"] = overfitting.errors(clocks)
        tables["overfitting_change"] = overfitting.change_from_stk_ba(
            clocks, frame, design, grouped
        )
    circularity = {
        target.name: {"markers": list(each.markers), "clock": each.name if each.remaining else None}
        for each in omitted
        for target in each.serves
    }
    facts = {
        "circularity": circularity,
        "no_known_ingredients": [target.name for target in targets if not target.ingredients],
        "covariates": cohort.study.covariates_for("health"),
        "adjusted_for_bmi": any("bmi" in target.adjust for target in targets),
        "comparators": [clock.name for clock in comparators[1:]],
        "repeat_visits": bool(design.cluster),
    }
    needs = _needs(targets, bool(circularity), bool(comparators))
    return ChapterResult(tables, facts, needs, _cautions(frame, targets, circularity))


def _on_the_same_people(clocks: "Clocks", stack: Subject) -> list[Subject]:
    """The stack, then each comparator, on the people who have all of them."""
    if not clocks.comparators:
        return []
    subjects = [replace(stack, name=SAME_PEOPLE)]
    for name, scores in clocks.comparators.items():
        markers = PHENOAGE_MARKERS if name == "phenoage" else frozenset(clocks.published_markers)
        unit = "sd" if name == "dysregulation" else "year"
        subjects.append(Subject(name, scores.predicted, scores.acceleration, markers, unit))
    has_all = pd.concat([clock.predicted for clock in subjects], axis=1).notna().all(axis=1)
    return [replace(clock, predicted=clock.predicted.where(has_all)) for clock in subjects]


def _groups(frame: pd.DataFrame, targets: list[Target]) -> pd.DataFrame:
    """The size and unweighted mean ages of each quintile and disease-count group."""
    rows = []
    for target in targets:
        codes, levels = levels_of(frame[f"{target.column} group"])
        for code, level in enumerate(levels):
            members = frame.loc[codes == code, [target.column, "age", "predicted"]]
            averages = zip(("mean", "mean_age", "mean_biological_age"), members.mean(), strict=True)
            key = {"outcome": target.name, "level": level}
            rows.append(key | {"n": len(members)} | dict(averages))
    return pd.DataFrame(rows)


def _needs(targets: list[Target], circular: bool, comparators: bool) -> dict[str, str]:
    kinds = {target.kind for target in targets}
    checks = {
        "body_shape": ("body shape" in kinds, "It needs waist and height."),
        "count": ("count" in kinds, "It needs two or more diseases named in the study file."),
        "diseases": ("disease" in kinds, "It needs diseases named in the study file."),
        "outcomes": (kinds & {"binary", "continuous"}, "It needs outcomes in the study file."),
        "overfitting": (
            kinds & {"body shape", "count"},
            "It needs waist and height, or two or more diseases.",
        ),
        "circularity": (circular, "No outcome is known to be made from the stack's markers."),
        "comparators": (comparators, "It needs the markers of PhenoAge, KDM or dysregulation."),
    }
    return {analysis: need for analysis, (possible, need) in checks.items() if not possible}


def _cautions(frame: pd.DataFrame, targets: list[Target], circularity: dict) -> list[str]:
    cautions = []
    if circularity:
        cautions.append(
            "Some health outcomes are computed from, or diagnosed by, markers that the clock takes "
            "(their ingredients). Quote the results of the clocks without those markers."
        )
    if (
        any(target.name == COUNT for target in targets)
        and frame[COUNT].isna().mean() > MANY_UNKNOWN
    ):
        cautions.append(
            "Over a fifth of people have a disease of unknown status, and so no disease count. "
            "Those who have one may not be typical."
        )
    return cautions
