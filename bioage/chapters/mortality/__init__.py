"""Does age acceleration foretell death and other endpoints?"""

from bioage.chapter import Chapter
from bioage.chapters.mortality.tables import TABLES
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.stats.terms import FEWEST_EVENTS


def needs(cohort: Cohort) -> str | None:
    """Return a message unless some endpoint has events enough to analyse."""
    if not cohort.endpoints:
        return message("mortality", "no_endpoint")
    people = cohort.people
    events = [people["id"][people[each.event].eq(1)].nunique() for each in cohort.endpoints]
    if max(events) >= FEWEST_EVENTS:
        return None
    labels = [endpoint.label for endpoint in cohort.endpoints]
    return message("mortality", "too_few_events", endpoints=labels, fewest=FEWEST_EVENTS)


CHAPTER = Chapter(
    __name__,
    TABLES,
    needs,
    analyses=["clock", "calibration", "curves", "subgroups", "exposures", "risk_factors"],
    checklist={"strobe": [7, 11, 14, 15, 16, 17], "tripod": [21]},
)
