"""How well do the trained clocks predict age, and what are they made of?"""

from bioage.chapter import Chapter
from bioage.chapters.clocks.tables import TABLES

CHAPTER = Chapter(
    __name__, TABLES, analyses=["sexes"], trains=True, checklist={"tripod": [12, 14, 21, 23]}
)
