"""How much of an exposure's association with an outcome runs through age acceleration?"""

from bioage.chapter import Chapter
from bioage.chapters.mediation.tables import MEDIATION, PATHS
from bioage.cohort.model import Cohort
from bioage.documents.templates import message


def is_asked(cohort: Cohort) -> bool:
    """Return whether the study names outcomes for mediation."""
    return bool(cohort.study.mediation)


def needs(cohort: Cohort) -> str | None:
    """Return a message unless the study has an exposure and names outcomes for mediation."""
    if not is_asked(cohort):
        return message("mediation", "no_setting")
    return None if cohort.exposures else message("mediation", "no_exposure")


CHAPTER = Chapter(
    __name__,
    [MEDIATION, PATHS],
    needs,
    checklist={"strobe": [17]},
    asked=is_asked,
)
