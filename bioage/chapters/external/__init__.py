"""Do the clocks and the findings hold in a second cohort?"""

from bioage.chapter import Chapter
from bioage.chapters.needs import old_need

# TRANSITIONAL until it declares its tables.
CHAPTER = Chapter(
    __name__,
    [],
    old_need("external"),
    trains=False,
    checklist={"strobe": [17, 21], "tripod": [12, 16, 20, 23, 24]},
)
