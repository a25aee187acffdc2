"""Finds, before anything is trained, whether a study's external cohort can be scored."""

from bioage.clocks.clock import Clock
from bioage.cohort.assembly import read_cohort
from bioage.cohort.eligibility import Requirement, eligible
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.reading.opening import open_study

FEWEST_EXTERNAL_PEOPLE = 30


def require_scorable_external(cohort: Cohort, clock: Clock) -> int:
    """Return how many people of the external cohort the clock can score, if they are enough."""
    assert cohort.study.external is not None
    table = read_cohort(open_study(cohort.study.external))
    advice = f"Correct {cohort.study.external.name}, or remove `external` from the study file."
    try:
        external = _scorable(table, cohort, clock)
    except BioageError as error:
        raise BioageError(
            f"The external cohort can't be scored. {' '.join(error.problems)} {advice}"
        ) from error
    people = external.people["id"].nunique()
    if people < FEWEST_EXTERNAL_PEOPLE:
        worst = max(external.flow, key=lambda step: step.excluded)
        why = f' Most exclusions were for "{worst.reason}".' if worst.excluded else ""
        raise BioageError(
            f"The external cohort needs {FEWEST_EXTERNAL_PEOPLE} people whom {clock.label} can "
            f"score, and {table.study.data.name} has {people}.{why} {advice}"
        )
    return people


def _scorable(table: Cohort, cohort: Cohort, clock: Clock) -> Cohort:
    if not clock.needs_training:
        if lacking := clock.lacking(clock.markers_in(table.measured)):
            raise BioageError(f"{table.study.data.name}: {lacking}")
        enough = Requirement(
            f"Too few of the markers that {clock.label} needs",
            lambda external: clock.has_enough(clock.marker_values(external.measured)),
        )
        return eligible(table, requirement=enough)
    external = eligible(table, frozen_inputs=clock.markers or cohort.inputs)
    youngest, oldest = cohort.people["age"].min(), cohort.people["age"].max()
    is_in_range = external.people["age"].between(int(youngest), int(oldest) + 1, "left")
    return external.keep(is_in_range, "Outside the ages of the development cohort")
