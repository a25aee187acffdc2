"""Is an exposure associated with age acceleration?

models/ has the nested models of any exposure. groups/ compares a categorical exposure's levels by
age and sex, and networks/ has the machine learning of Mamoshina et al.
"""

from bioage.chapter import Chapter
from bioage.chapters.exposure import groups, networks
from bioage.chapters.exposure.models import tables as models
from bioage.cohort.model import Cohort
from bioage.documents.templates import message


def _needs(cohort: Cohort) -> str | None:
    is_asked = cohort.exposures or cohort.study.mixture
    return None if is_asked else message("exposure", "no_exposure")


CHAPTER = Chapter(
    __name__,
    tables=[*models.TABLES, *groups.TABLES, *networks.TABLES],
    needs=_needs,
    analyses=[*models.ANALYSES, *groups.ANALYSES, *networks.ANALYSES],
    checklist={"strobe": [7, 11, 15, 16, 17], "tripod": [13, 21]},
)
