"""Who was analysed, what were they like, and what was done to their data?"""

from bioage.chapter import Chapter
from bioage.chapters.needs import old_need

# TRANSITIONAL until it declares its tables.
CHAPTER = Chapter(
    __name__,
    [],
    old_need("cohort"),
    trains=False,
    checklist={"strobe": [6, 13, 14], "tripod": [6, 7, 20]},
)
