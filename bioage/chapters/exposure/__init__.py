"""Is an exposure associated with age acceleration?"""

from bioage.chapter import Chapter
from bioage.chapters.needs import old_need

# TRANSITIONAL until it declares its tables.
CHAPTER = Chapter(
    __name__,
    [],
    old_need("exposure"),
    trains=False,
    checklist={"strobe": [7, 11, 15, 16, 17], "tripod": [13, 21]},
)
