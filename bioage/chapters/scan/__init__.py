"""Which of many exposures, each tested alone, are associated with age acceleration?"""

from bioage.chapter import Chapter
from bioage.chapters.scan.tables import REPLICATION, SCAN
from bioage.cohort.model import Cohort
from bioage.documents.templates import message


def needs(cohort: Cohort) -> str | None:
    """Return a message unless the study names columns to scan."""
    return None if cohort.study.scan else message("scan", "no_setting")


CHAPTER = Chapter(
    __name__,
    [SCAN, REPLICATION],
    needs,
    checklist={"strobe": [17]},
    asked=lambda cohort: bool(cohort.study.scan),
)
