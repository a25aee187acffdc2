"""Is biological age associated with body shape, disease and the study's other outcomes?"""

from typing import TYPE_CHECKING

from bioage.chapter import Chapter
from bioage.chapters.health.tables import TABLES

if TYPE_CHECKING:
    from bioage.cohort.model import Cohort


def _needs(cohort: "Cohort") -> str | None:
    from bioage.chapters.health.outcomes import outcomes_of
    from bioage.documents.templates import message

    return None if outcomes_of(cohort) else message("health", "no_outcomes")


CHAPTER = Chapter(
    __name__,
    TABLES,
    needs=_needs,
    analyses=["body_shape", "count", "diseases", "overfitting"],
    checklist={"strobe": [7, 11, 15, 16, 17], "tripod": [21]},
)
