"""Who was analysed, what were they like, and what was done to their data?"""

from bioage.chapter import Chapter
from bioage.chapters.cohort.tables import TABLES

CHAPTER = Chapter(
    __name__,
    TABLES,
    analyses=["excluded", "jumps"],
    checklist={"consort": [15], "strobe": [6, 13, 14], "tripod": [6, 7, 20]},
)
