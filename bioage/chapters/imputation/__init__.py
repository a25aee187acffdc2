"""How well does each imputer restore values that were hidden from it?"""

from bioage.chapter import Chapter
from bioage.chapters.imputation.tables import TABLES

CHAPTER = Chapter(__name__, TABLES, trains=True, checklist={"strobe": [14], "tripod": [11]})
