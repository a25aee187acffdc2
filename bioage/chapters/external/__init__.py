"""Do the clocks and the findings hold in a second cohort?"""

from typing import TYPE_CHECKING

from bioage.chapter import Chapter
from bioage.chapters.external.tables import TABLES

if TYPE_CHECKING:
    from bioage.cohort.model import Cohort


def _needs(cohort: "Cohort") -> str | None:
    from bioage.chapters.external.people import unmet_need

    return unmet_need(cohort)


CHAPTER = Chapter(
    __name__,
    TABLES,
    _needs,
    analyses=["health", "exposure", "mortality", "associations"],
    checklist={"strobe": [17, 21], "tripod": [12, 16, 20, 23, 24]},
)
