"""The participant flow, with no step so small that it would describe a few people."""

from dataclasses import replace
from itertools import accumulate

import pandas as pd

from bioage.cohort.model import Cohort, FlowStep
from bioage.tables.rare_levels import rare_exclusions


def participant_flow(cohort: Cohort) -> pd.DataFrame:
    """Returns each step, with the rows that it excluded and left. The first and last totals stay.

    A step that touched too few people is merged with the next that excluded anyone, or else with
    the one before.
    """
    first, *steps = _without_rare_levels(cohort)
    merged = _merge(steps, cohort)
    excluded = [sum(step.excluded for step in each) for each in merged]
    return pd.DataFrame(
        {
            "step": range(len(merged) + 1),
            "reason": [first.reason, *("; ".join(step.reason for step in each) for each in merged)],
            "excluded": [first.excluded, *excluded],
            "remaining": list(accumulate((-rows for rows in excluded), initial=first.remaining)),
        }
    )


def _without_rare_levels(cohort: Cohort) -> list[FlowStep]:
    """The steps, with an exclusion of a few people named by its column alone."""
    unnamed = {rule.description: f"a rule on {rule.column}" for rule in rare_exclusions(cohort)}
    return [replace(step, reason=unnamed.get(step.reason, step.reason)) for step in cohort.flow]


def _merge(steps: list[FlowStep], cohort: Cohort) -> list[list[FlowStep]]:
    # With repeat visits, two steps may have touched the same people.
    together = sum if all(step.people == step.excluded for step in steps) else max
    merged: list[list[FlowStep]] = []
    waiting: list[FlowStep] = []
    for step in steps:
        if not step.excluded:
            merged.append([step])
            continue
        waiting.append(step)
        if together(each.people for each in waiting) >= cohort.study.smallest_group:
            merged.append(waiting)
            waiting = []
    if not waiting:
        return merged
    earlier = [each for each in merged if each[0].excluded]
    if not earlier:
        return [steps]  # So few were excluded that no rule may be singled out.
    earlier[-1].extend(waiting)
    return merged
