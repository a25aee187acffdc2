"""How does biological age change between visits, and did a treatment alter it?"""

from bioage.chapter import Chapter
from bioage.chapters.change.tables import TABLES
from bioage.cohort.model import Cohort
from bioage.documents.templates import message

FEWEST_RETURNING = 10


def is_asked(cohort: Cohort) -> bool:
    """Return whether the study is a trial, or anyone has more than one visit."""
    return cohort.arm is not None or not cohort.people["id"].is_unique


def needs(cohort: Cohort) -> str | None:
    """Return a message unless enough participants have more than one visit."""
    ids = cohort.people["id"]
    if ids[ids.duplicated()].nunique() >= FEWEST_RETURNING:
        return None
    return message("change", "no_repeat_visits", trial=bool(cohort.arm), fewest=FEWEST_RETURNING)


CHAPTER = Chapter(
    __name__,
    TABLES,
    needs,
    asked=is_asked,
    analyses=["trial", "markers", "pace", "exposures", "exposure_changes", "landmark", "drop_out"],
    checklist={"strobe": [12, 13, 16], "consort": [12, 13, 16, 17, 18]},
)
