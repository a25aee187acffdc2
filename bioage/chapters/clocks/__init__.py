"""How well do the trained clocks predict age, and what are they made of?"""

from bioage.chapter import Chapter
from bioage.chapters.needs import old_need

# TRANSITIONAL until it declares its tables.
CHAPTER = Chapter(
    __name__, [], old_need("clocks"), trains=True, checklist={"tripod": [12, 14, 21, 23]}
)
