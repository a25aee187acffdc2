"""What a cohort must have for a report, and for each chapter."""

from bioage.cohort.model import Cohort
from bioage.errors import BioageError

FEWEST_PEOPLE = 100
FEWEST_MARKERS = 2


def chapter_needs(cohort: Cohort) -> dict[str, str]:
    """A sentence for each chapter that can't run on this cohort."""
    study = cohort.study
    has_body_shape = {"waist", "height"} <= set(cohort.measured.columns)
    needs: dict[str, str] = {}
    if study.exposure is None:
        needs["exposure"] = "It needs an exposure, such as smoking, named in the study file."
    if not (study.diseases or study.outcomes or has_body_shape):
        needs["health"] = (
            "It needs diseases or outcomes named in the study file, or waist and height."
        )
    if study.survival is None:
        needs["mortality"] = (
            "It needs survival (follow-up time and deaths) named in the study file."
        )
    if study.external is None:
        needs["external"] = "It needs a second cohort, named as external in the study file."
    return needs


def require_enough(cohort: Cohort) -> None:
    table, people, problems = cohort.study.data.name, cohort.people["id"].nunique(), []
    if people < FEWEST_PEOPLE:
        problems.append(
            f"{table}: training a clock needs at least {FEWEST_PEOPLE} eligible people, and it has "
            f"{people}. `bioage check` shows who was excluded; `bioage predict` scores any number."
        )
    if len(cohort.inputs) < FEWEST_MARKERS:
        problems.append(
            f"{table}: training a clock needs at least {FEWEST_MARKERS} usable markers, and it has "
            f"{len(cohort.inputs)}. `bioage check` shows which columns were left out."
        )
    if problems:
        raise BioageError(*problems)


def _old_need(name: str, cohort: Cohort) -> str | None:
    return chapter_needs(cohort).get(name)


def old_need(name: str):  # type: ignore[no-untyped-def]  # TRANSITIONAL, as is this whole file.
    from functools import partial

    return partial(_old_need, name)
