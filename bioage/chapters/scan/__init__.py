"""Which of many exposures, each tested alone, are associated with age acceleration?"""

from bioage.chapter import Chapter
from bioage.chapters.scan.tables import REPLICATION, SCAN
from bioage.cohort.model import Cohort
from bioage.documents.templates import message


def is_asked(cohort: Cohort) -> bool:
    """Return whether the study names columns to scan."""
    return bool(cohort.study.scan)


def needs(cohort: Cohort) -> str | None:
    """Return a message unless the study names columns to scan."""
    return None if is_asked(cohort) else message("scan", "no_setting")


CHAPTER = Chapter(
    __name__,
    [SCAN, REPLICATION],
    needs,
    checklist={"strobe": [17]},
    asked=is_asked,
)
